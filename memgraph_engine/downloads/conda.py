"""Install a conda-forge package into a folder of its own, with no conda on the machine.

Rattler chooses and unpacks the packages. We fetch them, so that they resume and fail like every other download.
"""

import asyncio
import shutil
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import rattler
from filelock import FileLock
from rattler import exceptions

from memgraph_engine.downloads.files import RemoteFile, check_reachable, download_files, without_credentials
from memgraph_engine.errors import DownloadError

_Result = TypeVar("_Result")

_INDEX_SECONDS = 300
_RATTLER_ERRORS = (
    exceptions.DetectVirtualPackageError,
    exceptions.FetchRepoDataError,
    exceptions.GatewayError,
    exceptions.InstallerError,
    exceptions.InvalidChannelError,
    exceptions.InvalidUrlError,
    exceptions.IoError,
    exceptions.SolverError,
)


def install_package(spec: str, prefix: Path, *, mirror: str | None, title: str, remedy: str) -> None:
    """Create `prefix`, whole or not at all. `mirror` is the address of a copy of the channel."""
    if mirror and not mirror.startswith(("http://", "https://")):
        # Rattler would take it for the name of someone else's channel.
        raise DownloadError(f"The mirror for {title} is not an http or https address. {remedy}")
    workspace = prefix.with_name(prefix.name + ".part")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.with_name(prefix.name + ".lock")):
        if prefix.exists():
            return
        workspace.mkdir(exist_ok=True)
        try:
            channel = rattler.Channel(mirror or "conda-forge")
            # Rattler would wait minutes for a silent server.
            check_reachable(f"{channel.base_url}noarch/repodata.json", remedy=remedy)
            records = _solve(channel, spec, workspace)
            files = [_remote_file(record, workspace) for record in records]
            download_files([file for file in files if not file.target.exists()], title=title, remedy=remedy)
            for record, file in zip(records, files, strict=True):
                record.url = file.target.as_uri()
            _unpack(records, workspace).rename(prefix)
        except _RATTLER_ERRORS as error:
            cause = without_credentials(" ".join(str(error).split())).rstrip(".")
            raise DownloadError(f"Could not install {title} from conda-forge: {cause}. {remedy}") from None
        shutil.rmtree(workspace, ignore_errors=True)


def _solve(channel: rattler.Channel, spec: str, workspace: Path) -> list[rattler.RepoDataRecord]:
    gateway = rattler.Gateway(cache_dir=workspace / "index", client=rattler.Client(timeout=_INDEX_SECONDS))
    return _run(rattler.solve([channel], [spec], gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()))


def _remote_file(record: rattler.RepoDataRecord, workspace: Path) -> RemoteFile:
    if not record.sha256 or not record.size:
        raise DownloadError(f"The channel gives no checksum for {record.file_name}, so it cannot be trusted.")
    return RemoteFile(record.url, workspace / Path(record.file_name).name, record.size, record.sha256.hex())


def _unpack(records: list[rattler.RepoDataRecord], workspace: Path) -> Path:
    proposal = workspace / "prefix"
    shutil.rmtree(proposal, ignore_errors=True)
    _run(rattler.install(records, proposal, workspace / "unpacked", execute_link_scripts=False, show_progress=False))
    return proposal


def _run(work: Coroutine[None, None, _Result]) -> _Result:
    # In a thread of its own, because the caller's may be running an event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()
