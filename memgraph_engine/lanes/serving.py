"""Reads in a lane. They search the user's whole memory, and keep what the lane may see."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from memgraph_engine.engine import Engine
from memgraph_engine.lanes.areas import load_areas
from memgraph_engine.lanes.choosing import choose
from memgraph_engine.lanes.definition import checked_tags
from memgraph_engine.lanes.fence import SURE_UNASKED, Fence
from memgraph_engine.lanes.sorting import EVERYONE
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.recall.search import Finding, search, with_proof
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Row

Find: TypeAlias = Callable[[int], list[Finding]]
"""Gives at most so many findings, best first."""

_POOL, _WIDENING, _WIDEST = 32, 6, 1_200
_PER_SEARCH_FOR_EVERYONE = 8
_ASKED_FOR = "the best answer to a question in this lane"


def with_task_tags(query: str, task_tags: object) -> str:
    """They say what the question is about, and open nothing outside the lane."""
    tags = checked_tags(task_tags, "task_tags")
    return f"{query} ({', '.join(tags)})" if tags else query


class LaneSearch:
    """One question, put in one lane."""

    def __init__(self, engine: Engine, options: ReadOptions, lane: object, question: str, find: Find) -> None:
        self._engine, self._fence, self._question, self._find = engine, Fence(engine, options, lane), question, find

    def ranked(self, top_k: int) -> list[Finding]:
        """For `search`. It looks further down the list if other lanes fill the top."""
        pool = max(top_k, _POOL)
        while True:
            found = self._find(pool)
            inside, _ = self._sorted(found)
            if len(inside) >= top_k or len(found) < pool or pool >= _WIDEST:
                return inside[:top_k]
            pool = min(pool * _WIDENING, _WIDEST)

    def evidence(self, top_k: int) -> list[Finding]:
        """For `chat`: none if the question belongs elsewhere."""
        inside, chosen = self._sorted(self._find(max(top_k, _POOL)))
        return inside[:top_k] if chosen else []

    def relevant(self, top_k: int) -> list[Finding]:
        """For `recall`."""
        inside, chosen = self._sorted(self._find(max(top_k, _POOL)))
        return with_proof(chosen, inside)[:top_k]

    def _sorted(self, found: Sequence[Finding]) -> tuple[list[Finding], list[Finding]]:
        """Those that the lane may see, and of them those that the question is about."""
        if not found:
            return [], []
        verdicts = self._fence.judge([finding.row() for finding in found])
        question = embed_checked(self._engine.word_embedder, [self._question])
        relevance = np.array(list(map(_relevance, found, verdicts.vectors @ question[0])))
        chosen = choose(relevance, verdicts.shares, self._fence.shares(question)[0])
        reasons = {index: why for index, why in enumerate(verdicts.reasons) if why}
        seen = {found[index].seen.fact.id for index in (*reasons, *chosen)}
        if chosen and not _has_its_path(found[chosen[0]], seen):
            chosen = []  # To give the end of a chain as the answer is to give away its other steps.
            seen = {found[index].seen.fact.id for index in reasons}
        reasons = dict.fromkeys(chosen, _ASKED_FOR) | reasons
        inside = {index: _fenced(found[index], reasons[index], seen) for index in sorted(reasons)}
        return list(inside.values()), [inside[index] for index in chosen]


def profile(engine: Engine, options: ReadOptions, lane: object, whole: Sequence[Row]) -> list[Row]:
    """What concerns every agent, then the part of the `whole` profile that lies in the lane."""
    fence = Fence(engine, options, lane)
    searches = (search(engine, words, options, _PER_SEARCH_FOR_EVERYONE) for words in load_areas().searches)
    near = list({finding.seen.fact.id: finding.row() for found in searches for finding in found}.values())
    shares = fence.judge(near).shares[:, EVERYONE] if near else np.zeros(0)
    shared = [row for row, share in zip(near, shares, strict=True) if share >= SURE_UNASKED]
    rows: dict[str, Row] = {row["id"]: {**row, "score": None, "path": []} for row in (*shared, *whole)}
    return fence.admitted(list(rows.values()))


def _relevance(finding: Finding, cosine: float) -> float:
    """Within one field, shared words mislead. What the graph or a model has found is trusted as it was ranked."""
    hit, asked = finding.hit, finding.search
    if len(hit.path) > 1 or asked.theme or asked.predecessor or "rerank" in hit.signals:
        return hit.score
    return cosine


def _fenced(finding: Finding, why: str, seen: set[str]) -> Finding:
    return replace(finding, why=why, hit=finding.hit if _has_its_path(finding, seen) else replace(finding.hit, path=()))


def _has_its_path(finding: Finding, seen: set[str]) -> bool:
    return all(link.id in seen for link in finding.hit.path)
