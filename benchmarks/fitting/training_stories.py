"""The stories that models are fitted to. They are fiction, model-written and model-labelled, and are never scored."""

import json
from pathlib import Path
from typing import Any, TypeAlias

from memgraph_engine import Memory

Story: TypeAlias = dict[str, Any]
FOLDS = 5


def training_stories() -> list[Story]:
    paths = sorted(Path(__file__).with_name("stories").glob("*.json"))
    return [json.loads(path.read_text(encoding="utf-8")) for path in paths]


def load_afresh(memory: Memory, story: Story) -> None:
    memory.delete_all(user_id=story["story"])
    memory.add_many(
        {"messages": told["text"], "user_id": story["story"], "timestamp": told["at"], "metadata": {"row": told["n"]}}
        for told in story["messages"]
    )
