"""Storing, reading and removing a user's lanes."""

from collections.abc import Sequence

from memgraph_engine.errors import InvalidInputError, NotFoundError
from memgraph_engine.lanes.definition import Definition
from memgraph_engine.rules.instants import clock
from memgraph_engine.rules.keys import digest
from memgraph_engine.store import schema
from memgraph_engine.store.transaction import RaceLostError, Transaction

MAX_LANES = 100
_NAMES_IN_AN_ERROR = 10


def lanes_of(tx: Transaction, owner: str) -> tuple[Definition, ...]:
    return tuple(map(Definition.stored, tx.column("lanes_of_owner", owner=owner)))


def named(lanes: Sequence[Definition], name: str, owner: str) -> Definition:
    """A misspelt name must fail: serving everything instead would be a leak."""
    for lane in lanes:
        if lane.name == name:
            return lane
    known = ", ".join(lane.name for lane in lanes[:_NAMES_IN_AN_ERROR])
    remedy = f"Use one of {known}." if lanes else "Register it first, as with `mge lanes add`."
    raise NotFoundError(f"{owner} has no lane {name!r}. {remedy}")


def save(tx: Transaction, owner: str, lane: Definition) -> tuple[Definition, ...]:
    """It replaces a lane of the same name. Gives all of the owner's lanes."""
    _lock(tx, owner)
    if sum(other.name != lane.name for other in lanes_of(tx, owner)) >= MAX_LANES:
        raise InvalidInputError(f"{owner} has {MAX_LANES} lanes, which is the limit. Remove one first.")
    described = {"persona": lane.persona, "domain": lane.domain, "scope_tags": list(lane.scope_tags)}
    tx.run("save_lane", uid=_uid(owner, lane.name), owner=owner, name=lane.name, now=clock(), **described)
    return lanes_of(tx, owner)


def remove(tx: Transaction, owner: str, name: str) -> None:
    _lock(tx, owner)
    named(lanes_of(tx, owner), name, owner)
    tx.run("delete_lane", uid=_uid(owner, name))
    tx.run("delete_owner_if_empty", owner=owner)


def _lock(tx: Transaction, owner: str) -> None:
    """It also makes the owner's node, by which an export finds a user who has lanes and no memory yet."""
    locked = tx.one("lock_owner", owner=owner, sessions=[])
    tx.changed_owners.add(owner)
    if locked["last_stamp"] is None:
        raise RaceLostError(f"{owner} is being erased. Try again.")
    schema.check_version(locked["store"])
    schema.check_not_importing(owner, locked["importing"])


def _uid(owner: str, name: str) -> str:
    return digest(owner, "lane", name)
