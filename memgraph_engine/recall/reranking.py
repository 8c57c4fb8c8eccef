"""`rerank=True`: a cross-encoder reads the question beside each of the best memories."""

from collections.abc import Sequence

from memgraph_engine.engine import Engine
from memgraph_engine.recall.search import Finding

RERANKED = 30
_WEIGHT = 0.05
_LOWEST_LOG_ODDS = -12
_PROVED_BY_A_PATH = 0.1


def rerank(engine: Engine, question: str, findings: Sequence[Finding]) -> list[Finding]:
    """Its score is added to the others. It reads one memory at a time, so it cannot judge a link in a chain."""
    from memgraph_engine.models.cross_encoder import load_cross_encoder

    best = findings[:RERANKED]
    facts = [finding.seen.fact for finding in best]
    model = load_cross_encoder(engine.settings.reranker_model, engine.settings.cache_dir)
    scores = model.scores(question, [f"{fact.speaker}: {fact.text}" if fact.speaker else fact.text for fact in facts])
    for finding, score in zip(best, scores, strict=True):
        hit = finding.hit
        on_a_path = hit.signals.get("path", 0) + hit.signals.get("on_path", 0) > _PROVED_BY_A_PATH
        hit.signals["rerank"] = _WEIGHT * max((max(scores) if on_a_path else score) - _LOWEST_LOG_ODDS, 0)
        hit.score += hit.signals["rerank"]
    return sorted(findings, key=lambda finding: finding.order)
