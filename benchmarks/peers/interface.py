"""What a peer is given, and what it must do."""

from pathlib import Path
from typing import NamedTuple, Protocol


class Item(NamedTuple):
    """A message, or with a `claim` a fact. Times are ISO text."""

    text: str
    speaker: str | None = None
    at: str | None = None
    claim: tuple[str, str, str] | None = None
    valid_to: str | None = None

    @property
    def attributed_text(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text


class Setup(NamedTuple):
    folder: str
    """The peer's own, for its store."""
    cache_dir: str
    parser: str
    """The folder of spaCy's English model."""
    vectors: str | None
    """A file of embeddings that the peers share. None while anything is timed, which forbids every short cut."""
    chains: bool
    """Whether the questions need several linked facts."""
    neo4j: tuple[str, str, str] | None

    def path(self, name: str) -> str:
        return str(Path(self.folder) / name)


class Peer(Protocol):
    """Each peer's module has `start(setup, embedder)`, which gives one."""

    def add(self, user: str, items: list[Item]) -> list[list[str]]:
        """The ids of the memories that each item gave."""

    def search(self, user: str, query: str, top_k: int, as_of: str | None) -> list[str]:
        """Ids, best first."""

    def close(self) -> None: ...
