"""The times at which a memory changed, on each clock."""

from collections.abc import Collection

from memgraph_engine.recall.browsing.listing import views
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Moments
from memgraph_engine.rules.instants import Instant, to_iso
from memgraph_engine.store.transaction import Transaction

_SAMPLED_FACTS = 300
_MOST_MOMENTS = 120


def moments(tx: Transaction, options: ReadOptions) -> Moments:
    """A large memory is sampled evenly, from its first fact to its last."""
    valid: set[Instant] = set()
    recorded: set[Instant] = set()
    for view, size in views(tx, options, history=True):
        sequences = spread(range(1, size + 1), _SAMPLED_FACTS)
        for fact, _ in view.load(
            [uid for (uid,) in tx.each("facts_at_sequences", sequences, owner=view.owner)]
        ).values():
            valid.update(*(fact.belief.interval, *fact.belief.edge_intervals, *fact.belief.pauses))
            recorded.update((fact.statement.recorded_at, fact.statement.retracted_at))
    return Moments(valid=_as_text(valid), recorded=_as_text(recorded))


def _as_text(instants: Collection[Instant]) -> list[str]:
    real = [text for instant in sorted(instants) if (text := to_iso(instant))]
    return [real[place] for place in spread(range(len(real)), _MOST_MOMENTS)]


def spread(numbers: range, most: int) -> list[int]:
    """An even sample, with the first and the last."""
    if len(numbers) <= most:
        return list(numbers)
    return [numbers[step * (len(numbers) - 1) // (most - 1)] for step in range(most)]
