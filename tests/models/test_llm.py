import json
import traceback
from types import SimpleNamespace

import openai
import pytest

from memgraph_engine.errors import InvalidInputError, ModelError
from memgraph_engine.models.endpoint import ATTEMPTS
from memgraph_engine.models.llm import complete_checked, load_llm
from memgraph_engine.settings import Settings
from tests.scripted_llm import Hang, Raw, Reply, ScriptedLLM, Status

HELLO = [{"role": "user", "content": "hello"}]
SCHEMA = {"type": "object", "properties": {"colour": {"type": "string"}}}
KEY = "made-up" + "-key-4711"


def llm_at(server, **settings):
    return load_llm(Settings(**{"llm_base_url": server.base_url, "llm_model": "small", **settings}))


def formats(server):
    return [body.get("response_format", {}).get("type") for body in server.chat_bodies]


def test_openai_variables_name_no_server_and_reach_none(monkeypatch):
    with ScriptedLLM("hi", "hi") as server, ScriptedLLM() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.base_url)
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: Bearer ambient")
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        assert load_llm(Settings()) is None
        assert llm_at(server).complete(HELLO) == llm_at(server, llm_api_key=KEY).complete(HELLO) == "hi"
    assert other.requests == []
    assert "ambient" not in repr(server.requests)
    assert [request.headers.get("authorization") for request in server.requests] == [None, f"Bearer {KEY}"]
    assert server.chat_bodies[0] == {"model": "small", "temperature": 0, "stream": True, "messages": HELLO}


def test_busy_and_failing_servers_are_tried_again_but_not_for_ever():
    with ScriptedLLM(Status(429), Status(503, headers={}), "hi", default=Status(429)) as server:
        llm = llm_at(server)
        assert llm.complete(HELLO) == "hi"
        with pytest.raises(ModelError, match="HTTP 429"):
            llm.complete(HELLO)
    assert len(server.requests) == 3 + ATTEMPTS


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Reply('{"colour": "gr', finish_reason="length"), "cut off"),
        (Reply(None), "did not answer with a chat message"),
        (Raw('{"choices": []}'), "did not answer with a chat message"),
        (Raw("<html>Welcome</html>", "text/html"), "did not answer with a chat message"),
        (Raw('{"choices": ['), "could not be read"),
        (Raw('{"choices": [{"message": {"content": null, "refusal": "No."}}]}'), "declined"),
        (Raw(json.dumps({"error": {"message": f"no provider for {KEY}"}})), "reported an error: no provider"),
        (Status(404, "no such model"), "HTTP 404: no such model"),
        (Status(401, f"bad key {KEY[:9]}***"), "check MGE_LLM_API_KEY"),
        (Status(402, f"no credit on {KEY}"), "no credit"),
    ],
)
def test_a_bad_reply_is_one_error_with_no_retry_and_no_key(step, message):
    with ScriptedLLM(step) as server, pytest.raises(ModelError, match=message) as caught:
        llm_at(server, llm_api_key=KEY).complete(HELLO, schema=SCHEMA)
    assert len(server.requests) == 1
    assert KEY[:9] not in "".join(traceback.format_exception(caught.value))


def test_a_dropped_connection_is_tried_again():
    with ScriptedLLM(Raw('{"choices": [', missing_bytes=50), Status(408), "hi") as server:
        assert llm_at(server).complete(HELLO) == "hi"


@pytest.mark.parametrize(
    ("headers", "pause"),
    [
        ({"Retry-After": "1.5"}, 1.5),
        ({"Retry-After": "1", "retry-after-ms": "250"}, 0.25),
        ({"Retry-After": "45"}, 45),
        ({"Retry-After": "nan"}, 0.5),
    ],
)
def test_the_pause_is_the_one_that_the_server_asks_for(monkeypatch, headers, pause):
    pauses = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=pauses.append))
    with ScriptedLLM(Status(429, headers=headers), "hi") as server:
        llm_at(server).complete(HELLO)
    assert pauses == [pause]


def test_a_spent_quota_is_not_waited_for():
    with ScriptedLLM(Status(429, headers={"Retry-After": "3600"})) as server, pytest.raises(ModelError, match="429"):
        llm_at(server).complete(HELLO)
    assert len(server.requests) == 1


PARTS = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": "Green."}]


def events(*choices):
    return Raw("".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices), "text/event-stream")


