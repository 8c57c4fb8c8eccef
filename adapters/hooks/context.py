"""What a host's model is told: a snapshot at the start, and the memories that bear on each prompt."""

from typing import TYPE_CHECKING, Any

from memgraph_engine.adapters.hooks.events import Event
from memgraph_engine.adapters.hooks.sessions import Session
from memgraph_engine.adapters.hosting.summary import system_block
from memgraph_engine.adapters.hosting.wording import as_query
from memgraph_engine.results import Recalled
from memgraph_engine.rules import block
from memgraph_engine.rules.claims import SELF

if TYPE_CHECKING:
    from memgraph_engine import Memory

_PROJECT_ROWS = 12
_PROJECT_CHARS = 1_500
_LONGEST_LINE = 300
_HERE = ("this project", "this repo", "this codebase", "this app", "this service", "this package")
_OF_REPLIES = ("answer", "reply", "replies", "respond", "response")
# "I use Django" and "my branch" are said of the project, whoever the subject is.
_OF_A_STACK = """uses depends_on deployed_on written_in database cache message_queue framework ci_system package_manager
    test_framework issue_tracker monitoring_tool branch version""".split()  # noqa: SIM905
_FOLLOWS_THE_USER = {
    "OR": [{"subjects": SELF}, {"kind": "procedural", "role": "user", "OR": [{"keywords": w} for w in _OF_REPLIES]}],
    "NOT": [*({"keywords": words} for words in _HERE), *({"predicates": {"contains": p}} for p in _OF_A_STACK)],
}


def snapshot(memory: "Memory", event: Event) -> str:
    lane, filters = event.config.lane, _in_view(event)
    profile = memory.profile(user_id=event.user_id, lane=lane, filters=filters)["results"]
    lines, room = [system_block(profile)], min(event.config.budget, _PROJECT_CHARS)
    if event.project and not lane:
        told = {"project": event.project, "role": ["user", "fact"], "kind": ["semantic", "procedural"]}
        filters = {**told, "NOT": _FOLLOWS_THE_USER}
        for row in memory.get_all(user_id=event.user_id, filters=filters, newest_first=True, top_k=_PROJECT_ROWS)[
            "results"
        ]:
            label = f"of {event.project}, told {row['created_at']!s:.10}{', in conflict' * bool(row['conflicts'])}"
            if len(line := block.line(label, row["memory"])) <= min(room, _LONGEST_LINE):
                lines.append(line)
                room -= len(line) + 1
    return "\n".join(lines)


def recall(memory: "Memory", event: Event, session: Session) -> Recalled:
    config, run = event.config, {"run_id": event.session_id}
    # The model has the prompt itself, and its own replies.
    at_hand = [
        {**run, "created_at": {"gte": event.at}},
        {**run, "role": "assistant", "created_at": {"gte": session.emptied_at}},
    ]
    return memory.recall(
        as_query(event.text),
        user_id=event.user_id,
        filters={**_in_view(event), "NOT": at_hand},
        exclude=[memory_id for turn in list(session.shown) for memory_id in turn] if event.replays else (),
        max_chars=config.budget,
        lane=config.lane,
        task_tags=list(config.task_tags),
    )


def _in_view(event: Event) -> dict[str, Any]:
    """In a project, what was told in another is hidden unless it is about the user."""
    if event.project is None:
        return {}
    return {"OR": [{"project": {"in": [event.project, None]}}, _FOLLOWS_THE_USER]}
