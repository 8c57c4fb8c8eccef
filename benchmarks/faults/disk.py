"""A small filesystem that only the run can see, so that filling it harms nothing else. It needs Linux."""

import errno
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

_BYTES = 512 * 2**20
_UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


def start_again_with_own_mounts(*more_arguments: str) -> NoReturn:
    """It needs no privilege, and its mounts end with its last process."""
    if not shutil.which("unshare") or subprocess.run([*_UNSHARE, "true"]).returncode:
        sys.exit("error: filling a disk needs `unshare` and user namespaces. Leave that fault out: --without disk")
    os.execvp("unshare", [*_UNSHARE, sys.executable, "-m", __package__, *sys.argv[1:], *more_arguments])


@contextmanager
def small_disk(folder: Path) -> Iterator[None]:
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={_BYTES},mode=700", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder: Path) -> Iterator[None]:
    if not folder.is_mount() or shutil.disk_usage(folder).total != _BYTES:
        raise RuntimeError(f"{folder} is not the run's own filesystem.")
    ballast = folder / "ballast"
    try:
        with ballast.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(2**20))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
    try:
        yield
    finally:
        ballast.unlink()
