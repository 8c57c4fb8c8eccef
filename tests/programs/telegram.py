"""As much of Telegram's bot API as lets a real gateway get messages from several people."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.hooks.harness import wait_until

BOT = {"id": 1, "is_bot": True, "first_name": "Bot", "username": "test_bot", "can_read_all_group_messages": True}


class Telegram:
    def __init__(self):
        self._updates, self._sent = [], []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"telegram": self}))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def say(self, sender, text, group=None):
        """Returns once the bot has sent the scripted model's usual reply."""
        number, since = len(self._updates) + 1, len(self._sent)
        chat = {"id": group, "type": "group", "title": "Friends"} if group else {"id": sender, "type": "private"}
        person = {"id": sender, "is_bot": False, "first_name": f"Person {sender}"}
        message = {"message_id": number, "date": int(time.time()), "chat": chat, "from": person, "text": text}
        self._updates.append({"update_id": number, "message": message})
        wait_until(lambda: any("Okay." in sent for sent in self._sent[since:]))

    def answer(self, method, body):
        if method == "getUpdates":
            time.sleep(0.5)
            return [update for update in self._updates if update["update_id"] >= body.get("offset", 0)]
        if method.startswith(("sendMessage", "sendRich", "editMessage")):
            self._sent.append(json.dumps(body))
            return {"message_id": 1000 + len(self._sent), "date": 1, "chat": {"id": body.get("chat_id")}}
        return {"getMe": BOT, "getWebhookInfo": {"url": ""}}.get(method, True)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        """Keeps the test output clean."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        data = json.dumps({"ok": True, "result": self.telegram.answer(self.path.rpartition("/")[2], body)}).encode()
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST
