"""`restore_deleted`: taking away the tombstones that keep an import's memories out."""

from collections.abc import Sequence
from functools import partial

from memgraph_engine.rules.keys import memory_tombstone
from memgraph_engine.store.database import Database
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.transfer.file_reader import FileReader
from memgraph_engine.transfer.records import Node, Owner
from memgraph_engine.transfer.survey import batches


def undelete(database: Database, file: FileReader) -> None:
    for batch in batches(record for record in file if isinstance(record, Owner | Node)):
        if isinstance(batch[0], Owner):
            owner = batch[0].owner
        elif nodes := [node for node in batch if isinstance(node, Node) and node.label in ("MemFact", "MemTurn")]:
            database.write(partial(_undelete, owner, nodes))


def _undelete(owner: str, nodes: Sequence[Node], tx: Transaction) -> None:
    texts = {node.uid: str(node.properties.get("text")) for node in nodes if node.label == "MemTurn"}
    memories = [memory_tombstone(owner, node.memory_id) for node in nodes if node.memory_id]
    tx.each("delete_tombstones", [*memories, *texts])
    # A message that gave several memories is still here, with spaces for the words that were erased.
    filled = [
        {"uid": turn["uid"], "text": "".join(b if a == " " else a for a, b in zip(turn["text"], text, strict=True))}
        for (turn,) in tx.each("texts_of_turns", list(texts))
        if turn["may_have_gaps"] and turn["owner"] == owner and len(text := texts[turn["uid"]]) == len(turn["text"])
    ]
    tx.each("mark_turns", filled)
