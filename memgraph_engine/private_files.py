"""Writing a small file that other processes read. A hook loads this at every prompt, so it imports next to nothing."""

import os
import time
from contextlib import suppress

_REPLACE_ATTEMPTS = 20


def write_private(path: str | os.PathLike[str], content: str | bytes, *, keep_mode: bool = False) -> None:
    """Whole or not at all, and on disk when it returns. Only this user can read it, unless an old mode is kept."""
    draft = f"{os.fspath(path)}.{os.urandom(4).hex()}.draft"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if keep_mode and os.path.exists(path):
            os.chmod(draft, os.stat(path).st_mode & 0o777)
        _replace(draft, path)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _replace(draft: str, path: str | os.PathLike[str]) -> None:
    """Windows refuses while another process is reading the file."""
    for _ in range(_REPLACE_ATTEMPTS - 1):
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(0.05)
    return os.replace(draft, path)
