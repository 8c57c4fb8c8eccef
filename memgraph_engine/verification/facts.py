"""Whether what is stored of some facts follows from their statements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.instants import OPEN_END
from memgraph_engine.rules.keys import entity_uid, former_entity_uid
from memgraph_engine.rules.statements import Edge, Interval
from memgraph_engine.rules.timeline import is_exclusive
from memgraph_engine.store.facts import Fact, edge_rows
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import RaceLostError, Transaction
from memgraph_engine.verification.breaches import Breach

# What a property that is missing, or of the wrong type, leads to.
_UNREADABLE = (RaceLostError, TypeError, ValueError, LookupError, AttributeError)
_AFFIRMING = (Stance.HOLDS, Stance.CHANGED, Stance.DOUBTFUL)


class _Value(NamedTuple):
    fact: Fact
    edge: Edge
    interval: Interval


def breaches_of_facts(tx: Transaction, owners: Mapping[str, str]) -> Iterator[Breach]:
    """`owners` has the owner of each fact, by uid."""
    try:
        problems = list(_problems(tx, list(owners)))
    except _UNREADABLE:
        if len(owners) > 1:
            pairs = list(owners.items())
            yield from breaches_of_facts(tx, dict(pairs[::2]))
            yield from breaches_of_facts(tx, dict(pairs[1::2]))
            return
        problems = [(uid, "facts", "cannot be read, or has a rival that cannot") for uid in owners]
    yield from (Breach(owners[uid], invariant, f"fact {uid} {problem}") for uid, invariant, problem in problems)


def _problems(tx: Transaction, uids: list[str]) -> Iterator[tuple[str, str, str]]:
    store, records, graph = tx.one("read_store")["store"], tx.each("facts_to_verify", uids), Neighbourhood(tx)
    facts = graph.adopt(stored for stored, _ in records)
    believed = [fact.statement for fact in facts if fact.believed]
    beliefs, edges = graph.beliefs(believed), _stored_edges(tx, facts)
    overlapping = _overlapping_without_conflict(graph.rivals(believed))
    for fact, (_, around) in zip(facts, records, strict=True):
        belief = fact.belief
        has_vector = around["dimension"] == store["dimension"] or store["reembedding"]
        mentions = [sorted({uid(fact.owner, name) for name in fact.names}) for uid in (entity_uid, former_entity_uid)]
        # The lesser id looks after a conflict's link.
        conflicts = [other for other in belief.conflicts if other > fact.id and fact.believed]
        successors = set(belief.superseded_by if fact.believed else ())
        stated = {_comparable(*row.values()): 1 for row in edge_rows(fact)}
        for holds, invariant, problem in (
            (around["latest_versions"] == 1, "facts", "does not have exactly one latest version"),
            (fact.latest or not fact.believed, "facts", "is an old version that is still believed"),
            (not fact.has_vector or (has_vector and around["has_terms"]), "facts", "lacks its vector or its terms"),
            (fact.statement.sequence <= (around["last_sequence"] or 0), "facts", "is beyond its owner's count"),
            (sorted(around["mentions"]) in mentions, "edges", "is not linked to the entities that it names"),
            (edges[fact.uid] == stated, "edges", "does not have the edges that it states"),
            (not fact.believed or beliefs[fact.uid] == belief, "timeline", "has other times than its statement gives"),
            (sorted(around["conflicts"]) == conflicts, "timeline", "is not linked to its conflicts"),
            (successors.issubset(around["successors"]), "timeline", "is not linked to what superseded it"),
            (fact.uid not in overlapping, "exclusive values", "overlaps another value, with no conflict"),
        ):
            if not holds:
                yield fact.uid, invariant, problem


def _stored_edges(tx: Transaction, facts: Sequence[Fact]) -> dict[str, dict[object, int]]:
    """By fact uid, how often each edge is there."""
    wanted: dict[str, list[str]] = defaultdict(list)
    for fact in facts:
        for edge in fact.statement.edges:
            wanted[edge.key].append(fact.uid)
    found: dict[str, dict[object, int]] = defaultdict(lambda: defaultdict(int))
    for subject, target, properties in tx.each("edges_to_verify", [list(row) for row in wanted.items()]):
        found[properties["fact"]][_comparable(subject, target, properties)] += 1
    return found


def _comparable(subject: str, target: str, properties: Mapping[str, Any]) -> object:
    return subject, target, frozenset(pair for pair in properties.items() if pair[1] is not None)


def _overlapping_without_conflict(facts: Iterable[Fact]) -> set[str]:
    """From the stored intervals alone, so that it would also find a mistake in the timeline's own rules."""
    slots: dict[str, list[_Value]] = defaultdict(list)
    for fact in (fact for fact in facts if fact.believed):
        lapse = OPEN_END if fact.statement.lapses_at is None else fact.statement.lapses_at
        for index, (edge, held) in enumerate(zip(fact.statement.edges, fact.belief.edge_intervals, strict=True)):
            stretches = held.without([*fact.belief.pauses_of_edge(index), Interval(lapse, OPEN_END)])
            slots[edge.slot] += [_Value(fact, edge, stretch) for stretch in stretches]
    found: set[str] = set()
    for slot in filter(None, slots.values()):
        if not is_exclusive([(value.fact.statement, value.edge) for value in slot]):
            continue
        running: list[_Value] = []
        for later in sorted((one for one in slot if one.edge.claim.stance in _AFFIRMING), key=lambda one: one.interval):
            running = [earlier for earlier in running if earlier.interval.end > later.interval.start]
            for earlier in running:
                rivals = earlier.edge.object != later.edge.object and earlier.interval.overlaps(later.interval)
                if rivals and not _may_overlap(earlier.fact, later.fact):
                    found |= {earlier.fact.uid, later.fact.uid}
            running.append(later)
    return found


def _may_overlap(one: Fact, other: Fact) -> bool:
    flagged = one.id in other.belief.conflicts and other.id in one.belief.conflicts
    return flagged or one is other or one.id in other.statement.coexists or other.id in one.statement.coexists
