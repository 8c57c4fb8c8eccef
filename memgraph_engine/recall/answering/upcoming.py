"""What is coming up: the memories whose date lies ahead."""

import re

from memgraph_engine.recall.asking.question import Question
from memgraph_engine.recall.browsing.listing import views
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Row
from memgraph_engine.rules.instants import DAY
from memgraph_engine.store.transaction import Transaction

_ASKS = re.compile(
    r"(?:what (?:is|s)|what (?:do|have) (?:i|we) (?:have|got)|(?:is there |do (?:i|we) have )?anything|any plans)"
    r"(?: (?:coming up|upcoming|planned|scheduled|happening|due|on|in|for|my|our|the|calendar|schedule|agenda|soon))*"
)
_AHEAD = frozenset({"coming", "upcoming", "planned", "scheduled", "calendar", "schedule", "agenda", "plans", "soon"})
_DAYS_AHEAD = 30
_MOST_EVENTS = 20


def is_asked_for(question: Question) -> bool:
    looks_ahead = bool(question.date_terms) or not _AHEAD.isdisjoint(question.words)
    return looks_ahead and _ASKS.fullmatch(" ".join(question.words)) is not None


def events(tx: Transaction, options: ReadOptions, question: Question) -> list[Row]:
    """The soonest first. Each is followed by any later news of it, which may have called it off."""
    rows: dict[str, Row] = {}
    for view, _ in views(tx, options):
        today = view.now - view.now % DAY
        start, end = question.period or (today, today + DAY * (1 if question.date_terms else _DAYS_AHEAD))
        dated = tx.run("facts_dated", first=max(start, today), last=end, limit=_MOST_EVENTS, **view.parameters)
        for uid, later in dated:
            seen = view.load([uid, *later])
            for one in seen.values() if uid in seen and view.holds(seen[uid].fact) else ():
                if view.holds(one.fact):
                    rows.setdefault(one.fact.id, to_row(one, options))
    return list(rows.values())
