"""The plugin as a marketplace of its own in Claude Code's folder, with full paths in place of PATH."""

import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.claude_code.config import AGENT_ID
from memgraph_engine.adapters.hooks.installing.plugin import NAME, Plugin
from memgraph_engine.adapters.hooks.installing.settings_file import SettingsFile
from memgraph_engine.adapters.hooks.launching import engine_command
from memgraph_engine.adapters.hosting.identity import digest

_TEMPLATE = Path(__file__).with_name("plugin")
_MANIFEST, _HOOKS = ".claude-plugin/plugin.json", "hooks/hooks.json"
_MARKETPLACE = "memgraph-local"
_KNOWN = ("extraKnownMarketplaces", _MARKETPLACE)
_ENABLED = ("enabledPlugins", f"{NAME}@{_MARKETPLACE}")
_FROM_THE_REPOSITORY = ("enabledPlugins", f"{NAME}@memgraph-engine")
_RECORDS = {"known_marketplaces.json": [_MARKETPLACE], "installed_plugins.json": ["plugins", _ENABLED[1]]}


def config_folder(given: Path | None) -> Path:
    return (given or Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")).expanduser()


class ClaudeCodePlugin(Plugin):
    agent_id, program = AGENT_ID, "claude"

    def __init__(self, folder: Path | None) -> None:
        super().__init__(config_folder(folder) / "settings.json", json.loads)

    def variables(self) -> dict[str, str]:
        """Naming even the usual folder makes Claude Code look for its login elsewhere."""
        folder = self.settings.path.parent
        is_usual = not os.environ.get("CLAUDE_CONFIG_DIR") and folder == config_folder(None)
        return {} if is_usual else {"CLAUDE_CONFIG_DIR": str(folder)}

    def uninstall(self) -> list[str]:
        """Claude Code has copied our entries into records of its own, and would go on listing the plugin."""
        folder = self.settings.path.parent / "plugins"
        records = [(SettingsFile(folder / name, json.loads), place) for name, place in _RECORDS.items()]
        done = super().uninstall()
        for record, place in records:
            record.remove(place)
            done += record.save()
        return done

    def _files(self, home: Path) -> dict[str, Any]:
        manifest, hooks = (json.loads((_TEMPLATE / name).read_bytes()) for name in (_MANIFEST, _HOOKS))
        for groups in hooks["hooks"].values():
            for hook in groups[0]["hooks"]:
                _point(hook, "hooks", home)
        if find_spec("mcp"):
            _point(manifest["mcpServers"]["memory"], "cli", home)
        else:
            del manifest["mcpServers"]
        # Claude Code may keep a copy of each version.
        manifest["version"] += f"+{digest(json.dumps([manifest, hooks]))[:8]}"
        marketplace = {
            "name": _MARKETPLACE,
            "description": "Written by `mge install claude-code`",
            "owner": manifest["author"],
            "plugins": [{"name": NAME, "source": f"./{NAME}", "description": manifest["description"]}],
        }
        return {
            f"{NAME}/{_MANIFEST}": manifest,
            f"{NAME}/{_HOOKS}": hooks,
            ".claude-plugin/marketplace.json": marketplace,
        }

    def _is_switched_on(self) -> bool:
        return self.settings.get(_KNOWN) is not None

    def _switch_on(self) -> None:
        self.settings.set(_KNOWN, {"source": {"source": "directory", "path": str(self.folder)}})
        self.settings.set(_ENABLED, True)
        if self.settings.get(_FROM_THE_REPOSITORY):
            self.settings.set(_FROM_THE_REPOSITORY, False)
        if self.settings.get(["disableAllHooks"]):
            self.warnings.append("disableAllHooks is set, so nothing is recalled or captured until you remove it.")
        if not find_spec("mcp"):
            self.warnings.append("The memory tools are left out. Install the `mcp` extra, and run this again.")

    def _switch_off(self, before: SettingsFile) -> None:
        if self.is_installed and before.get(_FROM_THE_REPOSITORY) and self.settings.get(_FROM_THE_REPOSITORY) is False:
            self.settings.restore(_FROM_THE_REPOSITORY, before)
        self.settings.restore(_ENABLED, before)
        self.settings.restore(_KNOWN, before)


def _point(program: dict[str, Any], module: str, home: Path) -> None:
    command, *arguments = engine_command(module)
    program.update(command=command, args=[*arguments, *program["args"], str(home)])
