"""Time as docs/ideas.md tells it, rule by rule."""

import time
from datetime import UTC, datetime
from itertools import permutations

import pytest

from memgraph_engine import InvalidInputError, NotFoundError
from tests.writing.checks import check_graph, events, one, texts, years

OSLO, LIMA, PUNE = (f"Ana lives in {city}" for city in ("Oslo", "Lima", "Pune"))


def test_valid_time_is_the_argument_else_a_date_in_the_text_else_the_timestamp(memory, user):
    def start(text, name, **more):
        added = memory.add(text, user_id=user + name, timestamp="2024-06-10", **more)
        row = memory.get(one(added)["id"])
        assert row["recorded_at"] == row["created_at"] == "2024-06-10T00:00:00+00:00"
        return row["valid_from"][:10]

    assert start("I moved to Oslo in March 2021", "a", valid_from="2019-05") == "2019-05-01"
    assert start("I moved to Oslo in March 2021", "b") == "2021-03-01"
    assert start("I live in Oslo", "c") == "2024-06-10"


def test_both_intervals_are_half_open(tell, listed):
    tell("Oslo", timestamp="2022", valid_from="2020", valid_to="2021")
    moments = ["2019-12-31T23:59:59.999999", "2020", "2020-12-31T23:59:59.999999", "2021"]
    assert [listed(reference_date=moment) for moment in moments] == [[], [OSLO], [OSLO], []]
    assert [listed(reference_date="2020", known_at=at) for at in ("2021-12-31T23:59:59.999999", "2022")] == [[], [OSLO]]


def test_by_default_a_memory_is_recorded_now(memory, tell):
    before = datetime.now(UTC)
    row = memory.get(tell("Oslo")["id"])
    assert before <= datetime.fromisoformat(row["recorded_at"]) <= datetime.now(UTC)
    assert row["valid_from"] == row["recorded_at"]


def test_a_clock_that_moves_back_changes_no_order(memory, user, tell, listed, monkeypatch):
    first = tell("Oslo")
    real = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: real() - 3600 * 10**9)
    second = tell("Lima")
    assert memory.get(second["id"])["recorded_at"] > memory.get(first["id"])["recorded_at"]
    assert listed() == texts(memory.search("Where does Ana live?", user_id=user)) == [LIMA]
    assert memory.stats(user_id=user)["current"] == 1


def test_years_1_and_9999(memory, user, tell, listed):
    first = tell("Oslo", timestamp="0001", expiration_date="9999-12-31")
    tell("Lima", timestamp="9999-12-31T23:59:59.999999")
    row = memory.get(first["id"])
    assert (years(row), row["expiration_date"]) == ((1, 9999), "9999-12-31")
    for moment, truth in (("0001", OSLO), (datetime.max, LIMA)):
        assert listed(reference_date=moment, known_at=moment) == [truth]
        assert texts(memory.search("Where does Ana live today?", user_id=user, reference_date=moment)) == [truth]
        assert memory.add("I moved to Ely last year and fly home next year", user_id=user + "b", timestamp=moment)


def test_a_plan_holds_from_when_it_was_said_and_ends_nothing(memory, user, listed):
    memory.add("I live in Oslo", user_id=user, timestamp="2024-01-01")
    plan = memory.add("I am planning to move to Lima in March 2025", user_id=user, timestamp="2024-06-01")
    row = memory.get(one(plan)["id"])
    assert (row["valid_from"][:10], row["event_at"][:7]) == ("2024-06-01", "2025-03")
    assert "I live in Oslo" in listed(reference_date="2025-06")


def test_the_present_gets_what_holds_and_the_past_gets_history(memory, user, tell):
    tell("Oslo", valid_from="2020")
    tell("Lima", valid_from="2024")
    assert texts(memory.search("Where does Ana live?", user_id=user)) == [LIMA]
    before = memory.search("Where did Ana live before?", user_id=user)["results"]
    assert {row["memory"]: years(row) for row in before}[OSLO] == (2020, 2024)
    assert texts(memory.search("Where did Ana live in 2023?", user_id=user)) == [OSLO]
    assert texts(memory.search("Where did Ana live last year?", user_id=user, reference_date="2024-06"))[0] == OSLO


