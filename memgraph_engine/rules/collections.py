"""Memory, and the knowledge beside it. Each has an owner key of its own, so no index, entity or path mixes them."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from memgraph_engine.errors import InvalidInputError

CollectionName: TypeAlias = Literal["memory", "knowledge"]

MEMORY: CollectionName = "memory"
KNOWLEDGE: CollectionName = "knowledge"
BOTH = (MEMORY, KNOWLEDGE)
KNOWLEDGE_PREFIX = "knowledge:"
"""Every other owner key begins with `user:`, `agent:` or `run:`."""

_HEAVIEST = 1_000


class Collection(NamedTuple):
    name: CollectionName
    weight: float = 1.0


MEMORY_ONLY = (Collection(MEMORY),)


def collection_of(owner: str) -> CollectionName:
    return KNOWLEDGE if owner.startswith(KNOWLEDGE_PREFIX) else MEMORY


def owner_in(collection: CollectionName, owner: str) -> str:
    """The key under which the same user, agent or run has this collection."""
    return (KNOWLEDGE_PREFIX if collection == KNOWLEDGE else "") + owner.removeprefix(KNOWLEDGE_PREFIX)


def checked_collections(value: object) -> tuple[Collection, ...]:
    """Those to read: one with a weight of 0 is left out."""
    if value is None:
        return MEMORY_ONLY
    found = [_checked(one) for one in (value if isinstance(value, list | tuple) else [value])]
    if len({one.name for one in found}) < len(found):
        raise InvalidInputError("collections names one collection twice.")
    if not any(one.weight for one in found):
        raise InvalidInputError("collections needs at least one collection with a weight above 0.")
    return tuple(one for one in found if one.weight)


def _checked(given: object) -> Collection:
    fields = given if isinstance(given, Mapping) else {"name": given}
    if unknown := [key for key in fields if key not in Collection._fields]:
        raise InvalidInputError(f"A collection has a name and a weight, and no {unknown[0]!r:.40}.")
    name, weight = fields.get("name"), fields.get("weight", 1.0)
    if name not in BOTH:
        raise InvalidInputError(f"There is no collection {name!r:.40}: the collections are memory and knowledge.")
    if not isinstance(weight, int | float) or isinstance(weight, bool) or not 0 <= weight <= _HEAVIEST:
        raise InvalidInputError(f"The weight of {name} must be a number from 0 to {_HEAVIEST:,}, not {weight!r:.40}.")
    return Collection(KNOWLEDGE if name == KNOWLEDGE else MEMORY, float(weight))
