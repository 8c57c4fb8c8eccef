"""What the parts can do alone, and how near the vector index comes to an exact scan. It looks inside the engine."""

import time
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from memgraph_engine import Memory
from memgraph_engine.rules.instants import LATEST, clock
from memgraph_engine.store.queries import query

CANDIDATES = 40
_BATCH = 256
_EXACT = """
MATCH (fact:MemFact) WHERE fact.owner = $owner AND fact.sequence > 0
RETURN fact.uid ORDER BY vector.similarity.cosine(fact.embedding, $vector) DESC LIMIT $limit"""
_BARE_INDEX = "CREATE VECTOR INDEX bare IF NOT EXISTS FOR (n:Bare) ON n.embedding"
_BARE_WRITE = """
UNWIND $rows AS row
CREATE (node:Bare {text: row[0]}) WITH node, row CALL db.create.setNodeVectorProperty(node, 'embedding', row[1])"""


def share_of_exact(memory: Memory, user_id: str, questions: Sequence[str]) -> dict[int, float]:
    """For the best 10 and the best 40 of an exact scan, the share that is among the index's candidates."""
    indexed = f"CYPHER 25 WITH $owner AS owner {query('nearest_facts')} RETURN fact.uid"
    now, shares = clock(), {10: [], CANDIDATES: []}
    for vector in memory._engine.embedder.embed(questions).tolist():
        given = {"owner": f"user:{user_id}", "vector": vector, "limit": CANDIDATES}
        given |= {"start": now, "end": now + 1, "known_at": LATEST}
        found, exact = (_column(memory, text, given) for text in (indexed, _EXACT))
        for best, values in shares.items():
            values.append(len(set(exact[:best]).intersection(found)) / best)
    return {best: fmean(values) for best, values in shares.items()}


def embedder_and_store_rates(memory: Memory, texts: Sequence[str]) -> tuple[float, float]:
    """Texts a second: embedded with nothing else running, and written as bare nodes under a vector index."""
    embedder = memory._engine.embedder
    embedder.embed(["loaded"])
    started = time.perf_counter()
    rows = list(zip(texts, np.asarray(embedder.embed(texts)).tolist(), strict=True))
    embedded = time.perf_counter()
    _column(memory, _BARE_INDEX, {})
    _column(memory, "CALL db.awaitIndexes()", {})
    writing = time.perf_counter()
    for at in range(0, len(rows), _BATCH):
        _column(memory, _BARE_WRITE, {"rows": rows[at : at + _BATCH]})
    written = time.perf_counter()
    _column(memory, "DROP INDEX bare", {})
    _column(memory, "MATCH (node:Bare) DELETE node", {})
    return len(texts) / (embedded - started), len(texts) / (written - writing)


def _column(memory: Memory, text: str, parameters: dict[str, object]) -> list[str]:
    return memory._engine.database.in_session(lambda session: session.run(text, parameters).value())
