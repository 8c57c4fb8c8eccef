"""Extraction over several messages, with the background kept as the write pipeline keeps it and no database."""

from functools import cache

from memgraph_engine.models.embedders import load_english
from memgraph_engine.rules.instants import DAY, parse_instant
from memgraph_engine.rules.ontology import load_ontology
from memgraph_engine.settings import Settings
from memgraph_engine.understanding.drafts import Draft, Message
from memgraph_engine.understanding.extractor import LocalExtractor
from memgraph_engine.writing.background import OwnerBackground

START = parse_instant("2025-05-14T10:00", "start")


@cache
def extractor() -> LocalExtractor:
    settings = Settings()
    return LocalExtractor(settings, load_ontology(None), load_english(settings))


class Conversation:
    def __init__(self, *earlier: str, project: str | None = None) -> None:
        self._background = OwnerBackground(load_ontology(None))
        self._project = project
        self._now = START
        for text in earlier:
            self.say(text)

    def say(self, text: str, speaker: str | None = None) -> tuple[Draft, ...]:
        message = Message(text, self._now, speaker=speaker, project=self._project)
        drafts = extractor().extract(message, self._background.for_session("s")).drafts
        self._background.learn("s", message, drafts)
        self._now += DAY
        return drafts

    def claims(self, text: str, speaker: str | None = None) -> list[tuple[str, str, str | None]]:
        drafts = self.say(text, speaker)
        return [(c.subject, c.predicate, c.object) for draft in drafts for c in draft.claims if not c.incidental]

    @property
    def values(self) -> set[str | None]:
        """The objects of the claims that hold."""
        return {known.claim.object for known in self._background.for_session("s").claims}
