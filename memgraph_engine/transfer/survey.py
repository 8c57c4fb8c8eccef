"""Before an import writes anything: how each owner in the file stands to what is stored here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.rules.keys import memory_tombstone
from memgraph_engine.store.database import Database
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.transfer.file_reader import Content, FileReader
from memgraph_engine.transfer.records import Link, Node, Owner, Tombstone

_BATCH_RECORDS = 1_000
_BATCH_CHARS = 4_000_000


@dataclass(slots=True)
class Standing:
    """The counts are of the file's memories."""

    has_memories: bool
    new: int = 0
    here: int = 0
    deleted: int = 0
    new_relations: int = 0
    new_remarks: int = 0
    new_actions: int = 0
    shared_until: int = 0
    """When the newest of the file's messages that is here too was logged."""
    deleted_ids: list[str] = field(default_factory=list)

    @property
    def is_restored(self) -> bool:
        """An owner whose memories were all deleted here does not get back the rest, such as held messages."""
        return not self.has_memories and bool(self.new or self.new_relations or not self.deleted_ids)

    @property
    def is_merged(self) -> bool:
        return self.has_memories and bool(self.new or self.new_relations or self.new_remarks or self.new_actions)


def survey(database: Database, file: FileReader) -> dict[str, Standing]:
    if unknown := file.labels.difference(database.read(lambda tx: tx.column("copied_labels"))):
        raise InvalidInputError(f"The file has nodes of a kind that this store does not know: {min(unknown)}.")
    standings: dict[str, Standing] = {}
    for batch in batches(record for record in file if isinstance(record, Owner | Node)):
        if isinstance(batch[0], Owner):
            owner = batch[0].owner
            standings[owner] = Standing(database.read(partial(has_memories, owner=owner)))
        else:
            _compare(database, owner, standings[owner], [node for node in batch if isinstance(node, Node)])
    return standings


def has_memories(tx: Transaction, owner: str) -> bool:
    return bool(tx.one("owner_has_memories", owner=owner)[0])


def batches(records: Iterable[Content]) -> Iterator[list[Content]]:
    """Runs of records that one query can take, each of a bounded size. An owner's record comes alone."""
    batch: list[Content] = []
    chars, group = 0, None
    for record in records:
        if batch and (_group(record) != group or len(batch) == _BATCH_RECORDS or chars > _BATCH_CHARS):
            yield batch
            batch, chars = [], 0
        batch.append(record)
        group = _group(record)
        if not isinstance(record, Tombstone):
            chars += sum(len(value) for value in record.properties.values() if isinstance(value, str))
        if isinstance(record, Node):
            chars += len(record.embedding or "")
    if batch:
        yield batch


def _group(record: Content) -> tuple[str, str]:
    match record:
        case Owner():
            return record.record, record.owner
        case Node():
            return record.record, record.label
        case Link():
            return record.record, record.source[0]
    return record.record, ""


def _compare(database: Database, owner: str, standing: Standing, nodes: list[Node]) -> None:
    memories = {memory_tombstone(owner, node.memory_id): node for node in nodes if node.memory_id}

    def look_up(tx: Transaction) -> tuple[dict[str, str], set[str]]:
        stored = tx.each("owners_of_nodes", [node.uid for node in nodes], label=nodes[0].label)
        return {row[0]: row[1] for row in stored}, {uid for (uid,) in tx.each("tombstones", list(memories))}

    owners, tombstones = database.read(look_up)
    if taken := [uid for uid, holder in owners.items() if holder != owner]:
        raise InvalidInputError(f"The id {taken[0]:.80} of {owner} in the file belongs to another owner here.")
    if nodes[0].label == "MemAction":
        standing.new_actions += len(nodes) - len(owners)
    if nodes[0].label == "MemTurn":
        shared = (node.properties.get("logged_at") for node in nodes if node.uid in owners)
        standing.shared_until = max([standing.shared_until, *(at for at in shared if isinstance(at, int))])
    for tombstone, node in memories.items():
        if standing.has_memories and node.uid in owners:
            standing.here += node.is_listed
        elif tombstone in tombstones:
            standing.deleted += node.is_listed
            standing.deleted_ids.append(str(node.memory_id))
        else:
            standing.new += node.is_listed
            standing.new_relations += not node.has_vector
            standing.new_remarks += node.is_remark
