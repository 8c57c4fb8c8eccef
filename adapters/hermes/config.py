"""One Hermes profile: our folder in it, the provider's settings, and the engine's."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Settings

NAME = "memgraph"
AGENT_ID = "hermes"

_WORDS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_RANGES = {"budget": (200, 9_000), "floor": (0, 1), "startup_wait": (0, 600)}


@dataclass(frozen=True, slots=True)
class Config:
    """docs/hermes.md describes each. plugin/config_schema.py repeats them for the desktop panel."""

    recall: bool = True
    capture: bool = True
    host_model: bool = True
    budget: int = 1200
    floor: float | None = None
    startup_wait: float = 45
    share_profile: bool = False
    my_accounts: tuple[str, ...] = ()
    query_tool: bool = False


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
    return _checked(_read(home.config_file), home.config_file)


def save_config(home: Home, values: Mapping[str, Any]) -> None:
    """Settings that are not named keep their values."""
    merged = {**_read(home.config_file), **values}
    config = _checked(merged, home.config_file)
    home.ours.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = home.config_file.with_suffix(".new")
    draft.write_text(json.dumps({name: getattr(config, name) for name in merged}, indent=2) + "\n", encoding="utf-8")
    draft.replace(home.config_file)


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


def _read(path: Path) -> dict[str, Any]:
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return {}
    try:
        values = json.loads(content) if content.strip() else {}
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{path} is not JSON: {error!s:.120}.") from None
    if not isinstance(values, dict):
        raise InvalidInputError(f'{path} must hold a JSON object, such as {{"budget": 1200}}.')
    return values


def _checked(values: Mapping[str, Any], path: Path) -> Config:
    names = [field.name for field in fields(Config)]
    checked = {}
    for name, value in values.items():
        if name not in names:
            raise InvalidInputError(f"{path}: there is no setting {name!r:.40}. Use {', '.join(names)}.")
        if value not in (None, ""):
            try:
                checked[name] = _converted(name, value)
            except ValueError as wanted:
                raise InvalidInputError(f"{path}: {name} must be {wanted}, not {value!r:.40}.") from None
    return Config(**checked)


def _converted(name: str, value: object) -> Any:
    """Hermes's wizard and panel give every value as text."""
    if name == "my_accounts":
        accounts = value.split(",") if isinstance(value, str) else value
        if not isinstance(accounts, list | tuple) or not all(isinstance(account, str) for account in accounts):
            raise ValueError('a list such as "telegram:123, api_server"')
        return tuple(account.strip() for account in accounts if account.strip())
    if name in _RANGES:
        least, most = _RANGES[name]
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise ValueError(f"a number from {least} to {most}")
        return int(number) if name == "budget" else number
    if (word := str(value).strip().lower()) not in _WORDS:
        raise ValueError("true or false")
    return _WORDS[word]
