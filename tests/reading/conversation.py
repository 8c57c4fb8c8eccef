"""The local reader over several messages, with the background kept as a batch of writes keeps it and no database."""

from functools import cache

from memgraph_engine.reading.local import LocalReader
from memgraph_engine.reading.proposals import Message
from memgraph_engine.rules.instants import DAY, parse_instant
from memgraph_engine.rules.ontology import load_ontology
from memgraph_engine.settings import Settings
from memgraph_engine.writing.background import OwnerBackground

START = parse_instant("2025-05-14T10:00", "start")


@cache
def reader():
    return LocalReader(Settings(), load_ontology(None))


class Conversation:
    def __init__(self, *earlier, project=None):
        self._background, self._project, self._now = OwnerBackground(), project, START
        for text in earlier:
            self.say(text)

    def say(self, text, speaker=None):
        message = Message(text, self._now, speaker=speaker, project=self._project)
        proposals = reader().read(message, self._background.for_session("s")).proposals
        self._background.learn("s", message, proposals)
        self._now += DAY
        return proposals

    def claims(self, text, speaker=None):
        proposals = self.say(text, speaker)
        return [
            (c.subject, c.predicate, c.object) for proposal in proposals for c in proposal.claims if not c.incidental
        ]
