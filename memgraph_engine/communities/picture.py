"""An excerpt of the graph as entities and edges, each entity with its community."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memgraph_engine.communities import stored
from memgraph_engine.communities.grouping import extended
from memgraph_engine.communities.outlines import outlines
from memgraph_engine.communities.projection import Projection, Tie
from memgraph_engine.recall.browsing.excerpt import Excerpt
from memgraph_engine.recall.browsing.listing import views
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import ReadOptions, View
from memgraph_engine.results import Graph, GraphEdge, GraphEntity
from memgraph_engine.rules.claims import SELF, Stance
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.transaction import Transaction

_MENTIONS_DRAWN = 6
_MENTION_WEIGHT = 0.5


def picture(
    tx: Transaction,
    options: ReadOptions,
    ontology: Ontology,
    top_k: int,
    around: Sequence[str],
    memory_ids: Sequence[str],
) -> Graph:
    whole = Graph(entities=[], edges=[], communities={}, results=[], truncated=False)
    for view, size in views(tx, options):
        excerpt = Excerpt(view, size)
        excerpt.add_overview(max(top_k - len(whole["results"]), 0))
        if excerpt.truncated:
            excerpt.add_around(around)
        excerpt.add_memories(memory_ids)
        found = excerpt.facts
        drawn = list(_drawn(view, [seen.fact for seen in found]))
        graph = Projection(view.owner, (tie for tie, _ in drawn))
        # Stored membership serves every time, so that an entity keeps its colour as the clocks move.
        partition = extended(graph, stored.read_partition(tx, view.owner, graph.names), ontology)
        partly_shown = _partly_shown(view, graph) if excerpt.truncated else set()
        names = {graph.own: SELF} if any(graph.own in (tie.source, tie.target) for tie in graph.ties) else {}
        whole["entities"] += [
            GraphEntity(id=uid, name=name, community=partition.community_of.get(uid), has_more=uid in partly_shown)
            for uid, name in (names | graph.names).items()
        ]
        whole["edges"] += [edge for _, edge in drawn]
        whole["communities"] |= {outline.id: outline.name(ontology) for outline in outlines(graph, partition)}
        whole["results"] += [to_row(seen, options) for seen in found]
        whole["truncated"] |= excerpt.truncated
    return whole


def _drawn(view: View, facts: Sequence[Fact]) -> Iterator[tuple[Tie, GraphEdge]]:
    mentioned = {name: entity_uid(view.owner, name) for fact in facts for name in fact.mentions}
    merged = dict(map(tuple, view.tx.each("canonical_entities", list(set(mentioned.values())))))
    entities = {name: view.later_merges.entity(name, merged.get(uid, uid)) for name, uid in mentioned.items()}
    for fact in facts:
        for tie, predicate, stance in _ties(view, fact, entities):
            edge = GraphEdge(
                memory_id=fact.id,
                source=tie.source,
                target=tie.target,
                predicate=predicate,
                stance=stance,
                holds=view.holds(fact),
            )
            yield tie, edge


def _ties(view: View, fact: Fact, mentioned: dict[str, str]) -> Iterator[tuple[Tie, str | None, str | None]]:
    """Its claims that hold. Names that it only mentions hang on a claim, on each other, or if alone on the owner."""

    def tie(one: tuple[str, str], other: tuple[str, str], relation: str) -> Tie:
        weight, when = 1 if relation else _MENTION_WEIGHT, (*fact.belief.interval, fact.expires_at)
        return Tie(fact.uid, fact.statement.sequence, one[0], other[0], one[1], other[1], relation, weight, *when)

    own, entity = entity_uid(view.owner, SELF), view.later_merges.entity
    anchor, claimed = None, {own}
    for edge, interval in zip(fact.statement.edges, fact.belief.edge_intervals, strict=True):
        claim = edge.claim
        source = entity(claim.subject, edge.subject), claim.subject
        claimed.add(source[0])
        if edge.object is None or claim.object is None:
            continue
        target = entity(claim.object, edge.object), claim.object
        claimed.add(target[0])
        if claim.stance is not Stance.NEGATED and (view.window.overlaps(interval) or not view.holds(fact)):
            yield tie(source, target, edge.relation), claim.predicate, claim.stance.value
            anchor = anchor or (target if source[0] == own else source)
    if any(edge.claim.stance is Stance.CHANGED for edge in fact.statement.edges):
        return  # What else it names is mostly what was left: "from Lisbon to Berlin".
    others = [*{mentioned[name]: name for name in fact.mentions if mentioned[name] not in claimed}.items()]
    anchor = anchor or (others.pop(0) if len(others) > 1 else (own, SELF))
    for other in others[:_MENTIONS_DRAWN]:
        yield tie(anchor, other, ""), None, None


def _partly_shown(view: View, graph: Projection) -> set[str]:
    """Entities that have more memories than are drawn, at some time or other."""
    pairs = {(end, tie.fact) for tie in graph.ties for end in (tie.source, tie.target)}
    shown = Counter(end for end, _ in pairs)
    return {uid for uid, *degrees in view.tx.each("entity_degrees", list(shown)) if max(degrees) > shown[uid]}
