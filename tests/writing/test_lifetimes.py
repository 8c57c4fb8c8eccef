"""What is told for a time takes nothing lasting with it."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from tests.writing.checks import check_graph, one, texts

WALNUTS, OSLO, LISBON = "I'm allergic to walnuts", "I live in Oslo", "I live in Lisbon"
FOR_A_TIME = [{"expiration_date": "2021-06-01"}, {"kind": "working"}]


@pytest.mark.parametrize("calls", [pair for brief in FOR_A_TIME for pair in permutations(({}, brief))], ids=str)
def test_a_memory_lasts_while_any_source_does(memory, user, listed, calls):
    for day, call in enumerate(calls, 1):
        memory.add(WALNUTS, user_id=user, run_id="brief" if call else "lasting", timestamp=f"2021-01-0{day}", **call)
    memory.consolidate(user_id=user)
    assert len(one(memory.get_all(user_id=user))["sources"]) == 2
    memory.delete_all(user_id=user, run_id="lasting")
    memory.consolidate(user_id=user)
    assert (listed(), listed(show_expired=True)) == ([], [WALNUTS])


def test_of_two_dates_the_later_counts_and_an_edit_overrules_earlier_sources(memory, user, tell):
    tea = tell("tea", "likes", expiration_date="2999-01-01", run_id="a")["id"]
    tell("tea", "likes", expiration_date="2998-01-01", run_id="b")
    assert memory.get(tea)["expiration_date"] == "2999-01-01"
    memory.update(tea, expiration_date=None)
    memory.delete_all(user_id=user, run_id="a")
    assert memory.get(tea)["expiration_date"] is None


@pytest.mark.parametrize("brief", [{"expiration_date": "2021-06-01"}, {"valid_to": "2021-06-01"}], ids=str)
def test_a_temporary_value_gives_the_slot_back(memory, cypher, user, listed, brief):
    oslo = one(memory.add(OSLO, user_id=user, timestamp="2020"))["id"]
    memory.add(LISBON, user_id=user, timestamp="2021", **brief)
    for when, home in {"2020-06": OSLO, "2021-03": LISBON, "2022": OSLO}.items():
        asked = {"user_id": user, "reference_date": when}
        assert listed(**asked) == texts(memory.search("Where do I live?", **asked)) == [home]
        assert memory.chat("Where do I live?", **asked)["answer"] == home.split()[-1]
        assert listed(known_at="2021-02", **asked) == [home]
    assert memory.get(oslo)["paused"][0][0].startswith("2021-01-01")
    assert memory.conflicts(user_id=user)["results"] == []
    check_graph(cypher, user)


def test_a_working_value_gives_the_slot_back_when_it_is_archived(memory, cypher, user, listed):
    memory.add(OSLO, user_id=user, timestamp="2020")
    memory.add(LISBON, user_id=user, timestamp="2021", kind="working")
    assert listed() == [LISBON]
    before = datetime.now(UTC) - timedelta(seconds=1)
    memory.consolidate(user_id=user)
    assert (listed(), listed(known_at=before)) == ([OSLO], [LISBON])
    check_graph(cypher, user)


def test_a_value_that_ended_meanwhile_does_not_come_back(tell, listed):
    tell("Oslo", timestamp="2020")
    tell("Lisbon", timestamp="2021", valid_to="2023")
    tell("Paris", timestamp="2022")
    assert listed() == ["Ana lives in Paris"]


def test_a_temporary_value_that_is_made_to_last_keeps_the_slot(memory, tell, listed):
    tell("Oslo", timestamp="2020")
    lisbon = tell("Lisbon", timestamp="2021", expiration_date="2022")["id"]
    memory.update(lisbon, expiration_date=None)
    assert listed() == ["Ana lives in Lisbon"]