@pytest.mark.parametrize(
    ("step", "answer"),
    [
        ("<think>Red?</think>Green.", "Green."),
        ("Red? No.\n</think>\n\nGreen.", "Green."),
        ('{"quote": "it printed </think> twice"}', '{"quote": "it printed </think> twice"}'),
        (Raw(json.dumps({"choices": [{"message": {"content": PARTS}}]})), "Green."),
        (events({"delta": {"reasoning": "Red?"}}, {"delta": {"content": PARTS}, "finish_reason": "stop"}), "Green."),
    ],
)
def test_reasoning_is_not_taken_for_the_answer(step, answer):
    with ScriptedLLM(step) as server:
        assert complete_checked(llm_at(server, llm_reasoning_effort="low"), HELLO) == answer
    assert server.chat_bodies[0]["reasoning_effort"] == "low"


def test_a_stream_that_breaks_off_is_no_answer():
    with ScriptedLLM(events({"delta": {"content": "Gr"}})) as server, pytest.raises(ModelError, match="cut off"):
        llm_at(server).complete(HELLO)


def test_a_server_that_will_not_stream_is_asked_for_the_whole_reply():
    with ScriptedLLM(Status(400, "Streaming is not supported here"), "hi") as server:
        assert llm_at(server).complete(HELLO) == "hi"
    assert ["stream" in body for body in server.chat_bodies] == [True, False]


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(monkeypatch):
    with ScriptedLLM("hi") as server, ScriptedLLM() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "elsewhere.invalid")
        monkeypatch.setenv("http_proxy", proxy.base_url.removesuffix("/v1"))
        assert llm_at(server).complete(HELLO) == "hi"
    assert proxy.requests == []


def test_a_silent_server_times_out():
    with ScriptedLLM(Hang()) as server, pytest.raises(ModelError, match=r"did not answer within 0\.2 s"):
        llm_at(server, llm_timeout_seconds=0.2).complete(HELLO)


def test_a_redirect_is_not_followed():
    with ScriptedLLM("hi") as other:
        moved = Status(307, headers={"Location": f"{other.base_url}/chat/completions"})
        with ScriptedLLM(moved) as server, pytest.raises(ModelError, match="HTTP 307"):
            llm_at(server, llm_api_key=KEY).complete(HELLO)
    assert other.requests == []


def test_it_steps_down_to_a_format_that_the_server_takes_and_stays_there():
    with ScriptedLLM(Status(400), Status(422), default="{}") as server:
        llm = llm_at(server)
        assert [llm.complete(HELLO, schema=SCHEMA) for _ in range(2)] == ["{}", "{}"]
    assert formats(server) == ["json_schema", "json_object", None, None]
    assert server.chat_bodies[0]["response_format"]["json_schema"]["schema"] == SCHEMA
    assert json.dumps(SCHEMA) in server.chat_bodies[-1]["messages"][0]["content"]


def test_a_refusal_for_another_reason_does_not_lower_the_format():
    with ScriptedLLM(*[Status(400, "too long")] * 3, "{}") as server:
        llm = llm_at(server)
        with pytest.raises(ModelError, match="too long"):
            llm.complete(HELLO, schema=SCHEMA)
        llm.complete(HELLO, schema=SCHEMA)
    assert formats(server)[-1] == "json_schema"


def test_temperature_is_left_out_where_it_is_refused():
    with ScriptedLLM(Status(400, "'temperature' does not support 0"), "{}") as server:
        llm_at(server).complete(HELLO, schema=SCHEMA)
    assert ["temperature" in body for body in server.chat_bodies] == [True, False]
    assert formats(server) == ["json_schema"] * 2


def test_the_model_need_not_be_named_if_the_server_has_only_one():
    with ScriptedLLM("hi", models=["only"]) as server:
        llm_at(server, llm_model=None).complete(HELLO)
        server.models = ["one", "two"]
        with pytest.raises(ModelError, match="Set MGE_LLM_MODEL"):
            llm_at(server, llm_model=None).complete(HELLO)
    assert [body["model"] for body in server.chat_bodies] == ["only"]


@pytest.mark.parametrize("address", ["localhost:8080", "http://", "http://[bad", "http://ana:pw@llm.invalid/v1"])
def test_a_bad_address_is_refused_at_once(address):
    with pytest.raises(InvalidInputError, match="MGE_LLM_BASE_URL"):
        load_llm(Settings(llm_base_url=address))


def test_the_scripted_server_streams_text_and_tool_calls_to_a_real_client():
    reply = Reply("Let me look that up for you.", tool_calls=[("search", {"query": "tea"})])
    with ScriptedLLM(reply, reply) as server, openai.OpenAI(base_url=server.base_url, api_key="none") as client:
        whole = client.chat.completions.create(model="m", messages=HELLO).choices[0]
        with client.chat.completions.stream(model="m", messages=HELLO) as stream:
            streamed = stream.get_final_completion().choices[0]
    for choice in (whole, streamed):
        assert (choice.message.content, choice.finish_reason) == (reply.content, "tool_calls")
        assert choice.message.tool_calls[0].function.arguments == '{"query": "tea"}'
