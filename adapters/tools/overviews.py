"""The tools that describe the memory as a whole."""

from typing import TYPE_CHECKING

from memgraph_engine.adapters.hosting.projects import in_view
from memgraph_engine.adapters.tools.definition import Caller, Parameter, Result, tool
from memgraph_engine.adapters.tools.output import LIST_CHARS, brief, cut, fitting, moment, page, without_empty
from memgraph_engine.adapters.tools.reads import OFFSET

if TYPE_CHECKING:
    from memgraph_engine.results import Row

_LINE_CHARS = 200
_HOLDS = 20
_CHANGES = 5
_DECISIONS = 10


@tool(
    "Brief for a handoff",
    "A brief for the next agent, or for yourself at the start of a task: the user's standing rules, what holds now, "
    "what changed lately, and what is in conflict.",
    Parameter("topic", "Choose what holds by its relevance to this. Default: the latest memories."),
)
def memory_handoff(caller: Caller, topic: str | None = None) -> Result:
    memory, user_id = caller.memory, caller.user_id
    standing, others = _standing(caller), {"standing": False}
    if topic is None:
        holding = memory.get_all(user_id=user_id, filters=others, newest_first=True, top_k=_HOLDS + 1)["results"]
    else:
        holding = memory.search(topic, user_id=user_id, filters=others, top_k=_HOLDS + 1)["results"]
    disputed = memory.conflicts(user_id=user_id)["results"]
    ended = [entry for entry in memory.decisions(user_id=user_id)["results"] if entry["action"] == "supersession"]
    changes = (_change(caller, entry["memory_id"], entry["other_id"]) for entry in ended[:_CHANGES])
    result: Result = {
        "standing": fitting(map(_line, standing), LIST_CHARS * 2 // 5),
        "holds": fitting(map(_line, holding[:_HOLDS]), LIST_CHARS * 3 // 10),
        "changed": fitting(filter(None, changes), LIST_CHARS * 3 // 20),
        "in_conflict": fitting(map(_line, disputed), LIST_CHARS * 3 // 20),
    }
    totals = {"standing": len(standing), "holds": len(holding), "changed": len(ended), "in_conflict": len(disputed)}
    if shortened := [name for name, total in totals.items() if len(result[name]) < total]:
        result["more"] = f"There is more under {', '.join(shortened)}. Use memory_standing or memory_search."
    return result


@tool(
    "Standing memories",
    "The user's rules for you and their constraints of health or safety, newest first. memory_pin pins and unpins.",
    OFFSET,
)
def memory_standing(caller: Caller, offset: int = 0) -> Result:
    rows = _standing(caller)
    return page(rows, offset, len(rows))


@tool(
    "Memory status",
    "How much is remembered, and the latest decisions: what was dropped, merged, superseded, redacted or quarantined, "
    "and by which rule. Use it to learn why something was not remembered.",
)
def memory_status(caller: Caller) -> Result:
    stats = caller.memory.stats(user_id=caller.user_id)
    decisions = caller.memory.decisions(user_id=caller.user_id, top_k=_DECISIONS + 1)["results"]
    recent = fitting(
        without_empty(
            {
                "action": entry["action"],
                "rule": cut(entry["rule"], _LINE_CHARS),
                "text": cut(entry["text"], _LINE_CHARS) if entry["text"] and _is_safe(entry["action"]) else None,
                "memory_id": entry["memory_id"],
                "at": moment(entry["at"]),
            }
        )
        for entry in decisions[:_DECISIONS]
    )
    more = "There are earlier decisions." if len(recent) < len(decisions) else None
    return {
        "memories": stats["memories"],
        "current": stats["current"],
        "entities": stats["entities"],
        "conflicts": stats["conflicts"],
        "awaiting_review": stats["held"],
        "recent_decisions": recent,
    } | without_empty({"more": more})


def _standing(caller: Caller) -> "list[Row]":
    filters = in_view((caller.metadata or {}).get("project"))
    return caller.memory.standing.list(user_id=caller.user_id, lane=caller.lane, filters=filters)["results"]


def _is_safe(action: str) -> bool:
    """Quarantine exists to keep text from a model, and a redacted text may be in quarantine too."""
    return action not in ("quarantine", "redaction")


def _line(row: "Row") -> Result:
    return brief(row, _LINE_CHARS)


def _change(caller: Caller, old_id: str | None, new_id: str | None) -> Result | None:
    old, new = (caller.memory.get(one) if one else None for one in (old_id, new_id))
    if old is None or new is None:
        return None
    return {
        "was": cut(old["memory"], _LINE_CHARS),
        "became": cut(new["memory"], _LINE_CHARS),
        "at": moment(old["retracted_at"] or old["valid_to"]),
    }
