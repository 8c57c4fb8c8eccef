"""Real Hermes in an environment of its own, talking to a scripted model on loopback."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import yaml

HERMES_VERSION = "0.19.0"
REPOSITORY = Path(__file__).parents[2]
SECONDS = 600
_PASSED_ON = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "LANG", "JAVA_HOME", "MGE_CACHE_DIR")


def find_uv():
    if found := shutil.which("uv"):
        return found
    import uv

    return uv.find_uv_bin()


def run(command, env, cwd, *, check=True):
    done = subprocess.run(
        command, env=env, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=SECONDS
    )
    assert not (check and done.returncode), f"{command} failed:\n{done.stdout}\n{done.stderr}"
    return done


@dataclass
class Environment:
    """A fresh virtual environment with Hermes. Its path stays the same, so that compiled modules can be reused."""

    folder: Path

    def build(self):
        # Hermes does not run on 3.14. uv takes an earlier Python that is installed, and only else downloads one.
        python = sys.executable if sys.version_info < (3, 14) else ">=3.11,<3.14"
        self.uv("venv", "--clear", "--python", python, self.folder / "venv")
        self.uv("pip", "install", "--python", self.python, f"hermes-agent=={HERMES_VERSION}")

    def uv(self, *arguments):
        return run([find_uv(), "--quiet", *arguments], os.environ, self.folder).stdout

    def program(self, name):
        return Path(shutil.which(name, path=self.folder / "venv" / ("Scripts" if os.name == "nt" else "bin")))

    @property
    def python(self):
        return self.program("python")

    def versions(self):
        listed = json.loads(self.uv("pip", "list", "--format", "json", "--python", self.python))
        return {package["name"]: package["version"] for package in listed}


class Hermes:
    """One HERMES_HOME. `variables` are added to an environment that holds nothing of the user's."""

    def __init__(self, environment, folder, model, **variables):
        self.environment, self.folder, self.model, self.variables = environment, folder, model, variables
        self.home = folder / ".hermes"
        self.write_home(self.home)

    def write_home(self, home, provider=""):
        home.mkdir(parents=True, exist_ok=True)
        config = {
            "model": {
                "provider": "custom",
                "default": "scripted",
                "base_url": self.model.base_url,
                "api_key": "dummy",
                "context_length": 128_000,
            },
            "memory": {"provider": provider, "nudge_interval": 0},
            "model_catalog": {"enabled": False},
            "curator": {"enabled": False},
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
            "auxiliary": {"title_generation": {"enabled": False}},
            "approvals": {"destructive_slash_confirm": False},
            "compression": {"protect_first_n": 0, "protect_last_n": 1},
        }
        (home / "config.yaml").write_text(yaml.safe_dump(config))
        # The update check and the download of the model list have no switch, only these caches.
        checked = {"ts": time.time(), "behind": 0, "rev": None, "ver": HERMES_VERSION}
        (home / ".update_check").write_text(json.dumps(checked))
        (home / "models_dev_cache.json").write_text('{"none": {}}')

    def adopt_plugin(self, plugin, home=None):
        self.write_home(home or self.home, "memgraph")
        shutil.copytree(plugin, (home or self.home) / "plugins" / "memgraph")
        self.configure(home)

    def configure(self, home=None, **settings):
        folder = (home or self.home) / "memgraph"
        folder.mkdir(exist_ok=True)
        (folder / "config.json").write_text(json.dumps({"host_model": False, "startup_wait": 300, **settings}))

    @property
    def provider(self):
        return yaml.safe_load((self.home / "config.yaml").read_text()).get("memory", {}).get("provider") or ""

    def env(self, *, online=False):
        """Only an install is `online`, for the package index. Any other stray request ends at the scripted model."""
        if online:
            base = {**os.environ, "PATH": f"{Path(find_uv()).parent}{os.pathsep}{os.environ['PATH']}"}
            base.pop("PYTHONDONTWRITEBYTECODE", None)
        else:
            base = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
            proxy = self.model.base_url.removesuffix("/v1")
            base |= {"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "NO_PROXY": "127.0.0.1,localhost"}
            base |= {"HOME": str(self.folder), "USERPROFILE": str(self.folder)}
        compiled = str(self.environment.folder / "compiled")
        ours = {"HERMES_HOME": str(self.home), "PYTHONPYCACHEPREFIX": compiled, "PYTHONUTF8": "1"}
        return {**base, **ours, **self.variables}

    def run(self, *arguments, online=False, check=True):
        return run([self.environment.program("hermes"), *arguments], self.env(online=online), self.folder, check=check)

    def mge(self, *arguments, online=False, check=True):
        """From the tests' own environment, which is not Hermes's."""
        command = [sys.executable, "-m", "memgraph_engine.adapters.cli", *arguments]
        return run(command, self.env(online=online), self.folder, check=check)

    def install(self):
        return self.mge("install", "hermes", "--yes", "--hermes", self.environment.program("hermes"), online=True)

    def say(self, text):
        """One process, one turn. Gives what the model was asked."""
        self.last = self.run("-z", text)
        return Prompt.of(self.model, text)


class Driver:
    """A living Hermes process, in which driver.py builds agents as the CLI and the gateway do."""

    def __init__(self, hermes):
        self.hermes, self.model = hermes, hermes.model
        self._log = hermes.folder / "driver.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [hermes.environment.python, "-P", Path(__file__).with_name("driver.py")],
                env=hermes.env(),
                cwd=hermes.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def __call__(self, command, *arguments, **options):
        print(json.dumps([command, arguments, options]), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline() or '{"error": "Hermes has ended."}')
        assert "error" not in reply, f"{reply['error']}\n{self._log.read_text(errors='replace')[-3000:]}"
        return reply["result"]

    def say(self, agent, text):
        self("say", agent, text)
        return Prompt.of(self.model, text)


@dataclass
class Prompt:
    body: dict

    @classmethod
    def of(cls, model, text):
        """The latest request for a turn that began with this text."""
        prompts = (cls(body) for body in reversed(model.chat_bodies) if body.get("tools"))
        return next(prompt for prompt in prompts if text in prompt.user)

    def content(self, role):
        return [str(message["content"]) for message in self.body["messages"] if message["role"] == role]

    @property
    def system(self):
        return self.content("system")[0]

    @property
    def user(self):
        return self.content("user")[-1]

    @property
    def recalled(self):
        return self.user.partition("<memory-context>")[2]

    @property
    def whole(self):
        return json.dumps(self.body["messages"], ensure_ascii=False)
