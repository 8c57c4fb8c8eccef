import codecs
import json
import os
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import json5
import pytest

from memgraph_engine.adapters.openclaw.events import Config

ROOT = Path(__file__).parents[2]
CLAUDE = {
    "absent": None,
    "empty": b"{}",
    "usual": b'{\n  "model": "opus",\n  "hooks": {"Stop": []},\n  "enabledPlugins": {\n    "a@b": true\n  }\n}\n',
    "from the repository": b'{"enabledPlugins":{"memgraph@memgraph-engine":true},"n":1.50}',
    "from Windows": codecs.BOM_UTF8 + '{\r\n\t"env": {"NAME": "Zoë \\u00e9"},\r\n\t"enabledPlugins": {}\r\n}'.encode(),
}
OPENCLAW = {
    "absent": None,
    "comments": b"// mine\n{ // {\n  gateway: {port: 0x49D5, url: 'http://a/*b'}, /* } */\n}\n",
    "other plugins": b"""{
  plugins: { // in use
    allow: ['a', "b", /* for now */],
    load: {paths: [
      "/opt/a" // mine
    ]},
    slots: {memory: "memory-lancedb"},
    entries: { // none yet
    },
  },
}""",
    "nothing listed": b'{"plugins": {"allow": [], "load": {"paths": []}}}',
}


def place(host, folder):
    path = folder / ("settings.json" if host == "claude-code" else "openclaw.json")
    return path, (["--config-dir", folder] if host == "claude-code" else ["--config", path])


def read(path):
    return json5.loads(path.read_text(encoding="utf-8-sig"))


@pytest.mark.parametrize(
    ("host", "content"),
    [
        pytest.param(host, content, id=f"{host}, {name}")
        for host, files in (("claude-code", CLAUDE), ("openclaw", OPENCLAW))
        for name, content in files.items()
    ],
)
def test_uninstall_gives_back_the_very_bytes(mge, tmp_path, host, content):
    path, option = place(host, tmp_path)
    if content:
        path.write_bytes(content)
    assert mge.text("install", host, "--yes", *option).endswith("running.\n")
    installed = path.read_bytes()
    assert b"memgraph-plugin" in installed
    assert mge.json("install", host, "--yes", *option)["changes"] == [
        f"write the plugin to {tmp_path}{os.sep}memgraph-plugin"
    ]
    assert path.read_bytes() == installed
    mge.text("uninstall", host, *option)
    left = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    assert left == ({path.name: content, f"{path.name}.before-memgraph": content} if content else {})
    assert mge.text("uninstall", host, *option) == "It was not installed.\n"


def test_openclaw_gets_the_slot_and_the_flag_and_later_changes_stay(mge, tmp_path):
    path, option = place("openclaw", tmp_path)
    path.write_bytes(OPENCLAW["other plugins"])
    before = read(path)
    plan = mge("install", "openclaw", "--yes", *option).err
    assert 'set plugins.slots.memory to "memgraph" (was "memory-lancedb")' in plan
    assert "must be started with these variables too: " in plan
    assert os.environ["MGE_NEO4J_PASSWORD"] not in plan + (tmp_path / "memgraph-plugin" / "engine.json").read_text()
    settings = read(path)
    assert settings["plugins"] == {
        "allow": ["a", "b", "memgraph"],
        "load": {"paths": ["/opt/a", str(tmp_path / "memgraph-plugin")]},
        "slots": {"memory": "memgraph"},
        "entries": {
            "memgraph": {"enabled": True, "hooks": {"allowConversationAccess": True}},
            "memory-core": {"enabled": False},
        },
    }
    manifest = read(tmp_path / "memgraph-plugin" / "openclaw.plugin.json")
    assert "memory_search" in manifest["contracts"]["tools"]
    assert set(manifest["configSchema"]["properties"]) == {field.name for field in fields(Config)}

    for changed in (before, settings):
        changed["plugins"]["allow"].append("c")
        changed["plugins"]["entries"]["c"] = {"enabled": True}
        changed["plugins"]["slots"]["memory"] = "c"
    path.write_text(json.dumps(settings, indent=2, sort_keys=True))
    mge.text("uninstall", "openclaw", *option)
    assert read(path) == before


@pytest.mark.parametrize("host", ["claude-code", "openclaw"])
@pytest.mark.parametrize(
    "content", [b'{"a": 1 "b": 2}', b"[]", b'{"a": "\xe9"}', b'{"extraKnownMarketplaces": [], "plugins": 3}']
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(mge_alone, tmp_path, host, content):
    path, option = place(host, tmp_path)
    path.write_bytes(content)
    for command in ("install", "uninstall"):
        assert str(path) in mge_alone(command, host, "--yes", *option).error
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {path.name: content}


def test_nothing_changes_without_a_yes(mge_alone, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    assert "set enabledPlugins.memgraph@memgraph-local to true" in mge_alone.text("install", "claude-code", "--dry-run")
    refused = mge_alone("install", "claude-code")
    assert refused.code == 1
    assert "add --yes" in refused.err
    assert list(tmp_path.iterdir()) == []


def test_a_linked_file_stays_linked_and_the_installed_commands_run(mge, home, user, tmp_path, monkeypatch):
    monkeypatch.setenv("MGE_HOME", str(home))
    path, option = place("claude-code", tmp_path)
    (tmp_path / "dotfile").write_text("{}")
    mode = (tmp_path / "dotfile").stat().st_mode
    (path.hardlink_to if sys.platform == "win32" else path.symlink_to)(tmp_path / "dotfile")
    mge.text("install", "claude-code", "--yes", *option)
    assert (path.is_symlink(), path.stat().st_mode) == (sys.platform != "win32", mode)

    monkeypatch.delenv("MGE_HOME")
    plugin = tmp_path / "memgraph-plugin" / "memgraph"
    (hook,) = read(plugin / "hooks" / "hooks.json")["hooks"]["SessionStart"][0]["hooks"]
    event = b'{"hook_event_name": "SessionStart", "session_id": "one"}'
    assert (
        b"Long-term memory" in subprocess.run([hook["command"], *hook["args"]], input=event, capture_output=True).stdout
    )


def test_the_repositorys_marketplace_leads_to_the_plugin():
    (listed,) = read(ROOT / ".claude-plugin" / "marketplace.json")["plugins"]
    assert read(ROOT / listed["source"] / ".claude-plugin" / "plugin.json")["name"] == listed["name"]


@pytest.mark.parametrize(("host", "program"), [("claude-code", "claude"), ("openclaw", "openclaw")])
def test_the_hosts_model_is_off_until_it_is_asked_for(mge, tmp_path, monkeypatch, host, program):
    monkeypatch.setenv("MGE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(tmp_path))
    consent, option = tmp_path / "home" / host / "host-model.json", place(host, tmp_path / "host")[1]

    def install(*flags):
        told = mge("install", host, "--yes", *option, *flags).err
        return consent.exists(), "5 calls and 16,000 tokens for 100 messages" in told

    assert install() == (False, True)
    assert "not on PATH" in mge("install", host, "--yes", *option, "--host-model").error
    (tmp_path / (program + ".exe" * (os.name == "nt"))).touch(0o700)
    assert install("--host-model", "--dry-run")[0] is False
    assert install("--host-model") == install() == (True, True)
    assert install("--no-host-model") == (False, False)
    install("--host-model")
    mge.text("uninstall", host, *option)
    assert not consent.exists()
