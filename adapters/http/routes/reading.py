"""Asking and listing."""

from fastapi import APIRouter

from memgraph_engine import results
from memgraph_engine.adapters.http import bodies
from memgraph_engine.adapters.http.callers import PREFIX, Calling, MainCalling

router = APIRouter(prefix=PREFIX, tags=["reading"])


@router.post("/search")
def search(body: bodies.SearchBody, caller: Calling) -> results.Rows:
    """The memories that best fit a question, best first. It never abstains."""
    return caller.memory.search(**caller.scoped(body.arguments()))


@router.post("/recall")
def recall(body: bodies.RecallBody, caller: Calling) -> results.Recalled:
    """A block for a prompt: standing memories, then what bears on the query, each with its later news."""
    return caller.memory.recall(**caller.scoped(body.arguments()))


@router.post("/standing/list")
def list_standing(body: bodies.ProfileBody, caller: Calling) -> results.Rows:
    """The memories that are in every block, newest first."""
    return caller.memory.standing.list(**caller.scoped(body.arguments()))


@router.post("/standing/block")
def standing_block(body: bodies.StandingBlockBody, caller: Calling) -> results.Recalled:
    """The same as a block, for the start of a conversation."""
    return caller.memory.standing.block(**caller.scoped(body.arguments()))


@router.post("/chat")
def chat(body: bodies.ChatBody, caller: Calling) -> results.Answer:
    """An answer from the evidence, or "I don't know"."""
    return caller.memory.chat(**caller.scoped(body.arguments()))


@router.post("/get")
def get(body: bodies.IdBody, caller: Calling) -> results.Row | None:
    """The latest version of a memory; null for an unknown id."""
    return caller.get(body.memory_id)


@router.post("/get_all")
def get_all(body: bodies.GetAllBody, caller: Calling) -> results.Rows:
    """Every memory that holds, in the order of arrival. If `top_k` cuts the list, `next_offset` says so."""
    return caller.memory.get_all(**caller.scoped(body.arguments()))


@router.post("/history")
def history(body: bodies.IdBody, caller: Calling) -> list[results.HistoryEntry]:
    """The add and each edit or supersession, oldest first; empty for an unknown id."""
    return caller.history(body.memory_id)


@router.post("/timeline")
def timeline(body: bodies.TimelineBody, caller: Calling) -> results.Rows:
    """Every memory of an entity, by the time from which it held."""
    return caller.memory.timeline(**caller.scoped(body.arguments()))


@router.post("/profile")
def profile(body: bodies.ProfileBody, caller: Calling) -> results.Rows:
    """The few memories that say who the user is."""
    return caller.memory.profile(**caller.scoped(body.arguments()))


@router.post("/paths")
def paths(body: bodies.PathsBody, caller: Calling) -> results.Rows:
    """How two entities connect."""
    return caller.memory.paths(**caller.scoped(body.arguments()))


@router.post("/think")
def think(body: bodies.ThinkBody, caller: Calling) -> results.Rows:
    """What lies near a memory's id, an entity's name or a question."""
    return caller.memory.think(**caller.scoped(body.arguments()))


@router.post("/communities")
def communities(body: bodies.CommunitiesBody, caller: Calling) -> results.Communities:
    """The themes of a memory, the largest first."""
    return caller.memory.communities(**caller.scoped(body.arguments()))


@router.post("/stats")
def stats(body: bodies.ScopeBody, caller: Calling) -> results.Stats:
    """Counts for a scope; with none, for all that the key reaches."""
    return caller.memory.stats(**caller.scoped(body.arguments()))


@router.post("/scopes")
def scopes(body: bodies.ScopeBody, caller: Calling) -> results.Scopes:
    """The users, agents and runs that have memories in a scope; with none, in all that the key reaches."""
    return caller.memory.scopes(**caller.scoped(body.arguments()))


@router.post("/query")
def query(body: bodies.QueryBody, caller: MainCalling) -> results.QueryResult:
    """Read-only Cypher. It sees every owner."""
    return caller.memory.query(**body.arguments())


@router.post("/is_sole_owner")
def is_sole_owner(body: bodies.ScopeBody, caller: MainCalling) -> bool:
    """Whether the database holds nobody else's data."""
    return caller.memory.is_sole_owner(**body.arguments())
