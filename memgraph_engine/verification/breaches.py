"""The invariants by name, and a count of their breaches whose size does not grow with the damage."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from memgraph_engine.results import Check

_EXAMPLES = 3
_RESTORE = "Keep a copy of the store. Then import an export from before the damage into an empty one."
# What is said when each holds, and what to do when it does not.
_INVARIANTS = {
    "indexes": ("Every index and constraint is online.", "Run `mge export`, and import the file into an empty store."),
    "imports": ("No import is unfinished.", "Run `mge import` again, unless it is still running."),
    "owners": ("No edge joins two owners.", _RESTORE),
    "orphans": ("Every node and edge has what it belongs to.", _RESTORE),
    "facts": ("Every memory can be read and searched, and has one latest version.", _RESTORE),
    "edges": ("The edges are those that the facts state.", _RESTORE),
    "timeline": ("The stored times and links are those that the statements give.", _RESTORE),
    "exclusive values": ("None overlap without a conflict.", _RESTORE),
}


class Breach(NamedTuple):
    owner: str
    """Empty if it has none."""
    invariant: str
    problem: str


class Tally:
    def __init__(self, breaches: Iterable[Breach] = ()) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)
        for owner, invariant, problem in breaches:
            self._count(invariant, 1, [f"{owner}: {problem}" if owner else problem])

    def add(self, other: "Tally") -> None:
        for invariant, count in other._counts.items():
            self._count(invariant, count, other._examples[invariant])

    def checks(self) -> list[Check]:
        return [
            Check(name=name, ok=False, detail="\n".join([f"{count:,} found:", *self._examples[name]]), remedy=remedy)
            if (count := self._counts[name])
            else Check(name=name, ok=True, detail=holds, remedy="")
            for name, (holds, remedy) in _INVARIANTS.items()
        ]

    def _count(self, invariant: str, count: int, examples: list[str]) -> None:
        self._counts[invariant] += count
        self._examples[invariant] = [*self._examples[invariant], *examples][:_EXAMPLES]
