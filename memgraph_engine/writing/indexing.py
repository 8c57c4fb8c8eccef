"""What the full-text indexes hold for a fact and for an entity."""

from collections.abc import Iterable
from typing import Any

from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.keys import entity_uid, relation_marker, speaker_marker, term_token, type_marker
from memgraph_engine.rules.words import terms
from memgraph_engine.store.facts import Fact


def fact_terms(fact: Fact) -> str:
    """Its words, the names that its pronouns stand for, and a marker for its speaker, relations and types."""
    found = terms(fact.searched_text)
    names = [name for name in fact.names if name not in (SELF, fact.speaker)]
    extra = [term for name in names for term in terms(name)]
    extra += map(speaker_marker, terms(fact.speaker or ""))
    for edge in fact.statement.edges:
        extra.append(relation_marker(edge.relation))
        extra += [type_marker(kind) for kind in (edge.claim.subject_type, edge.claim.object_type) if kind]
    present = set(found)
    found += [term for term in dict.fromkeys(extra) if term not in present]
    return " ".join(term_token(fact.owner, term) for term in found)


def entity_rows(owner: str, facts: Iterable[Fact]) -> list[dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    for fact in facts:
        types: dict[str | None, str | None] = {}
        for edge in fact.statement.edges:
            claim = edge.claim
            for name, kind in ((claim.subject, claim.subject_type), (claim.object, claim.object_type)):
                types[name] = types.get(name) or kind
        for name in fact.names:
            uid = entity_uid(owner, name)
            if uid not in rows:
                tokens = " ".join(term_token(owner, term) for term in terms(name))
                rows[uid] = {"uid": uid, "name": name, "terms": tokens, "type": None}
            rows[uid]["type"] = rows[uid]["type"] or types.get(name)
    return list(rows.values())
