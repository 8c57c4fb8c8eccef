"""A model describes a memory knowing the others, as in "new job, was Acme". Erasing one takes its words out there."""

import re
from collections.abc import Sequence, Set

from memgraph_engine.rules.keys import term_token
from memgraph_engine.rules.words import terms
from memgraph_engine.store.facts import Fact
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.indexing import fact_terms

_MOST_TERMS, _MOST_FACTS = 200, 200
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\u3040-\u9fff]+")


def take_back(change: Change, erased: Sequence[Fact]) -> None:
    """Each word of the `erased` that no other memory says."""
    said = list(dict.fromkeys(term for fact in erased for term in terms(fact.text)))[:_MOST_TERMS]
    rows = [[term, term_token(change.owner, term)] for term in said]
    for term, uids in change.tx.each("described_with_term", rows, owner=change.owner, limit=_MOST_FACTS):
        facts = change.graph.with_uids(uids)
        if not any(fact.listed and term in terms(fact.text) for fact in facts):
            for fact in (fact for fact in facts if fact.cues is not None):
                fact.label, fact.cues = _without(fact.label or "", {term}) or None, _without(fact.cues or "", {term})
                change.restate(fact)
                change.tx.run("drop_mentions", fact=fact.uid, entities=[], terms=fact_terms(fact))


def _without(text: str, unwanted: Set[str]) -> str:
    return _WORD.sub(lambda word: word[0] if unwanted.isdisjoint(terms(word[0])) else "…", text)
