"""One Hermes profile: our folder in it, the provider's settings, and the engine's."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memgraph_engine.adapters.hosting.config import checked, read_values
from memgraph_engine.private_files import write_private

if TYPE_CHECKING:
    from memgraph_engine import Settings

NAME = "memgraph"
AGENT_ID = "hermes"


@dataclass(frozen=True, slots=True)
class Config:
    """docs/hermes.md describes each. plugin/config_schema.py repeats them for the desktop panel."""

    recall: bool = True
    capture: bool = True
    host_model: bool = True
    budget: int = 3000
    floor: float | None = None
    startup_wait: float = 45
    share_profile: bool = False
    my_accounts: tuple[str, ...] = ()
    query_tool: bool = False
    lane: str | None = None


@dataclass(frozen=True, slots=True)
class Home:
    """HERMES_HOME."""

    root: Path

    @property
    def ours(self) -> Path:
        return self.root / NAME

    @property
    def config_file(self) -> Path:
        """Where the desktop panel writes."""
        return self.ours / "config.json"

    @property
    def inbox(self) -> Path:
        return self.ours / "inbox"

    @property
    def ledger(self) -> Path:
        return self.ours / "ledger.db"

    @property
    def previous_provider(self) -> Path:
        return self.ours / "previous-provider"

    @property
    def plugin(self) -> Path:
        return self.root / "plugins" / NAME

    @property
    def state_db(self) -> Path:
        return self.root / "state.db"

    @property
    def profile(self) -> str:
        return self.root.name if self.root.parent.name == "profiles" else "default"

    def of_profile(self, name: str) -> "Home":
        top = self.root if self.profile == "default" else self.root.parents[1]
        return Home(top if name == "default" else top / "profiles" / name)


def load_config(home: Home) -> Config:
    return checked(Config, read_values(home.config_file), home.config_file)


def save_config(home: Home, values: Mapping[str, Any]) -> None:
    """Settings that are not named keep their values."""
    merged = {**read_values(home.config_file), **values}
    config = checked(Config, merged, home.config_file)
    home.ours.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_private(home.config_file, json.dumps({name: getattr(config, name) for name in merged}, indent=2) + "\n")


def engine_settings(config: Config, look_up: Callable[[str], str | None], *, with_llm: bool = False) -> "Settings":
    """`look_up` gives a profile's MGE_* variables. Other settings may come from the process, but a secret never."""
    from memgraph_engine import Settings

    values: dict[str, Any] = {}
    for name in Settings.model_fields:
        value = look_up(f"MGE_{name.upper()}")
        if value or name.endswith(("_password", "_key")):
            values[name] = value or None
    if config.floor is not None:
        values["quality_floor"] = config.floor
    if not with_llm:
        values |= {"llm_base_url": None, "llm_api_key": None, "llm_model": None}
    return Settings(**values)
