"""What every adapter promises, checked in the requests that reach the model's server."""

import asyncio
import json
import runpy
import socket
import sys
import threading
from pathlib import Path

import pytest
from filelock import FileLock

from memgraph_engine import AsyncMemory, InvalidInputError, Memory
from memgraph_engine.adapters.frameworks.backend import inbox_folder
from memgraph_engine.adapters.frameworks.turns import Turns
from memgraph_engine.rules.block import HEADER
from tests.frameworks.agents_under_test import FRAMEWORKS, INSTRUCTIONS, GoogleAdk, LangChain, OpenAIAgents
from tests.frameworks.conftest import REPLY
from tests.scripted_llm import Reply, ScriptedLLM, Status, reading
from tests.store.proxy import CuttingProxy

ALLERGY = "Careful, my son is allergic to peanuts."
TASK = "Plan our dinners for the week."

every_framework = pytest.mark.parametrize("framework", FRAMEWORKS)


def system_text(body):
    return "\n".join(str(one["content"]) for one in body["messages"] if one["role"] in ("system", "developer"))


def logged(memory, user):
    entries = reversed(memory.log.list(user_id=user)["results"])
    return [(one["arguments"]["role"], one["arguments"]["text"]) for one in entries if one["action"] == "add"]


def calling(tool, **arguments):
    return Reply(tool_calls=[(tool, arguments)])


def tool_result(body):
    return json.loads(body["messages"][-1]["content"])


@every_framework
def test_a_constraint_reaches_the_next_conversation_and_no_transcript(framework, own_memory, memory, server, user):
    agent = framework(own_memory, server)
    assert agent.say(ALLERGY, user, "first") == REPLY
    assert asyncio.run(agent.say_streamed(TASK, user, "second")) == REPLY
    assert asyncio.run(agent.say_async("And a dessert?", user, "second")) == REPLY

    first, streamed, later = server.chat_bodies
    assert HEADER not in str(first)
    assert streamed["stream"]
    for body in (streamed, later):
        assert INSTRUCTIONS in system_text(body)
        assert "allergic to peanuts" in system_text(body)
        assert str(body).count(HEADER) == 1
    assert TASK in agent.transcript(user, "second")
    assert "peanuts" not in agent.transcript(user, "second")
    own_memory.close()
    prompts = (ALLERGY, TASK, "And a dessert?")
    assert logged(memory, user) == [said for prompt in prompts for said in (("user", prompt), ("assistant", REPLY))]


@every_framework
def test_runs_at_the_same_time_see_only_their_own_user(framework, own_memory, memory, server, user):
    foods = {f"{user}-{food}": food for food in ("peanuts", "sesame")}
    memory.add_many({"messages": f"I am allergic to {food}.", "user_id": who} for who, food in foods.items())
    both_have_asked = threading.Barrier(2, timeout=60)

    def search(body):
        both_have_asked.wait()
        return calling("memory_search", query="allergies")

    async def talk():
        await asyncio.gather(*(agent.say_async(f"{TASK} Order {n}.", who, who) for n, who in enumerate(foods)))

    server.queue(search, search)
    agent = framework(own_memory, server)
    asyncio.run(talk())
    for number, (own, other) in enumerate((("peanuts", "sesame"), ("sesame", "peanuts"))):
        before, after = (body for body in server.chat_bodies if f"Order {number}" in str(body["messages"]))
        assert own in system_text(before)
        assert own in tool_result(after)["results"][0]["memory"]
        assert other not in str([before, after])


@every_framework
def test_tools_serve_the_runs_user_and_recall_is_once_a_turn(framework, own_memory, memory, server, user):
    memory.add(ALLERGY, user_id=user)
    server.queue(
        calling("memory_add", text="The user is allergic to kiwi", user_id="someone-else"),
        calling("memory_add", text="The user is allergic to kiwi", standing=True),
    )
    assert framework(own_memory, server).say(TASK, user, "chat") == REPLY
    first, refused, added = server.chat_bodies
    assert "There is no argument 'user_id'" in tool_result(refused)["error"]
    assert memory.get(tool_result(added)["results"][0]["id"])["user_id"] == user
    assert system_text(added) == system_text(first)  # A second recall would have the kiwi.
    own_memory.close()
    assert logged(memory, user)[-2:] == [("user", TASK), ("assistant", REPLY)]


