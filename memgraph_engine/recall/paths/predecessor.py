"""Finding the value that a question with "before" or "previous" asks for."""

from collections.abc import Sequence

from memgraph_engine.recall.asking.linking import Seed
from memgraph_engine.recall.paths.walk import Path
from memgraph_engine.rules.instants import OPEN_END, Instant

_CLOSE = 0.3
_LEAST_SHARE = 0.4


def find_predecessor(paths: Sequence[Path], seeds: Sequence[Seed], now: Instant) -> Path | None:
    """The path to the value that ended last before the one that the question names, or else before now."""
    if not paths or paths[0].share < _LEAST_SHARE:
        return None
    named = {seed.entity for seed in seeds if not seed.is_self}
    best = [path for path in paths if path.score > paths[0].score - _CLOSE]
    anchors = [link for path in best for link in path.links if link.target in named]
    for anchor in [*anchors, *(path.links[-1] for path in best)]:
        limit = anchor.valid_to if anchor.target in named else OPEN_END
        ended = [
            path
            for path in paths
            if (last := path.links[-1]).target not in named
            and (last.source, last.relation) == (anchor.source, anchor.relation)
            and last.valid_to < limit
            and last.valid_to <= now
        ]
        if ended:
            return max(ended, key=lambda path: (path.links[-1].valid_to, -len(path.links)))
    return None
