"""Ranking, as a pure function: a weighted sum of signals, shared between neighbouring turns and along paths."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.recall.candidates import Candidate
from memgraph_engine.recall.links import Link
from memgraph_engine.recall.meanings import Strengths
from memgraph_engine.recall.question import Question
from memgraph_engine.recall.walk import Path
from memgraph_engine.rules.instants import DAY
from memgraph_engine.rules.statements import Interval
from memgraph_engine.rules.words import terms


@dataclass(frozen=True, slots=True)
class Weights:
    meaning: float = 1.0
    words: float = 0.7
    same_turn: float = 0.3
    """The share of `words` that goes to the whole message, for one that was split into several facts."""
    after_hit: float = 0.3
    before_hit: float = 0.15
    two_apart: float = 0.15
    sitting: float = 0.3
    speaker: float = 0.25
    date: float = 0.4
    path: float = 0.8
    assistant: float = -0.1
    second_of_turn: float = 0.75


WEIGHTS = Weights()
_PATH_TEMPERATURE = 0.35
_DAYS_TO_TELL = 10
"""People speak of a day for about this long afterwards."""
_ASKS_FOR_ASSISTANT = frozenset({"you", "your", "assistant"})


@dataclass(frozen=True, slots=True)
class Evidence:
    """All that ranking looks at. The matrices have a row for each candidate and a column for each cue."""

    question: Question
    candidates: Sequence[Candidate]
    word_scores: NDArray[np.float32]
    word_covers: NDArray[np.float32]
    attainable: Strengths
    paths: Sequence[Path]
    bridges: Sequence[Path | None]
    """For each candidate, a path that leads to an entity that it mentions."""


@dataclass(slots=True, eq=False)
class Hit:
    candidate: Candidate
    covers: Strengths
    signals: dict[str, float] = field(default_factory=dict)
    score: float = 0.0
    path: tuple[Link, ...] = ()


def rank(evidence: Evidence, weights: Weights = WEIGHTS) -> list[Hit]:
    """Best first. Scores are not bounded; `to_unit` maps them to 0..1."""
    hits = _direct_hits(evidence, weights)
    _share_within_conversations(hits, weights)
    _add_paths(hits, evidence, weights)
    for hit in hits:
        hit.score = sum(hit.signals.values())
    hits.sort(key=_order)
    _prefer_variety(hits, weights)
    _bring_paths_along(hits)
    return sorted(hits, key=_order)


def to_unit(score: float) -> float:
    return math.tanh(max(score, 0) / 1.5)


def _order(hit: Hit) -> tuple[float, int, int]:
    return -round(hit.score, 6), -hit.candidate.said_at, -hit.candidate.position


def _direct_hits(evidence: Evidence, weights: Weights) -> list[Hit]:
    question, candidates = evidence.question, evidence.candidates
    spoken_by = {name: _named_in(question, name) for name in {c.speaker for c in candidates} if name}
    is_speaker = np.maximum.reduce([np.zeros(len(question.cues), dtype=np.float32), *spoken_by.values()])
    # A speaker's name says whose turns are meant. Inside a turn it is mostly a greeting.
    counted = 1 - 0.8 * is_speaker
    scores = evidence.word_scores * counted / max(float(evidence.attainable @ counted), 1e-6)
    turns: dict[str, NDArray[np.float32]] = {}
    for candidate, row in zip(candidates, scores, strict=True):
        turns[candidate.turn] = np.maximum(turns.get(candidate.turn, row), row)
    own_totals, turn_totals = scores.sum(axis=1).tolist(), {turn: float(row.sum()) for turn, row in turns.items()}
    asks_for_assistant = not _ASKS_FOR_ASSISTANT.isdisjoint(question.words)
    period = question.period

    hits = []
    for candidate, own, covers in zip(candidates, own_totals, evidence.word_covers, strict=True):
        words = (1 - weights.same_turn) * own + weights.same_turn * turn_totals[candidate.turn]
        signals = {"meaning": weights.meaning * max(candidate.cosine or 0, 0), "words": weights.words * words}
        if candidate.speaker and (named := spoken_by[candidate.speaker]).any():
            signals["speaker"], covers = weights.speaker, np.maximum(covers, named)
        if candidate.role == "assistant" and not asks_for_assistant:
            signals["assistant"] = weights.assistant
        if period:
            signals["date"] = weights.date * _date_fit(candidate, question, period)
        hits.append(Hit(candidate, covers, signals))
    return hits


def _named_in(question: Question, name: str) -> Strengths:
    name_terms = terms(name)
    return np.array([cue.term in name_terms for cue in question.cues], dtype=np.float32)


def _date_fit(candidate: Candidate, question: Question, period: Interval) -> float:
    if candidate.is_state and question.date:
        named = Interval(question.date.start, question.date.end)
        shared = min(named.end, candidate.valid_to) - max(named.start, candidate.valid_from)
        return 0.5 + 0.5 * max(shared, 0) / (named.end - named.start) if candidate.sitting is None else 0.5
    if candidate.event_at is not None and period.covers(candidate.event_at):
        return 1.0
    if candidate.said_at < period.start:
        return 0.5 * math.exp((candidate.said_at - period.start) / (_DAYS_TO_TELL * DAY))
    return math.exp(-max(candidate.said_at - period.end, 0) / (_DAYS_TO_TELL * DAY))


def _share_within_conversations(hits: Sequence[Hit], weights: Weights) -> None:
    """An answer often lies in the turn after the words that were asked for, or elsewhere in the same talk."""
    turns: dict[tuple[str, int], tuple[float, Candidate]] = {}
    voices: dict[str, set[tuple[str, str | None]]] = defaultdict(set)
    for hit in hits:
        candidate, relevance = hit.candidate, hit.signals["meaning"] + hit.signals["words"]
        if candidate.sitting:
            voices[candidate.sitting].add((candidate.role, candidate.speaker))
            place = (candidate.sitting, candidate.position)
            if place not in turns or relevance > turns[place][0]:
                turns[place] = (relevance, candidate)
    # Notes that one person adds one after another are not a conversation.
    dialogues = {sitting for sitting, found in voices.items() if len(found) > 1}
    if not dialogues:
        return
    best: dict[str, float] = defaultdict(float)
    for (sitting, _), (relevance, _) in turns.items():
        best[sitting] = max(best[sitting], relevance)
    typical = float(np.median([relevance for relevance, _ in turns.values()]))
    shares = ((-1, weights.after_hit), (1, weights.before_hit), (-2, weights.two_apart), (2, weights.two_apart))
    for hit in hits:
        sitting, position = hit.candidate.sitting or "", hit.candidate.position
        own = hit.signals["meaning"] + hit.signals["words"]
        if sitting not in dialogues:
            # It is its own context, so that it competes on equal terms.
            hit.signals["sitting"] = weights.sitting * max(own - typical, 0)
            continue
        near = [
            (share, turns[sitting, position + step][0]) for step, share in shares if (sitting, position + step) in turns
        ]
        hit.signals["neighbours"] = sum(share * max(relevance - typical, 0) for share, relevance in near)
        hit.signals["sitting"] = weights.sitting * max(best[sitting] - typical, 0)


def _add_paths(hits: Sequence[Hit], evidence: Evidence, weights: Weights) -> None:
    by_uid = {hit.candidate.uid: hit for hit in hits}
    for mentioning, bridge in zip(hits, evidence.bridges, strict=True):
        if bridge:
            mentioning.path = bridge.links
    for path in evidence.paths:
        hit = by_uid.get(path.links[-1].fact)
        if hit and "path" not in hit.signals:
            behind_best = evidence.paths[0].score - path.score
            # The fact's own words may explain what its predicate does not.
            hit.covers = np.maximum(hit.covers, path.covers)
            share = (path.share + float(hit.covers.mean())) / 2
            hit.signals["path"] = weights.path * share**2 * math.exp(-behind_best / _PATH_TEMPERATURE)
            hit.path = path.links


def _prefer_variety(hits: Sequence[Hit], weights: Weights) -> None:
    seen = set()
    for hit in hits:
        if hit.candidate.turn in seen and hit.signals.get("path", 0) < 0.1:
            hit.signals["second_of_turn"] = (weights.second_of_turn - 1) * max(hit.score, 0)
            hit.score += hit.signals["second_of_turn"]
        seen.add(hit.candidate.turn)


def _bring_paths_along(hits: Sequence[Hit]) -> None:
    """The facts on a path are its proof, so they follow the row that it leads to."""
    by_uid = {hit.candidate.uid: hit for hit in hits}
    leaders = [hit for hit in hits if hit.path and ("path" not in hit.signals or hit.signals["path"] > 0.02)]
    for leader in leaders[:3] if hits[0] in leaders[:1] or not hits[0].path else [hits[0], *leaders[:2]]:
        for steps_back, link in enumerate(reversed(leader.path)):
            hit, floor = by_uid.get(link.fact), leader.score - 1e-4 * (steps_back + 1)
            if hit and hit is not leader and hit.score < floor:
                hit.signals["on_path"] = hit.signals.get("on_path", 0) + floor - hit.score
                hit.score, hit.path = floor, leader.path[: len(leader.path) - steps_back]
