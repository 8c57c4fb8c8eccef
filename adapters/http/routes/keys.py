"""Routes for keys, and for signing a browser in."""

from fastapi import APIRouter
from typing_extensions import TypedDict

from memgraph_engine.adapters.http import bodies
from memgraph_engine.adapters.http.callers import PREFIX, Calling, MainCalling
from memgraph_engine.adapters.http.keys import KeyRow, NewKey
from memgraph_engine.results import Done

router = APIRouter(prefix=f"{PREFIX}/keys", tags=["keys"])


class KeyRows(TypedDict):
    results: list[KeyRow]


class Pass(TypedDict):
    key: str
    user_id: str | None


@router.post("/add")
def add_key(body: bodies.NewKeyBody, caller: MainCalling) -> NewKey:
    """A key that reaches only this user's memory. It is shown this once."""
    return caller.service.keys.add(body.user_id)


@router.post("/list")
def list_keys(caller: MainCalling) -> KeyRows:
    """The keys that are tied to users, without their secrets."""
    return KeyRows(results=caller.service.keys.rows())


@router.post("/revoke")
def revoke_key(body: bodies.ItemBody, caller: MainCalling) -> Done:
    """End a key at once, with its tickets and sessions."""
    caller.service.keys.revoke(body.id)
    return Done(message="Revoked.")


@router.post("/ticket")
async def ticket(caller: Calling) -> Pass:
    """Stands for the caller's key in one request, within five minutes. So it may travel in a link."""
    return Pass(key=caller.service.keys.ticket(caller.key), user_id=caller.user_id)


@router.post("/session")
async def session(caller: Calling) -> Pass:
    """Stands for the caller's key for twelve hours, or until the server stops. A page spends its ticket on this."""
    return Pass(key=caller.service.keys.session(caller.key), user_id=caller.user_id)
