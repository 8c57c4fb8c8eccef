"""What the writers were told, and whether the store agrees."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from memgraph_engine import Memory

_SEARCHED = 100


@dataclass
class Write:
    """One call. Each telling has a mark in its metadata, so one that is doubled shows even as a repeat."""

    writer: str
    owner: str
    marks: list[str]
    ids: list[str] | None = None
    """None until it is acknowledged."""


@dataclass
class Edited:
    """A memory that one writer goes on to update and delete. A call that got no answer is its last."""

    id: str
    wordings: list[str]
    unanswered_wording: str | None = None
    deleted: bool | None = False
    """None if that call got no answer."""


@dataclass
class Ledger:
    writes: list[Write] = field(default_factory=list)
    edited: dict[str, Edited] = field(default_factory=dict)
    """By mark."""
    findable: list[tuple[str, str, str]] = field(default_factory=list)
    """The owner, id and rare word of memories that nothing ends or edits."""

    def counts(self) -> dict[str, int]:
        return {
            "tellings acknowledged": sum(len(write.marks) for write in self.writes if write.ids),
            "tellings unanswered": sum(len(write.marks) for write in self.writes if not write.ids),
            "updates acknowledged": sum(len(one.wordings) - 1 for one in self.edited.values()),
            "deletes acknowledged": sum(bool(one.deleted) for one in self.edited.values()),
        }

    def audit(self, memory: Memory) -> Iterator[str]:
        stored: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for owner in {write.owner for write in self.writes}:
            for row in memory.get_all(user_id=owner, include_history=True)["results"]:
                for source in row["sources"]:
                    stored[source["metadata"]["mark"]].append({**source, "memory_id": row["id"]})
        for write in self.writes:
            yield from self._audit_write(write, stored)
        yield from self._audit_order(stored)
        for edited in self.edited.values():
            yield from _audit_edits(edited, [entry["new_memory"] for entry in memory.history(edited.id)])
        for owner, memory_id, word in self.findable[:: 1 + len(self.findable) // _SEARCHED]:
            if memory_id not in [row["id"] for row in memory.search(word, user_id=owner)["results"]]:
                yield f"lost: a search does not find {memory_id}"

    def _audit_write(self, write: Write, stored: dict[str, list[dict[str, Any]]]) -> Iterator[str]:
        times = Counter(len(stored[mark]) for mark in write.marks)
        if max(times) > 1:
            yield f"doubled: {write.marks} are there {max(times)} times"
        elif len(times) > 1:
            yield f"torn: only some of {write.marks} are there"
        for mark, memory_id in zip(write.marks, write.ids or (), strict=False):
            may_be_gone = mark in self.edited and self.edited[mark].deleted is not False
            if not may_be_gone and memory_id not in [source["memory_id"] for source in stored[mark]]:
                yield f"lost: {mark} is no source of {memory_id}"

    def _audit_order(self, stored: dict[str, list[dict[str, Any]]]) -> Iterator[str]:
        """Whatever the clocks did, what one writer told one owner is recorded in that order."""
        told = defaultdict(list)
        for write in (write for write in self.writes if write.ids):
            told[write.writer, write.owner] += [(stored[m][0]["created_at"], m) for m in write.marks if stored[m]]
        for (earlier, _), (later, mark) in (pair for tellings in told.values() for pair in pairwise(tellings)):
            if later <= earlier:
                yield f"out of order: {mark} is recorded at {later}, and the telling before it at {earlier}"


def _audit_edits(edited: Edited, history: list[str]) -> Iterator[str]:
    allowed = [] if edited.deleted else [edited.wordings, [*edited.wordings, edited.unanswered_wording]]
    if history not in allowed and (history or edited.deleted is False):
        expected = "it was deleted" if edited.deleted else f"the acknowledged one is {edited.wordings}"
        yield f"edits lost or doubled: {edited.id} has the history {history}, and {expected}"
