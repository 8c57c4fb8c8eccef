"""`communities`: stored membership, with names and summaries drawn from what the read may see."""

from memgraph_engine.communities import projection, stored
from memgraph_engine.communities.grouping import extended, redrawn
from memgraph_engine.communities.outlines import Outline, outlines
from memgraph_engine.recall.browsing.listing import views
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Communities, Community
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.prose import as_prose
from memgraph_engine.store.transaction import Transaction

_FACTS_IN_SUMMARY = 4
_RELATED = 5


def communities(tx: Transaction, options: ReadOptions, ontology: Ontology, top_k: int | None) -> Communities:
    found: list[Outline] = []
    written: dict[str, str] = {}
    for view, size in views(tx, options):
        graph = projection.visible(view, size)
        partition = stored.read_partition(tx, view.owner)
        if options.earliest is not None:  # What was learnt since must not shape the groups of another time.
            found += outlines(graph, redrawn(graph, partition, ontology))
            continue
        found += outlines(graph, extended(graph, partition, ontology))
        shown = {tie.fact for tie in graph.ties}
        summaries = stored.read_summaries(tx, view.owner)
        written |= {uid: summary.text for uid, summary in summaries.items() if shown.issuperset(summary.cites)}
    chosen = sorted(found, key=lambda outline: -len(outline.entities))[:top_k]
    central = {outline.id: outline.central_facts(_FACTS_IN_SUMMARY) for outline in chosen if outline.id not in written}
    texts = stored.read_texts(tx, {fact for facts in central.values() for fact in facts})
    drawn = {uid: as_prose(texts[fact] for fact in facts if fact in texts) for uid, facts in central.items()}
    summary_of = written | drawn
    return Communities(results=[_row(one, summary_of[one.id], ontology) for one in chosen], total=len(found))


def _row(outline: Outline, summary: str, ontology: Ontology) -> Community:
    return Community(
        id=outline.id,
        name=outline.name(ontology),
        summary=summary,
        entities=[outline.graph.names[entity] for entity in outline.entities],
        related=sorted(outline.bridges, key=lambda other: (-len(outline.bridges[other]), other))[:_RELATED],
    )
