"""graphiti, loaded in bulk. With no LLM it extracts nothing, so a message is one edge that holds its whole text."""

import asyncio
import logging
import uuid
from datetime import UTC, datetime
from typing import Any, NoReturn

from graphiti_core import Graphiti
from graphiti_core.cross_encoder import CrossEncoderClient
from graphiti_core.edges import EntityEdge
from graphiti_core.embedder import EmbedderClient
from graphiti_core.llm_client import LLMClient
from graphiti_core.nodes import EntityNode
from graphiti_core.search.search_config import EdgeReranker, EdgeSearchConfig, EdgeSearchMethod, SearchConfig
from graphiti_core.search.search_filters import ComparisonOperator, DateFilter, SearchFilters
from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk

from benchmarks.peers.embedding import Embedder
from benchmarks.peers.interface import Item, Setup

_BATCH = 500
_WALK = EdgeSearchConfig(
    search_methods=[EdgeSearchMethod.bm25, EdgeSearchMethod.cosine_similarity, EdgeSearchMethod.bfs],
    reranker=EdgeReranker.rrf,
)


class _NoLLM(LLMClient):
    async def _generate_response(self, *_: Any, **__: Any) -> NoReturn:
        raise RuntimeError("graphiti asked for an LLM.")


class _NoCrossEncoder(CrossEncoderClient):
    async def rank(self, *_: Any, **__: Any) -> NoReturn:
        raise RuntimeError("graphiti asked for a cross-encoder.")


class _Client(EmbedderClient):
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    async def create(self, input_data: Any) -> list[float]:
        return self._embedder.embed([input_data] if isinstance(input_data, str) else input_data)[0]


class Graph:
    def __init__(self, setup: Setup, embedder: Embedder) -> None:
        assert setup.neo4j
        logging.getLogger("neo4j.notifications").setLevel(logging.ERROR)
        self._chains, self._embedder, self._loop = setup.chains, embedder, asyncio.Runner()
        self._graph = Graphiti(
            *setup.neo4j, llm_client=_NoLLM(None), embedder=_Client(embedder), cross_encoder=_NoCrossEncoder()
        )
        self._loop.run(self._graph.build_indices_and_constraints())
        self._saved_nodes: set[str] = set()

    def add(self, user: str, items: list[Item]) -> list[list[str]]:
        batches = (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
        return [[edge.uuid] for batch in batches for edge in self._add_batch(user, batch)]

    def search(self, user: str, query: str, top_k: int, as_of: str | None) -> list[str]:
        where = {"group_ids": [user], "search_filter": _holding_at(as_of)}
        if self._chains:
            config = SearchConfig(edge_config=_WALK, limit=top_k)
            edges = self._loop.run(self._graph.search_(query, config, **where)).edges
        else:
            edges = self._loop.run(self._graph.search(query, num_results=top_k, **where))
        return [edge.uuid for edge in edges]

    def close(self) -> None:
        self._loop.run(self._graph.close())
        self._loop.close()

    def _add_batch(self, user: str, items: list[Item]) -> list[EntityEdge]:
        claims = [item.claim or (item.speaker or "user", "said", "conversation") for item in items]
        ids = {name: str(uuid.uuid5(uuid.NAMESPACE_OID, f"{user}/{name}")) for claim in claims for name in claim[::2]}
        new = [name for name, node in ids.items() if node not in self._saved_nodes]
        self._saved_nodes.update(ids.values())
        nodes = [
            EntityNode(uuid=ids[name], name=name, group_id=user, name_embedding=vector)
            for name, vector in zip(new, self._embedder.embed(new), strict=True)
        ]
        vectors = self._embedder.embed([item.attributed_text for item in items])
        edges = [
            EntityEdge(
                source_node_uuid=ids[subject],
                target_node_uuid=ids[value],
                name=predicate,
                fact=item.attributed_text,
                fact_embedding=vector,
                group_id=user,
                created_at=datetime.now(UTC),
                valid_at=_instant(item.at),
                invalid_at=_instant(item.valid_to),
            )
            for item, (subject, predicate, value), vector in zip(items, claims, vectors, strict=True)
        ]
        self._loop.run(add_nodes_and_edges_bulk(self._graph.driver, [], [], nodes, edges, self._graph.embedder))
        return edges


def _instant(text: str | None) -> datetime | None:
    """A year or a month stands for its start."""
    if text is None:
        return None
    moment = datetime.fromisoformat(text + "0000-01-01"[len(text) :])
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _holding_at(as_of: str | None) -> SearchFilters | None:
    if as_of is None:
        return None
    begun, unended = (
        [DateFilter(date=_instant(as_of), comparison_operator=operator)]
        for operator in (ComparisonOperator.less_than_equal, ComparisonOperator.greater_than)
    )
    unknown = [DateFilter(comparison_operator=ComparisonOperator.is_null)]
    return SearchFilters(valid_at=[begun, unknown], invalid_at=[unended, unknown])


start = Graph
