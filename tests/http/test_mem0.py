"""mem0's real clients, and the corners of its two protocols."""

import shutil
from pathlib import Path

import pytest

from tests.http.harness import refused
from tests.http.outside_programs import program, run_apart

CLIENTS = Path(__file__).with_name("clients")


@pytest.mark.parametrize("version", ["1.0.11", "2.2.1"])
def test_the_python_client(programs, server, user, tmp_path, version):
    python, key = programs.python_with(f"mem0ai=={version}"), server.client_of(user).key
    assert run_apart([python, CLIENTS / "theirs.py", server.url, key, user], tmp_path).stdout == f"{version} works\n"


def test_the_npm_client(programs, server, user, tmp_path):
    script = shutil.copy(CLIENTS / "theirs.cjs", tmp_path)
    modules, key = programs.node_modules_with("mem0ai@3.3.1"), server.client_of(user).key
    done = run_apart([program("node"), script, server.url, key, user], tmp_path, NODE_PATH=str(modules))
    assert done.stdout == "works\n"


def test_the_self_hosted_routes(server, user):
    client = server.client(None)
    client.headers["X-API-Key"] = server.main.key
    told = {"messages": [{"role": "user", "content": "I live in Oslo"}], "user_id": user, "metadata": {"n": 1}}
    (added,) = client.post("/memories", json=told).json()["results"]
    path = f"/memories/{added['id']}"
    for scope in ({"user_id": user, "limit": 1}, {"filters": {"user_id": user, "n": {"gte": 1}}, "top_k": 1}):
        assert (
            client.post("/search", json={"query": "Where do I live?", **scope}).json()["results"][0]["id"]
            == added["id"]
        )
    assert "message" in client.put(path, json={"text": "I live in Bergen"}).json()
    (row,) = client.get("/memories", params={"user_id": user}).json()["results"]
    assert (row["memory"], row["metadata"], client.get(path).json()) == ("I live in Bergen", {"n": 1}, row)
    assert [entry["event"] for entry in client.get(f"{path}/history").json()] == ["ADD", "UPDATE"]
    (entity,) = [one for one in client.get("/entities").json() if one["id"] == user]
    assert (entity["type"], entity["total_memories"]) == ("user", 1)
    assert len(client.get("/memories?top_k=1").json()["results"]) == 1
    assert "message" in client.delete(path).json()
    assert client.get(path).json() is None
    assert [client.delete(path).status_code, client.put(path, json={"text": "x"}).status_code] == [404, 404]


@pytest.fixture
def tell(api, user):
    def add(text, **more):
        body = {"messages": text, "infer": False, "user_id": user, **more}
        return api.post("/v3/memories/add/", json=body).json()["results"][0]["id"]

    return add


def listed(api, query="", **body):
    answer = api.post(f"/v3/memories/{query}", json=body)
    assert answer.is_success, answer.text
    return [row["memory"] for row in answer.json()["results"]]


@pytest.mark.parametrize(
    "query",
    [
        "",
        "user_id=*",
        "user_id=",
        "filters={}",
        "filters=[object Object]",
        "filters={'user_id': '*'}",
        "filters={'topic': 'tea'}",
        "user_id=USER&filters={'agent_id': ",
        "user_id=USER&filters=" + "[" * 5000,
        "user_id=USER&topic=coffee",
        "user_id=USER&user_id=another",
    ],
    ids=lambda query: query[:40],
)
def test_a_delete_that_is_not_understood_erases_nothing(server, user, query):
    own = server.client_of(user)
    own("add_fact", subject="Ana", predicate="likes", object="tea", metadata={"topic": "tea"})
    for path in ("/v1/memories/", "/memories"):
        refused(own.delete(f"{path}?{query.replace('USER', user)}"), 400)
    assert own.texts() == ["Ana likes tea"]


