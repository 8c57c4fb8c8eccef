"""Import: check the file, compare it with the store, and only then write."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.results import Imported
from memgraph_engine.rules.collections import MEMORY, owner_in
from memgraph_engine.store import schema
from memgraph_engine.transfer import vectors
from memgraph_engine.transfer.file_reader import Content, FileReader, reading
from memgraph_engine.transfer.merging import Merge
from memgraph_engine.transfer.records import Link, Node, Owner, Tombstone
from memgraph_engine.transfer.restoring import Restoration
from memgraph_engine.transfer.survey import Standing, batches, survey
from memgraph_engine.transfer.undeleting import undelete


def import_file(engine: Engine, path: Path, progress: Callable[[int], None], restore_deleted: bool) -> Imported:
    with reading(path) as file:
        standings = survey(engine.database, file)
        if restore_deleted:
            undelete(engine.database, file)
            standings = survey(engine.database, file)
        _refuse_if_all_was_deleted(standings.values())
        restored = {owner: standing for owner, standing in standings.items() if standing.is_restored}
        restored |= {owner: standing for owner, standing in standings.items() if standing.is_merged}
        dimension = None
        if any(standing.new or standing.deleted or standing.new_remarks for standing in restored.values()):
            dimension = vectors.dimension_of(engine.embedder)
            store = engine.database.read(lambda tx: tx.one("read_store")["store"])
            schema.check_embedder(store, engine.embedder.name, dimension)
        run = _Import(engine, file, dimension, progress)
        run.write(restored)
    return Imported(
        owners=len({owner_in(MEMORY, owner) for owner, one in restored.items() if one.is_restored or one.new}),
        memories=sum(standing.new for standing in restored.values()),
        already_here=sum(standing.here for standing in standings.values()),
        deleted_here=sum(standing.deleted for standing in standings.values()),
        reembedded=run.reembeds,
    )


def _refuse_if_all_was_deleted(standings: Collection[Standing]) -> None:
    """Whoever imports after `delete_all` expects the memories back, and must not be told that it went well."""
    deleted = sum(one.deleted for one in standings if not one.here)
    if deleted and not any(one.new or one.new_relations or one.is_merged for one in standings):
        raise InvalidInputError(
            f"Nothing was imported: {deleted:,} of the file's memories were deleted here. "
            "--restore-deleted (restore_deleted=True) brings them back."
        )


class _Import:
    def __init__(
        self, engine: Engine, file: FileReader, dimension: int | None, progress: Callable[[int], None]
    ) -> None:
        """`dimension` is that of our embedder, or None if no memory is to be written."""
        self._engine, self._file, self._dimension, self._progress = engine, file, dimension, progress
        theirs = (file.header.embedder, file.header.dimension)
        self.reembeds = dimension is not None and theirs != (engine.embedder.name, dimension)
        self._memories = 0

    def write(self, restored: Mapping[str, Standing]) -> None:
        restoration: Restoration | Merge | None = None
        deleted_ids: Sequence[str] = ()
        for batch in batches(self._wanted(restored)):
            first = batch[0]
            if restoration and isinstance(first, Owner | Tombstone):
                restoration.finish(deleted_ids)
                restoration = None
            if isinstance(first, Owner):
                restoration = self._begin(first, restored[first.owner])
                deleted_ids = restored[first.owner].deleted_ids
            elif restoration is None:
                self._add_tombstones([record.uid for record in batch if isinstance(record, Tombstone)])
            elif isinstance(first, Link):
                restoration.add_links([record for record in batch if isinstance(record, Link)])
            else:
                self._add_nodes(restoration, [record for record in batch if isinstance(record, Node)])
        if restoration:
            restoration.finish(deleted_ids)

    def _begin(self, record: Owner, standing: Standing) -> Restoration | Merge:
        if not standing.is_merged:
            return Restoration(self._engine, record, self._dimension)
        return Merge(self._engine, record.owner, standing, self._dimension, self._progress)

    def _wanted(self, restored: Mapping[str, Standing]) -> Iterator[Content]:
        wanted = False
        for record in self._file:
            if isinstance(record, Owner):
                wanted = record.owner in restored
            if wanted or isinstance(record, Tombstone):
                yield record

    def _add_tombstones(self, uids: list[str]) -> None:
        self._engine.database.write(lambda tx: tx.each("create_tombstones", uids))

    def _add_nodes(self, restoration: Restoration | Merge, nodes: list[Node]) -> None:
        embeddings: list[list[float] | None]
        if self.reembeds and self._dimension:
            facts = [node.properties for node in nodes if node.has_vector]
            fresh = iter(vectors.embed_facts(self._engine.embedder, facts, self._dimension))
            embeddings = [next(fresh) if node.has_vector else None for node in nodes]
        else:
            embeddings = [vectors.decode(node.embedding) if node.embedding else None for node in nodes]
        restoration.add_nodes(nodes, embeddings)
        if isinstance(restoration, Restoration):
            self._memories += sum(node.is_listed for node in nodes if node.memory_id)
            self._progress(self._memories)
