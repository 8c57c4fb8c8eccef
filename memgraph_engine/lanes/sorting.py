"""Whose business a text is, as pure functions of its vector: this lane's, another's, nobody's, or every agent's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.lanes.areas import Floats, away_from, load_areas
from memgraph_engine.lanes.outlines import Outline

OWN, EVERYONE, NOBODY = 0, 1, 2
"""Columns of `shares`. The user's other lanes follow."""


@dataclass(frozen=True, slots=True)
class Weights:
    """Log odds, chosen on the development and tuning users of `benchmarks.sets.lanes`."""

    area: float = 29
    persona: float = 9
    has_a_lane: float = 2.8
    """People keep agents for what they speak of most."""
    beyond_the_areas: float = 0.5
    """What a lane's own words count for where no area fits."""
    everyone: float = 1.5
    same_job: float = 1.5
    """Two lanes of one trade share what does not clearly belong to either."""


WEIGHTS = Weights()
_LEAST_INSIDE = 0.5
_WORTH_NAMING = 0.02


def area_odds(vectors: Floats, weights: Weights = WEIGHTS) -> Floats:
    areas = load_areas()
    return np.exp(weights.area * away_from(areas.usual_sentence, vectors) @ areas.of_text.T)


def shares(vectors: Floats, own: Outline, others: Sequence[Outline], weights: Weights = WEIGHTS) -> Floats:
    """A row for each vector, which sums to 1."""
    areas, odds = load_areas(), area_odds(vectors, weights)
    apart = away_from(areas.usual_sentence, vectors)

    def claim(lane: Outline) -> Floats:
        likeness = (apart @ lane.directions.T).max(axis=1)
        in_areas = odds @ lane.cover + np.exp(weights.beyond_the_areas)
        claimed: Floats = in_areas * np.exp(weights.has_a_lane + weights.persona * likeness)
        return claimed

    uncovered = (1 - np.max([lane.cover for lane in (own, *others)], axis=0)) * ~areas.for_everyone
    columns = [claim(own), odds @ areas.for_everyone * np.exp(weights.everyone), odds @ uncovered]
    columns += [claim(other) * np.exp(-weights.same_job * _overlap(own, other)) for other in others]
    table = np.stack(columns, axis=1)
    normalised: Floats = table / table.sum(axis=1, keepdims=True)
    return normalised


def inside(table: Floats) -> NDArray[np.bool_]:
    """For each row of `shares`, whether it is more likely than not the business of this lane or of every agent."""
    lies_inside: NDArray[np.bool_] = table[:, OWN] + table[:, EVERYONE] >= _LEAST_INSIDE
    return lies_inside


def likeliest_area(vector: Floats, among: Floats) -> str | None:
    """The area of `among` that fits the vector, unless others fit it far better."""
    odds = area_odds(vector)
    best = int((odds * among).argmax())
    return load_areas().names[best] if odds[best] * among[best] >= _WORTH_NAMING * odds.max() else None


def _overlap(one: Outline, other: Outline) -> float:
    return float(np.minimum(one.cover, other.cover).sum() / max(one.cover.sum(), other.cover.sum(), 1e-9))
