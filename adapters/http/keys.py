"""The main key, the keys that are tied to one user, and the short-lived ones that sign a browser in."""

import hashlib
import json
import re
import secrets
import threading
import time
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from typing_extensions import TypedDict

from memgraph_engine.errors import InvalidInputError, NotFoundError
from memgraph_engine.private_files import write_private
from memgraph_engine.settings import Settings
from memgraph_engine.toolkit import checked_id

MAIN = "main"

_TICKET_SECONDS = 300
_SESSION_SECONDS = 12 * 3600
_MOST_PASSES = 100


class Key(NamedTuple):
    id: str
    user_id: str | None
    """None for the main key, which reaches every owner."""


class KeyRow(TypedDict):
    id: str
    user_id: str
    created_at: str


class NewKey(KeyRow):
    key: str


class _Pass(NamedTuple):
    key: Key
    ends: float
    once: bool


class Keys:
    """Only hashes of users' keys are kept. They are read at each request, so a change needs no restart."""

    def __init__(self, settings: Settings) -> None:
        self._given = settings.api_key
        self.main_file = settings.home / "http" / "key"
        self._folder = settings.home / "http" / "keys"
        self._passes: dict[str, _Pass] = {}
        self._lock = threading.Lock()

    @cached_property
    def main(self) -> str:
        """MGE_API_KEY, or else one that is generated once for this home."""
        if self._given is None:
            return kept_secret(self.main_file, _new_secret())
        key = self._given.get_secret_value().strip()
        if not re.fullmatch(r"[!-~]+", key):
            raise InvalidInputError("MGE_API_KEY must be printable ASCII with no spaces, to fit in a header.")
        return key

    def identify(self, secret: str) -> Key | None:
        digest = _digest(secret)
        if secrets.compare_digest(digest, _digest(self.main)):
            return Key(MAIN, None)
        with self._lock:
            if (found := self._passes.get(digest)) and found.once:
                del self._passes[digest]
        if found:
            stands = found.key.id == MAIN or self._file(found.key.id).exists()
            return found.key if stands and time.monotonic() < found.ends else None
        stored = _read(self._file(_id_of(digest)))
        if stored and secrets.compare_digest(stored["sha256"], digest):
            return Key(stored["id"], stored["user_id"])
        return None

    def ticket(self, key: Key = Key(MAIN, None)) -> str:  # noqa: B008
        """Stands for `key` in one request, within five minutes. So it may travel in a link."""
        return self._pass(key, _TICKET_SECONDS, once=True)

    def session(self, key: Key) -> str:
        """Stands for `key` for twelve hours, or until the server stops."""
        return self._pass(key, _SESSION_SECONDS, once=False)

    def end_session(self, secret: str) -> None:
        with self._lock:
            self._passes.pop(_digest(secret), None)

    def add(self, user_id: str) -> NewKey:
        secret, now = _new_secret(), datetime.now(UTC).isoformat(timespec="seconds")
        digest = _digest(secret)
        row = KeyRow(id=_id_of(digest), user_id=str(checked_id(user_id, "user_id")), created_at=now)
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(self._file(row["id"]), json.dumps({**row, "sha256": digest}))
        return NewKey(**row, key=secret)

    def rows(self) -> list[KeyRow]:
        stored = (row for path in self._folder.glob("*.json") if (row := _read(path)))
        rows = (KeyRow(id=row["id"], user_id=row["user_id"], created_at=row["created_at"]) for row in stored)
        return sorted(rows, key=lambda row: (row["created_at"], row["id"]))

    def revoke(self, key_id: str) -> None:
        if not (re.fullmatch(r"[0-9a-f]{16}", key_id) and self._file(key_id).exists()):
            raise NotFoundError("No key has that id. `mge keys list` shows the ids.")
        self._file(key_id).unlink(missing_ok=True)

    def _file(self, key_id: str) -> Path:
        return self._folder / f"{key_id}.json"

    def _pass(self, key: Key, seconds: float, *, once: bool) -> str:
        secret = _new_secret()
        with self._lock:
            self._passes[_digest(secret)] = _Pass(key, time.monotonic() + seconds, once)
            for oldest in [digest for digest, one in self._passes.items() if one.key == key][:-_MOST_PASSES]:
                del self._passes[oldest]
        return secret


def kept_secret(path: Path, fresh: str) -> str:
    """The secret in a file, which gets `fresh` if it has none."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.parent / "secrets.lock"):
        if path.exists() and (kept := path.read_text(encoding="utf-8-sig", errors="replace").strip()):
            if not re.fullmatch(r"[!-~]+", kept):
                raise InvalidInputError(f"{path} is damaged. Delete it, and a new secret is generated.")
            return kept
        write_private(path, fresh + "\n")
    return fresh


def _new_secret() -> str:
    return "mge_" + secrets.token_urlsafe(32)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _id_of(digest: str) -> str:
    return digest[:16]


def _read(path: Path) -> dict[str, str] | None:
    """A damaged file is no key: above all, not one that is tied to nobody."""
    try:
        stored = json.loads(path.read_bytes())
        fields = {name: stored[name] for name in ("id", "user_id", "created_at", "sha256")}
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return fields if all(isinstance(value, str) and value for value in fields.values()) else None
