"""A deleted memory's words in what never became a memory: remarks, the log, the decisions and the review queue."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.instants import OPEN_END
from memgraph_engine.rules.keys import entity_uid, term_token
from memgraph_engine.rules.sentences import without_sentences
from memgraph_engine.rules.words import is_unspaced, terms, words
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.submissions import Submission

# A decision has only the start of a message, so it may have only the start of a memory.
_WORDS_THAT_TELL = 8


def words_of(graph: Neighbourhood, facts: Sequence[Fact]) -> list[str]:
    told = [source.text for sources in graph.sources(facts).values() for source in sources]
    return list(dict.fromkeys([*(fact.text for fact in facts), *told]))


def erase(change: Change, facts: Sequence[Fact], said: Sequence[str]) -> tuple[list[str], list[str]]:
    """After `facts` are erased. What is no memory goes if it has their words, or a name that no memory has any more.

    Gives the uids of such turns and remarks, for the caller to erase.
    """
    tx, owner = change.tx, change.owner
    names = {entity_uid(owner, name): name for fact in facts for name in fact.names}
    known = {entity_uid(owner, SELF), *(entity["uid"] for (entity,) in tx.each("entities_by_uid", list(names)))}
    wanted = [text for text in (*said, *(name for uid, name in names.items() if uid not in known)) if words(text)]
    phrases = {_phrase(words(text)[:_WORDS_THAT_TELL]) for text in wanted}

    def is_echo(text: str) -> bool:
        spoken = _phrase(words(text))
        return any(phrase in spoken for phrase in phrases)

    tx.each("delete_decisions", [uid for uid, text in tx.run("logged_texts", owner=owner) if is_echo(text)])
    if change.has_held:
        _blank_held(change, said)
    keys = {max(re.findall(r"[^\W_]+", text.lower())[:_WORDS_THAT_TELL], key=len, default="") for text in wanted}
    tokens = list({term_token(owner, term) for key in keys for term in terms(key)[:1]})
    passing = tx.run("passing_texts", owner=owner, until=OPEN_END, words=list(keys), tokens=tokens)
    echoes = [(is_turn, uid) for is_turn, uid, text in passing if is_echo(text)]
    return [uid for is_turn, uid in echoes if is_turn], [uid for is_turn, uid in echoes if not is_turn]


def _phrase(found: Sequence[str]) -> str:
    """Matches only whole words, in a script that marks them."""
    return "".join(word if is_unspaced(word) else f" {word} " for word in found)


def _blank_held(change: Change, said: Sequence[str]) -> None:
    emptied, rewritten = [], []
    for held in change.tx.column("held_of_owner", owner=change.owner, user=None, agent=None, run=None):
        submission = Submission.from_json(held["telling"])
        if (left := without_sentences(submission.text, said)) == submission.text:
            continue
        if left.strip() and submission.claim is None:
            rewritten.append({"uid": held["uid"], "telling": replace(submission, text=left).to_json()})
        else:
            emptied.append(held["uid"])
    change.tx.each("hold_messages", rewritten)
    change.tx.each("release_messages", emptied, owner=change.owner)
