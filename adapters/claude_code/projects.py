"""Which project a folder belongs to."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from memgraph_engine.adapters.claude_code.config import AGENT_ID
from memgraph_engine.adapters.hosting.identity import digest

_WORKTREES = (".claude", "worktrees")


def project_of(folder: str, home: Path, named: Mapping[str, str], *, claim: bool = True) -> str | None:
    """The name of its repository's folder, else of its own. None for the user's home folder and those above."""
    if not folder:
        return None
    path = Path(os.path.realpath(folder))
    root = _root(path)
    chosen = {Path(os.path.realpath(os.path.expanduser(place))): name for place, name in named.items()}
    for place in (path, *path.parents, root):
        if place in chosen:
            return chosen[place].strip() or None
    if _is_home(root):
        return None
    # Two folders named "api" are two projects, so the later one is "side/api".
    names = ["/".join(root.parts[start:]).encode(errors="replace").decode() for start in range(1, len(root.parts))][
        ::-1
    ]
    records = {name: home / AGENT_ID / "projects" / digest(name.casefold()) for name in names}
    holders = {name: os.fsdecode(record.read_bytes()) for name, record in records.items() if record.is_file()}
    if own := next((name for name, holder in holders.items() if Path(holder) == root), None):
        return own
    # If the first folder of a name is gone, the project has moved.
    free = next((name for name in names if not os.path.exists(holders.get(name, ""))), names[-1])
    if claim:
        records[free].parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        records[free].write_bytes(os.fsencode(root))
    return free


def _root(path: Path) -> Path:
    for place in (path, *path.parents):
        if _is_home(place):  # A repository of dotfiles makes no project of everything below it.
            break
        if place.parts[-3:-1] == _WORKTREES:  # Claude Code's own, which may be gone by the time of a backfill.
            return place.parents[2]
        if os.path.exists(place / ".git"):
            return _main_checkout(place)
    return path


def _main_checkout(checkout: Path) -> Path:
    with suppress(OSError, ValueError):
        link = (checkout / ".git").read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        target = Path(os.path.realpath(checkout / link))
        if target.parent.name == "worktrees":
            return target.parents[2] if target.parents[1].name.startswith(".") else target.parents[1]
    return checkout


def _is_home(path: Path) -> bool:
    return path == path.parent or Path(os.path.realpath(Path.home())).is_relative_to(path)
