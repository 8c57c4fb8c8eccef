"""Background adds and imports, and their callbacks."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from filelock import FileLock
from standardwebhooks import Webhook, WebhookVerificationError

from memgraph_engine import InvalidInputError
from memgraph_engine.adapters.http import callbacks, jobs
from memgraph_engine.adapters.http.service import Service
from tests.http.harness import eventually, refused

TOKEN = "sk-proj-" + "Zq7x" * 12


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.statuses.pop(0) if self.server.statuses else 204
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.server.calls.append((self.path, body, dict(self.headers)))

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.calls, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def on_disk(server):
    return b"".join(path.read_bytes() for path in server.home.rglob("*") if path.is_file() and path.suffix != ".lock")


def adds_held_back(server):
    (folder,) = eventually(lambda: list(server.home.glob("http/jobs-*")))
    return FileLock(folder / "adds.lock")


def test_callbacks_are_signed_and_tried_again(start_server, receiver, user, monkeypatch):
    monkeypatch.setattr(callbacks, "_PAUSES", (0.01, 0.01))
    receiver.statuses += [500, 307, 200, 500, 500, 500]
    with start_server(callback_url=receiver.url) as server:
        verifier = Webhook(callbacks.callback_secret(server.service.settings))
        server.main.post("/v3/memories/add/", json={"messages": "I sail", "user_id": user, "infer": False})
        event = server.main("add_in_background", messages="I keep bees", infer=False, user_id=user)
        eventually(lambda: len(receiver.calls) == 3)
        assert server.main.texts(user_id=user) == ["I sail", "I keep bees"]
        failing = server.main.post("/mge/v1/transfer/import_file", content=b"no export").json()
        eventually(lambda: len(receiver.calls) == 6 and not server.service.events.next_callback())
        done = server.main.finished(event)
    sent = [verifier.verify(body, headers) for _, body, headers in receiver.calls]
    assert [(one["type"], one["data"]["id"]) for one in sent] == (
        [("add.succeeded", event["id"])] * 3 + [("import.failed", failing["id"])] * 3
    )
    assert sent[0]["data"] == done
    assert {path for path, _, _ in receiver.calls} == {"/hook"}
    _, body, headers = receiver.calls[0]
    with pytest.raises(WebhookVerificationError):
        verifier.verify(body.replace(b"SUCCEEDED", b"FAILED"), headers)


def test_a_callback_that_is_due_outlasts_a_restart(start_server, receiver, user):
    receiver.statuses += [503]
    with start_server(callback_url=receiver.url) as server:
        event = server.main("add_in_background", messages="I keep bees", infer=False, user_id=user)
        eventually(lambda: receiver.calls)
    with start_server(callback_url=receiver.url):
        eventually(lambda: len(receiver.calls) > 1)
    assert receiver.calls[1][2]["webhook-id"] == event["id"]


def test_a_bad_address_or_secret_is_refused_at_the_start(neo4j_settings):
    with pytest.raises(InvalidInputError, match="--callback-url"):
        Service(neo4j_settings, callback_url="localhost/hook")
    with pytest.raises(InvalidInputError, match="MGE_CALLBACK_SECRET"):
        Service(type(neo4j_settings)(callback_secret="short"), callback_url="http://localhost/hook")


def test_a_waiting_add_has_no_secret_keeps_its_place_in_time_and_leaves_no_text(server, api, user):
    with adds_held_back(server):
        event = api("add_in_background", messages=["I live in Zermatt", f"My key is {TOKEN}"], user_id=user)
        assert (b"Zermatt" in on_disk(server), TOKEN.encode() in on_disk(server)) == (True, False)
        api("add", messages="I live in Bergen", user_id=user)
    assert api.finished(event)["status"] == "SUCCEEDED"
    assert [text for text in api.texts(user_id=user) if "live" in text] == ["I live in Bergen"]
    assert "Zermatt" in api.get(f"/v1/event/{event['id']}/").text
    eventually(lambda: not server.service.jobs.running)
    assert b"Zermatt" not in on_disk(server)


def test_an_erasure_takes_the_adds_that_still_wait(server, api, user):
    def queued(text, **more):
        return api("add_in_background", messages=text, infer=False, user_id=user, **more)

    with adds_held_back(server):
        events = [queued("Quillon one", run_id="r"), queued("Quillon two", idempotency_key="k"), queued("It stays")]
        api("delete_all", user_id=user, run_id="r")
        api("withdraw", idempotency_key="k", user_id=user)
        assert b"Quillon" not in on_disk(server)
    assert [api.finished(event)["status"] for event in events] == ["FAILED", "FAILED", "SUCCEEDED"]
    assert api.texts(user_id=user) == ["It stays"]


def test_a_job_that_fails_says_why_and_holds_up_no_other(api, user, monkeypatch):
    failing = api("add_in_background", messages="I moved", user_id=user, supersedes="nothing")
    following = api("add_in_background", messages="I keep bees", infer=False, user_id=user)
    assert "supersedes names 'nothing'" in api.finished(failing)["error"]
    assert api.finished(following)["status"] == "SUCCEEDED"
    monkeypatch.setattr(jobs, "MAX_WAITING_JOBS", 0)
    assert "limit" in refused(api.attempt("add_in_background", messages="More", user_id=user), 503)


def test_a_mem0_export_is_imported_from_the_body_whatever_its_size_or_encoding(server, api, user):
    rows = json.dumps({"results": [{"id": f"{user}/1", "memory": "Plays the oboe", "created_at": "2024-03-01"}]})
    padded = (rows + " " * 4_100_000).encode("utf-16")
    event = api.finished(api.post(f"/mge/v1/transfer/import_mem0?default_user_id={user}", content=padded).json())
    assert (event["status"], event["result"]["imported"]) == ("SUCCEEDED", 1)
    assert api.get(f"/v1/memories/{user}%2F1/").json()["memory"] == "Plays the oboe"
    assert [entry["event"] for entry in api.get(f"/memories/{user}%2F1/history").json()] == ["ADD"]
    empty = api.finished(api.post("/mge/v1/transfer/import_mem0", content=b"{}").json())
    assert empty["error"].startswith("(the upload) holds no memories")
    assert "empty" in refused(api.post("/mge/v1/transfer/import_mem0"), 400)
    assert "userid" in refused(api.post("/mge/v1/transfer/import_mem0?userid=a", content=rows), 400)
    eventually(lambda: not list(server.home.glob("http/jobs-*/waiting/*")))
