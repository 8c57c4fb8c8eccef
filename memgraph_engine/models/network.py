"""A small fitted network with one hidden layer, which turns named signs into log odds."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Network:
    signs: Sequence[str]
    inputs: NDArray[np.float64]
    """A row for each sign, and a column for each hidden unit."""
    hidden_bias: NDArray[np.float64]
    output: NDArray[np.float64]
    bias: float

    def log_odds(self, cases: Sequence[Mapping[str, float]]) -> NDArray[np.float64]:
        table = np.array([[case[name] for name in self.signs] for case in cases], dtype=float)
        hidden = np.maximum(table.reshape(-1, len(self.signs)) @ self.inputs + self.hidden_bias, 0)
        return np.asarray(hidden @ self.output + self.bias)

    def save(self, path: Path) -> None:
        rows = zip(self.signs, self.inputs.round(3).tolist(), strict=True)
        inputs = ",\n".join(f"  {json.dumps(name)}: {weights}" for name, weights in rows)
        rest = {"hidden_bias": self.hidden_bias, "output": self.output, "bias": np.array(self.bias)}
        lines = ",\n".join(f' "{name}": {np.round(value, 3).tolist()}' for name, value in rest.items())
        path.write_text(f'{{\n "inputs": {{\n{inputs}\n }},\n{lines}\n}}\n', encoding="utf-8")


@cache
def load_network(path: Path) -> Network:
    stored = json.loads(path.read_text(encoding="utf-8"))
    inputs = np.array(list(stored["inputs"].values()))
    return Network(
        [*stored["inputs"]], inputs, np.array(stored["hidden_bias"]), np.array(stored["output"]), stored["bias"]
    )
