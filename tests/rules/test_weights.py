import pytest

from memgraph_engine.rules.instants import DAY
from memgraph_engine.rules.weights import Record

TOLD_ONCE = Record(confidence=0.65, submissions=1, uses=0, touched_at=0, protected=False)


@pytest.mark.parametrize("confidence", [0.9, 0.65, 0.5])
def test_a_new_fact_weighs_its_confidence(confidence):
    assert TOLD_ONCE._replace(confidence=confidence).weight(0) == confidence


def test_a_repeat_counts_more_than_a_use_and_neither_passes_one():
    assert TOLD_ONCE.weight(0) < TOLD_ONCE._replace(uses=1).weight(0) < TOLD_ONCE._replace(submissions=2).weight(0)
    assert TOLD_ONCE._replace(uses=10**6, submissions=10**6).weight(0) == 1


def test_fading_starts_after_thirty_days_and_never_reaches_zero():
    assert (TOLD_ONCE.weight(30 * DAY), TOLD_ONCE.is_fading(30 * DAY)) == (0.65, False)
    assert TOLD_ONCE.is_fading(30 * DAY + 1)
    assert 0.65 > TOLD_ONCE.weight(31 * DAY) > TOLD_ONCE.weight(365 * DAY) > TOLD_ONCE.weight(10**6 * DAY) > 0


def test_a_protected_fact_does_not_fade():
    protected = TOLD_ONCE._replace(protected=True)
    assert (protected.weight(9_999 * DAY), protected.is_fading(9_999 * DAY)) == (0.65, False)
