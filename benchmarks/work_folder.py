"""What a comparison keeps between its runs: loaded stores, shared embeddings and results."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from memgraph_engine import Settings
from memgraph_engine.local_server import LocalServer


class Result(NamedTuple):
    set: str
    sample: str
    """Results are comparable only where this is the same."""
    system: str
    values: dict[str, float]


class Store(NamedTuple):
    folder: Path

    @property
    def is_loaded(self) -> bool:
        return (self.folder / "loaded").exists()

    def mark_loaded(self) -> None:
        (self.folder / "loaded").touch()

    def empty(self) -> None:
        if self.folder.exists():
            LocalServer(Settings(home=self.folder)).stop()  # A run that was killed leaves its Neo4j running.
            shutil.rmtree(self.folder)


class WorkFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.path.mkdir(parents=True, exist_ok=True)
        self.vectors = self.path / "vectors.db"
        self._results = self.path / "results.json"

    def store(self, system: str, name: str) -> Store:
        return Store(self.path / "stores" / system / name)

    def results(self) -> list[Result]:
        if not self._results.exists():
            return []
        return [Result(**row) for row in json.loads(self._results.read_text(encoding="utf-8"))]

    def record(self, new: Iterable[Result], *, replacing_set: str | None = None) -> None:
        """Each replaces the one of its set, sample and system."""
        with FileLock(self.path / "results.lock"):
            kept = [result for result in self.results() if result.set != replacing_set]
            rows = {result[:3]: result._asdict() for result in (*kept, *new)}
            draft = self._results.with_suffix(".new")
            draft.write_text(json.dumps(list(rows.values()), indent=1), encoding="utf-8")
            draft.replace(self._results)