def test_a_change_ends_the_earlier_value_and_other_predicates_accumulate(memory, tell, listed):
    old, new = tell("Oslo", valid_from="2020"), tell("Lima", valid_from="2023")
    tell("tea", "likes")
    tell("jazz", "likes")
    assert (new["event"], new["previous_memory"]) == ("UPDATE", OSLO)
    assert (years(memory.get(old["id"])), memory.get(old["id"])["superseded_by"]) == ((2020, 2023), [new["id"]])
    assert listed() == [LIMA, "Ana likes tea", "Ana likes jazz"]


def test_a_late_statement_takes_its_place_and_changes_no_earlier_belief(tell, listed):
    tell("Oslo", timestamp="2018")
    tell("Pune", timestamp="2022")
    tell("Lima", timestamp="2024", valid_from="2020")
    assert [listed(reference_date="2021", known_at=at) for at in ("2023", "2024")] == [[OSLO], [LIMA]]
    assert listed() == [PUNE]


@pytest.mark.parametrize("timestamp", [None, "2024"])
def test_the_later_in_a_call_wins(memory, user, listed, timestamp):
    added = memory.add(["I live in Oslo", "I live in Lima"], user_id=user, timestamp=timestamp)
    assert (events(added), listed()) == (["ADD", "UPDATE"], ["I live in Lima"])


def test_the_latest_exclusive_given_stands(tell, listed):
    tell("Oslo", timestamp="2020")
    tell("Lima", timestamp="2021", exclusive=False)
    tell("Pune", timestamp="2022")
    assert listed() == [OSLO, LIMA, PUNE]
    assert tell("Pune", timestamp="2023", exclusive=True)["event"] == "NOOP"
    assert (listed(), listed(known_at="2022")) == ([PUNE], [OSLO, LIMA, PUNE])


def test_supersedes_ends_any_memory_of_the_owner(memory, user, tell, listed):
    old = tell("tea", "likes", valid_from="2020")
    new = one(memory.add("Coffee only", user_id=user, infer=False, valid_from="2023", supersedes=old["id"]))
    assert (new["event"], listed(), years(memory.get(old["id"]))) == ("UPDATE", ["Coffee only"], (2020, 2023))
    with pytest.raises(NotFoundError, match="supersedes"):
        tell("Oslo", user_id=user + "b", supersedes=new["id"])
    assert "Nothing was superseded" in memory.add("ok thanks", user_id=user, supersedes=new["id"])["warnings"][0]
    memory.delete(new["id"])
    assert listed() == ["Ana likes tea"]


def test_update_retracts_a_version_and_keeps_the_id_and_the_interval(memory, user, tell, listed):
    wrong = tell("Oslo", timestamp="2020")
    tell("Pune", timestamp="2023")
    memory.update(wrong["id"], LIMA)
    row = memory.get(wrong["id"])
    assert (row["memory"], row["claims"][0]["object"], years(row)) == (LIMA, "Lima", (2020, 2023))
    assert row["created_at"] < row["updated_at"] == row["recorded_at"]
    assert [listed(reference_date="2021", known_at=at) for at in ("2022", None)] == [[OSLO], [LIMA]]
    assert memory.paths("Ana", "Oslo", user_id=user, reference_date="2021")["results"] == []


def test_a_told_correction_takes_over_the_interval(memory, user, listed):
    wrong = one(memory.add("I live in Oslo", user_id=user, timestamp="2020"))
    right = one(memory.add("Correction: I live in Lima", user_id=user, timestamp="2022"))
    assert (right["event"], years(memory.get(right["id"]))) == ("UPDATE", (2020, None))
    assert memory.get(wrong["id"])["retracted_at"][:4] == "2022"
    assert listed(reference_date="2021", known_at="2021") == [wrong["memory"]]
    assert listed(reference_date="2021") == [right["memory"]]
    with pytest.raises(InvalidInputError, match="was corrected"):
        memory.update(wrong["id"], "I live in Pune")
    memory.delete(right["id"])
    assert listed() == [wrong["memory"]]


