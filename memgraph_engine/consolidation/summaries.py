"""Summaries of the owner and of busy entities. Only the citations are stored: the words are read afresh each time."""

from functools import partial

from memgraph_engine.consolidation.steps import Run, Step, batches
from memgraph_engine.recall.browsing.listing import canonical_entity, views
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Row, Summary
from memgraph_engine.rules.instants import Instant
from memgraph_engine.store.transaction import Transaction

_BUSY_MENTIONS = 12
_CITED = 6
_ENTITIES_PER_TRANSACTION = 250


def renew(run: Run, span: dict[str, int], also: list[str], now: Instant) -> None:
    """For the entities of the facts in `span`, and of those with the uids in `also`."""
    busy = run.read("busy_entities", also=also, busy=_BUSY_MENTIONS, **span, **run.parameters(now))
    for uids in batches(busy, _ENTITIES_PER_TRANSACTION):
        run.step(partial(_renew, uids))


def _renew(uids: list[str], step: Step) -> None:
    for uid, name, cited in step.tx.each("renew_summaries", uids, limit=_CITED, **step.parameters):
        step.report("summarise", "owner" if uid == step.parameters["self"] else "busy_entity", name, cited)


def summary(tx: Transaction, options: ReadOptions, entity: str) -> Summary:
    rows: list[Row] = []
    for view, _ in views(tx, options):
        for cited in tx.column("summary_of_entity", entity=canonical_entity(tx, view.owner, entity)):
            rows += [to_row(seen, options) for seen in view.load(cited).values() if view.holds(seen.fact)]
    sentences = (text if (text := row["memory"].strip())[-1:] in ".!?" else f"{text}." for row in rows)
    return Summary(summary=" ".join(sentences), derived=True, results=rows)
