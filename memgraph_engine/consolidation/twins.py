"""Facts with one frame: duplicates are merged, and those that contradict each other are flagged or ended."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Any

from memgraph_engine.consolidation.steps import Step
from memgraph_engine.consolidation.wording import wording_of
from memgraph_engine.rules.instants import DAY, Instant
from memgraph_engine.rules.words import name_key
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.findings import disputed_by, duplicates_of

_MOST_VALUES = 3
"""With more, a sentence is a series of readings and not one fact."""


class Twins:
    def __init__(self, step: Step) -> None:
        self._step, self._change = step, step.change
        self._links: list[dict[str, Any]] = []

    def reconcile(self, facts: Sequence[Fact], fresh: set[str]) -> None:
        """`fresh` has the uids that are being examined: the others have been compared with each other before."""
        self._merge_duplicates([fact for fact in facts if self._step.stands(fact)])
        self._find_contradictions([fact for fact in facts if self._step.stands(fact) and _can_be_wrong(fact)], fresh)

    def save(self) -> None:
        self._step.save()
        self._step.tx.each("link_findings", self._links)

    def _merge_duplicates(self, facts: list[Fact]) -> None:
        same: dict[Hashable, list[Fact]] = defaultdict(list)
        for fact in sorted(facts, key=_told_order):
            if not fact.imported and not fact.named_by:
                same[_identity(fact)].append(fact)
        for original, *others in same.values():
            for other in others:
                if not (other.protected or other.statement.supersedes or duplicates_of(self._step.tx, [other])):
                    original.has_findings = True
                    self._change.restate(original)
                    self._link(other, "DUPLICATE_OF", original, self._step.archive(other))
                    self._step.decide("merge", "duplicate", original, other)

    def _find_contradictions(self, facts: list[Fact], fresh: set[str]) -> None:
        wordings = {fact.uid: wording_of(fact.text) for fact in facts}
        if len({wording.stand for wording in wordings.values()}) > _MOST_VALUES:
            return
        pairs = [
            (old, new)
            for old, new in combinations(sorted(facts, key=_told_order), 2)
            if not fresh.isdisjoint((old.uid, new.uid))
            and wordings[old.uid].contradicts(wordings[new.uid])
            and self._are_about_the_same(old, new)
        ]
        for old, new in pairs:
            if wordings[new.uid].reports_a_change and _may_end(old, new) and self._step.stands(old):
                self._end(old, new)
        for old, new in pairs:
            if self._step.stands(old) and self._step.stands(new) and not self._is_known(old, new):
                for fact in (old, new):
                    fact.has_findings = True
                    self._change.restate(fact)
                self._link(new, "CONFLICTS_WITH", old, self._change.stamp())
                self._step.decide("conflict", "contradiction", old, new)

    def _end(self, old: Fact, new: Fact) -> None:
        """From now, and not from when the change was told: what held until now must stay as it was."""
        at = self._change.stamp()
        self._step.put_away |= {old.uid, self._change.create_version(old, at, told_to=at).uid}
        self._step.decide("supersession", "reported_change", old, new)

    def _are_about_the_same(self, old: Fact, new: Fact) -> bool:
        """The same words can be about "the database" of another project."""
        sources = self._change.graph.sources([old, new])
        projects = [{str((told.metadata or {}).get("project")) for told in sources[fact.uid]} for fact in (old, new)]
        subjects = [{edge.subject for edge in fact.statement.edges} for fact in (old, new)]
        same_subject = not all(subjects) or not subjects[0].isdisjoint(subjects[1])
        return same_subject and projects[0] == projects[1] and old.event_at == new.event_at

    def _is_known(self, old: Fact, new: Fact) -> bool:
        settled = old.id in new.statement.coexists or new.id in old.statement.coexists
        return settled or new.id in old.belief.conflicts or new.id in disputed_by(self._step.tx, old)

    def _link(self, fact: Fact, kind: str, other: Fact, at: Instant) -> None:
        self._links.append({"fact": fact.uid, "type": kind, "other": other.uid, "at": at})


def _told_order(fact: Fact) -> tuple[Instant, int]:
    return fact.belief.interval.start, fact.statement.sequence


def _identity(fact: Fact) -> Hashable:
    """Equal for true duplicates only."""
    told = fact.statement
    claims = frozenset((edge.key, edge.claim.stance, edge.exclusive) for edge in told.edges)
    # "I went running" on another day is another run, and a turn of a dialogue means what its neighbours make it mean.
    day = told.said_at // DAY if fact.kind in ("episodic", "working") or (fact.speaker and not claims) else None
    dates = (told.told_from, told.told_to, fact.event_at, fact.expires_at, fact.belief.interval.end, day)
    names = frozenset(map(name_key, fact.names))
    standing = (fact.kind, fact.role == "assistant", fact.belief.conflicts, repr(fact.metadata_edits))
    return wording_of(fact.text).words, claims, names, dates, standing


def _can_be_wrong(fact: Fact) -> bool:
    return fact.kind != "episodic" and fact.role != "assistant" and wording_of(fact.text).stands_alone


def _may_end(old: Fact, new: Fact) -> bool:
    """An exclusive claim is the timeline's to end, and a date given to it could move its rivals."""
    plain = not (old.protected or old.imported or any(edge.exclusive for edge in old.statement.edges))
    both_last = old.statement.told_to is None and new.lapses_at() is None
    return plain and both_last and old.statement.said_at < new.statement.said_at
