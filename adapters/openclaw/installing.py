"""The plugin in OpenClaw's memory slot, with the access to conversations that it needs."""

import json
import os
from pathlib import Path
from typing import Any

import json5

from memgraph_engine.adapters.hooks.installing.plugin import NAME, Plugin
from memgraph_engine.adapters.hooks.installing.settings_file import SettingsFile
from memgraph_engine.adapters.hooks.launching import engine_command
from memgraph_engine.adapters.openclaw.events import AGENT_ID
from memgraph_engine.adapters.tools import tool_schemas

_TEMPLATE = Path(__file__).with_name("plugin")
_MANIFEST = "openclaw.plugin.json"
_PLACES = ("OPENCLAW_HOME", "OPENCLAW_PROFILE", "OPENCLAW_STATE_DIR")
_ALLOWED = ("plugins", "allow")
_PATHS = ("plugins", "load", "paths")
_SLOT = ("plugins", "slots", "memory")
_ENTRY = ("plugins", "entries", NAME)
# It would stay loaded beside the slot's plugin, with a memory_search of its own.
_BUILT_IN = ("plugins", "entries", "memory-core", "enabled")


def config_file(given: Path | None) -> Path:
    variable = os.environ.get
    if chosen := given or variable("OPENCLAW_CONFIG_PATH"):
        return Path(chosen)
    profile = variable("OPENCLAW_PROFILE") or "default"
    usual = Path(variable("OPENCLAW_HOME") or "~", ".openclaw" if profile == "default" else f".openclaw-{profile}")
    return Path(variable("OPENCLAW_STATE_DIR") or usual, "openclaw.json")


class OpenClawPlugin(Plugin):
    agent_id, program = AGENT_ID, "openclaw"

    def __init__(self, path: Path | None) -> None:
        super().__init__(config_file(path), json5.loads)

    def notes_folder(self) -> Path:
        chosen = self.settings.get(("agents", "defaults", "workspace"))
        return Path(chosen).expanduser() if isinstance(chosen, str) and chosen else super().notes_folder() / "workspace"

    def variables(self) -> dict[str, str]:
        found = {name: os.environ[name] for name in _PLACES if os.environ.get(name)}
        return found | {"OPENCLAW_CONFIG_PATH": str(self.settings.path)}

    def _files(self, home: Path) -> dict[str, Any]:
        tools = [
            {
                "name": schema["name"],
                "label": schema["annotations"]["title"],
                "description": schema["description"],
                "parameters": schema["parameters"],
            }
            for schema in tool_schemas()
        ]
        manifest = json.loads((_TEMPLATE / _MANIFEST).read_bytes())
        manifest["contracts"] = {"tools": [tool["name"] for tool in tools]}
        manifest["toolMetadata"] = {tool["name"]: {"profiles": ["coding", "messaging", "full"]} for tool in tools}
        return {
            **{
                name: (_TEMPLATE / name).read_text(encoding="utf-8")
                for name in ("index.js", "model.js", "package.json")
            },
            _MANIFEST: manifest,
            "engine.json": {"command": [*engine_command("hooks"), AGENT_ID], "home": str(home), "tools": tools},
        }

    def _is_switched_on(self) -> bool:
        return str(self.folder) in (self.settings.get(_PATHS) or ())

    def _switch_on(self) -> None:
        settings = self.settings
        if any(settings.get([*place, "$include"]) for place in (_PATHS[:1], _PATHS[:2], _SLOT[:2], _ENTRY[:2])):
            raise settings.refusal("takes its plugins from another file with $include, which is not followed")
        if settings.get(_ALLOWED):  # With no list, every plugin is allowed.
            settings.append(_ALLOWED, NAME)
        settings.append(_PATHS, str(self.folder))
        settings.set(_SLOT, NAME)
        settings.set(_BUILT_IN, False)
        settings.set([*_ENTRY, "enabled"], True)
        settings.set([*_ENTRY, "hooks", "allowConversationAccess"], True)
        if settings.get(["plugins", "enabled"]) is False or NAME in (settings.get(["plugins", "deny"]) or ()):
            self.warnings.append("plugins.enabled or plugins.deny keeps the plugin off until you change it.")

    def _switch_off(self, before: SettingsFile) -> None:
        settings = self.settings
        settings.restore(_ENTRY, before)
        if self.is_installed and settings.get(_BUILT_IN) is False:
            settings.restore(_BUILT_IN, before)
        if settings.get(_SLOT) == NAME:
            settings.restore(_SLOT, before)
        settings.take_out(_PATHS, str(self.folder), before)
        if NAME not in (before.get(_ALLOWED) or ()):
            settings.take_out(_ALLOWED, NAME, before)
