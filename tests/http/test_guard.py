"""Keys, Host and Origin, and the limits."""

import json
import re
import socket
from urllib.parse import urlsplit

import pytest

from memgraph_engine.adapters.http import keys, limits
from memgraph_engine.adapters.http.rates import Rates
from tests.http.harness import refused

JSON = {"Content-Type": "application/json"}


def test_only_health_needs_no_key(server, description):
    statuses = {
        path: server.anonymous.request(method, re.sub(r"{\w+}", "user", path)).status_code
        for path, methods in description["paths"].items()
        for method in methods
    }
    assert {path for path, status in statuses.items() if status != 401} == {"/health", "/health/ready"}


def test_a_key_is_taken_in_each_header_that_clients_use(server):
    def status(**headers):
        return server.anonymous.get("/v1/ping/", headers=headers).status_code

    key = server.main.key
    assert [status(Authorization=f"{scheme} {key}") for scheme in ("Bearer", "Token", "bearer")] == [200] * 3
    assert status(**{"X-API-Key": key}) == 200
    wrong = (f"Basic {key}", f"Bearer {key[:-1]}", f"Bearer {key}x", "Bearer", key, b"Bearer caf\xe9")
    assert [status(Authorization=header) for header in wrong] == [401] * len(wrong)


def test_a_revoked_key_and_its_session_end_at_once(server, api, user):
    made = api("keys/add", user_id=user)
    tied = server.client(made["key"])
    session = server.client(tied("keys/session")["key"])
    assert session("stats")["memories"] == 0
    assert {name: made[name] for name in ("id", "user_id", "created_at")} in api("keys/list")["results"]
    assert not any(made["key"] in path.read_text() for path in server.home.glob("http/keys/*"))
    api("keys/revoke", id=made["id"])
    assert [client.attempt("stats").status_code for client in (tied, session)] == [401, 401]
    refused(api.attempt("keys/revoke", id="../server"), 404)


def test_a_damaged_key_file_opens_nothing(server, api, user):
    made = api("keys/add", user_id=user)
    path = server.home / "http" / "keys" / f"{made['id']}.json"
    for damaged in (json.dumps({**json.loads(path.read_text()), "user_id": None}), "{", "[]"):
        path.write_text(damaged)
        refused(server.client(made["key"]).attempt("stats"), 401)


def test_a_ticket_works_once_and_for_the_same_user(server, user, monkeypatch):
    tied = server.client_of(user)
    ticket = server.client(tied("keys/ticket")["key"])
    session = ticket("keys/session")
    assert session["user_id"] == user
    refused(ticket.attempt("keys/session"), 401)
    refused(server.client(session["key"]).attempt("keys/list"), 403)
    monkeypatch.setattr(keys, "_TICKET_SECONDS", -1)
    refused(server.client(tied("keys/ticket")["key"]).attempt("keys/session"), 401)


def test_another_name_or_origin_is_refused(server, api):
    assert "--allow-host" in refused(api.get("/health", headers={"Host": "memory.example"}), 421)
    refused(api.get("/health", headers={"Host": "localhost.example:80"}), 421)
    for origin in ("https://page.example", "http://127.0.0.1:1", "null"):
        refused(api.post("/mge/v1/keys/list", headers={"Origin": origin}), 403)
    assert api.post("/mge/v1/keys/list", headers={"Origin": server.url}).is_success
    assert api.get("/health", headers={"Host": "LOCALHOST:9"}).is_success


def test_a_name_can_be_allowed_and_each_key_has_its_own_rate(start_server, user):
    with start_server(allowed_hosts=["Memory.example"], rate=0.0001) as server:
        assert server.anonymous.get("/health", headers={"Host": "memory.example:443"}).is_success
        tied = server.client(server.service.keys.add(user)["key"])
        assert tied.get("/v1/ping/").is_success
        assert "0.0001 requests a second" in refused(late := tied.get("/v1/ping/"), 429)
        assert int(late.headers["Retry-After"]) > 1000
        assert server.main.get("/v1/ping/").is_success
        assert server.main.get("/metrics").is_success


