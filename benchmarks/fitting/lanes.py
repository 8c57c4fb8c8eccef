"""Fits the areas that lanes are made of: python -m benchmarks.fitting.lanes

It reads lane_areas.toml, and no benchmark set, and rewrites memgraph_engine/lanes/areas.json. Embedding the examples
takes a quarter of a minute, which is why the engine ships the result and does not learn it at its first start.
"""

import hashlib
import json
import re
import tomllib
from pathlib import Path
from typing import Any

import numpy as np

from memgraph_engine import Settings
from memgraph_engine.lanes.areas import FILE, SCALE
from memgraph_engine.models.embedders import embed_checked, load_english
from memgraph_engine.models.protocols import Embedder

SOURCE = Path(__file__).with_name("lane_areas.toml")

_SHRINKAGE = 1.0
_EXAMPLES_OVER_WORDS = 1.6
_RIDGE, _JOB_WEIGHT = 3.0, 3.0


def read_areas() -> dict[str, dict[str, Any]]:
    areas = {}
    for name, area in tomllib.loads(SOURCE.read_text(encoding="utf-8")).items():
        jobs, words, examples = (" ".join(area.get(key, "").split()) for key in ("jobs", "words", "examples"))
        everyone = area.get("everyone", False)
        areas[name] = {
            "everyone": everyone,
            "jobs": jobs.split(", ") if jobs else [],
            "words": words.split(", ") if everyone else [name, *words.split(", ")],
            "examples": re.split(r"(?<=[.?]) ", examples),
        }
    return areas


def digest(areas: dict[str, dict[str, Any]]) -> str:
    return hashlib.sha256(json.dumps(areas).encode()).hexdigest()[:16]


def fit(areas: dict[str, dict[str, Any]], embedder: Embedder) -> dict[str, Any]:
    """Jobs, words and sentences each lie in a corner of their own, so each kind is measured from its own mean."""
    vectors, labels, means = {}, {}, {}
    for kind in ("jobs", "words", "examples"):
        found = embed_checked(embedder, [text for area in areas.values() for text in area[kind]])
        means[kind] = found.mean(axis=0)
        vectors[kind] = found - means[kind]
        labels[kind] = np.repeat(np.eye(len(areas)), [len(area[kind]) for area in areas.values()], axis=0)
    of_text, of_persona = _text_weights(vectors, labels), _persona_weights(vectors, labels)
    described = [
        {
            "name": name,
            "jobs": area["jobs"],
            "words": area["words"],
            "everyone": area["everyone"],
            "of_text": _rounded(of_text[index]),
            "of_persona": _rounded(of_persona[index]),
        }
        for index, (name, area) in enumerate(areas.items())
    ]
    return {"source": digest(areas), "means": {kind: _rounded(means[kind]) for kind in means}, "areas": described}


def _text_weights(vectors: dict[str, Any], labels: dict[str, Any]) -> Any:
    """Linear discriminants: what varies within an area, such as dates and tense, counts for less."""
    centres = {
        kind: labels[kind].T @ vectors[kind] / labels[kind].sum(axis=0)[:, None] for kind in ("words", "examples")
    }
    spread = np.vstack([vectors[kind] - labels[kind] @ centres[kind] for kind in centres])
    covariance = spread.T @ spread
    size = len(covariance)
    values, axes = np.linalg.eigh(covariance * size / np.trace(covariance) + _SHRINKAGE * np.eye(size))
    whitening = axes / np.sqrt(values / values.mean())
    centre = _unit(centres["words"]) + _EXAMPLES_OVER_WORDS * _unit(centres["examples"])
    return _unit(centre @ whitening) @ whitening.T


def _persona_weights(vectors: dict[str, Any], labels: dict[str, Any]) -> Any:
    """Ridge regression, which learns that "coach" and "assistant" point to no area."""
    inputs, targets = np.vstack(list(vectors.values())), np.vstack(list(labels.values()))
    weights = np.concatenate([np.full(len(vectors[kind]), _JOB_WEIGHT if kind == "jobs" else 1) for kind in vectors])
    weighted = inputs.T * weights
    return _unit(np.linalg.solve(weighted @ inputs + _RIDGE * np.eye(inputs.shape[1]), weighted @ targets).T)


def _unit(rows: Any) -> Any:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _rounded(vector: Any) -> list[int]:
    return np.rint(vector * SCALE).astype(int).tolist()


def write(fitted: dict[str, Any]) -> None:
    FILE.write_text(json.dumps(fitted, separators=(",", ":")).replace('{"name"', '\n{"name"') + "\n", encoding="utf-8")


if __name__ == "__main__":
    write(fit(read_areas(), load_english(Settings())))
