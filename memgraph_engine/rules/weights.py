"""How much a fact counts: its confidence, raised by repetition and use, and lowered by neglect."""

from typing import NamedTuple

from memgraph_engine.rules.instants import DAY, Instant

EXPLICIT_CONFIDENCE = 0.9
EXTRACTED_CONFIDENCE = 0.65
IMPORTED_CONFIDENCE = 0.5

FADES_AFTER = 30 * DAY
HALF_LIFE = 90 * DAY
_FAINTEST = 0.1
"""The share of its weight that a fact keeps however long it is neglected."""
_DOUBT_AFTER_REPEAT = 0.7
_DOUBT_AFTER_USE = 0.9


class Record(NamedTuple):
    """All that a weight depends on."""

    confidence: float
    submissions: int
    uses: int
    touched_at: Instant
    """When it was last told or used."""
    protected: bool

    def weight(self, now: Instant) -> float:
        """From 0 to 1. Each repeat and each use removes a share of the doubt that is left."""
        doubt = (
            (1 - self.confidence) * _DOUBT_AFTER_REPEAT ** max(self.submissions - 1, 0) * _DOUBT_AFTER_USE**self.uses
        )
        kept = 1 if self.protected else _FAINTEST + (1 - _FAINTEST) * freshness(now - self.touched_at)
        return round((1 - doubt) * kept, 3)

    def is_fading(self, now: Instant) -> bool:
        return not self.protected and now - self.touched_at > FADES_AFTER


def freshness(neglected_for: int) -> float:
    """1 for the first 30 days, then half as much every 90."""
    return float(0.5 ** (max(neglected_for - FADES_AFTER, 0) / HALF_LIFE))
