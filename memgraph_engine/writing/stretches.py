"""The unread part of the log, cut into stretches that fit one call, each with the memories that it may bear on."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from memgraph_engine.engine import Engine
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.reading.model.prompt import Known, Prompter
from memgraph_engine.reading.proposals import Message
from memgraph_engine.rules.instants import LATEST, UNKNOWN_START
from memgraph_engine.rules.weights import EXTRACTED_CONFIDENCE
from memgraph_engine.rules.words import terms
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing import rereading
from memgraph_engine.writing.intake import message_of
from memgraph_engine.writing.rereading import Logged

MOST_MESSAGES = 24
_LOADED_AT_ONCE = 96
_EARLIER_TURNS = 2
_NEAR_EACH, _MOST_KNOWN = 60, 150
_WORDS_OF_A_COURTESY, _LASTS = 3, 0.2


@dataclass(slots=True)
class Stretch:
    logged: list[Logged]
    unsent: list[str]
    """The turns among them that no model may see."""

    @property
    def messages(self) -> list[Message]:
        return [message_of(one.submission, 0) for one in self.logged]

    @property
    def uids(self) -> list[str]:
        return [*(one.turn["uid"] for one in self.logged), *self.unsent]


def stretches(engine: Engine, uids: Sequence[str], prompter: Prompter) -> Iterator[Stretch]:
    stretch, room = Stretch([], []), prompter.room_for_messages
    for start in range(0, len(uids), _LOADED_AT_ONCE):
        for one in engine.database.read(partial(_load, list(uids[start : start + _LOADED_AT_ONCE]))):
            if not _may_be_sent(one):
                stretch.unsent.append(one.turn["uid"])
                continue
            cost = prompter.cost(message_of(one.submission, 0))
            if stretch.logged and (cost > room or len(stretch.logged) == MOST_MESSAGES):
                yield stretch
                stretch, room = Stretch([], []), prompter.room_for_messages
            stretch.logged.append(one)
            room -= cost
    if stretch.uids:
        yield stretch


def turns_before(engine: Engine, stretch: Stretch) -> list[Message]:
    """Of the same session, oldest first: "yes please" means nothing without its question."""
    first = stretch.logged[0].turn["uid"]

    def work(tx: Transaction) -> list[Logged]:
        return _load(tx.column("turns_before_turn", uid=first, limit=_EARLIER_TURNS)[::-1], tx)

    return [message_of(one.submission, 0) for one in engine.database.read(work) if _may_be_sent(one)]


def is_only_courtesy(engine: Engine, messages: Sequence[Message], earlier: Sequence[Message]) -> bool:
    """Whether the user said nothing but the likes of "thanks", and not in answer to a question."""
    said = [*earlier[-1:], *messages]
    for place in range(len(said) - len(messages), len(said)):
        message, before = said[place], said[place - 1] if place else None
        if message.role == "assistant" and not message.speaker:
            continue
        is_an_answer = before is not None and before.role == "assistant" and any(mark in before.text for mark in "?？")
        is_short = max(len(message.text.split()), len(terms(message.text))) <= _WORDS_OF_A_COURTESY
        if is_an_answer or not is_short or engine.reader.quality(message.text) >= _LASTS:
            return False
    return True


def known_before(engine: Engine, owner: str, messages: Sequence[Message], unread: Set[str]) -> list[Known]:
    """The memories that held then: the nearest to each message in turn. Those of `unread` turns are left out."""
    vectors = embed_checked(engine.embedder, [one.text for one in messages if one.role != "assistant" or one.speaker])
    times = [one.said_at for one in messages]
    then = {"owner": owner, "start": UNKNOWN_START, "end": max(times) + 1, "known_at": LATEST, "limit": _NEAR_EACH}

    def work(tx: Transaction) -> list[Known]:
        near = [tx.column("nearest_memories", vector=vector.tolist(), **then) for vector in vectors]
        uids = list(dict.fromkeys(uid for rank in zip_longest(*near) for uid in rank if uid))
        graph = Neighbourhood(tx)
        facts = {fact.uid: fact for fact in graph.with_uids(uids)}
        successors = graph.with_ids(other for fact in facts.values() for other in fact.belief.superseded_by)
        # What the local reader took one of these very messages to end is for the model to judge.
        pending = {fact.id for fact in successors if fact.turn in unread}

        def has_held(fact: Fact) -> bool:
            is_open = fact.belief.interval.end > min(times) or not pending.isdisjoint(fact.belief.superseded_by)
            return is_open and fact.hidden_from() > min(times)

        held = (facts[uid] for uid in uids if uid in facts and has_held(facts[uid]))
        told = [fact for fact in held if fact.turn not in unread and (fact.role != "assistant" or fact.speaker)]
        return [Known(one.id, one.statement.said_at, one.shown_label, one.text) for one in told[:_MOST_KNOWN]]

    return engine.database.read(work)


def _load(uids: list[str], tx: Transaction) -> list[Logged]:
    return rereading.load(tx, Neighbourhood(tx), uids)


def _may_be_sent(logged: Logged) -> bool:
    """Not what was given word for word, nor what was to be forgotten. Format 1 tells the first by its confidence."""
    submission, facts = logged.submission, [one.fact for one in logged.stored]
    is_raw = "arguments" not in logged.turn and any(fact.confidence != EXTRACTED_CONFIDENCE for fact in facts)
    is_hidden = any(fact.forgotten_at is not None for fact in facts)
    return submission.is_for_a_model and bool(submission.text.strip()) and not (is_raw or is_hidden)
