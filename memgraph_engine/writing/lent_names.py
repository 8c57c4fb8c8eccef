"""A claim may take a name from an earlier message: "she", "my sister". It goes with the last memory that says it."""

import re
from collections.abc import Sequence

from memgraph_engine.rules.claims import SELF, STATED_FACT
from memgraph_engine.rules.instants import OPEN_END
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.words import terms
from memgraph_engine.store.facts import Fact
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.indexing import fact_terms

_QUALIFIER = re.compile(r" \(.*\)$")
_FIRST_LOOK = 8


def take_back(change: Change, erased: Sequence[Fact]) -> list[str]:
    """From the memories that only borrowed a name of the `erased`. Gives the entities that lost a mention."""
    names = {entity_uid(change.owner, name): name for fact in erased for name in fact.names if _says(fact, name)}
    names.pop(entity_uid(change.owner, SELF), None)
    lost: list[str] = []
    # Nearly always one of the first few says the name, so the rest of a hub is not read.
    for entity, uids in _mentions(change, list(names), _FIRST_LOOK):
        if any(_says(fact, names[entity]) for fact in change.graph.with_uids(uids)):
            continue
        ((_, uids),) = _mentions(change, [entity], OPEN_END)
        facts = change.graph.with_uids(uids)
        if not any(_says(fact, names[entity]) for fact in facts):
            lost += [uid for fact in facts for uid in _strip(change, fact, _terms(names[entity]))]
    return lost


def _mentions(change: Change, entities: list[str], limit: int) -> list[tuple[str, list[str]]]:
    found = [(entity, uids) for entity, uids in change.tx.each("mentions_of_entities", entities, limit=limit) if uids]
    change.graph.with_uids([uid for _, uids in found for uid in uids])
    return found


def _terms(name: str) -> set[str]:
    return set(terms(_QUALIFIER.sub("", name)))


def _says(fact: Fact, name: str) -> bool:
    return fact.role == STATED_FACT or _terms(name) <= set(terms(f"{fact.text} {fact.speaker or ''}"))


def _strip(change: Change, fact: Fact, name: set[str]) -> set[str]:
    """Its words stay. So does its end, which no claim gives it any more."""

    def is_free(*texts: str | None) -> bool:
        return not any(text and name <= set(terms(text)) for text in texts)

    before, told = {entity_uid(change.owner, one) for one in fact.names}, fact.statement
    edges = tuple(edge for edge in told.edges if is_free(edge.claim.subject, edge.claim.object))
    has_ended = fact.belief.interval.end != OPEN_END and not fact.named_by
    fact.mentions, fact.label = tuple(filter(is_free, fact.mentions)), fact.label if is_free(fact.label) else None
    change.drop_edges(fact, edges)
    if has_ended and not edges:
        change.restate(fact, told_to=fact.belief.interval.end)
    elif edges != told.edges:
        change.restate(fact, says_more=bool(edges))
    lost = before - {entity_uid(change.owner, one) for one in fact.names}
    change.tx.run("drop_mentions", fact=fact.uid, entities=list(lost), terms=fact_terms(fact))
    return lost
