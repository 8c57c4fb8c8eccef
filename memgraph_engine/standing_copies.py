"""Copies of a user's standing block under MGE_HOME, so that a host has their rules while Neo4j is down.

A host asks for a copy, and each later write through that home renews it. A view is the arguments of the block.
"""

import json
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from memgraph_engine.private_files import write_private
from memgraph_engine.rules.instants import OPEN_END, Instant, clock
from memgraph_engine.rules.keys import digest
from memgraph_engine.rules.scope import Scope
from memgraph_engine.settings import Settings

_MOST_VIEWS = 8
_SECONDS_TO_RENEW = 60


class Copy(NamedTuple):
    text: str = ""
    ids: tuple[str, ...] = ()
    until: Instant = OPEN_END
    """When one of its lines ends or expires."""


Reader = Callable[[Mapping[str, Any]], Copy]


def find(settings: Settings, *, user_id: str, max_chars: int, lane: str | None, filters: object = None) -> Copy:
    """An empty one if there is none."""
    view = _key({"user_id": user_id, "max_chars": max_chars, "lane": lane, "filters": filters})
    copy = _load(_file(settings, Scope(user_id, None, None).owner)).get(view, Copy())
    return copy if clock() < copy.until else Copy()


def keep(settings: Settings, view: Mapping[str, Any], read: Reader) -> None:
    """Only the views that were asked for last are kept."""
    path, key = _file(settings, Scope(view["user_id"], None, None).owner), _key(view)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _locked(path):
        others = [pair for pair in _load(path).items() if pair[0] != key]
        _save(path, dict([*others, (key, read(view))][-_MOST_VIEWS:]))


def renew(settings: Settings, owner: str, read: Reader) -> None:
    """Reading under the lock, the last to write has seen every commit."""
    if (path := _file(settings, owner)).exists():
        with _locked(path):
            _save(path, {key: read(json.loads(key)) for key in _load(path)})


def erase(settings: Settings, owner: str | None = None) -> None:
    """With no owner, all of the store's."""
    if owner is None:
        shutil.rmtree(_folder(settings), ignore_errors=True)
    else:
        _file(settings, owner).unlink(missing_ok=True)


def _load(path: Path) -> dict[str, Copy]:
    with suppress(OSError, ValueError, TypeError, AttributeError):  # A damaged copy is as good as none.
        stored = json.loads(path.read_bytes())
        return {key: Copy(text, tuple(ids), until) for key, (text, ids, until) in stored.items()}
    return {}


def _save(path: Path, copies: dict[str, Copy]) -> None:
    if copies != _load(path):
        write_private(path, json.dumps(copies))


def _key(view: Mapping[str, Any]) -> str:
    return json.dumps({name: value for name, value in view.items() if value not in (None, {})}, sort_keys=True)


def _locked(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=_SECONDS_TO_RENEW)


def _file(settings: Settings, owner: str) -> Path:
    return _folder(settings) / f"{digest(owner)}.json"


def _folder(settings: Settings) -> Path:
    return settings.home / "standing" / digest(settings.neo4j_uri, settings.database_name)