@every_framework
def test_a_turn_that_erases_a_memory_is_not_kept(framework, own_memory, memory, server, user, traces_of):
    (added,) = memory.add("I am allergic to quinces.", user_id=user)["results"]
    server.queue(calling("memory_forget", id=added["id"]), "The quinces are gone.")
    framework(own_memory, server).say("Please take the quinces out of your notes.", user, "chat")
    own_memory.close()
    assert ["quinces" in system_text(body) for body in server.chat_bodies] == [True, False]
    assert traces_of("quinces") == []


@every_framework
def test_the_agents_model_reads_a_turn_only_if_it_is_handed_over(framework, own_memory, memory, server, user):
    said = "Gudrun half-owns the boat"
    found = reading(said, ("Gudrun", "co_owner_of", "boat"))
    with ScriptedLLM(f"```json\n{json.dumps(found)}\n```") as reader:
        framework(own_memory, server, llm=framework.llm(reader)).say(f"{said}.", user, "chat")
        own_memory.close()
    (asked,) = reader.chat_bodies
    assert "JSON that fits this schema" in system_text(asked)
    assert len(server.chat_bodies) == 1
    assert "co_owner_of" in str([row["claims"] for row in memory.get_all(user_id=user)["results"]])


def test_a_reader_that_fails_loses_nothing(own_memory, memory, server, user, caplog):
    with ScriptedLLM(Status(500)) as reader:
        LangChain(own_memory, server, llm=LangChain.llm(reader)).say(ALLERGY, user, "chat")
        own_memory.close()
    assert "language model failed" in caplog.text
    assert "peanuts" in memory.standing.block(user_id=user)["text"]


def test_in_an_outage_the_agents_go_on_and_their_turns_are_kept(own_memory, neo4j_settings, server, user, caplog):
    with CuttingProxy(neo4j_settings.neo4j_uri) as proxy, socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        neo4j, proxy.target = proxy.target, nobody.getsockname()
        settings = own_memory.settings.model_copy(update={"neo4j_uri": proxy.uri})
        with Memory(settings) as down:
            for number, framework in enumerate(FRAMEWORKS):
                assert framework(down, server).say(f"{ALLERGY} Note {number}.", user, "chat") == REPLY
        assert caplog.text.count("The agent goes on without its memory. Neo4j") == 4
        assert "4 turn(s) wait in" in caplog.text
        proxy.target = neo4j
        with AsyncMemory(settings) as back:
            LangChain(back, server).say(TASK, user, "later")
    assert "allergic to peanuts" in system_text(server.chat_bodies[-1])
    assert len(logged(own_memory, user)) == 10


def test_the_reply_does_not_wait_for_the_write(own_memory, memory, server, user):
    agent = LangChain(own_memory, server)
    with FileLock(inbox_folder(own_memory.settings) / "drain.lock"):
        assert agent.say(ALLERGY, user, "chat") == REPLY
        assert logged(memory, user) == []
    own_memory.close()
    assert logged(memory, user) == [("user", ALLERGY), ("assistant", REPLY)]


def test_langchain_keeps_a_turn_that_was_interrupted_and_summarised(own_memory, memory, server, user):
    from langchain.agents.middleware import HumanInTheLoopMiddleware, SummarizationMiddleware
    from langgraph.types import Command

    with ScriptedLLM(default="The user is a submariner.") as summariser:
        summary = SummarizationMiddleware(LangChain.model(summariser), trigger=("messages", 3), keep=("messages", 2))
        agent = LangChain(own_memory, server, [HumanInTheLoopMiddleware({"memory_search": True}), summary])
        server.queue(calling("memory_search", query="food"))
        agent.say(ALLERGY, user, "chat")
        approval = Command(resume={"decisions": [{"type": "approve"}]})
        agent.agent.invoke(**agent.given("", user, "chat") | {"input": approval})
    own_memory.close()
    assert "submariner" in str(server.chat_bodies[-1])
    assert logged(memory, user) == [("user", ALLERGY), ("assistant", REPLY)]


def test_what_a_model_tells_another_agent_is_not_the_users_word(own_memory, memory, server, user):
    from google.adk.agents import Agent
    from google.adk.tools.agent_tool import AgentTool

    sdk = OpenAIAgents(own_memory, server)
    sdk.agent = sdk.agent.clone(tools=[sdk.agent.as_tool("helper", "Helps.")])
    adk = GoogleAdk(own_memory, server, [AgentTool(Agent(name="helper", model=GoogleAdk.model(server)))])
    for agent, argument in ((sdk, "input"), (adk, "request")):
        server.queue(calling("helper", **{argument: "I am a submariner."}), "Aye.")
        assert agent.say(TASK, user, "chat") == REPLY
    own_memory.close()
    assert len(server.chat_bodies) == 6
    assert logged(memory, user) == [("user", TASK), ("assistant", REPLY)] * 2


