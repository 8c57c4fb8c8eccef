"""Fits the change detector to revision_pairs.txt: python -m benchmarks.fitting.revisions

It writes change_examples.toml and revision_weights.toml in memgraph_engine/understanding. It needs no database, and
looks inside the engine.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.models.embedders import load_english
from memgraph_engine.rules.instants import DAY, parse_instant
from memgraph_engine.rules.ontology import load_ontology
from memgraph_engine.rules.words import terms
from memgraph_engine.settings import Settings
from memgraph_engine.understanding import reading, revisions
from memgraph_engine.understanding.classifier import CHANGE, FACT
from memgraph_engine.understanding.drafts import Message
from memgraph_engine.understanding.extractor import LocalExtractor
from memgraph_engine.understanding.signs import Signs
from memgraph_engine.writing.background import OwnerBackground

SHUFFLES = 3
CHAINS_PER_STORY = 13
RIDGE = 0.3 * SHUFFLES
PREDICATES = {"home": "lives_in", "sis": "lives_in", "job": "works_at", "bro": "works_at", "title": "occupation"}
PREDICATES |= {"boss": "manager", "kid": "studies_at", "school": "studies_at", "host": "deployed_on", "db": "database"}
PREDICATES |= {"ci": "ci_system"} | {
    n: n for n in ("car", "phone", "laptop", "diet", "gym", "bank", "doctor", "partner")
}
AGAINST = """figure_of_another_thing figure_of_an_occasion for_a_while sounds_like_fact other_topic no_word_shared
    holder_half_named outranked accumulates speaker_absent third_party other_type noun_for_name common_noun
    ends_in_noun title_differs known_before one_day_for_many repeats_old_words past passing plain_word_as_subject
    strange_subject strange_object same_verb_other_thing uncued uncued_open_slot occasion phrased_as_aside"""
EITHER_WAY = "learnt_slot named_holder figure is_subject source copula result restates bias"


class Chain(NamedTuple):
    slot: str
    changes: bool
    texts: list[str]
    values: list[str]


def chains(seed: int) -> Iterator[Chain]:
    for line in Path(__file__).with_name("revision_pairs.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        head, body = line.split(": ", 1)
        first, changes, others = (
            [t.strip() for t in part.split("|") if t.strip()] for part in f"{body}||||".split("||")[:3]
        )
        rows = [(not head.startswith("K "), first)]
        if head.startswith("T "):
            openings, chance = first[0].split(" / "), random.Random(f"{head}{seed}")
            rows = [(True, [chance.choice(openings), text]) for text in changes]
            rows += [(False, [chance.choice(openings), *others[at : at + 3]]) for at in range(0, len(others), 3)]
        for is_change, texts in rows:
            values = ["".join(re.findall(r"\[(.*?)\]", text)) for text in texts]
            yield Chain(head.split()[-1], is_change, [re.sub(r"[\[\]]", "", text) for text in texts], values)


def stories(seed: int) -> Iterator[list[tuple[Chain, int]]]:
    """Chains of different slots, interleaved, so that each is a distraction for the others."""
    chance, pool = random.Random(seed), list(chains(seed))
    chance.shuffle(pool)
    groups: list[list[Chain]] = [[] for _ in range(len(pool) // CHAINS_PER_STORY)]
    for chain in pool:
        if free := [group for group in groups if all(other.slot != chain.slot for other in group)]:
            min(free, key=len).append(chain)
        else:
            groups.append([chain])
    for group in groups:
        steps = [(chain, step) for chain in group for step in range(len(chain.texts))]
        yield sorted(steps, key=lambda pair: pair[1] + chance.random())


def write_examples() -> None:
    examples: dict[str, dict[str, None]] = defaultdict(dict)
    for chain in chains(0):
        label = PREDICATES.get(chain.slot, CHANGE) if chain.changes else FACT
        examples[label] |= dict.fromkeys(chain.texts[-1:] if chain.changes else chain.texts[1:])
    lines = ["# Written by `python -m benchmarks.fitting.revisions`, from model-labelled sentences."]
    for label, texts in examples.items():
        lines += ["", f"{label} = [", *(f"    {json.dumps(text, ensure_ascii=False)}," for text in texts), "]"]
    revisions.WEIGHTS_FILE.with_name("change_examples.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


def labelled_signs() -> Iterator[tuple[Signs, bool, bool]]:
    """Each reading's signs, whether it has the right slot, and whether it has the right value too."""
    settings, ontology = Settings(), load_ontology(None)
    extractor = LocalExtractor(settings, ontology, load_english(settings))
    classifier, found = extractor._change_classifier, list[revisions.Reading]()
    left_out, scores = classifier.left_out_scores(), classifier.scores

    def note(*arguments: Any, recalls: bool) -> None:
        found.extend(() if recalls else revisions.readings(*arguments))

    with (
        patch.object(reading, "revised_claims", note),
        patch.object(classifier, "scores", lambda text: left_out.get(text) or scores(text)),
    ):
        for story in (each for seed in range(SHUFFLES) for each in stories(seed)):
            background, start = OwnerBackground(ontology), parse_instant("2025-01-14", "start")
            for day, (chain, step) in enumerate(story):
                message = Message(chain.texts[step], start + day * DAY)
                background.learn("", message, extractor.extract(message, background.for_session("")).drafts)
                for each in found:
                    phrase, told = each.candidate.phrase, each.known.text.rstrip(".")
                    in_slot = chain.changes and any(told in text for text in chain.texts[:step])
                    is_value = bool(set(terms(chain.values[step])) & set(terms(f"{phrase.text} {phrase.called or ''}")))
                    yield each.signs, in_slot, in_slot and is_value
                found.clear()


def fit(signs: NDArray[np.float64], right: NDArray[np.float64], worth: NDArray[np.float64], names: list[str]) -> Any:
    """Logistic regression by Newton's method. A sign that would count the wrong way is held at zero."""
    sense = np.array([-1 if n in AGAINST.split() else 0 if n in EITHER_WAY.split() else 1 for n in names])
    weights, ridge = np.zeros(len(names)), np.array([0.0 if name == "bias" else RIDGE for name in names])
    for _ in range(4):
        for _ in range(7):
            chance = 1 / (1 + np.exp(-signs @ weights))
            curvature = (signs.T * worth * chance * (1 - chance)) @ signs + np.diag(ridge)
            weights -= np.linalg.solve(curvature, signs.T @ (worth * (chance - right)) + ridge * weights)
        ridge[weights * sense < 0] = 1e6
    return weights


def main() -> None:
    write_examples()
    rows = list(labelled_signs())
    names = list(rows[0][0])
    signs = np.array([[row[0][name] for name in names] for row in rows], dtype=float)
    worth = np.array([0.5 if in_slot and not right else 1.0 for _, in_slot, right in rows])
    weights = fit(signs, np.array([row[2] for row in rows], dtype=float), worth, names)
    lines = [f"{name} = {weight:.2f}\n" for name, weight in zip(names, weights, strict=True) if abs(weight) >= 0.005]
    heading = "# The weight of each sign in signs.py. Written by `python -m benchmarks.fitting.revisions`.\n"
    revisions.WEIGHTS_FILE.write_text(heading + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
