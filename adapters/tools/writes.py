"""The tools that change the memory."""

from collections.abc import Sequence
from typing import Any

from memgraph_engine.adapters.tools.definition import Caller, Effect, Parameter, Result, tool
from memgraph_engine.adapters.tools.output import brief, cut, without_empty
from memgraph_engine.errors import InvalidInputError

_ID = Parameter("id", "The memory's id, from memory_search.", required=True)
_STANDING = Parameter(
    "standing",
    "True puts it in every later prompt: only for a rule or a constraint of safety that the user gave.",
    "boolean",
)


@tool(
    "Remember",
    "Store one thing worth knowing in later conversations, word for word. A new value of something that has one value "
    "at a time (home, employer) ends the old one, which stays in history. A repeat adds nothing.",
    Parameter("text", 'One self-contained statement, such as "The user lives in Lisbon".', required=True),
    Parameter(
        "kind",
        "semantic: a fact or preference. episodic: an event. procedural: how to do something. working: the task "
        "at hand. Inferred if left out.",
        choices=("semantic", "episodic", "procedural", "working"),
    ),
    Parameter("valid_from", "When it became true, if not now: 2024, 2024-03, 2024-03-15 or a full ISO time."),
    Parameter("supersedes", "Ids of memories that were true until this one, and end with it.", "array"),
    Parameter("follows_up", "Ids of memories that it changes in part or adds to. They stay, shown with it.", "array"),
    Parameter("label", 'Up to 10 words on whose and what it is, such as "daughter Wren, allergy".'),
    Parameter("cues", '3 to 6 kinds of request for which it would matter, such as "plan meals".', "array"),
    Parameter(
        "claims",
        'Up to 3 relations that it plainly states, such as Wren, plays, cello. The user is "user".',
        "array",
        fields=("subject", "predicate", "object"),
    ),
    _STANDING,
    effect=Effect.ADDS,
)
def memory_add(
    caller: Caller,
    text: str,
    kind: str | None = None,
    valid_from: str | None = None,
    supersedes: Sequence[str] = (),
    standing: bool | None = None,
    **reading: Any,
) -> Result:
    for memory_id in (*supersedes, *reading.get("follows_up", ())):
        caller.own(memory_id)
    added = caller.memory.add(
        text,
        infer=False,
        reading=reading if any(reading.values()) else None,
        kind=kind,
        valid_from=valid_from,
        supersedes=list(supersedes),
        standing=standing or None,  # Some models fill in every argument.
        user_id=caller.user_id,
        agent_id=caller.agent_id,
        run_id=caller.run_id,
        metadata=caller.metadata,
    )
    results = [
        without_empty(
            {
                "id": written["id"],
                "memory": cut(written["memory"], 300),
                "event": written["event"],
                # What it replaces may lie outside the caller's lane.
                "replaces": None if caller.lane else cut(written.get("previous_memory", ""), 300) or None,
            }
        )
        for written in added["results"][:5]
    ]
    return {"results": results} | without_empty({"warnings": added.get("warnings")})


@tool(
    "Correct a memory",
    "Correct a memory that was wrong, or pin or unpin it. It keeps its id and dates. If it was right and things have "
    "changed since, use memory_add with supersedes instead.",
    _ID,
    Parameter("text", "The whole corrected statement."),
    _STANDING,
    effect=Effect.REWRITES,
)
def memory_update(caller: Caller, id: str, text: str | None = None, standing: bool | None = None) -> Result:
    if text is None and standing is None:
        raise InvalidInputError("Give text, standing or both.")
    caller.own(id)
    caller.memory.update(id, text, standing=standing)
    return {"updated": brief(caller.own(id))}


@tool(
    "End a memory",
    "Say that a memory was true and no longer is. It stays in history with the words that ended it. With undo, a "
    "memory that was wrongly ended holds again.",
    _ID,
    Parameter("text", 'What ended it, such as "The user has sold the boat". Required unless undo is true.'),
    Parameter("when", "When it ended, if not now: 2024, 2024-03, 2024-03-15 or a full ISO time."),
    Parameter("undo", "True lets it hold again.", "boolean"),
    effect=Effect.ADDS,
)
def memory_end(caller: Caller, id: str, text: str | None = None, when: str | None = None, undo: bool = False) -> Result:
    caller.own(id)
    if undo:
        caller.memory.review.reopen(id)
        return {"reopened": id}
    if text is None:
        raise InvalidInputError("text is required: say what ended it.")
    added = memory_add.run(caller, text, valid_from=when, supersedes=[id])
    # The text may have been quarantined, and then it ends nothing.
    return {"ended": id if caller.own(id)["superseded_by"] else None, **added}


@tool(
    "Pin a memory",
    "Put a memory in every later prompt: only a rule or a constraint of safety that the user gave, or what the user "
    "asks you to keep in mind always. With undo, take it out again.",
    _ID,
    Parameter("undo", "True unpins it.", "boolean"),
    effect=Effect.REWRITES,
)
def memory_pin(caller: Caller, id: str, undo: bool = False) -> Result:
    return memory_update.run(caller, id, standing=not undo)


@tool(
    "Settle a conflict",
    "Let a memory win over those in its conflicts_with, once the user has said which is right.",
    _ID,
    Parameter("keep_both", "True if all of them are right: only the flag goes.", "boolean"),
    effect=Effect.REWRITES,
)
def memory_settle(caller: Caller, id: str, keep_both: bool = False) -> Result:
    caller.own(id)
    caller.memory.review.settle(id, keep_both=keep_both)
    return {"settled": brief(caller.own(id))}


@tool(
    "Forget a memory",
    "Erase a memory for good, with its history and the words it came from. Use it when the user asks you to forget "
    "something, not when something has changed.",
    _ID,
    effect=Effect.REWRITES,
)
def memory_forget(caller: Caller, id: str) -> Result:
    caller.own(id)
    caller.memory.delete(id)
    return {"forgotten": id}
