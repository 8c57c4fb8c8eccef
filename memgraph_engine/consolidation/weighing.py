"""Which memories are strong, and which are fading."""

from collections.abc import Iterator, Sequence
from itertools import islice

from memgraph_engine.consolidation.steps import batches, spans
from memgraph_engine.recall.browsing.listing import views
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import ReadOptions, View
from memgraph_engine.results import Weighed, Weighted
from memgraph_engine.rules.instants import LATEST, Instant, to_iso
from memgraph_engine.rules.weights import Record
from memgraph_engine.store.transaction import Transaction

_PAGE = 10_000
_LOADED_AT_ONCE = 200


def standing_records(tx: Transaction, owner: str, size: int, now: Instant) -> list[tuple[str, Record]]:
    """By uid, in the order of arrival, the memories that hold."""
    records: dict[str, Record] = {}
    for span in spans(0, size, _PAGE):
        values, with_findings = tx.one("records_of_standing", owner=owner, now=now, latest=LATEST, **span)
        records |= {uid: Record(*record) for uid, *record in values}
        # Their duplicates' submissions count as their own.
        records |= {
            uid: seen.record for uid, seen in View(tx, ReadOptions(None), owner, now).load(with_findings).items()
        }
    return list(records.items())


def weights(tx: Transaction, options: ReadOptions, top_k: int) -> Weighed:
    strong: list[Weighted] = []
    fading: list[Weighted] = []
    for view, size in views(tx, options):
        records = sorted(standing_records(tx, view.owner, size, view.now), key=lambda one: one[1].weight(view.now))
        strong += islice(_rows(view, [one for one in records[::-1] if not one[1].is_fading(view.now)]), top_k)
        fading += islice(_rows(view, [one for one in records if one[1].is_fading(view.now)]), top_k)
    return Weighed(
        strong=sorted(strong, key=lambda row: -row["weight"])[:top_k],
        fading=sorted(fading, key=lambda row: row["weight"])[:top_k],
    )


def weighed(tx: Transaction, options: ReadOptions, memory_id: str) -> Weighted | None:
    """The version that was believed at `known_at`, or else the latest."""
    for view, _ in views(tx, options):
        uids = [fact.uid for fact in view.graph.with_ids([memory_id]) if fact.owner == view.owner]
        if versions := list(view.load(uids).values()):
            seen = next((one for one in versions if one.fact.statement.is_believed(options.known_at)), versions[-1])
            return next(_rows(view, [(seen.fact.uid, seen.record)]))
    return None


def _rows(view: View, records: Sequence[tuple[str, Record]]) -> Iterator[Weighted]:
    for batch in batches(records, _LOADED_AT_ONCE):
        seen = view.load([uid for uid, _ in batch])
        for uid, record in batch:
            if uid in seen:
                row, used_at = to_row(seen[uid], view.options), to_iso(seen[uid].fact.used_at)
                yield Weighted(**row, weight=record.weight(view.now), uses=record.uses, used_at=used_at)
