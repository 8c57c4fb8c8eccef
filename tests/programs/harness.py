"""Real Claude Code and OpenClaw, each in a home of its own, talking to a scripted model on loopback."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress

import json5
import psutil
from filelock import FileLock

from memgraph_engine.downloads.conda import install_package
from tests.hermes.harness import run
from tests.recall.test_block import CHATTER
from tests.scripted_llm import Raw

NODE = "nodejs 24.16.*"
PACKAGES = ("@anthropic-ai/claude-code@2.1.358", "openclaw@2026.9.6")
IN_PASSING = "ugh that broke prod. never push straight to main, open a pull request. now fix the login test"
FIFTY_PROMPTS = [f"{CHATTER[number % len(CHATTER)]} (step{number})" for number in range(50)]
_PASSED_ON = ("SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "LANG")


def install_programs(settings):
    """Once, into the cache. Gives the PATH on which they are."""
    folder = settings.cache_dir / "program-tests"
    node, programs = folder / "node", folder / "programs"
    install_package(NODE, node, mirror=settings.conda_mirror, title="Node.js", remedy="Check the network.")
    path = os.pathsep.join(map(str, [programs / "node_modules" / ".bin", node / "bin", node, os.environ["PATH"]]))
    with FileLock(folder / "lock"):
        done = programs / "installed"
        if not (done.exists() and done.read_text() == str(PACKAGES)):
            programs.mkdir(exist_ok=True)
            command = [shutil.which("npm", path=path), "install", "--no-audit", "--no-fund", "--prefix", programs]
            # Their install scripts must not find the user's own settings.
            elsewhere = {"OPENCLAW_HOME": str(programs), "CLAUDE_CONFIG_DIR": str(programs / "claude")}
            run([*command, *PACKAGES], {**os.environ, "PATH": path, **elsewhere}, programs)
            done.write_text(str(PACKAGES))
    return path


class Program:
    """Its environment holds nothing of the user's, and any stray request ends at the scripted model."""

    name: str

    def __init__(self, path, folder, model, variables):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.model = folder, model
        self.origin = model.base_url.removesuffix("/v1")
        self.env = {
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            "PATH": path,
            "HOME": str(folder),
            "USERPROFILE": str(folder),
            "DO_NOT_TRACK": "1",
            "HTTP_PROXY": self.origin,
            "HTTPS_PROXY": self.origin,
            "NO_PROXY": "127.0.0.1,localhost",
            **variables,
        }

    @property
    def program(self):
        return shutil.which(self.name, path=self.env["PATH"])

    def run(self, *arguments, cwd=None):
        return run([self.program, *arguments], self.env, cwd or self.folder)

    def mge(self, *arguments):
        return run([sys.executable, "-m", "memgraph_engine.adapters.cli", *arguments], self.env, self.folder).stdout

    def asked(self, since):
        """The messages of the latest request that offered tools."""
        body = [request.body for request in self.model.requests[since:] if (request.body or {}).get("tools")][-1]
        return json.dumps([body.get("system"), body["messages"]], ensure_ascii=False)


class ClaudeCode(Program):
    name = "claude"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.env |= {
            "CLAUDE_CONFIG_DIR": str(self.folder / ".claude"),
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": self.origin,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
        }

    def say(self, text, *options, project="atlas", reply="Okay."):
        """One process, one turn. Gives what the model was asked."""
        (self.folder / project).mkdir(exist_ok=True)
        since, self.model.default = len(self.model.requests), lambda _: claude_says(reply)
        self.last = self.run("-p", text, *options, cwd=self.folder / project)
        return self.asked(since)

    @contextmanager
    def terminal(self, project="atlas"):
        """An interactive session, past the questions of a first start."""
        (self.folder / project).mkdir(exist_ok=True)
        answered = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["dummy"], "rejected": []},
            "projects": {str(self.folder / project): {"hasTrustDialogAccepted": True}},
        }
        (self.folder / ".claude" / ".claude.json").write_text(json.dumps(answered))
        self.model.default = lambda _: claude_says("Okay.")
        terminal = Terminal([self.program], {**self.env, "TERM": "xterm-256color"}, self.folder / project)
        try:
            yield terminal
        finally:
            terminal.close()


class Terminal:
    def __init__(self, command, env, cwd):
        self._ours, theirs = os.openpty()
        self._process = subprocess.Popen(command, env=env, cwd=cwd, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        self.wait_for("❯")

    def enter(self, text):
        os.write(self._ours, text.encode())
        self.wait_for(text.split()[-1])
        os.write(self._ours, b"\r")

    def wait_for(self, word):
        shown, deadline = b"", time.monotonic() + 120
        while word.encode() not in shown:
            assert time.monotonic() < deadline, shown.decode(errors="replace")[-3000:]
            if select.select([self._ours], [], [], 1)[0]:
                shown += os.read(self._ours, 1 << 16)

    def close(self):
        self._process.kill()
        self._process.wait()
        os.close(self._ours)


class OpenClaw(Program):
    name = "openclaw"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.env |= {"OPENCLAW_NO_AUTO_UPDATE": "1", "OPENCLAW_DISABLE_BONJOUR": "1"}
        provider = {"baseUrl": self.model.base_url, "apiKey": "dummy", "api": "openai-completions"}
        settings = {
            "models": {
                "providers": {"local": {**provider, "models": [{"id": "scripted", "name": "scripted"}]}},
                "catalogRefresh": {"enabled": False},
            },
            "agents": {"defaults": {"model": {"primary": "local/scripted"}, "skipBootstrap": True}},
            "tools": {"profile": "coding", "toolSearch": False},
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "logging": {"file": str(self.folder / "openclaw.log")},
        }
        self.config = self.folder / ".openclaw" / "openclaw.json"
        self.config.parent.mkdir()
        self.config.write_text(f"// A comment.\n{json.dumps(settings, indent=2)}\n")

    def say(self, text, *options, local=True):
        since, self.model.default = len(self.model.requests), "Okay."
        self.last = self.run("agent", *["--local"] * local, "--agent", "main", "--message", text, *options)
        return self.asked(since)

    @contextmanager
    def gateway(self, telegram):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        settings = json5.loads(self.config.read_text())
        everyone = {"dmPolicy": "open", "allowFrom": ["*"], "groupPolicy": "open", "groupAllowFrom": ["*"]}
        channel = {"botToken": "1:dummy", "apiRoot": telegram.url, "groups": {"*": {"requireMention": False}}}
        settings["channels"] = {"telegram": {"enabled": True, **everyone, **channel}}
        settings["gateway"] = {"mode": "local", "bind": "loopback", "port": port, "auth": {"token": uuid.uuid4().hex}}
        settings["session"] = {"dmScope": "per-channel-peer"}
        self.config.write_text(json.dumps(settings))
        with (self.folder / "gateway.log").open("w") as log:
            process = psutil.Popen(
                [self.program, "gateway", "run"], env=self.env, cwd=self.folder, stdout=log, stderr=log
            )
        try:
            yield
        finally:
            for one in (*process.children(recursive=True), process):
                with suppress(psutil.NoSuchProcess):
                    one.kill()
            process.wait()


def claude_says(text=None, tool=None, **arguments):
    """One message of Anthropic's API, streamed."""
    if tool:
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": "scripted"}
    events = {
        "message_start": {"message": {**message, "content": [], "usage": usage}},
        "content_block_start": {"index": 0, "content_block": block},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": "tool_use" if tool else "end_turn"}, "usage": usage},
        "message_stop": {},
    }
    lines = (f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in events.items())
    return Raw("".join(lines), "text/event-stream")
