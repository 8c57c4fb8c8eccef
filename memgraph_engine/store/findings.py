"""The duplicates and conflicts that consolidation found. They lie beside the timeline, each with its own time."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from memgraph_engine.rules.instants import Instant
from memgraph_engine.store.facts import Fact, Source, fact_from_properties
from memgraph_engine.store.transaction import Transaction


class Found(NamedTuple):
    is_duplicate: bool
    """`other` was merged into the fact. Otherwise the two are in conflict."""
    at: Instant
    other: Fact
    """A copy, for reading only."""
    sources: list[Source]


def findings(tx: Transaction, facts: Iterable[Fact]) -> dict[str, list[Found]]:
    """By fact uid. No query is made unless one of the facts has any."""
    found: dict[str, list[Found]] = defaultdict(list)
    rows = {fact.uid: {"uid": fact.uid, "id": fact.id} for fact in facts if fact.has_findings}
    for uid, is_duplicate, at, other, sources in tx.each("findings_of_facts", list(rows.values())):
        told = [Source.from_values(values) for values in sources]
        found[uid].append(Found(is_duplicate, at, fact_from_properties(other), told))
    return found


def duplicates_of(tx: Transaction, facts: Iterable[Fact]) -> list[Fact]:
    """Those that are still merged into these facts: one that came out again has a later version."""
    found = (one for some in findings(tx, facts).values() for one in some)
    return list({one.other.uid: one.other for one in found if one.is_duplicate and one.other.latest}.values())


def disputed_by(tx: Transaction, fact: Fact) -> list[str]:
    """The ids of the memories with which consolidation found it in conflict."""
    return [one.other.id for one in findings(tx, [fact])[fact.uid] if not one.is_duplicate and one.other.believed]
