"""The tools that look something up."""

from memgraph_engine.adapters.tools.definition import Caller, Parameter, Result, tool
from memgraph_engine.adapters.tools.output import LIST_CHARS, brief, cut, fitting, page, without_empty

_PAGE = 10
_EVIDENCE = 5

AS_OF = Parameter("as_of", "What was true at this time (2024, 2024-03, 2024-03-15 or a full ISO time). Default: now.")
KNOWN_AT = Parameter("known_at", "Use only what had been told by this time. Default: everything.")
LIMIT = Parameter("limit", f"How many memories to give. Default: {_PAGE}.", "integer", minimum=1, maximum=50)
OFFSET = Parameter("offset", "How many to skip, to read on from an earlier call.", "integer")


@tool(
    "Search memories",
    "Find memories by meaning, words and connections, best first. It gives what is true now, unless the query is about "
    "the past or as_of is set. It always gives its nearest matches, so judge whether they are relevant.",
    Parameter("query", "A question or a few keywords.", required=True),
    AS_OF,
    KNOWN_AT,
    LIMIT,
    Parameter("offset", OFFSET.description, "integer", maximum=5_000),
)
def memory_search(
    caller: Caller,
    query: str,
    as_of: str | None = None,
    known_at: str | None = None,
    limit: int = _PAGE,
    offset: int = 0,
) -> Result:
    found = caller.memory.search(
        query,
        user_id=caller.user_id,
        lane=caller.lane,
        reference_date=as_of,
        known_at=known_at,
        top_k=offset + limit + 1,
    )
    return page(found["results"], offset, limit)


@tool(
    "Ask the memory",
    "Answer one question from memory, with the evidence, following connections across several memories if need be. "
    "It says so when it does not know.",
    Parameter("question", 'A whole question, such as "Where does my sister work?".', required=True),
    AS_OF,
    KNOWN_AT,
)
def memory_ask(caller: Caller, question: str, as_of: str | None = None, known_at: str | None = None) -> Result:
    answer = caller.memory.chat(
        question, user_id=caller.user_id, lane=caller.lane, reference_date=as_of, known_at=known_at
    )
    evidence = fitting(map(brief, answer["results"][:_EVIDENCE]), LIST_CHARS - 1_000)
    more = "There is more evidence: use memory_search." if len(evidence) < len(answer["results"]) else None
    result: Result = {"answer": cut(answer["answer"]), "abstained": answer["abstained"]}
    result |= {"evidence": [], "closest": evidence} if answer["abstained"] and evidence else {"evidence": evidence}
    return result | without_empty({"more": more, "warnings": answer.get("warnings")})


@tool(
    "Timeline",
    "How what is known of a person, place or thing has changed: its memories with their dates, ended ones included, "
    "latest first.",
    Parameter("entity", "Its name, as memories have it. Default: the user."),
    LIMIT,
    OFFSET,
)
def memory_get_timeline(caller: Caller, entity: str = "me", limit: int = _PAGE, offset: int = 0) -> Result:
    rows = caller.memory.timeline(entity, user_id=caller.user_id)["results"]
    if not rows:
        return {"total": 0, "results": [], "note": "No memory names that entity. Try memory_search."}
    return {"total": len(rows)} | page(rows[::-1], offset, limit)


@tool(
    "Connections",
    "How two people, places or things are connected: the shortest chains of memories between them.",
    Parameter("start", 'A name, or "me" for the user.', required=True),
    Parameter("end", "The other name.", required=True),
    AS_OF,
)
def memory_paths(caller: Caller, start: str, end: str, as_of: str | None = None) -> Result:
    rows = caller.memory.paths(start, end, user_id=caller.user_id, reference_date=as_of)["results"]
    if not rows:
        return {"paths": [], "results": [], "note": "No connection is known. Check the names with memory_search."}
    chains = dict.fromkeys(
        tuple(cut(f"{hop['subject']} -{hop['predicate']}-> {hop['object']}", 200) for hop in row["path"])
        for row in rows
    )
    paths = fitting(map(list, chains), LIST_CHARS // 3)
    shown = fitting((brief(row, 300) for row in rows), LIST_CHARS * 2 // 3)
    whole = len(paths) == len(chains) and len(shown) == len(rows)
    return {"paths": paths, "results": shown} | ({} if whole else {"more": "There are more paths than fit here."})
