"""A copy of the data before another release of Neo4j opens it: the earlier one may not be able to read it again."""

import os
import shutil
import sys
from datetime import UTC, datetime
from pathlib import Path

from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.local_server.state import ServerFolder
from memgraph_engine.private_files import write_private


def back_up_before(version: str, folder: ServerFolder) -> None:
    """Call it while no server runs. It notes the new version last, so a copy that was cut short is made again."""
    earlier = _version_of_data(folder)
    if earlier != version and (folder.data / "databases").exists():
        backup = folder.backups / f"neo4j-{earlier}-{datetime.now(UTC):%Y%m%dT%H%M%S%fZ}"
        print(f"Neo4j changes from {earlier} to {version}. Copying the data to {backup}...", file=sys.stderr)
        _copy(folder, backup)
    if earlier != version or not folder.data_version.exists():
        write_private(folder.data_version, version + "\n")


def _version_of_data(folder: ServerFolder) -> str:
    if folder.data_version.exists():
        return folder.data_version.read_text(encoding="utf-8").strip()
    record = folder.read_record()
    return record.version if record else "unknown"


def _copy(folder: ServerFolder, backup: Path) -> None:
    draft = folder.backups / "unfinished"
    shutil.rmtree(draft, ignore_errors=True)
    try:
        shutil.copytree(folder.data, draft / "data", copy_function=_copy_to_disk)
        _copy_to_disk(str(folder.password), str(draft / folder.password.name))
        draft.rename(backup)
    except OSError as error:
        shutil.rmtree(draft, ignore_errors=True)
        # copytree gives a source, a target and a cause for each file that failed.
        cause = error.args[0][0][2] if isinstance(error, shutil.Error) else error
        raise StoreUnavailableError(
            f"The data must be copied to {folder.backups} before another Neo4j opens it, and that failed: {cause}. "
            "Nothing was changed; put that right and try again."
        ) from None


def _copy_to_disk(source: str, target: str) -> None:
    shutil.copy2(source, target)
    with open(target, "r+b") as file:
        os.fsync(file.fileno())
