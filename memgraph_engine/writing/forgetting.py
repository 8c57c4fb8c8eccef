"""A user's wish that something be not kept, or be forgotten. Forgetting hides at once; erasing waits for a person."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from memgraph_engine.engine import Engine
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.reading.safety.guard import redact
from memgraph_engine.reading.wishes import read_wish
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.keys import term_token
from memgraph_engine.rules.words import is_unspaced, terms, words
from memgraph_engine.store.facts import Fact
from memgraph_engine.writing.actions import log_action
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.submissions import Submission

_SAME_MATTER = 0.6
_LASTS = 0.5
_MOST_HIDDEN = 200


class Topic(NamedTuple):
    terms: list[str]
    key: str
    """The term that carries most of its meaning."""
    vector: list[float]


class Wish(NamedTuple):
    submission: Submission
    topic: Topic | None
    turns: list[str]
    """Those that are to be forgotten whole."""
    sequence: int
    """Of the newest fact when it was made. What is told afterwards is news."""


def screened(call: Sequence[Submission]) -> list[Submission]:
    """Without what the user asked not to be kept, and without the reply to it, which tends to repeat it."""
    found, is_private = [], False
    for submission in call:
        if submission.role == "user" and submission.is_spoken:
            wish = read_wish(submission.text)
            is_private = wish is not None and (submission.infer or wish.topic is None)
            if wish and is_private:
                topic = wish.topic and redact(wish.topic).text
                submission = replace(
                    submission, text=wish.rest, private=True, forgets=topic, forgets_last=wish.forgets_last
                )
        elif submission.role == "assistant" and is_private:
            submission = replace(submission, text="", private=True)
        found.append(submission)
    return found


def read_topic(engine: Engine, text: str) -> Topic | None:
    pieces = [
        piece
        for word in words(text)
        for piece in ([term for term in terms(word) if len(term) == 2] if is_unspaced(word) else [word])
        if terms(piece)
    ]
    if not pieces:
        return None
    vectors = embed_checked(engine.embedder, [text, *pieces])
    key = pieces[int((vectors[1:] @ vectors[0]).argmax())]
    return Topic(terms(text), terms(key)[-1], vectors[0].tolist())


def grant(change: Change, wish: Wish) -> list[str]:
    """Hide what is meant, and give its ids. The change must be saved first."""
    facts = change.graph.with_uids([uid for *_, uids in change.tx.each("turns_with_facts", wish.turns) for uid in uids])
    facts += _about(change, wish.topic) if wish.topic else []
    # In a group, people can take back only their own words.
    own = [fact for fact in facts if wish.submission.speaker in (None, fact.speaker) or fact.role == "assistant"]
    ids = list(dict.fromkeys(fact.id for fact in own if fact.statement.sequence <= wish.sequence))
    if ids:
        hide(change, ids, change.stamp())
        log_action(change, "forget", wish.submission.scope, ids=ids)
        change.save()
    return ids


def _about(change: Change, topic: Topic) -> list[Fact]:
    """Those that have all of its words, or its key word and much the same meaning."""
    wanted = {term_token(change.owner, term) for term in topic.terms}
    key = term_token(change.owner, topic.key)
    found = change.tx.run("facts_with_term", owner=change.owner, token=key, vector=topic.vector, limit=_MOST_HIDDEN)
    meant = {uid for uid, held, cosine in found if wanted <= set(held.split()) or (cosine or 0) >= _SAME_MATTER}
    # What is unlikely to last is no loss, and the key word alone would give the matter away.
    facts = change.graph.with_uids([uid for uid, *_ in found])
    return [fact for fact in facts if fact.uid in meant or fact.passing or (fact.lasting or 1) < _LASTS]


def hide(change: Change, ids: Sequence[str], at: Instant | None) -> None:
    """Every version, so that no read of the past shows it either. With no time, they are shown again."""
    for version in change.graph.with_ids(ids):
        version.forgotten_at = at
        change.restate(version)
    change.tx.each("forget_notes_and_summaries", list(ids) if at else [], owner=change.owner)
