"""Which lane a text belongs to."""

from collections.abc import Sequence

from memgraph_engine.engine import Engine
from memgraph_engine.lanes.definition import Definition
from memgraph_engine.models.embedders import embed_checked

_LEAST_COSINE = 0.15


def reasons(engine: Engine, lanes: Sequence[Definition], lane: Definition, texts: Sequence[str]) -> list[str | None]:
    """For each text, why it lies in `lane`, or None. The nearest of the user's lanes takes it."""
    if not texts:
        return []
    described = [" ".join(filter(None, (one.persona, one.domain, *one.scope_tags))) for one in lanes]
    cosines = embed_checked(engine.word_embedder, texts) @ embed_checked(engine.word_embedder, described).T
    own = lanes.index(lane)
    return ["fits the persona" if row[own] >= max(row.max(), _LEAST_COSINE) else None for row in cosines]