def test_a_delete_erases_just_what_it_selects(api, user, tell):
    tell("One", run_id="r"), tell("Two", app_id=user), tell("Three", metadata={"topic": "tea"}), tell("Four")
    for query, left in [
        ({"filters": str({"AND": [{"user_id": user}, {"runId": "r"}]})}, ["Two", "Three", "Four"]),
        ({"user_id": user, "app_id": user}, ["Three", "Four"]),
        ({"user_id": user, "metadata": '{"topic": "tea"}'}, ["Four"]),
        ({"user_id": user, "org_id": "local", "project_id": "local"}, []),
    ]:
        assert api.delete("/v1/memories/", params=query).is_success
        assert api.texts(user_id=user) == left


def test_pages_count_all_and_link_to_each_other(api, user, tell):
    for number in range(5):
        tell(f"Note {number}", metadata={"n": number})
    for filters, count in (({"user_id": user}, 5), ({"user_id": user, "n": {"gt": 0}}, 4)):
        pages = [api.post("/v3/memories/?page=1&page_size=2", json={"filters": filters}).json()]
        while pages[-1]["next"]:
            pages.append(api.post(pages[-1]["next"], json={"filters": filters}).json())
        assert {page["count"] for page in pages} == {count} == {len({r["id"] for p in pages for r in p["results"]})}
    assert api.post("/v3/memories/?page=9", json={"user_id": user}).json()["count"] == 5


def test_what_a_hosted_read_can_select_by(api, user, tell):
    tell("Old", timestamp=1_600_000_000, metadata={"categories": ["food"]})
    tell("Of an app", app_id=user, metadata={"a": 1})
    tell("Of an agent", user_id=None, agent_id=user)
    assert listed(api, user_id=user, end_date="2020-09-13") == listed(api, user_id=user, categories=["food"]) == ["Old"]
    assert listed(api, filters={"userId": user}, start_date="2021") == ["Of an app"]
    assert listed(api, filters={"AND": [{"user_id": "*"}, {"app_id": user}]}) == ["Of an app"]
    assert listed(api, filters={"OR": [{"user_id": user}, {"agent_id": user}]}) == ["Old", "Of an app", "Of an agent"]
    (row,) = api.post("/v2/memories/", json={"user_id": user, "app_id": user, "fields": ["app_id", "metadata"]}).json()
    assert row == {"id": row["id"], "app_id": user, "metadata": {"a": 1}}
    refused(api.post("/v3/memories/search/", json={"query": "Old", "filters": {"categories": "food"}}), 400)


def test_the_oldest_clients_get_bare_lists(api, user):
    told = {"messages": [{"role": "user", "content": "I play the oboe"}], "user_id": user, "org_id": "local"}
    answers = [
        api.post("/v1/memories/", json=told),
        api.get("/v1/memories/", params={"user_id": user, "project_id": "local"}),
        api.post("/v1/memories/search/", json={"query": "oboe", "user_id": user, "limit": 3}),
    ]
    assert [[row["memory"] for row in answer.json()] for answer in answers] == [["I play the oboe"]] * 3


def test_a_linked_delete_takes_what_was_superseded(api, user, tell):
    _, second, _ = (tell(f"I live in {town}") for town in ("Oslo", "Bergen", "Paris"))
    assert listed(api, user_id=user) == ["I live in Paris"]
    api.delete(f"/v1/memories/{second}/?delete_linked=true")
    assert listed(api, user_id=user, latest_only=False) == ["I live in Paris"]


def test_what_is_not_supported_says_so(api, user, tell):
    assert "mge export" in refused(api.post("/v1/exports/", json={}), 400)
    assert "--callback-url" in refused(api.get("/api/v1/webhooks/projects/local/"), 400)
    added = api.post("/v3/memories/add/", json={"messages": "I like tea", "user_id": user, "immutable": True})
    assert added.json()["warnings"] == ["Not honoured: immutable."]
    refused(api.request("DELETE", "/v1/batch/", json={"memories": [{"memory_id": tell("A")}, {"memory_id": "x"}]}), 404)
    assert "A" in api.texts(user_id=user)
