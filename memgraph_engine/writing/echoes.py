"""A deleted memory's words in what never became a memory: the log of dropped messages, and the review queue."""

from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.sentences import without_sentences
from memgraph_engine.rules.words import is_unspaced, words
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.tellings import Telling

# An entry of the log has only the start of a message, so it may have only the start of a memory.
_WORDS_THAT_TELL = 8


def words_of(graph: Neighbourhood, facts: Sequence[Fact]) -> list[str]:
    told = [source.text for sources in graph.sources(facts).values() for source in sources]
    return list(dict.fromkeys([*(fact.text for fact in facts), *told]))


def erase(change: Change, facts: Sequence[Fact], said: Sequence[str]) -> None:
    """After `facts` are erased. A log entry goes if it has their words, or a name that no memory has any more."""
    tx, owner = change.tx, change.owner
    if entries := tx.run("logged_texts", owner=owner):
        names = {entity_uid(owner, name): name for fact in facts for name in fact.names}
        known = {entity_uid(owner, SELF), *(entity["uid"] for (entity,) in tx.each("entities_by_uid", list(names)))}
        wanted = [*said, *(name for uid, name in names.items() if uid not in known)]
        phrases = {_phrase(found[:_WORDS_THAT_TELL]) for text in wanted if (found := words(text))}
        logged = ((uid, _phrase(words(text))) for uid, text in entries)
        tx.each("delete_decisions", [uid for uid, text in logged if any(phrase in text for phrase in phrases)])
    if change.has_held:
        _blank_held(change, said)


def _phrase(found: Sequence[str]) -> str:
    """Matches only whole words, in a script that marks them."""
    return "".join(word if is_unspaced(word) else f" {word} " for word in found)


def _blank_held(change: Change, said: Sequence[str]) -> None:
    emptied, rewritten = [], []
    for held in change.tx.column("held_of_owner", owner=change.owner, user=None, agent=None, run=None):
        telling = Telling.from_json(held["telling"])
        if (left := without_sentences(telling.text, said)) == telling.text:
            continue
        if left.strip() and telling.claim is None:
            rewritten.append({"uid": held["uid"], "telling": replace(telling, text=left).to_json()})
        else:
            emptied.append(held["uid"])
    change.tx.each("hold_messages", rewritten)
    change.tx.each("release_messages", emptied, owner=change.owner)
