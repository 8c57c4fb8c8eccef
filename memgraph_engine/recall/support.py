"""Whether what was found answers the question, or only lies near it."""

from collections.abc import Sequence

import numpy as np

from memgraph_engine.models.word_vectors import word_similarities
from memgraph_engine.recall.search import Finding
from memgraph_engine.rules.words import STOP_WORDS, words

_JUDGED = 8
_WORDS_COMPARED = 40
_ENOUGH = 0.5


def support(finding: Finding) -> float:
    """From 0 to 1."""
    search, hit = finding.search, finding.hit
    cues = search.question.cues
    if not cues:
        return max(hit.candidate.cosine or 0, 0)
    said = [word for word in dict.fromkeys(words(finding.seen.fact.text)) if word not in STOP_WORDS][:_WORDS_COMPARED]
    near = word_similarities(search.engine.word_embedder, said, [cue.word for cue in cues]).max(axis=0, initial=0)
    covers = np.maximum(hit.covers, np.clip((near - 0.3) / 0.5, 0, 0.8))
    return float(0.6 * covers.mean() + 0.6 * max(hit.candidate.cosine or 0, 0))


def supported(findings: Sequence[Finding]) -> list[Finding]:
    """The findings that bear on the question, with the facts on their paths. None means "I don't know"."""
    good = [finding for finding in findings[:_JUDGED] if support(finding) >= _ENOUGH]
    proof = {link.fact for finding in good for link in finding.hit.path}
    return [finding for finding in findings if finding in good or finding.seen.fact.uid in proof]


def relevant(findings: Sequence[Finding]) -> list[Finding]:
    return supported(findings)
