"""Fits memgraph_engine/recall/overtaking_model.json: python -m benchmarks.fitting.overtaking --home HOME

Fit the phrasing first. HOME keeps the loaded stories, so that `--no-load` can skip that step next time.
"""

import argparse
import warnings
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.fitting.phrasing import unseen_phrasings
from benchmarks.fitting.training_stories import FOLDS, Story, load_afresh, training_stories
from benchmarks.scratch import scratch_memory
from benchmarks.sets.stories import ASKED_ON
from memgraph_engine import Memory
from memgraph_engine.models.network import Network
from memgraph_engine.recall import overtaking, remarks, search
from memgraph_engine.recall.hits import Hit

NETWORKS, UNITS, EPOCHS = 4, 8, 12
BYSTANDER_WEIGHT = 0.2
"""Of a leader that is neither right nor wrong."""


class Asked(NamedTuple):
    fold: int
    check: dict[str, Any]
    hits: list[Hit]
    rows: dict[str, int]
    """The message of each hit, by its uid."""
    pairs: list[Any]


def ask(memory: Memory, stories: list[Story]) -> Iterator[Asked]:
    told = [memory.get_all(user_id=story["story"], include_history=True)["results"] for story in stories]
    phrasings = unseen_phrasings(stories, [[row["memory"] for row in rows] for rows in told])
    pairs: list[Any] = []

    def note(engine: Any, view: Any, question: Any, hits: list[Hit], _size: int) -> list[Hit]:
        pairs[:] = overtaking.contests(engine, view, question, hits)
        return hits

    with patch.object(search, "with_later_news", note), patch.object(remarks, "phrasing_of", phrasings.__getitem__):
        for index, story in enumerate(stories):
            for check in (check for check in story["checks"] if check["kind"] != "unknown"):
                pairs.clear()
                read = {"user_id": story["story"], "reference_date": check.get("as_of") or ASKED_ON, "threshold": 0}
                found = memory._find(check["ask"], read)
                rows = {one.seen.fact.uid: one.seen.sources[0].metadata["row"] for one in found}
                yield Asked(index % FOLDS, check, [one.hit for one in found], rows, list(pairs))


def examples(asked: list[Asked]) -> Iterator[tuple[remarks.Signs, bool, float]]:
    for _, check, _, rows, pairs in asked:
        want, wrong = check["want"], check["not"]
        for leader, rival, signs in pairs:
            one, other = rows.get(leader.fact.uid), rows.get(rival.fact.uid)
            if one in want or one in wrong:
                yield signs, one in wrong and (other in want or (other in wrong and one < other < max(want))), 1
            elif other not in want:
                yield signs, False, BYSTANDER_WEIGHT


def fit(asked: list[Asked]) -> Network:
    """Several small networks side by side are one wider network that gives their mean."""
    signs, labels, weights = zip(*examples(asked), strict=True)
    table = np.array([list(one.values()) for one in signs], dtype=float)
    mean, spread = table.mean(axis=0), table.std(axis=0) + 0.05
    nets = [
        MLPClassifier((UNITS,), alpha=0.05, batch_size=512, learning_rate_init=0.005, max_iter=EPOCHS, random_state=n)
        for n in range(NETWORKS)
    ]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Stopping early is meant.
        for net in nets:
            net.fit((table - mean) / spread, labels, sample_weight=np.array(weights))
    inputs = np.hstack([net.coefs_[0] for net in nets]) / spread[:, None]
    return Network(
        signs=[*signs[0]],
        inputs=inputs,
        hidden_bias=np.hstack([net.intercepts_[0] for net in nets]) - mean @ inputs,
        output=np.hstack([net.coefs_[1][:, 0] for net in nets]) / NETWORKS,
        bias=float(np.mean([net.intercepts_[1] for net in nets])),
    )


def passes(asked: Asked, model: Network | None, least_odds: float) -> bool:
    _, check, hits, rows, pairs = asked
    saved = [(hit.score, hit.covers, deepcopy(hit.signals)) for hit in hits]
    if model and pairs:
        overtaking.settle(pairs, model.log_odds([signs for _, _, signs in pairs]) - least_odds)
    found = {rows[hit.candidate.uid] for hit in sorted(hits, key=lambda hit: -hit.score)[:5]}
    for hit, values in zip(hits, saved, strict=True):
        hit.score, hit.covers, hit.signals = values
    return found >= set(check["want"]) and not found & set(check["not"])


def report(asked: list[Asked]) -> None:
    models = [fit([one for one in asked if one.fold != fold]) for fold in range(FOLDS)]
    before = np.array([passes(one, None, 0) for one in asked])
    for least_odds in (-1.2, -0.8, -0.4, 0, 0.4):
        after = np.array([passes(one, models[one.fold], least_odds) for one in asked])
        print(
            f"From log odds {least_odds}: {before.mean():.3f} to {after.mean():.3f} of checks on unseen stories, "
            f"{(after & ~before).sum()} mended and {(before & ~after).sum()} broken"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--no-load", action="store_true")
    arguments, stories = parser.parse_args(), training_stories()
    with scratch_memory(arguments.home) as memory:
        for story in () if arguments.no_load else stories:
            load_afresh(memory, story)
        asked = list(ask(memory, stories))
    report(asked)
    fit(asked).save(overtaking.MODEL_FILE)


if __name__ == "__main__":
    main()
