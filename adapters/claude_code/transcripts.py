"""Past conversations, from the transcripts that Claude Code keeps under projects/."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.claude_code.config import AGENT_ID, load_config
from memgraph_engine.adapters.claude_code.own_words import is_command, own_words
from memgraph_engine.adapters.claude_code.projects import project_of
from memgraph_engine.adapters.hooks.events import Event, text_at
from memgraph_engine.adapters.inbox import without_secrets
from memgraph_engine.adapters.tools.toolbox import FORGETTING_TOOL
from memgraph_engine.errors import InvalidInputError

_NOT_SAID = ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")


@dataclass(slots=True)
class History:
    turns: list[list[Event]] = field(default_factory=list)
    """Oldest first. Each is a prompt, and its final reply if it had one."""
    skipped: Counter[str] = field(default_factory=Counter)
    """Turns, by the reason."""
    warnings: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Turn:
    row: dict[str, Any]
    folder: str
    reply: list[dict[str, Any]] = field(default_factory=list)
    """The rows of the latest message. Each holds one block."""
    forgets: bool = False


def read_history(config_folder: Path, home: Path, user_id: str, *, claim: bool) -> History:
    """With `claim`, new projects take their names."""
    if not (config_folder / "projects").is_dir():
        raise InvalidInputError(f"There are no transcripts in {config_folder / 'projects'}. See --config-dir.")
    history, config, seen = History(), load_config(home), set[str]()
    project = cache(lambda folder: project_of(folder, home, config.projects, claim=claim))
    for path in sorted(config_folder.glob("projects/*/*.jsonl")):
        for turn in _turns(_rows(path, history)):
            row, written = turn.row, _text(turn.row)
            session_id, turn_id = text_at(row, "sessionId") or path.stem, text_at(row, "promptId")
            prompt = Event("prompt", AGENT_ID, user_id, config, row["at"], session_id, turn_id, project(turn.folder))
            prompt = replace(prompt, text=own_words(written))
            reasons = {
                "no_prompt": not prompt.text or is_command(written) or not _is_from_a_person(row),
                "erasure": turn.forgets,
                "forked": prompt.key in seen and bool(turn_id),
            }
            if reason := next((name for name, applies in reasons.items() if applies), None):
                history.skipped[reason] += 1
                continue
            seen.add(prompt.key)
            history.turns.append([prompt])
            if reply := without_secrets("\n".join(filter(None, map(_text, turn.reply)))):
                history.turns[-1].append(replace(prompt, kind="reply", text=reply, at=turn.reply[-1]["at"]))
    history.turns.sort(key=lambda events: events[0].at)
    return history


def _turns(rows: Iterator[dict[str, Any]]) -> list[_Turn]:
    turns: list[_Turn] = []
    folder = ""
    for row in rows:
        folder = folder or text_at(row, "cwd")  # Later rows follow the shell.
        blocks = _blocks(row)
        if row["type"] == "user":
            if not any(block.get("type") == "tool_result" for block in blocks):
                turns.append(_Turn(row, folder))
        elif turns:
            turn, tools = turns[-1], [text_at(block, "name") for block in blocks if block.get("type") == "tool_use"]
            turn.forgets |= any(name.endswith(f"__{FORGETTING_TOOL}") for name in tools)
            earlier = [one for one in turn.reply if one["message"].get("id") == row["message"].get("id")]
            turn.reply = [] if tools else [*earlier, row]
    return turns


def _rows(path: Path, history: History) -> Iterator[dict[str, Any]]:
    damaged = []
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                row = json.loads(line) if line.strip() else {}
                if row.get("type") not in ("user", "assistant") or any(map(row.get, _NOT_SAID)):
                    continue
                at = datetime.fromisoformat(row["timestamp"])
                row["at"] = at.replace(tzinfo=at.tzinfo or UTC).timestamp()
                _blocks(row)
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                damaged.append(number)
            else:
                yield row
    if damaged:
        history.warnings.append(f"{path}: {len(damaged)} unreadable line(s) left out, first at line {damaged[0]}.")


def _is_from_a_person(row: dict[str, Any]) -> bool:
    origin = row.get("origin")
    kind = origin.get("kind") if isinstance(origin, dict) else None
    return kind in (None, "human") and row.get("promptSource") != "system"


def _blocks(row: dict[str, Any]) -> list[dict[str, Any]]:
    content = row["message"]["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else [{**block} for block in content]


def _text(row: dict[str, Any]) -> str:
    return "\n".join(text_at(block, "text") for block in _blocks(row) if block.get("type") == "text")
