"""An install is a folder of ours beside the host's settings file, and some lines in that file."""

import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.hooks.installing.settings_file import SettingsFile
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.private_files import write_private

NAME = "memgraph"

_MARK = ".installed-by-mge"


class Plugin(ABC):
    """Making one reads the settings and changes nothing. Each step may be interrupted and run again."""

    agent_id: str
    program: str

    def __init__(self, path: Path, parse: Callable[[str], Any]) -> None:
        path = path.expanduser().absolute()
        self.settings, self._parse = SettingsFile(path, parse), parse
        self.folder = path.parent / f"{NAME}-plugin"
        self.backup = path.with_name(f"{path.name}.before-{NAME}")
        self.warnings: list[str] = []
        if self.folder.exists() and any(self.folder.iterdir()) and not (self.folder / _MARK).exists():
            raise InvalidInputError(f"{self.folder} holds something else. Move it away first.")
        self.is_installed = self._is_switched_on()

    def notes_folder(self) -> Path:
        """Where the host keeps the Markdown files that it reads at its start."""
        return self.settings.path.parent

    def plan(self) -> list[str]:
        """Edit the settings in memory, and say what `install` will do."""
        self._switch_on()
        steps = [f"write the plugin to {self.folder}"]
        if self.settings.original is not None and not self.is_installed:
            steps.append(f"copy {self.settings.path} to {self.backup.name}")
        return steps + self.settings.changes

    def install(self, home: Path) -> None:
        """After `plan`. The host never sees settings that name a missing plugin."""
        files = self._files(home)
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / _MARK).touch()
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_private(self.folder / name, content if isinstance(content, str) else _as_json(content))
        if not self.is_installed:
            if self.settings.original is None:
                self.backup.unlink(missing_ok=True)
            else:
                write_private(self.backup, self.settings.original)
        self.settings.save()

    def uninstall(self) -> list[str]:
        """Only our own lines go, so what the user has changed since stays. So does the backup."""
        self._switch_off(SettingsFile(self.backup, self._parse))
        done = self.settings.save()
        if done and self.settings.is_blank and not self.backup.exists() and not self.settings.path.is_symlink():
            self.settings.path.unlink()
        if self.folder.exists():
            shutil.rmtree(self.folder)
            done.append(f"remove {self.folder}")
        return done

    @abstractmethod
    def variables(self) -> dict[str, str]:
        """Those with which `program` finds these settings."""

    @abstractmethod
    def _files(self, home: Path) -> dict[str, Any]:
        """Text, or what is to be written as JSON, by its path in the folder. `home` is MGE_HOME."""

    @abstractmethod
    def _is_switched_on(self) -> bool: ...

    @abstractmethod
    def _switch_on(self) -> None: ...

    @abstractmethod
    def _switch_off(self, before: SettingsFile) -> None: ...


def _as_json(content: Any) -> str:
    return json.dumps(content, indent=2) + "\n"