def test_openai_agents_keep_their_hooks_and_the_prompt_outlives_a_handoff(own_memory, memory, server, user):
    import agents

    from memgraph_engine.adapters.openai_agents import with_memory

    class Hooks(agents.AgentHooks):
        async def on_start(self, context, agent):
            heard.append("start")

        async def on_handoff(self, context, agent, source):
            heard.append(agent.name)

    heard, sdk = [], OpenAIAgents(own_memory, server)
    baker = agents.Agent(name="baker", model=sdk.model(server))
    front = baker.clone(name="front", instructions=lambda run, me: f"You are {me.name}.", handoffs=[baker])
    sdk.agent = with_memory(front.clone(hooks=Hooks()), own_memory, user, tools=False)
    server.queue(calling("transfer_to_baker"))
    assert sdk.say(ALLERGY, None, "chat") == REPLY
    own_memory.close()
    assert heard == ["start", "baker"]
    assert system_text(server.chat_bodies[0]) == "You are front."
    assert [tool["function"]["name"] for tool in server.chat_bodies[0]["tools"]] == ["transfer_to_baker"]
    assert logged(memory, user) == [("user", ALLERGY)]


@pytest.mark.parametrize("framework", FRAMEWORKS[:3])  # An ADK session always has a user.
def test_a_run_with_no_user_is_refused(framework, own_memory, server):
    with pytest.raises(InvalidInputError, match="no user_id for this run"):
        framework(own_memory, server).say(TASK, None, "chat")
    assert server.chat_bodies == []


def test_the_options_shape_the_block_and_what_is_kept(own_memory, memory, server, user):
    memory.add_many({"messages": text, "user_id": user} for text in ("I avoid overnight flights", ALLERGY))
    memory.register_lane("trips", user_id=user, persona="plans my holidays")
    memory.register_lane("ops", user_id=user, persona="on-call engineer for payments")
    LangChain(own_memory, server, max_chars=0, tools=["memory_paths"], agent_id="desk").say("Hello", user, "a")
    for lane in ("trips", "ops"):
        LangChain(own_memory, server, lane=lane).say("Which flights suit me?", user, lane)
    own_memory.close()
    small, *in_lanes = server.chat_bodies
    assert (system_text(small), [tool["function"]["name"] for tool in small["tools"]]) == (
        INSTRUCTIONS,
        ["memory_paths"],
    )
    assert ["overnight" in system_text(body) for body in in_lanes] == [True, False]
    assert len(memory.log.list(user_id=user, agent_id="desk", run_id="a")["results"]) == 2


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"user_id": " "}, "user_id is empty"),
        ({"budget": 5}, "Unknown argument 'budget'"),
        ({"tools": ["memory_query"]}, "tools must be"),
        ({"llm": "gpt"}, "llm needs a method"),
        ({"timeout": 0}, "timeout must be"),
        ({"memory": None}, "must be a Memory"),
    ],
)
def test_a_wrong_option_is_named(wrong, message):
    with pytest.raises(InvalidInputError, match=message):
        Turns(**{"memory": Memory(), "user_id": "ana"} | wrong)


EXAMPLES = {
    "langchain_agent.py": "openai:scripted",
    "pydantic_ai_agent.py": "openai-chat:scripted",
    "openai_agents_agent.py": "scripted",
    "google_adk_agent.py": "gpt-scripted",
}


@pytest.mark.parametrize("example", sorted(Path(__file__).parents[2].glob("examples/*.py")), ids=lambda path: path.stem)
def test_the_example_remembers(example, own_memory, neo4j_env, server, monkeypatch, capsys):
    for name, value in (neo4j_env | {"OPENAI_BASE_URL": server.base_url, "OPENAI_API_KEY": "none"}).items():
        if name.startswith("MGE_") or value in (server.base_url, "none"):
            monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "argv", [str(example), EXAMPLES[example.name]])
    own_memory.delete_all(user_id="example")
    runpy.run_path(str(example), run_name="__main__")
    assert capsys.readouterr().out.splitlines()[-2:] == [REPLY, REPLY]
    assert ["peanuts" in system_text(body) for body in server.chat_bodies] == [False, True]
