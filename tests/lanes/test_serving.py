import pytest

from memgraph_engine import InvalidInputError, NotFoundError
from memgraph_engine.adapters.tools import Toolbox, tool_schemas
from tests.lanes.household import FACTS, PERSONAS, texts


@pytest.mark.parametrize("lane", PERSONAS)
def test_one_sentence_sorts_the_memory_by_meaning(memory, sam, lane):
    inside = {*FACTS[lane], *FACTS["everyone"]}
    assert set(texts(memory.lanes.memories(lane, user_id=sam))) == inside
    assert set(texts(memory.search("epilepsy, violin, disk, risotto, Brittany", user_id=sam, lane=lane))) == inside


def test_a_question_in_the_lane_is_served_and_told_why(memory, sam):
    recalled = memory.recall("Which fish should you leave out?", user_id=sam, lane="kitchen")
    assert texts(recalled)[0] == "I never put anchovies in anything."
    assert "anchovies" in recalled["text"]
    assert "cooking" in recalled["results"][0]["why"]


@pytest.mark.parametrize("question", ["Where do we spend every August?", "When was I diagnosed with epilepsy?"])
def test_a_question_outside_it_gets_nothing_though_memory_has_the_answer(memory, sam, question):
    assert memory.recall(question, user_id=sam, lane="ops") == {"text": "", "results": [], "abstained": True}
    assert memory.chat(question, user_id=sam, lane="ops")["abstained"]
    unfenced = memory.recall(question, user_id=sam)["results"]
    assert unfenced
    assert "why" not in unfenced[0]


def test_a_question_in_the_lane_that_nothing_bears_on_gets_nothing(memory, sam):
    assert memory.recall("When does my passport expire?", user_id=sam, lane="trips")["abstained"]


@pytest.mark.parametrize("lane", PERSONAS)
def test_what_concerns_every_agent_reaches_each(memory, sam, lane):
    *standing, row = memory.recall("What's my name?", filters={"user_id": sam}, lane=lane)["results"]
    assert {one["memory"] for one in standing} <= {*FACTS[lane], *FACTS["everyone"]}
    assert row["memory"] == "My name is Samira."
    assert "every agent" in row["why"]
    assert set(texts(memory.profile(user_id=sam, lane=lane))) == set(FACTS["everyone"])


def test_task_tags_say_what_is_meant_and_open_no_other_lane(memory, sam):
    def served(**tags):
        return texts(memory.recall("Anything to keep in mind?", user_id=sam, lane="trips", **tags))

    assert served(task_tags=["flights"])[0] == "I avoid overnight flights."
    assert served(task_tags=["beach"])[0] == "We spend every August at a beach resort in Brittany."
    assert served(task_tags=["epilepsy", "violin"]) == []


def test_a_name_in_scope_tags_and_a_pin_in_metadata_override_meaning(memory, user):
    memory.register_lane("ops", user_id=user, persona=PERSONAS["ops"], scope_tags=["Marzipan"])
    memory.register_lane("kitchen", user_id=user, persona=PERSONAS["kitchen"])
    memory.add("Marzipan belongs to Ida's team.", infer=False, user_id=user)
    (soup,) = memory.add("I make lentil soup for dinner.", infer=False, user_id=user)["results"]

    def lanes_with_the_soup():
        return [
            lane for lane in ("ops", "kitchen") if soup["memory"] in texts(memory.lanes.memories(lane, user_id=user))
        ]

    assert "cooking" not in memory.lanes.list(user_id=user)["results"][1]["areas"]
    (row,) = memory.lanes.memories("ops", user_id=user)["results"]
    assert "Marzipan" in row["why"]
    assert lanes_with_the_soup() == ["kitchen"]
    for pin, expected in (["ops"], ["ops"]), ("*", ["ops", "kitchen"]), ([], []), (None, ["kitchen"]):
        memory.update(soup["id"], metadata={"lanes": pin})
        assert lanes_with_the_soup() == expected


def test_a_path_shows_no_step_from_outside_the_lane(memory, user):
    memory.register_lane("ops", user_id=user, persona=PERSONAS["ops"])
    memory.add_fact("user", "therapist", "Ida Brandt", user_id=user, metadata={"lanes": []})
    memory.add_fact("Ida Brandt", "works_at", "Acme", user_id=user, metadata={"lanes": ["ops"]})
    question = "Where does my therapist work?"
    assert len(memory.search(question, user_id=user)["results"][0]["path"]) == 2
    (row,) = memory.search(question, user_id=user, lane="ops")["results"]
    assert "therapist" not in str(row)
    assert memory.chat(question, user_id=user, lane="ops")["abstained"]


def test_a_lane_is_not_crowded_out_by_the_rest(memory, user):
    memory.register_lane("ops", user_id=user, persona=PERSONAS["ops"])
    memory.add_many(
        {"messages": f"Oven timer {n}.", "infer": False, "user_id": user, "metadata": {"lanes": []}} for n in range(45)
    )
    memory.add("The API gateway times out after 30 seconds.", infer=False, user_id=user)
    assert len(memory.search("oven timer", user_id=user, lane="ops", top_k=1)["results"]) == 1


def test_the_tools_of_a_lane_keep_to_it(memory, sam):
    toolbox = Toolbox(memory, user_id=sam, lane="kitchen", query_tool=True)
    found = toolbox.call("memory_search", {"query": "epilepsy"})["results"]
    assert {row["memory"] for row in found} == {*FACTS["kitchen"], *FACTS["everyone"]}
    assert all(row["why"] for row in found)
    assert toolbox.call("memory_ask", {"question": "Who is my violin teacher?"})["abstained"]
    offered = {tool["name"] for tool in tool_schemas(query_tool=True, lane="kitchen")}
    for name in {tool["name"] for tool in tool_schemas(query_tool=True)} - offered:
        assert "There is no tool" in toolbox.call(name)["error"]
    assert offered == {
        f"memory_{name}" for name in ("add", "search", "ask", "update", "end", "pin", "forget", "standing")
    }


def test_a_wrong_lane_is_an_error_and_never_the_whole_memory(memory, sam, user):
    with pytest.raises(NotFoundError, match=r"no lane 'opps'\. Use one of kitchen, ops, trips"):
        memory.recall("disk", user_id=sam, lane="opps")
    with pytest.raises(NotFoundError, match="Register it first"):
        memory.search("disk", user_id=user, lane="ops")
    with pytest.raises(InvalidInputError, match="name is empty"):
        memory.recall("disk", user_id=sam, lane="")
    for scope in {"agent_id": "a"}, {"filters": {"user_id": {"in": [sam, user]}}}:
        with pytest.raises(InvalidInputError, match="one user"):
            memory.recall("disk", lane="ops", **scope)
    with pytest.raises(InvalidInputError, match="task_tags must be a list"):
        memory.recall("disk", user_id=sam, lane="ops", task_tags="disk")
