"""The export that `hermes backup` archives. A running Neo4j's own files cannot be copied consistently."""

import atexit
import shutil
import tempfile
from pathlib import Path

from memgraph_engine import Memory
from memgraph_engine.adapters.hermes import host
from memgraph_engine.adapters.hermes.config import Home, load_config


def export_for_backup(home: Home) -> Path:
    """Every owner's memories. The inbox needs no draining first: it is in HERMES_HOME, and a replay is harmless."""
    # Hermes has listed its own folder by now, and takes other paths only from under the user's home.
    folder = Path(tempfile.mkdtemp(prefix="memgraph-backup-", dir=Path.home()))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)  # A copy that stayed would outlive an erasure.
    path = folder / "memories.jsonl"
    with Memory(host.current_settings(load_config(home))) as memory:
        memory.transfer.export_file(path)
    return path
