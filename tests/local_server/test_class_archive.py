import subprocess
import time
from pathlib import Path

from memgraph_engine.local_server.class_archive import ArchiveBuilder
from memgraph_engine.local_server.java import install_java
from memgraph_engine.local_server.state import ServerFolder
from memgraph_engine.settings import Settings


def test_java_accepts_the_archive_and_older_ones_go(tmp_path: Path) -> None:
    settings = Settings()
    java = str(install_java(settings.cache_dir, settings.conda_mirror).executable)
    folder = ServerFolder(tmp_path)
    folder.class_list.write_text("java/lang/Object id: 0\njava/lang/String id: 1\n@lambda-pro")
    archive, older = tmp_path / "classes-new.jsa", tmp_path / "classes-old.jsa"
    older.touch()

    builder = ArchiveBuilder(folder, [java], archive)
    for _ in range(1200):
        builder.advance(may_begin=True)
        if archive.exists():
            break
        time.sleep(0.1)

    assert list(tmp_path.glob("classes-*")) == [archive]
    assert subprocess.run([java, "-Xshare:on", f"-XX:SharedArchiveFile={archive}", "-version"]).returncode == 0
