"""Writing one owner from a file, in many transactions, while the owner is closed to other writes."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError, StoreUnavailableError
from memgraph_engine.store import schema
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.transfer.records import Link, Node, Owner
from memgraph_engine.transfer.survey import has_memories
from memgraph_engine.writing import erasure
from memgraph_engine.writing.change import Change

# With no memories an owner has none of these, so any that are there are from an interrupted import.
_PARTS_OF_MEMORIES = ("MemFact", "MemTurn", "MemSession", "MemEntity", "MemPredicate")
_CLEARED_AT_ONCE = 5_000
_ERASED_AT_ONCE = 500


class Restoration:
    """Creating one closes the owner, and clears away what an interrupted import left."""

    def __init__(self, engine: Engine, record: Owner, dimension: int | None) -> None:
        self._engine, self._owner, self._dimension = engine, record.owner, dimension
        self._run, self._step = uuid.uuid4().hex, 0
        if engine.database.write(partial(self._begin, record)):
            self._clear()

    def add_nodes(self, nodes: Sequence[Node], embeddings: Sequence[list[float] | None]) -> None:
        rows = [
            {"properties": {**node.properties, "uid": node.uid, "owner": self._owner}, "embedding": embedding}
            for node, embedding in zip(nodes, embeddings, strict=True)
        ]

        def work(tx: Transaction) -> None:
            if self._dimension is not None:
                schema.check_embedder(tx.one("read_store")["store"], self._engine.embedder.name, self._dimension)
            self._write_all(tx, "import_nodes", rows, label=nodes[0].label)

        self._once(work)

    def add_links(self, links: Sequence[Link]) -> None:
        by_labels: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        for link in links:
            properties = link.properties | ({"owner": self._owner} if "owner" in link.properties else {})
            row = {"type": link.type, "source": link.source[1], "target": link.target[1], "properties": properties}
            by_labels[link.source[0], link.target[0]].append(row)

        def work(tx: Transaction) -> None:
            for (source, target), rows in by_labels.items():
                self._write_all(tx, "import_links", rows, source_label=source, target_label=target)

        self._once(work)

    def finish(self, deleted_ids: Sequence[str]) -> None:
        """Memories that were deleted here go as they did then, so the timeline and the turns are right without them."""
        for start in range(0, len(deleted_ids), _ERASED_AT_ONCE):
            self._once(partial(self._erase, deleted_ids[start : start + _ERASED_AT_ONCE]))

        def reopen(tx: Transaction) -> None:
            if self._position(tx)[0] is not None:  # Else this is a retry of a commit that went through.
                self._check_turn(tx)
                tx.run("mark_import", owner=self._owner, run=None, step=None)
            tx.changed_owners.add(self._owner)

        self._engine.database.write(reopen)

    def _begin(self, record: Owner, tx: Transaction) -> bool:
        store = tx.one("lock_owner", owner=self._owner, sessions=[])["store"]
        schema.check_version(store)
        schema.check_not_reembedding(store)
        if has_memories(tx, self._owner):
            raise StoreUnavailableError(f"{self._owner} got a first memory during the import. Run it again to merge.")
        if self._dimension is not None:
            name = self._engine.embedder.name
            schema.check_embedder(
                tx.one("claim_embedder", name=name, dimension=self._dimension)["store"], name, self._dimension
            )
        properties = {**record.properties, "owner": self._owner}
        return bool(tx.one("begin_import", owner=self._owner, properties=properties, run=self._run)[0])

    def _clear(self) -> None:
        def clear_some(query: str, label: str, tx: Transaction) -> int:
            self._check_turn(tx)
            return int(tx.one(query, owner=self._owner, label=label, limit=_CLEARED_AT_ONCE)[0])

        labels = self._engine.database.read(lambda tx: tx.column("copied_labels"))
        for query, of_labels in (("clear_links", labels), ("clear_nodes", _PARTS_OF_MEMORIES)):
            for label in of_labels:
                while self._engine.database.write(partial(clear_some, query, label)):
                    pass

    def _erase(self, ids: Sequence[str], tx: Transaction) -> None:
        tx.run("mark_import", owner=self._owner, run=None, step=None)  # Open to this transaction alone.
        change = Change(tx, self._owner, self._engine.ontology)
        erasure.erase(change, change.graph.with_ids(ids))

    def _once(self, work: Callable[[Transaction], None]) -> None:
        """The step's number is committed with it, which is how a retry knows its own commit."""
        self._step += 1

        def numbered(tx: Transaction) -> None:
            if self._check_turn(tx) < self._step:
                work(tx)
                tx.run("mark_import", owner=self._owner, run=self._run, step=self._step)

        self._engine.database.write(numbered)

    def _position(self, tx: Transaction) -> Sequence[Any]:
        return next(iter(tx.run("import_position", owner=self._owner)), (None, None))

    def _check_turn(self, tx: Transaction) -> int:
        """Takes the owner's lock, and gives the last step that was committed."""
        run, step = self._position(tx)
        if run != self._run:
            raise StoreUnavailableError(f"Another import or a reset took over {self._owner}, so this import stopped.")
        return int(step)

    def _write_all(self, tx: Transaction, query: str, rows: list[dict[str, Any]], **labels: str) -> None:
        if tx.one(query, rows=rows, owner=self._owner, **labels)[0] != len(rows):
            raise InvalidInputError(f"The file names a node that does not belong to {self._owner}. Export it again.")
