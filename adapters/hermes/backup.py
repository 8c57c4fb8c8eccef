"""The export that `hermes backup` archives. A running Neo4j's own files cannot be copied consistently."""

import atexit
import shutil
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from memgraph_engine import Memory
from memgraph_engine.adapters.hermes import host
from memgraph_engine.adapters.hermes.config import NAME, Home, load_config

_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")


def export_for_backup(home: Home) -> list[Path]:
    """Every owner's memories. The inbox needs no draining first: it is in HERMES_HOME, and a replay is harmless.

    Hermes allows no network here, so a Neo4j elsewhere is left alone, and none is downloaded for an empty store.
    """
    settings = host.current_settings(load_config(home))
    if settings.neo4j_uri and urlsplit(settings.neo4j_uri).hostname not in _THIS_MACHINE:
        print(f"{NAME}: the memories are in your Neo4j server, and NOT in this backup. `mge export` copies them.")
        return []
    with Memory(settings) as memory:
        if (log := memory.server.status()["log"]) and not Path(log).exists():  # The local Neo4j has never run.
            return []
        # Hermes has listed its own folder by now, and takes other paths only from under the user's home.
        folder = Path(tempfile.mkdtemp(prefix="memgraph-backup-", dir=Path.home()))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)  # A copy that stayed would outlive an erasure.
        memory.transfer.export_file(folder / "memories.jsonl")
    return [folder / "memories.jsonl"]
