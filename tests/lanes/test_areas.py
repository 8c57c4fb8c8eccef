import json

import pytest

from benchmarks.fitting import lanes as fit_lanes
from memgraph_engine import Settings
from memgraph_engine.lanes import areas, sorting
from memgraph_engine.lanes.definition import Definition
from memgraph_engine.lanes.outlines import outline_of
from memgraph_engine.models.embedders import load_english


def outline(persona):
    return outline_of(Definition("lane", persona), load_english(Settings()))


def lies_in(text, own, *others):
    vectors = load_english(Settings()).embed([text])
    return sorting.inside(sorting.shares(vectors, outline(own), [outline(other) for other in others]))[0]


def test_the_shipped_areas_were_fitted_on_the_present_examples():
    assert json.loads(areas.FILE.read_text(encoding="utf-8"))["source"] == fit_lanes.digest(fit_lanes.read_areas())


@pytest.mark.parametrize(
    ("persona", "covered"),
    [
        ("Looks after my calendar, my flights and my dog", {"calendar and email", "travel", "pets"}),
        ("Never lets me miss a bill", {"personal finance"}),
        ("You are a helpful assistant.", set()),
        ("???", set()),
    ],
)
def test_a_persona_may_name_several_duties_or_none(persona, covered):
    assert set(outline(persona).areas) == covered


def test_two_lanes_of_one_trade_share_what_is_common_and_part_the_rest():
    payments, search = "on-call engineer for payments", "on-call engineer for search"
    common, specific = "Every outage gets a postmortem.", "Card payments time out when the acquirer is down."
    assert lies_in(common, payments, search)
    assert lies_in(common, search, payments)
    assert lies_in(specific, payments, search)
    assert not lies_in(specific, search, payments)
