"""The tools that show how memories hang together."""

from typing import TYPE_CHECKING

from memgraph_engine.adapters.tools.definition import Caller, Parameter, Result, tool
from memgraph_engine.adapters.tools.output import brief, cut, fitting, without_empty
from memgraph_engine.adapters.tools.reads import AS_OF, LIMIT, OFFSET

if TYPE_CHECKING:
    from memgraph_engine.results import Community, Row

_PAGE = 10
_ENTITIES = 12


@tool(
    "Think around",
    "What lies near a memory, a person or thing, or a question: connected memories that a search for its words would "
    "miss, nearest first, each with the chain that leads to it.",
    Parameter("seed", 'A memory\'s id, a name ("me" for the user), or a question.', required=True),
    AS_OF,
    LIMIT,
)
def memory_think(caller: Caller, seed: str, as_of: str | None = None, limit: int = _PAGE) -> Result:
    rows = caller.memory.think(seed, user_id=caller.user_id, reference_date=as_of, top_k=limit + 1)["results"]
    if not rows:
        return {"results": [], "note": "Nothing is known near that. Try memory_search."}
    shown = fitting(map(_with_path, rows[:limit]))
    more = "There is more. Think again from one of these." if len(shown) < len(rows) else None
    return {"results": shown} | without_empty({"more": more})


@tool(
    "Themes",
    "The themes of the memory, such as family, work and each project: groups of people and things that belong "
    "together, with a summary of each, largest first. Use it for an overview.",
    AS_OF,
    Parameter("limit", f"How many themes to give. Default: {_PAGE}.", "integer", minimum=1, maximum=50),
    OFFSET,
)
def memory_communities(caller: Caller, as_of: str | None = None, limit: int = _PAGE, offset: int = 0) -> Result:
    found = caller.memory.communities(user_id=caller.user_id, reference_date=as_of, top_k=offset + limit)
    shown = fitting(map(_theme, found["results"][offset:]))
    after, more = offset + len(shown), None
    if after < found["total"]:
        more = f"There are more. Call again with offset={after}."
    elif any(len(theme["entities"]) < theme["size"] for theme in shown):
        more = "Only the most central entities are listed. Use memory_think on one of them."
    return {"total": found["total"], "results": shown} | without_empty({"more": more})


def _with_path(row: "Row") -> Result:
    hops = [cut(f"{hop['subject']} -{hop['predicate']}-> {hop['object']}", 200) for hop in row["path"]]
    return brief(row, 300) | without_empty({"path": hops})


def _theme(community: "Community") -> Result:
    return {
        "name": community["name"],
        "summary": cut(community["summary"]),
        "size": len(community["entities"]),
        "entities": [cut(name, 80) for name in community["entities"][:_ENTITIES]],
    }