@pytest.mark.parametrize("first", [{"valid_from": "2020"}, {"valid_from": "2018", "valid_to": "2022"}])
def test_dates_that_disagree_are_a_conflict(memory, user, tell, listed, first):
    oslo, lima = tell("Oslo", **first), tell("Lima", valid_from="2020")
    assert listed(reference_date="2021") == [OSLO, LIMA]
    assert [row["conflicts"] for row in memory.conflicts(user_id=user)["results"]] == [[lima["id"]], [oslo["id"]]]


def test_a_repeat_is_one_more_source(memory, user, tell):
    first, dated = tell("Oslo"), tell("tea", "likes", valid_from="2020", valid_to="2021")
    assert tell("oslo", run_id="r") == {**first, "event": "NOOP"}
    assert tell("tea", "likes", valid_from="2020", valid_to="2021") == {**dated, "event": "NOOP"}
    assert tell("tea", "likes", valid_from="2022")["event"] == "ADD"
    assert [source["run_id"] for source in memory.get(first["id"])["sources"]] == [None, "r"]


def test_imported_rows_are_never_merged(memory, user, listed):
    memory.transfer.import_rows([{"id": user + name, "memory": "Likes tea", "user_id": user} for name in "ab"])
    assert listed() == ["Likes tea"] * 2


def test_a_value_can_come_back_in_whatever_order_that_is_told(memory, cypher, user, tell):
    for index, order in enumerate(permutations([("Oslo", "2020"), ("Lima", "2021"), ("Oslo", "2022")])):
        for city, year in order:
            tell(city, subject=f"P{index}", timestamp=year)
        rows = memory.timeline(f"P{index}", user_id=user)["results"]
        assert [(row["memory"][-4:], *years(row), len(row["sources"])) for row in rows] == [
            ("Oslo", 2020, 2021, 1),
            ("Lima", 2021, 2022, 1),
            ("Oslo", 2022, None, 1),
        ], order
    check_graph(cypher, user)


def test_history_follows_the_whole_chain_from_any_of_its_ids(memory, tell):
    oslo, pune = tell("Oslo", valid_from="2020"), tell("Pune", valid_from="2024")
    lima = tell("Lima", valid_from="2022")
    memory.update(lima["id"], "Ana lives in Cusco")
    entries = memory.history(oslo["id"])
    assert entries == memory.history(lima["id"]) == memory.history(pune["id"])
    assert [(entry["event"], entry["old_memory"], entry["new_memory"]) for entry in entries] == [
        ("ADD", None, OSLO),
        ("UPDATE", OSLO, LIMA),
        ("UPDATE", LIMA, "Ana lives in Cusco"),
        ("UPDATE", "Ana lives in Cusco", PUNE),
    ]
    assert (memory.history("unknown"), memory.get("unknown")) == ([], None)


def test_words_that_were_corrected_are_no_source_of_a_comeback(memory, user, tell):
    first = tell("Oslo", timestamp="2010")
    tell("Oslo", timestamp="2014")
    memory.update(first["id"], "Ana lives in Lima")
    tell("Lima")
    tell("Pune", valid_from="2012")
    back = one(memory.get_all(user_id=user))
    assert [source["text"] for source in back["sources"]] == [back["memory"]] == ["Ana lives in Lima"]


def test_a_value_comes_back_once_what_superseded_it_is_deleted(memory, tell, listed):
    first = tell("Oslo", timestamp="2010")
    tell("Oslo", timestamp="2016")
    mistake = tell("tea", "likes", supersedes=first["id"], timestamp="2018")
    tell("Pune", valid_from="2012")
    memory.delete(mistake["id"])
    assert listed() == ["Ana lives in Oslo"]
