"""Communities as Neo4j holds them. They are derived, so any of this may be missing or behind."""

from collections.abc import Iterable
from typing import NamedTuple

from memgraph_engine.communities.grouping import Partition
from memgraph_engine.store.transaction import Transaction


class Summary(NamedTuple):
    """In a language model's words."""

    text: str
    cites: list[str]
    """Uids of the facts that the model was shown."""


def read_partition(tx: Transaction, owner: str, entities: Iterable[str] | None = None) -> Partition:
    """Of all members, or only of `entities`."""
    homes = dict(map(tuple, tx.run("community_homes", owner=owner)))
    if entities is not None:
        return Partition(dict(map(tuple, tx.each("communities_of_entities", list(entities)))), homes)
    members = tx.run("community_members", owner=owner)
    return Partition({entity: community for community, found in members for entity in found}, homes)


def read_summaries(tx: Transaction, owner: str) -> dict[str, Summary]:
    return {uid: Summary(text, cites) for uid, text, cites in tx.run("community_summaries", owner=owner)}


def read_texts(tx: Transaction, facts: Iterable[str]) -> dict[str, str]:
    return dict(map(tuple, tx.each("community_fact_texts", list(facts))))


def lock(tx: Transaction, owner: str) -> bool:
    """Wait for the owner's writers. False if the owner has been erased, or is being imported."""
    return any(tx.column("lock_communities", owner=owner))
