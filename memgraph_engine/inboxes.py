"""The folders in which hosts keep adds on their way to the store, as far as an erasure has to reach into them.

A host registers its folder in MGE_HOME, so any process that shares the home finds it. An add is a file that holds
`{"add": arguments}`.
"""

import json
import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.private_files import write_private
from memgraph_engine.rules.keys import digest
from memgraph_engine.rules.scope import SCOPE_KEYS, Scope
from memgraph_engine.rules.sentences import without_sentences
from memgraph_engine.settings import Settings

_START_OF_AN_ADD = b'{"add": '
_SECONDS_TO_FINISH_A_DRAFT = 60
_SECONDS_TO_FINISH_A_DRAIN = 60

_Add = dict[str, Any]
_Edit = Callable[[_Add], _Add | None]
"""Gives what is to be left of an add. A damaged one comes as an empty dictionary."""

_log = logging.getLogger(__name__)


def register(settings: Settings, folder: Path, lock: Path) -> None:
    """`lock` is held by whoever moves the folder's adds into the store."""
    note = settings.home / "inboxes" / f"{digest(str(folder.absolute()))}.json"
    content = json.dumps({"store": _store(settings), "folder": str(folder.absolute()), "lock": str(lock.absolute())})
    try:
        if not note.exists() or note.read_bytes() != content.encode():
            note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(note, content)
    except OSError as error:
        _log.warning("An erasure will not reach what waits in %s: %s: %s.", folder, note.parent, error.strerror)


def erase_everything(settings: Settings) -> None:
    _edit_all(settings, lambda _: None)


def erase_scope(settings: Settings, scope: Scope) -> None:
    named = {name: value for name, value in scope.as_dict().items() if value is not None}
    _edit_all(settings, lambda add: None if named.items() <= _scope_of(add).as_dict().items() else add)


def erase_words(settings: Settings, owner: str, read_sentences: Callable[[], Sequence[str]]) -> None:
    """They were said before the erasure, so they must not bring the memory back after it."""
    sentences = cache(read_sentences)

    def blanked(message: Any) -> Any:
        if isinstance(message, str):
            return without_sentences(message, sentences())
        if isinstance(message, Mapping):
            return {name: blanked(part) if name in ("content", "text") else part for name, part in message.items()}
        return [*map(blanked, message)] if isinstance(message, list) else message

    def edit(add: _Add) -> _Add | None:
        if _scope_of(add).owner != owner or (left := blanked(add.get("messages"))) == add.get("messages"):
            return add
        return add | {"messages": left} if _has_text(left) else None

    _edit_all(settings, edit)


def _edit_all(settings: Settings, edit: _Edit) -> None:
    for folder, lock in _registered(settings):
        if any(edit(add) != add for _, add in _adds(folder)):
            with _between_drains(folder, lock):
                for path, add in _adds(folder):
                    if (left := edit(add)) is None:
                        path.unlink(missing_ok=True)
                    elif left != add:
                        write_private(path, json.dumps({"add": left}))


@contextmanager
def _between_drains(folder: Path, lock: Path) -> Iterator[None]:
    """An add that is being stored lands first, and is then erased with the rest of the graph."""
    try:
        with FileLock(lock, timeout=_SECONDS_TO_FINISH_A_DRAIN):
            yield
    except Timeout:
        raise StoreUnavailableError(f"Another process is still storing the messages in {folder}. Try again.") from None
    except OSError as error:
        raise StoreUnavailableError(f"The messages in {folder} cannot be erased: {error.strerror}.") from error


def _registered(settings: Settings) -> Iterator[tuple[Path, Path]]:
    for path in sorted((settings.home / "inboxes").glob("*.json")):
        try:
            note = json.loads(path.read_bytes())
            store, folder, lock = note["store"], Path(note["folder"]), Path(note["lock"])
        except (OSError, ValueError, LookupError, TypeError):
            _log.warning("%s cannot be read, so the inbox that it names is not erased.", path)
        else:
            if store == _store(settings):
                yield folder, lock


def _adds(folder: Path) -> Iterator[tuple[Path, _Add]]:
    for path in [*folder.glob("*"), *folder.glob("failed/*")]:
        content = b""
        with suppress(FileNotFoundError):  # It has been stored meanwhile.
            being_written = path.suffix == ".draft" and time.time() - path.stat().st_mtime < _SECONDS_TO_FINISH_A_DRAFT
            if path.is_file() and path.suffix != ".lock" and not being_written:
                with path.open("rb") as file:
                    if file.read(len(_START_OF_AN_ADD)) == _START_OF_AN_ADD:
                        content = _START_OF_AN_ADD + file.read()
        if content:
            yield path, _parsed(content)


def _parsed(content: bytes) -> _Add:
    try:
        return dict(json.loads(content)["add"])
    except (ValueError, TypeError, RecursionError):
        return {}


def _has_text(messages: Any) -> bool:
    if isinstance(messages, Mapping):
        return _has_text(messages.get("content", messages.get("text")))
    return any(map(_has_text, messages)) if isinstance(messages, list) else bool(str(messages or "").strip())


def _scope_of(add: _Add) -> Scope:
    """Unchecked: the engine may have refused this very add."""
    user, agent, run = (None if add.get(name) is None else str(add[name]) for name in SCOPE_KEYS)
    return Scope(user, agent, run)


def _store(settings: Settings) -> str:
    return digest(settings.neo4j_uri, settings.database_name)
