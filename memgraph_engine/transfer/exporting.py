"""Export: each owner as they were at one moment, while others go on writing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from memgraph_engine.errors import StoreUnavailableError
from memgraph_engine.results import Exported
from memgraph_engine.rules.collections import BOTH, MEMORY, owner_in
from memgraph_engine.store import schema
from memgraph_engine.store.database import Database
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.transfer import vectors
from memgraph_engine.transfer.file_writer import FileWriter, replacing
from memgraph_engine.transfer.records import Header, Link, Node, Owner, Tombstone
from memgraph_engine.warning_codes import warn


def export_file(database: Database, path: Path, owner: str | None, progress: Callable[[int], None]) -> Exported:
    with replacing(path) as file:
        header = database.read(_header)
        file.write(header)
        export = _Export(database, file, header, progress)
        named = [owner_in(collection, owner) for collection in BOTH] if owner else None
        for one in named or database.read(lambda tx: tx.column("all_owners")):
            export.add_owner(one)
        export.add_tombstones()
        if header.embedder is not None and database.read(_header) != header:
            raise StoreUnavailableError("The store's embedder changed during the export. Try again.")
    result = Exported(path=str(path), owners=len(export.owners), memories=export.memories)
    if not export.owners:
        warn(result, "nothing_stored", f" for {owner}" if owner else "")
    return result


def _header(tx: Transaction) -> Header:
    store = tx.one("read_store")["store"]
    schema.check_version(store)
    # Half-way through a change of embedder the vectors are of two kinds, so an import has to make its own.
    embedder, dimension = (None, None) if store["reembedding"] else (store["embedder"], store["dimension"])
    return Header(schema_version=store["schema_version"], embedder=embedder, dimension=dimension)


class _Export:
    def __init__(self, database: Database, file: FileWriter, header: Header, progress: Callable[[int], None]) -> None:
        self._database, self._file, self._progress = database, file, progress
        self._with_vectors = header.embedder is not None
        self._labels: list[str] = database.read(lambda tx: tx.column("copied_labels"))
        self.owners: set[str] = set()
        self.memories = 0

    def add_owner(self, owner: str) -> None:
        """First without holding up the owner's writers. If one of them wrote meanwhile, again under the lock."""
        rewind = self._file.bookmark()

        def copy(tx: Transaction, state: dict[str, Any] | None) -> int | None:
            rewind()
            return None if state is None else self._copy(tx, owner, state)

        before = self._database.write(lambda tx: _at_rest(tx, owner))
        try:
            memories = self._database.streaming(lambda tx: copy(tx, before))
        except Exception:
            # A node that is deleted while it is being read can fail in many ways.
            if self._database.write(lambda tx: _at_rest(tx, owner)) == before:
                raise
            memories = None
        if self._database.write(lambda tx: _at_rest(tx, owner)) != before:
            memories = self._database.streaming(lambda tx: copy(tx, _at_rest(tx, owner)), write=True)
        if memories is not None:
            self.owners.add(owner_in(MEMORY, owner))
            self.memories += memories

    def add_tombstones(self) -> None:
        """All of them: a tombstone is a digest, and does not say whose it is."""
        rewind = self._file.bookmark()

        def copy(tx: Transaction) -> None:
            rewind()
            for (uid,) in tx.stream("export_tombstones"):
                self._file.write(Tombstone(uid=uid))

        self._database.streaming(copy)

    def _copy(self, tx: Transaction, owner: str, state: dict[str, Any]) -> int:
        """Gives the number of memories."""
        self._file.write(Owner(owner=owner, properties=_sorted(state, without=("owner", "revision"))))
        memories = 0
        for label in self._labels:
            for (stored,) in tx.stream("export_nodes", owner=owner, label=label):
                vector = stored.get("embedding") if self._with_vectors else None
                properties = _sorted(stored, without=("uid", "owner", "embedding"))
                embedding = None if vector is None else vectors.encode(vector)
                node = Node(label=label, uid=stored["uid"], properties=properties, embedding=embedding)
                self._file.write(node)
                if node.memory_id and node.is_listed:
                    memories += 1
                    self._progress(self.memories + memories)
        for label in self._labels:
            links = tx.stream("export_links", owner=owner, label=label, labels=self._labels)
            for kind, source, target_label, target, stored in links:
                link = Link(
                    type=kind, source=(label, source), target=(target_label, target), properties=_sorted(stored)
                )
                self._file.write(link)
        return memories


def _at_rest(tx: Transaction, owner: str) -> dict[str, Any] | None:
    """The owner's node, whose revision changes with every write. The transaction then holds the owner's lock."""
    state: dict[str, Any] | None = next(iter(tx.column("owner_at_rest", owner=owner)), None)
    schema.check_not_importing(owner, state.get("importing") if state else None)
    return state


def _sorted(properties: dict[str, Any], without: tuple[str, ...] = ()) -> dict[str, Any]:
    return {name: properties[name] for name in sorted(properties) if name not in without}
