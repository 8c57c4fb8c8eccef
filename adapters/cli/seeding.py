"""The end of `mge install`: the offer to learn from CLAUDE.md, AGENTS.md and MEMORY.md."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memgraph_engine.adapters.cli.output import note, visible, warn
from memgraph_engine.adapters.cli.rows import counted
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Settings

Seeding = Annotated[
    bool | None,
    typer.Option("--seed/--no-seed", help="Learn from CLAUDE.md, AGENTS.md and MEMORY.md. Default: ask for each."),
]

_NAMES = ("CLAUDE.md", "AGENTS.md", "MEMORY.md")


def offer_seeds(settings: "Settings", folders: Sequence[Path], wanted: bool | None, *, yes: bool) -> None:
    """From the host's `folders` and the current one. `--yes` alone reads nothing: it agrees only to the install."""
    if wanted is False:
        return
    from memgraph_engine import Memory
    from memgraph_engine.adapters.claude_code.config import load_config
    from memgraph_engine.adapters.claude_code.projects import project_of
    from memgraph_engine.adapters.hosting import seeds

    here = Path.cwd()
    # Claude Code keeps its notes on a project in a folder that is named after the project's path.
    notes = [folder / "projects" / re.sub("[^A-Za-z0-9]", "-", str(here)) / "memory" for folder in folders]
    of_host, of_project = _found(folders), _found([here, here / ".claude", *notes])
    for path in dict.fromkeys([*of_host, *of_project]):
        if wanted is None and (yes or not (sys.stdin and sys.stdin.isatty())):
            note(f"To learn from {path}, run this again with --seed.")
        elif wanted or typer.confirm(visible(f"Learn from {path}?"), err=True):
            seed = seeds.Seed(path, is_own=path.name == "CLAUDE.md")
            if path not in of_host:
                seed = seeds.Seed(path, project_of(str(here), settings.home, load_config(settings.home).projects))
            try:
                with Memory(settings) as memory:
                    added = seeds.store(memory, seed, settings.user_id)
                note(f"{path}: {counted(added, 'new memory', 'new memories')}.")
            except (InvalidInputError, OSError) as error:
                warn(f"Nothing was learnt from a file. {error}")


def _found(folders: Sequence[Path]) -> list[Path]:
    return [path for folder in folders for name in _NAMES if (path := (folder / name).absolute()).is_file()]