def test_a_burst_is_let_in_and_requests_at_once_are_bounded():
    rates = Rates(per_second=0)
    assert not any(rates.enter("a") for _ in range(limits.MAX_REQUESTS_AT_ONCE))
    assert (bool(rates.enter("a")), rates.enter("b")) == (True, None)
    rates.leave("a")
    assert rates.enter("a") is None
    rates = Rates(per_second=1)
    assert not any(rates.enter("a") for _ in range(limits.BURST_SECONDS))


@pytest.mark.parametrize(
    ("path", "length", "with_key", "status"),
    [
        ("add", limits.MAX_BODY_BYTES + 1, True, 413),
        ("transfer/import_file", limits.MAX_UPLOAD_BYTES + 1, True, 413),
        ("add", 100, False, 401),
    ],
)
def test_a_refusal_does_not_wait_for_the_body(server, path, length, with_key, status):
    key = f"X-API-Key: {server.main.key}\r\n" * with_key
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=60) as connection:
        head = f"POST /mge/v1/{path} HTTP/1.1\r\nHost: localhost\r\n{key}Content-Length: {length}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(f"HTTP/1.1 {status}".encode())


def test_a_body_of_no_stated_length_is_cut_off(api):
    chunks = iter([b" " * 1_000_000] * 9)
    assert "8,000,000 bytes" in refused(api.post("/mge/v1/add", content=chunks, headers=JSON), 413)


def test_a_batch_has_a_limit_and_nothing_of_a_longer_one_is_stored(api, user):
    many = limits.MAX_BATCH + 1
    fact = {"subject": "a", "predicate": "b", "object": "c", "user_id": user}
    for answer in (
        api.attempt("add_facts", calls=[fact] * many),
        api.attempt("add_many", calls=[{"messages": "I like tea", "user_id": user}] * many),
        api.attempt("add", messages=["I like tea"] * many, user_id=user),
        api.post("/v3/memories/add/", json={"messages": ["I like tea"] * many, "user_id": user}),
        api.request("DELETE", "/v1/batch/", json={"memories": [{"memory_id": "x"}] * many}),
    ):
        assert "at most 1000" in refused(answer, 422)
    assert "10000" in refused(api.attempt("get_all", user_id=user, top_k=limits.MAX_PAGE + 1), 422)
    assert api.texts(user_id=user) == []


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"messages": ', 422, "not JSON"),
        ("[]", 422, "JSON object"),
        ("", 422, "JSON object"),
        ('{"user_id": "USER"}', 422, "messages: Field required"),
        ('{"messages": "x", "user_id": "USER", "infer": "no"}', 422, "infer"),
        ('{"messages": "x", "user_id": "USER", "valid_form": "2024"}', 422, "valid_form"),
        ('{"messages": "x"}', 400, "Name at least one"),
        ('{"messages": " ", "user_id": "USER"}', 400, "empty"),
        ('{"messages": "x", "user_id": "USER", "timestamp": "soon"}', 400, "timestamp"),
        ('{"messages": "x", "user_id": "USER", "timestamp": NaN}', 400, "timestamp"),
        ('{"messages": "x", "user_id": "USER", "metadata": {"a": "\\ud800"}}', 400, "surrogate"),
        ('{"messages": "' + "x" * 200_001 + '", "user_id": "USER"}', 400, "200,000"),
        ('{"messages": "x", "user_id": "USER", "metadata": ' + '{"a":' * 400 + "1" + "}" * 401, 400, "32 levels"),
        ("[" * 1_000_000, 400, "nested too deeply"),
    ],
    ids=lambda value: str(value)[-30:],
)
@pytest.mark.parametrize("call", ["add", "add_in_background"])
def test_bad_input_is_one_line_that_names_the_cause(api, user, call, body, status, cause):
    detail = refused(api.post(f"/mge/v1/{call}", content=body.replace("USER", user), headers=JSON), status)
    assert cause in detail
    assert len(detail) < 300


def test_of_very_many_unknown_fields_the_first_is_named(api, user):
    unknown = {f"field {n}": n for n in range(5000)}
    assert refused(api.attempt("search", **unknown, query="tea", user_id=user), 422).startswith("field 0: Extra")
