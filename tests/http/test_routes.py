"""Our own routes. tests/http/clients/ours.ts calls each of them through the TypeScript client."""

import inspect
import socket
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from memgraph_engine import Memory
from tests.http.harness import eventually, refused
from tests.scripted_llm import ScriptedLLM, labelling_all

MANUAL = Path(__file__).parents[2] / "docs" / "reference.md"
# About the calling process, or about a path or an address that the server would have to open.
NOT_SERVED = {"close", "from_config", "transfer/import_catalog", "upkeep/start", "upkeep/stop"}
NOT_SERVED |= {f"server/{name}" for name in ("start", "stop", "hold", "install", "ping", "load_models")}
NOT_SERVED |= {"server/verify"}  # It can take minutes.
NOT_SERVED |= {"upkeep/before_close", "log/has", "standing/keep_copy"}  # For the adapters and importers in a process.
NOT_SERVED |= {"log/count_unread"}  # It is in /metrics.
NOT_SENT = {"limit", "data", "memory_type", "path", "progress", "llm"}


def public_calls(thing, prefix=""):
    for name in (name for name in dir(thing) if not name.startswith("_") and name != "settings"):
        member = getattr(thing, name)
        yield from [(prefix + name, member)] if callable(member) else public_calls(member, f"{name}/")


def argument_names(call):
    for parameter in inspect.signature(call).parameters.values():
        is_rest = parameter.kind is parameter.VAR_KEYWORD
        yield from parameter.annotation.__args__[0].__annotations__ if is_rest else [parameter.name]


def test_every_call_has_a_route_that_takes_its_arguments(description):
    missing = []
    for name, call in public_calls(Memory()):
        if name not in NOT_SERVED:
            body = description["paths"].get(f"/mge/v1/{name}", {}).get("post")
            schema = body and body.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
            fields = schema and description["components"]["schemas"][schema["$ref"].rpartition("/")[2]]["properties"]
            wanted = {"id" if one == "item_id" else one for one in argument_names(call)} - NOT_SENT
            wanted -= {one["name"] for one in (body or {}).get("parameters", ())}  # An upload has them in its query.
            missing += [(name, one) for one in wanted - set(fields or ())] if body else [name]
    assert missing == []


def test_every_route_of_ours_is_in_the_manual(description):
    calls = [path.removeprefix("/mge/v1/") for path in description["paths"] if path.startswith("/mge/v1/")]
    assert [call for call in calls if f"`{call}`" not in MANUAL.read_text(encoding="utf-8")] == []


def test_answers_are_those_of_the_python_api(api, memory, user):
    metadata = {"deep": {"list": [1, None, "x"]}, "large": 10**30, "text": "<b>もち</b>"}
    api("add", messages="I live in Oslo", user_id=user, timestamp="2020", metadata=metadata)
    (moved,) = api("add", messages=[{"role": "user", "content": "I moved to Bergen"}], user_id=user)["results"]
    assert moved["event"] == "UPDATE"
    rows = api("get_all", user_id=user, include_history=True)
    assert rows == memory.get_all(user_id=user, include_history=True)
    assert rows["results"][0]["metadata"] == metadata
    assert api("history", memory_id=moved["id"]) == memory.history(moved["id"])
    assert "Oslo" in api("chat", question="Where do I live?", user_id=user, reference_date="2021")["answer"]
    assert "Name at least one" in refused(api.attempt("search", query="Oslo"), 400)


def test_a_null_clears_an_expiry_and_leaving_it_out_does_not(api, user):
    (added,) = api("add", messages="A pass", infer=False, user_id=user, expiration_date="2999-01-01")["results"]
    api("update", memory_id=added["id"], metadata={"a": 1})
    assert api("get", memory_id=added["id"])["expiration_date"] == "2999-01-01"
    api("update", memory_id=added["id"], expiration_date=None)
    assert api("get", memory_id=added["id"])["expiration_date"] is None


def test_what_is_added_for_later_shows_in_the_metrics_until_it_is_read(start_server, neo4j_settings, memory, user):
    with ScriptedLLM(default=labelling_all) as model:
        settings = neo4j_settings.model_copy(update={"llm_base_url": model.base_url})
        with start_server(memory=Memory(settings)) as server:
            api, waiting = server.main, memory.log.count_unread() + 1
            api("add", messages="I play the oboe", user_id=user, read_later=True)
            eventually(lambda: f"mge_unread_messages {waiting}.0" in api.get("/metrics").text)
            assert (api("log/read", user_id=user, at_least=2)["unread"], model.chat_bodies) == (1, [])
            assert api("log/read", user_id=user)["messages"] == 1
            assert api("get_all", user_id=user)["results"][0]["label"] == "a note"
            later = api.attempt("add_in_background", messages="x", infer=False, user_id=user, reading={"label": "y"})
            assert "Use add" in refused(later, 400)


def test_metrics_count_by_route_and_hold_no_ids(server, api, user):
    api.get(f"/memories/{user}")
    api.get(f"/no/{user}")
    eventually(lambda: server.anonymous.get("/health/ready").is_success)
    text = api.get("/metrics").text
    samples = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["mge_http_requests_total", "/memories/{memory_id:path}", "200", "GET"] >= 1
    assert samples["mge_ready",] == 1
    assert user not in text


@pytest.fixture
def memory_out_of_reach(neo4j_settings):
    """Its port is bound and not listening, so that nothing else can answer there."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield Memory(neo4j_settings.model_copy(update={"neo4j_uri": f"bolt://127.0.0.1:{holder.getsockname()[1]}"}))


def test_an_outage_is_a_503_and_a_background_add_outlasts_it_and_a_restart(start_server, memory_out_of_reach, user):
    with start_server(memory=memory_out_of_reach) as server:
        eventually(lambda: server.anonymous.get("/health").json() == {"status": "unavailable"})
        assert server.anonymous.get("/health/ready").status_code == 503
        assert "cannot be reached" in refused(answer := server.main.attempt("stats", user_id=user), 503)
        assert answer.headers["Retry-After"]
        event = server.main("add_in_background", messages="I keep bees", infer=False, user_id=user)
        key = server.main.key
    with start_server() as server:
        assert server.main.key == key
        assert server.main.finished(event)["status"] == "SUCCEEDED"
        assert server.main.texts(user_id=user) == ["I keep bees"]
