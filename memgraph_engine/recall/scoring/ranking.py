"""Ranking, as a pure function: a weighted sum of signals, shared between neighbouring turns and along paths."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from memgraph_engine.recall.asking.question import Question, Tense
from memgraph_engine.recall.candidates import Candidate
from memgraph_engine.recall.links import Link
from memgraph_engine.recall.paths.walk import Path
from memgraph_engine.recall.scoring import dialogue
from memgraph_engine.recall.scoring.hits import Evidence, Hit, Weights
from memgraph_engine.rules.claims import SELF, STATED_FACT
from memgraph_engine.rules.instants import DAY
from memgraph_engine.rules.statements import Interval

WEIGHTS = Weights()
_PATH_TEMPERATURE = 0.35
_OUTDATED_AT_MOST = 2
_CHAINS, _CHAINED_FACTS = 6, 6
DAYS_TO_TELL = 10
"""People speak of a day for about this long afterwards."""
_ASKS_FOR_ASSISTANT = frozenset({"you", "your", "assistant"})


def rank(evidence: Evidence, weights: Weights = WEIGHTS) -> list[Hit]:
    """Best first. Scores are not bounded; `to_unit` maps them to 0..1."""
    hits = _direct_hits(evidence, weights)
    dialogue.add_context(hits, evidence.word_scores, weights)
    _add_paths(hits, evidence, weights)
    for hit in hits:
        hit.score = sum(hit.signals.values())
    hits.sort(key=_order)
    if evidence.question.tense is Tense.PREDECESSOR:
        _bring_predecessors(hits, evidence.predecessor)
    elif not evidence.speakers and not evidence.question.asks_when:
        _put_news_first(hits)
    _prefer_variety(hits, weights)
    _bring_paths_along(hits)
    if evidence.question.tense is not Tense.PREDECESSOR:
        _follow_chains(hits, evidence.paths)
    return sorted(hits, key=_order)


def to_unit(score: float) -> float:
    return math.tanh(max(score, 0) / 1.5)


def _order(hit: Hit) -> tuple[float, float, int, int]:
    return -round(hit.score, 6), -hit.candidate.weight, -hit.candidate.said_at, -hit.candidate.position


def _direct_hits(evidence: Evidence, weights: Weights) -> list[Hit]:
    question, speakers, period = evidence.question, evidence.speakers, evidence.question.period
    # In "what did Ana tell Rui?", the first name is usually the one who spoke.
    first_speaker = min(speakers, key=lambda name: int(speakers[name].argmax()), default=None)
    asks_for_assistant = not _ASKS_FOR_ASSISTANT.isdisjoint(question.words)
    totals = evidence.word_scores.sum(axis=1).tolist()
    hits = []
    for candidate, words, covers in zip(evidence.candidates, totals, evidence.word_covers, strict=True):
        hit = Hit(candidate, covers, {"meaning": max(candidate.cosine or 0, 0), "words": weights.words * words})
        if candidate.speaker in speakers:
            hit.signals["speaker"] = weights.speaker + weights.first_speaker * (candidate.speaker == first_speaker)
            hit.covers = np.maximum(covers, speakers[candidate.speaker])
        if candidate.role == "assistant" and not asks_for_assistant:
            hit.signals["assistant"] = weights.assistant
        if period:
            hit.date_fit = _date_fit(candidate, question, period)
            hit.signals["date"] = weights.date * hit.date_fit
        elif question.asks_when and candidate.gives_a_date:
            hit.signals["date"] = weights.gives_a_date
        hits.append(hit)
    return hits


def _date_fit(candidate: Candidate, question: Question, period: Interval) -> float:
    if candidate.is_state and question.date and not candidate.speaker:
        named = Interval(question.date.start, question.date.end)
        shared = min(named.end, candidate.valid_to) - max(named.start, candidate.valid_from)
        return 0.8 + 0.2 * max(shared, 0) / (named.end - named.start)
    if candidate.event_at is not None and period.covers(candidate.event_at):
        return 1.0
    if candidate.said_at < period.start:
        return 0.5 * math.exp((candidate.said_at - period.start) / (DAYS_TO_TELL * DAY))
    return math.exp(-max(candidate.said_at - period.end, 0) / (DAYS_TO_TELL * DAY))


def _add_paths(hits: Sequence[Hit], evidence: Evidence, weights: Weights) -> None:
    by_uid = {hit.candidate.uid: hit for hit in hits}
    direct = {uid: sum(hit.signals.values()) for uid, hit in by_uid.items()}
    for mentioning, bridge in zip(hits, evidence.bridges, strict=True):
        if bridge:
            mentioning.path = bridge.links
            mentioning.signals["bridge"] = weights.bridge
    for path in evidence.paths:
        hit = by_uid.get(path.links[-1].fact)
        if hit and "path" not in hit.signals:
            behind_best = evidence.paths[0].score - path.score
            # The fact's own words may explain what its predicate does not.
            hit.covers = np.maximum(hit.covers, path.covers)
            share = (path.share + float(hit.covers.mean())) / 2
            # A chain matches a question as a whole: its last fact may share no word with it.
            best_on_path = max(direct.get(link.fact, 0) for link in path.links)
            gain = weights.path * share**2 + share * (best_on_path - direct[hit.candidate.uid])
            hit.signals["path"] = gain * math.exp(-behind_best / _PATH_TEMPERATURE)
            hit.path = path.links


def _bring_predecessors(hits: list[Hit], predecessor: Path | None) -> None:
    """A question with "before X" matches the fact of X, and asks for the one that it replaced."""
    leaders = {hit.candidate.id: hit.score for hit in hits[:2]}
    for hit in hits:
        floor = max((leaders.get(other, 0) for other in hit.candidate.superseded_by or ()), default=0) - 1e-3
        if predecessor and hit.candidate.uid == predecessor.links[-1].fact:
            floor, hit.covers = max(leaders.values()) + 1e-3, np.maximum(hit.covers, hits[0].covers)
        if floor > hit.score:
            hit.signals["predecessor"], hit.score = floor - hit.score, floor
    hits.sort(key=_order)


def _put_news_first(hits: list[Hit]) -> None:
    """Later news goes just above what it may have outdated. It is a guess, so both stay."""
    leaders = hits[:_OUTDATED_AT_MOST]
    for hit in sorted(hits, key=lambda hit: hit.candidate.said_at):
        new = hit.candidate
        # Between two claims there is nothing to guess: the timeline would have ended the one that a path leads to.
        rivals = [old for old in leaders if not (new.is_state and old.path)]
        outdated = [old for old in rivals if old.candidate.uid in new.follows_up]
        if (floor := max((old.score for old in outdated), default=0) + 1e-3) > hit.score and outdated:
            hit.signals["later_news"], hit.score = floor - hit.score, floor
            leaders += [hit] * (hit not in leaders)
    hits.sort(key=_order)


def _prefer_variety(hits: Sequence[Hit], weights: Weights) -> None:
    seen = set()
    for hit in hits:
        if hit.candidate.turn in seen and hit.signals.get("path", 0) < 0.1:
            hit.signals["second_of_turn"] = (weights.second_of_turn - 1) * max(hit.score, 0)
            hit.score += hit.signals["second_of_turn"]
        seen.add(hit.candidate.turn)


def _follow_chains(hits: list[Hit], paths: Sequence[Path]) -> None:
    """Where chains lead from an entity that the question names, no claim about another entity comes before them."""
    if not any(len(path.links) > 1 for path in paths[:_CHAINS]) or paths[0].links[0].subject == SELF:
        return
    by_uid = {hit.candidate.uid: hit for hit in hits}
    floor = max((hit.score for hit in hits if hit.candidate.role == STATED_FACT), default=0) + 1e-2
    ways: dict[str, tuple[Link, ...]] = {}
    weights: dict[str, float] = defaultdict(float)
    for path in paths:
        for length in range(len(path.links), 0, -1):
            ways.setdefault(uid := path.links[length - 1].fact, path.links[:length])
            weights[uid] += math.exp((path.score - paths[0].score) / _PATH_TEMPERATURE)
    best = [link.fact for link in reversed(paths[0].links)]
    likeliest = dict.fromkeys([*best, *sorted(weights, key=lambda uid: -weights[uid])])
    for place, uid in enumerate(list(likeliest)[:_CHAINED_FACTS]):
        if (hit := by_uid.get(uid)) and hit.candidate.role == STATED_FACT:
            hit.signals["on_path"] = hit.signals.get("on_path", 0) + floor - 1e-3 * place - hit.score
            hit.score, hit.path = floor - 1e-3 * place, ways[uid]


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
