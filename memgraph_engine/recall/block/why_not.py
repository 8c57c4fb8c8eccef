"""Why a named memory is not in a block."""

from collections.abc import Mapping, Sequence

from memgraph_engine.engine import Engine
from memgraph_engine.recall.browsing import audit, listing
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import LeftOut, Row
from memgraph_engine.rules.words import fold

_MOST_NAMED = 5


def why_not(
    engine: Engine,
    options: ReadOptions,
    name: str,
    shown: Sequence[Row],
    weighed: Sequence[Row],
    reasons: Mapping[str, str],
) -> list[LeftOut]:
    """`name` is an id or some of a memory's words. `reasons` are the block's, for the rows that it `weighed`."""

    def is_named(row: Row) -> bool:
        return row["id"] == name or fold(name) in fold(row["memory"])

    rows = {row["id"]: row for row in (*shown, *weighed) if is_named(row)}
    if not rows:
        every = ReadOptions(options.selection, show_expired=True, collections=options.collections)
        stored = engine.database.read(lambda tx: listing.get_all(tx, every, history=True, offset=0, top_k=None))
        rows = {row["id"]: row for row in stored["results"] if is_named(row)}
    if not rows:
        answer = audit.why(engine, name, options.selection.anchors[0])["answer"] if options.selection else ""
        return [LeftOut(id=None, memory=None, reason=answer)]
    reasons = {**reasons, **dict.fromkeys((row["id"] for row in shown), "It is in the block.")}
    elsewhere = "It holds, but is not among the nearest to this request, or not in its lane."
    return [
        LeftOut(id=row["id"], memory=row["memory"], reason=reasons.get(row["id"]) or audit.lapse(row) or elsewhere)
        for row in list(rows.values())[:_MOST_NAMED]
    ]
