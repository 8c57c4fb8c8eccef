"""Fits memgraph_engine/recall/support_model.json: python -m benchmarks.fitting.abstention DATA --home HOME

HOME must hold the training stories, as `benchmarks.fitting.overtaking` leaves them, and near_misses, locomo, mquake and
timeqa, as `benchmarks.quality` does. Of the public sets it takes only odd questions, which `--every 2` does not ask.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from memgraph_engine.recall.remarks import NAME

from benchmarks.fitting import catalogues
from benchmarks.fitting.training_stories import FOLDS, training_stories
from benchmarks.scratch import scratch_memory
from benchmarks.sets import locomo_refusals, mquake, near_misses, stories, timeqa
from benchmarks.sets.rows import read_lines
from memgraph_engine import Memory
from memgraph_engine.models.network import Network
from memgraph_engine.recall import support

GROUP_WEIGHTS = {"stories": 5, "crossed stories": 0.7, "near misses": 1.2, "locomo": 2, "timeqa": 0.7, "mquake": 0.1}
GROUP_WEIGHTS |= {"bare names": 0.5, "catalogues": 0.7}
# Refusing what is known annoys more than answering with a memory that lies near.
ANSWERABLE_WEIGHT, OF_A_STORY = 2.0, 3.4
NETWORKS, UNITS, STEPS, DECAY = 3, 10, 250, 6e-3


class Example(NamedTuple):
    group: str
    question: str
    answerable: bool
    arguments: dict[str, Any]
    fold: int


class Judged(NamedTuple):
    example: Example
    signs: list[dict[str, float]]
    """Of each memory that was judged."""
    is_proved: bool


def examples(data: Path) -> Iterator[Example]:
    told = training_stories()
    for index, (story, stranger) in enumerate(zip(told, told[1:] + told[:1], strict=True)):
        for check in story["checks"]:
            asked = {"user_id": story["story"], "reference_date": check.get("as_of") or stories.ASKED_ON}
            yield Example("stories", check["ask"], check["kind"] != "unknown", asked, index)
            if check["kind"] == "plain":
                yield Example("crossed stories", check["ask"], False, asked | {"user_id": stranger["story"]}, index)
        own, others = (set(NAME.findall(" ".join(m["text"] for m in one["messages"]))) for one in (story, stranger))
        for name in (*sorted(own)[index % 5 :: 15][:2], *sorted(others - own)[index % 5 :: 15][:2]):
            yield Example("bare names", name, name in own, {"user_id": story["story"]}, index)
    for index, (user, question, known) in enumerate(catalogues.questions()):
        yield Example("catalogues", question, known, {"user_id": user, "collections": ["knowledge"]}, index // 30)
    for index, (user, question, known) in enumerate(near_misses.questions()):
        yield Example("near misses", question, known, {"user_id": user}, index)
    for index, (user, question, real) in enumerate(locomo_refusals.questions(data)):
        if index // 2 % 2:
            yield Example("locomo", question, real, {"user_id": user}, index // 2)
    for index, row in enumerate(read_lines(data / "timeqa/questions.jsonl")[1::2]):
        if row["abstain"] or index % 3 == 0:
            yield Example("timeqa", row["question"], not row["abstain"], {"user_id": timeqa.USER}, index)
    for index, row in enumerate(read_lines(data / "mquake/questions.jsonl")[1::8]):
        yield Example("mquake", row["questions"][-1], True, {"user_id": mquake.USER}, index)


def judge(memory: Memory, example: Example) -> Judged:
    findings = memory._find(example.question, example.arguments)
    signs = [one.by_name() for one in support.judge(findings).values()]
    return Judged(example, signs, bool(support.proved_by_a_path(findings)))


def fit(judged: Sequence[Judged]) -> Network:
    """Several small networks side by side are one wider network that gives their mean."""
    judged = [one for one in judged if one.signs]
    names, kinds = [*judged[0].signs[0]], [(one.example.group, one.example.answerable) for one in judged]
    table = np.array([[signs[name] for name in names] for one in judged for signs in one.signs], dtype=np.float32)
    questions = np.repeat(np.arange(len(judged)), [len(one.signs) for one in judged])
    labels = np.array([answerable for _, answerable in kinds])
    shares = np.array([GROUP_WEIGHTS[group] / kinds.count((group, known)) for group, known in kinds])
    shares *= [(OF_A_STORY if group == "stories" else ANSWERABLE_WEIGHT) if known else 1 for group, known in kinds]
    mean, spread = table.mean(axis=0), table.std(axis=0) + 0.1
    nets = [train((table - mean) / spread, questions, labels, shares / shares.sum(), seed) for seed in range(NETWORKS)]
    linear, bias, inputs, hidden_bias, output = zip(*nets, strict=True)
    # A straight line is two hidden units: what lies above zero, less what lies below.
    line = np.mean(linear, axis=0)[:, None]
    inputs = np.hstack([line, -line, *inputs]) / spread[:, None]
    hidden_bias = np.hstack([0, 0, *hidden_bias]) - mean @ inputs
    return Network(names, inputs, hidden_bias, np.hstack([1, -1, np.hstack(output) / NETWORKS]), float(np.mean(bias)))


def train(table: np.ndarray, questions: np.ndarray, labels: np.ndarray, shares: np.ndarray, seed: int) -> list[Any]:
    """A question is labelled, and its memories are not, so each step corrects the memories that score best."""
    chance, width = np.random.default_rng(seed), table.shape[1]
    parts = [np.zeros(width), np.zeros(1), chance.normal(0, 0.1, (width, UNITS)), np.zeros(UNITS)]
    parts = [part.astype(np.float32) for part in (*parts, chance.normal(0, 0.1, UNITS))]
    linear, bias, inputs, hidden_bias, output = parts
    momenta, scales = [0 * part for part in parts], [0 * part for part in parts]
    starts = np.flatnonzero(np.diff(questions, prepend=-1))
    for step in range(STEPS):
        hidden = np.maximum(table @ inputs + hidden_bias, 0)
        odds = table @ linear + bias + hidden @ output
        best = np.maximum.reduceat(odds, starts)
        attention = np.exp(3 * (odds - best[questions]))
        wrong = shares * (1 / (1 + np.exp(-best)) - labels) / np.add.reduceat(attention, starts)
        error = (wrong[questions] * attention).astype(np.float32)
        back = error[:, None] * output * (hidden > 0)
        gradients = [error @ table + DECAY * linear, error.sum(keepdims=True), table.T @ back + DECAY * inputs]
        gradients += [back.sum(axis=0), error @ hidden + DECAY * output]
        for part, gradient, momentum, scale in zip(parts, gradients, momenta, scales, strict=True):
            momentum += 0.1 * (gradient - momentum)
            scale += 0.01 * (gradient**2 - scale)
            part -= 0.02 * (1 - step / STEPS) * momentum / (np.sqrt(scale) + 1e-6)
    return parts


def report(judged: Sequence[Judged]) -> None:
    models = [fit([one for one in judged if one.example.fold % FOLDS != fold]) for fold in range(FOLDS)]
    refused: dict[tuple[str, bool], list[bool]] = {}
    for example, signs, is_proved in judged:
        is_supported = is_proved or models[example.fold % FOLDS].log_odds(signs).max(initial=-1) >= 0
        refused.setdefault((example.group, example.answerable), []).append(not is_supported)
    for (group, answerable), found in sorted(refused.items()):
        kind = "answerable" if answerable else "unanswerable"
        print(f"{group}, {len(found)} {kind}: {np.mean(found):.2f} refused by a network that had not seen them")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--home", type=Path, required=True)
    arguments = parser.parse_args()
    with scratch_memory(arguments.home) as memory:
        catalogues.load(memory)
        judged = [judge(memory, example) for example in examples(arguments.data)]
    report(judged)
    fit(judged).save(support.MODEL_FILE)


if __name__ == "__main__":
    main()
