"""The real server on a free port, in this process, where the models are loaded already."""

import queue
import threading
import time

import httpx

from memgraph_engine.adapters.http import running
from memgraph_engine.adapters.http.service import Service

PATIENCE = 120


def eventually(look):
    deadline = time.monotonic() + PATIENCE
    while not (seen := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return seen


class Client(httpx.Client):
    def __init__(self, url, key):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE, trust_env=False, verify=False)
        self.key = key

    def attempt(self, call, /, **body):
        return self.post(f"/mge/v1/{call}", json=body)

    def __call__(self, call, /, **body):
        answer = self.attempt(call, **body)
        assert answer.is_success, answer.text
        return answer.json()

    def finished(self, event):
        return eventually(lambda: (now := self("events/get", id=event["id"]))["status"] != "PENDING" and now)

    def texts(self, **scope):
        return [row["memory"] for row in self("get_all", **scope)["results"]]


class Server:
    def __init__(self, settings, home, memory, callback_url=None, **options):
        self.home, self._stop, self._clients = home, threading.Event(), []
        self.service = Service(settings.model_copy(update={"home": home}), memory, callback_url=callback_url)
        listening = queue.Queue()
        options = {"port": 0, "rate": 0, "stop": self._stop, "on_listening": listening.put, **options}
        self.thread = threading.Thread(target=running.serve, args=[self.service], kwargs=options, daemon=True)
        self.thread.start()
        self.url, _, key, _ = listening.get(timeout=PATIENCE)
        self.main, self.anonymous = self.client(key), self.client(None)

    def client(self, key):
        self._clients.append(Client(self.url, key))
        return self._clients[-1]

    def client_of(self, user):
        return self.client(self.main("keys/add", user_id=user)["key"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self._stop.set()
        self.thread.join(PATIENCE)


def refused(answer, status):
    """The one line of a refusal."""
    assert answer.status_code == status, answer.text
    assert set(answer.json()) - {"code"} == {"detail"}
    return answer.json()["detail"]
