"""The plugin's settings. docs/claude-code.md describes each."""

from dataclasses import dataclass, field
from pathlib import Path

from memgraph_engine.adapters.hooks import events
from memgraph_engine.adapters.hosting.config import checked, read_values

AGENT_ID = "claude-code"


@dataclass(frozen=True, slots=True)
class Config(events.Config):
    projects: dict[str, str] = field(default_factory=dict)


def load_config(home: Path) -> Config:
    path = home / AGENT_ID / "config.json"
    return checked(Config, read_values(path), path)
