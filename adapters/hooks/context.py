"""What a host's model is told: a snapshot at the start, and with each prompt what it has not seen."""

from typing import TYPE_CHECKING, Any

from memgraph_engine.adapters.hooks.events import Event
from memgraph_engine.adapters.hooks.sessions import Session
from memgraph_engine.adapters.hosting.projects import FOLLOWS_THE_USER, in_view
from memgraph_engine.adapters.hosting.summary import system_block
from memgraph_engine.adapters.hosting.wording import as_query
from memgraph_engine.results import Recalled, Row
from memgraph_engine.toolkit import BOTH, block

if TYPE_CHECKING:
    from memgraph_engine import Memory

_PROJECT_ROWS = 12
_PROJECT_CHARS = 1_500
_LONGEST_LINE = 300
_SURELY_LASTS = 0.7


def snapshot(memory: "Memory", event: Event, session: Session) -> tuple[str, list[str]]:
    """With the ids of its standing part. Made again, it takes in no new one, which would break the prompt cache."""
    config, filters = event.config, in_view(event.project)
    scope: dict[str, Any] = {"user_id": event.user_id, "lane": config.lane}
    same = {**filters, "id": session.standing} if session.has_snapshot else filters
    view: dict[str, Any] = event.standing_view | {"filters": same}
    standing = memory.standing.block(**view)
    if not session.has_snapshot:
        memory.standing.keep_copy(**event.standing_view)
    profile = memory.profile(filters=filters, **scope)["results"]
    project = _project_lines(memory, event) if event.project and not config.lane else []
    return system_block(standing["text"], profile, project), [row["id"] for row in standing["results"]]


def recall(memory: "Memory", event: Event, session: Session, in_snapshot: list[str]) -> Recalled:
    config, run = event.config, {"run_id": event.session_id}
    # The model has the prompt itself, and its own replies.
    at_hand = [
        {**run, "created_at": {"gte": event.at}},
        {**run, "role": "assistant", "created_at": {"gte": session.emptied_at}},
    ]
    shown = [memory_id for turn in list(session.shown) for memory_id in turn] if event.replays else []
    return memory.recall(
        as_query(event.text),
        user_id=event.user_id,
        filters={**in_view(event.project), "NOT": at_hand},
        collections=BOTH,
        exclude=[*in_snapshot, *shown],
        max_chars=config.budget,
        lane=config.lane,
        task_tags=list(config.task_tags),
    )


def _project_lines(memory: "Memory", event: Event) -> list[str]:
    told = {"project": event.project, "role": ["user", "fact"], "kind": ["semantic", "procedural"], "standing": False}
    filters = {**told, "NOT": FOLLOWS_THE_USER}
    rows = memory.get_all(user_id=event.user_id, filters=filters, newest_first=True, top_k=_PROJECT_ROWS)["results"]
    lines, room = [], min(event.config.budget, _PROJECT_CHARS)
    for line in map(_line, (row for row in rows if row["quality"] >= _SURELY_LASTS)):
        if len(line) <= min(room, _LONGEST_LINE):
            lines.append(line)
            room -= len(line) + 1
    return lines


def _line(row: Row) -> str:
    return block.line(f"{row['created_at']!s:.10}", "in conflict" * bool(row["conflicts"]), row["memory"])
