"""Events as the hosts send them. tests/programs checks these forms against the real programs."""

import json
import subprocess
import time
import uuid
from contextlib import suppress

import psutil

from memgraph_engine.adapters.hooks.client import Letter, deliver
from memgraph_engine.adapters.hooks.folder import Folder
from memgraph_engine.adapters.hooks.launching import engine_command
from memgraph_engine.adapters.hosting import address

SECONDS = 300


def wait_until(condition):
    deadline = time.monotonic() + SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def wait_for_inbox(home):
    inbox = Folder(home).inbox
    wait_until(lambda: not inbox.waiting())
    assert inbox.failed() == []


def stop_server(home):
    """The one that a hook has started."""
    if server := address.find(home):
        with suppress(psutil.NoSuchProcess):
            psutil.Process(server.pid).kill()


def run_hook(environment, event, *arguments, options=(), cwd=None):
    python, *rest = engine_command("hooks")
    given = event if isinstance(event, bytes) else json.dumps(event).encode()
    command = [python, *options, *rest, *map(str, arguments)]
    done = subprocess.run(command, input=given, env=environment, cwd=cwd, capture_output=True, timeout=2 * SECONDS)
    assert done.returncode == 0
    return json.loads(done.stdout or "{}"), done.stderr.decode()


class ClaudeSession:
    def __init__(self, home, user, folder, **variables):
        folder.mkdir(parents=True, exist_ok=True)
        self.home, self.folder, self.variables = home, folder, {"MGE_USER_ID": user, **variables}
        self.id, self.prompt_id = str(uuid.uuid4()), None

    def event(self, name, **fields):
        common = {"session_id": self.id, "cwd": str(self.folder), "prompt_id": self.prompt_id}
        return {"hook_event_name": name, **common, **fields}

    def send(self, name, **fields):
        letter = Letter("claude-code", self.event(name, **fields), time.time(), SECONDS, self.variables)
        answer = deliver(str(self.home), letter)
        wait_for_inbox(self.home)
        return answer

    def context(self, name, **fields):
        answer = self.send(name, **fields)
        assert "systemMessage" not in answer
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def start(self, source="startup"):
        return self.context("SessionStart", source=source)

    def prompt(self, text, **fields):
        self.prompt_id = str(uuid.uuid4())
        return self.context("UserPromptSubmit", prompt=text, **fields)

    def say(self, text, reply="Okay."):
        """What was recalled, without any snapshot."""
        context = self.prompt(text)
        assert self.send("Stop", last_assistant_message=reply) == {}
        return context.partition("For this request:")[2]

    def tool(self, name, **arguments):
        return self.send("ToolCall", tool_name=name, tool_input=arguments, session_id=None)
