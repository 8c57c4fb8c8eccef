import pytest

from memgraph_engine import InvalidInputError
from tests.writing.checks import one, texts


def test_a_user_an_agent_and_a_run_of_one_name_are_three_owners(memory, user):
    cities = {"user_id": "Oslo", "agent_id": "Lima", "run_id": "Pune"}
    for key, city in cities.items():
        memory.add_fact("Ana", "lives_in", city, **{key: user})
    for key, city in cities.items():
        assert texts(memory.get_all(**{key: user})) == texts(memory.get_all(filters={key: user}))
        assert texts(memory.search("Where does Ana live?", **{key: user})) == [f"Ana lives in {city}"]


@pytest.mark.parametrize("key", ["agent_id", "run_id"])
def test_an_agent_or_a_run_reads_across_owners_but_no_path_crosses_them(memory, user, key):
    shared = {key: f"{user}-shared"}
    memory.add_fact("Ana", "sister", "Bo", user_id=user, **shared)
    memory.add_fact("Bo", "lives_in", "Oslo", user_id=user + "b", **shared)
    memory.add_fact("Bo", "likes", "tea", user_id=user)
    both = ["Ana sister Bo", "Bo lives in Oslo"]
    assert texts(memory.get_all(**shared)) == sorted(texts(memory.search("Bo", **shared))) == both
    assert texts(memory.timeline("Bo", **shared)) == both
    assert memory.paths("Ana", "Oslo", **shared)["results"] == []
    assert (memory.stats(**shared)["owners"], memory.stats(**shared)["memories"]) == (2, 2)
    memory.delete_all(**shared)
    assert (texts(memory.get_all(**shared)), texts(memory.get_all(user_id=user))) == ([], ["Bo likes tea"])


def test_a_change_told_in_one_run_ends_a_fact_from_another(memory, user, tell, listed):
    tell("Oslo", run_id="r1")
    tell("Lima", run_id="r2")
    assert (listed(run_id="r1"), listed(run_id="r2")) == ([], ["Ana lives in Lima"])
    assert "Oslo" not in str(memory.decisions(user_id=user, run_id="r2"))
    assert "Oslo" in str(memory.decisions(user_id=user))


def test_each_source_keeps_its_scope_metadata_and_time(memory, user, tell, listed):
    tell("Oslo", agent_id="a", metadata={"n": 1}, timestamp="2020")
    tell("Oslo", agent_id="b", metadata={"n": 2}, timestamp="2022")
    row = one(memory.get_all(user_id=user, agent_id="b"))
    assert (row["agent_id"], row["metadata"], one({"results": row["sources"]})["created_at"][:4]) == (
        "b",
        {"n": 2},
        "2022",
    )
    assert listed(agent_id="a", filters={"n": 2}) == listed(agent_id="b", known_at="2021") == []
    memory.delete_all(user_id=user, agent_id="a")
    assert [source["agent_id"] for source in memory.get(row["id"])["sources"]] == ["b"]
    memory.delete_all(user_id=user, agent_id="b")
    assert memory.get(row["id"]) is None


def test_every_hop_is_checked_against_scope_and_time(memory, user, tell):
    tell("Bo", "sister", run_id="r1", timestamp="2018")
    tell("Acme", "works_at", "Bo", run_id="r2", timestamp="2021", valid_from="2019", valid_to="2023")
    tell("Oslo", "located_in", "Acme", run_id="r1", timestamp="2018")

    def hops(**more):
        rows = memory.paths("Oslo", "Ana", **{"user_id": user, "reference_date": "2020", **more})["results"]
        return [hop["predicate"] for row in rows[:1] for hop in row["path"]]

    assert hops() == ["located_in", "works_at", "sister"]
    assert hops(run_id="r1") == hops(reference_date="2024") == hops(known_at="2020") == hops(max_hops=2) == []


def test_i_means_the_speaker(memory, user):
    said = [("Kim", "I live in Oslo"), ("Lee", "I live in Lima"), (None, "I live in Oslo")]
    memory.add([{"role": "user", "name": name, "content": text} for name, text in said], user_id=user)
    rows = memory.get_all(user_id=user)["results"]
    assert [(row["actor_id"], row["claims"][0]["subject"]) for row in rows] == [
        ("Kim", "Kim"),
        ("Lee", "Lee"),
        (None, "user"),
    ]
    assert memory.search("Where does Lee live?", user_id=user)["results"][0]["actor_id"] == "Lee"


def test_a_project_qualifies_unnamed_subjects(memory, user, listed):
    for project, database in (("atlas", "Postgres"), ("birch", "MySQL")):
        memory.add(f"The database is {database}", user_id=user, metadata={"project": project})
    memory.add("The database is SQLite", user_id=user, metadata={"project": "atlas"})
    assert listed() == ["The database is MySQL", "The database is SQLite"]


@pytest.fixture(scope="module")
def shelf(memory):
    rows = [
        ("one", "a", "2020", {"rank": 1, "tags": ["red", "old"], "note": "Green Tea", "deep": {"on": True}}),
        ("two", "b", "2021", {"rank": 2, "tags": ["blue"], "categories": ["food"]}),
        ("three", None, "2022", {"rank": 3.5, "note": "coffee", "big": 2**80}),
    ]
    memory.add_facts(
        {"subject": "Ana", "predicate": "likes", "object": name, "text": name, "user_id": "shelf"}
        | {"agent_id": agent, "timestamp": year, "metadata": metadata}
        for name, agent, year, metadata in rows
    )
    assert [row["metadata"] for row in memory.get_all(user_id="shelf")["results"]] == [row[3] for row in rows]
    yield
    memory.delete_all(user_id="shelf")


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"rank": 2}, "two"),
        ({"rank": True}, ""),
        ({"rank": {"gte": 2, "lt": 3}}, "two"),
        ({"rank": {"ne": 2}}, "one three"),
        ({"rank": [1, 3.5]}, "one three"),
        ({"rank": {"nin": [1, 2]}}, "three"),
        ({"tags": "red"}, "one"),
        ({"note": {"contains": "tea"}}, ""),
        ({"note": {"icontains": "tea"}}, "one"),
        ({"note": "*"}, "one three"),
        ({"deep.on": True}, "one"),
        ({"OR": [{"rank": 1}, {"note": "coffee"}]}, "one three"),
        ({"NOT": [{"rank": 1}, {"rank": 2}]}, "three"),
        ({"created_at": {"gt": "2020-06-01T00:00:00+09:00", "lte": "2021"}}, "two"),
        ({"AND": [{"user_id": "someone else"}]}, ""),
        ({"AND": [{"agent_id": {"in": ["a", "b"]}}, {"metadata": {"rank": 2}}]}, "two"),
        ({"NOT": {"agent_id": "*"}}, "three"),
        ({"categories": {"contains": "food"}}, "two"),
        ({"keywords": "THR"}, "three"),
    ],
)
def test_filters_in_both_dialects(memory, shelf, filters, expected):
    assert texts(memory.get_all(filters={"user_id": "shelf", **filters})) == expected.split()
    found = memory.search("What does Ana like?", filters={"AND": [{"user_id": "shelf"}, filters]})
    assert sorted(texts(found)) == sorted(expected.split())


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"user_id": "*"}, "Name at least one"),
        ({"OR": [{"user_id": "u"}, {"rank": 1}]}, "Name at least one"),
        ({"NOT": [{"user_id": "u"}]}, "Name at least one"),
        ({"user_id": "u", "rank": {"near": 1}}, "Unknown operator 'near'"),
        ({"user_id": "u", "rank": {"in": 1}}, "takes a list"),
        ({"user_id": "u", "AND": []}, "one or more"),
        ({"user_id": "u", "created_at": {"gt": "soon"}}, "cannot be read as a time"),
        ("user_id = u", "must be a dictionary"),
    ],
)
def test_a_bad_filter_is_refused(memory, filters, cause):
    with pytest.raises(InvalidInputError, match=cause):
        memory.get_all(filters=filters)
