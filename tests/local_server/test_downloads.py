import asyncio
import hashlib
import io
import json
import socket
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from memgraph_engine.downloads.conda import install_package
from memgraph_engine.downloads.files import RemoteFile, download_files
from memgraph_engine.errors import DownloadError
from memgraph_engine.local_server import LocalServer, jars
from memgraph_engine.settings import Settings
from tests.local_server.conftest import Mirror

CONTENT = bytes(range(250)) * 4
SHA256 = hashlib.sha256(CONTENT).hexdigest()


def fetch(mirror: Mirror, folder: Path) -> bytes:
    file = RemoteFile(f"{mirror.url}/a.jar", folder / "a.jar", len(CONTENT), SHA256)
    download_files([file], title="a", remedy="Try again.")
    return file.target.read_bytes()


def test_progress_goes_to_stderr(mirror: Mirror, tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    mirror.files["/a.jar"] = CONTENT
    assert fetch(mirror, tmp_path) == CONTENT
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "Downloading a" in printed.err


def test_an_interrupted_download_resumes(mirror: Mirror, tmp_path: Path) -> None:
    mirror.files["/a.jar"] = CONTENT
    mirror.hangs_up_after = 100
    with pytest.raises(DownloadError, match=r"a\.jar.*Try again"):
        fetch(mirror, tmp_path)
    assert not (tmp_path / "a.jar").exists()

    mirror.hangs_up_after = None
    assert fetch(mirror, tmp_path) == CONTENT
    assert [wanted for _, wanted in mirror.requests] == [None, "bytes=100-", "bytes=200-", "bytes=300-"]


@pytest.mark.parametrize(
    ("kept", "honours_ranges"),
    [(CONTENT[:100], False), (b"damaged", True), (CONTENT + b"too long", True), (CONTENT, True)],
    ids=["range ignored", "damaged", "too long", "whole"],
)
def test_whatever_was_kept_the_file_ends_up_right(
    mirror: Mirror, tmp_path: Path, kept: bytes, honours_ranges: bool
) -> None:
    mirror.files["/a.jar"] = CONTENT
    mirror.honours_ranges = honours_ranges
    (tmp_path / "a.jar.part").write_bytes(kept)
    assert fetch(mirror, tmp_path) == CONTENT


def test_a_wrong_checksum_is_refused_and_nothing_is_kept(mirror: Mirror, tmp_path: Path) -> None:
    mirror.files["/a.jar"] = CONTENT[::-1]
    with pytest.raises(DownloadError, match="checksum"):
        fetch(mirror, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_mirror_without_neo4j_fails_the_start_early(mirror: Mirror, tmp_path: Path) -> None:
    with_login = mirror.url.replace("://", "://name:hunter2@")
    server = LocalServer(Settings(home=tmp_path / "home", cache_dir=tmp_path / "cache", maven_mirror=with_login))
    with pytest.raises(DownloadError, match=r"404.*MGE_MAVEN_MIRROR") as failure:
        server.start()
    assert "hunter2" not in str(failure.value)
    assert not server.status()["running"]


def test_an_unreachable_or_malformed_mirror_is_a_download_error(tmp_path: Path) -> None:
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        for address in (f"http://127.0.0.1:{not_listening.getsockname()[1]}", "no address"):
            with pytest.raises(DownloadError, match="Could not download"):
                LocalServer(Settings(cache_dir=tmp_path, maven_mirror=address)).install()
            with pytest.raises(DownloadError, match="Try again"):
                install_package("tool", tmp_path / "tool", mirror=address, title="tool", remedy="Try again.")


def test_callers_share_one_download_and_a_damaged_jar_is_replaced(
    mirror: Mirror, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(jars, "locked_jars", lambda: (jars.Jar("org.neo4j", "neo4j", "1", "x", len(CONTENT), SHA256),))
    mirror.files["/org/neo4j/neo4j/1/neo4j-1-x.jar"] = CONTENT
    with ThreadPoolExecutor(4) as pool:
        (library,) = set(pool.map(lambda _: jars.install_jars(tmp_path, mirror.url), range(4)))
    assert len(mirror.requests) == 1

    (library / "neo4j-1-x.jar").write_bytes(CONTENT[::-1])
    jars.install_jars(tmp_path, mirror.url)
    assert (library / "neo4j-1-x.jar").read_bytes() == CONTENT


def publish_conda_package(mirror: Mirror) -> str:
    index = {"name": "tool", "version": "1", "build": "0", "build_number": 0, "depends": [], "subdir": "noarch"}
    members = {"info/index.json": json.dumps(index).encode(), "info/files": b"bin/tool\n", "bin/tool": CONTENT}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    package = packed.getvalue()
    entry = {**index, "size": len(package), "sha256": hashlib.sha256(package).hexdigest()}
    mirror.files["/channel/noarch/repodata.json"] = json.dumps({"packages": {"tool-1-0.tar.bz2": entry}}).encode()
    mirror.files["/channel/noarch/tool-1-0.tar.bz2"] = package
    return f"{mirror.url}/channel"


def test_a_conda_package_installs_even_inside_an_event_loop(mirror: Mirror, tmp_path: Path) -> None:
    async def install() -> None:
        install_package("tool", tmp_path / "tool", mirror=publish_conda_package(mirror), title="tool", remedy="")

    asyncio.run(install())
    assert (tmp_path / "tool" / "bin" / "tool").read_bytes() == CONTENT
    assert not (tmp_path / "tool.part").exists()


def test_a_missing_or_altered_conda_package_installs_nothing(mirror: Mirror, tmp_path: Path) -> None:
    channel = publish_conda_package(mirror)
    mirror.files["/channel/noarch/tool-1-0.tar.bz2"] = b"altered"
    for spec, cause in (("tool 2.*", "No candidates"), ("tool", "checksum")):
        with pytest.raises(DownloadError, match=cause):
            install_package(spec, tmp_path / "tool", mirror=channel, title="tool", remedy="")
    assert not (tmp_path / "tool").exists()
