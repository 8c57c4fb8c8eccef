"""Stable keys. They are digests, so they have a fixed size and hold none of the user's text."""

from hashlib import blake2b

from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.text_caches import text_cache
from memgraph_engine.rules.words import name_key, unsigned_key

_SELF_NAMES = frozenset({SELF, "i", "me", "myself"})


def digest(*parts: object, size: int = 12) -> str:
    return blake2b(repr(parts).encode(), digest_size=size).hexdigest()


def keyed_turn_prefix(owner: str, idempotency_key: str) -> str:
    """The uid of each turn of one call is this, then the message's index."""
    return f"{digest(owner, 'turn', idempotency_key)}-"


def statement_key(owner: str, text: str) -> str:
    """Equal for two texts that differ only in case, spacing or a closing full stop."""
    return digest(owner, " ".join(text.casefold().split()).rstrip(".!"))


def memory_tombstone(owner: str, memory_id: str) -> str:
    return digest(owner, "memory", memory_id)


def session_uid(scope: Scope) -> str:
    return digest(scope.owner, scope.agent_id, scope.run_id)


def entity_uid(owner: str, name: str) -> str:
    return entity_uid_of_key(owner, name_key(name))


def former_entity_uid(owner: str, name: str) -> str:
    """In format 1, "O-" was stored under "O"."""
    return entity_uid_of_key(owner, unsigned_key(name))


def entity_uid_of_key(owner: str, key: str) -> str:
    """The owner's own id, "I" and "me" all name one entity."""
    if key in _SELF_NAMES or key == _own_name(owner):
        key = SELF
    return digest(owner, key)


@text_cache(1024)
def _own_name(owner: str) -> str | None:
    kind, _, name = owner.partition(":")
    return name_key(name) if kind == "user" else None


@text_cache(4096)
def _relation_digest(relation: str) -> str:
    return digest(relation, size=6)


def slot_key(entity: str, relation: str) -> str:
    """One entity's values for one relation. An edge's own key starts with it, so one index serves both."""
    return f"{entity}/{_relation_digest(relation)}/"


def term_token(owner: str, term: str) -> str:
    """A search term as the full-text index holds it.

    Salting with the owner gives each owner postings of their own, and leaves nothing that Lucene could read as syntax.
    """
    return blake2b(f"{owner}\0{term}".encode(), digest_size=6).hexdigest()


def relation_marker(relation: str) -> str:
    """The term under which facts with this relation are indexed."""
    return f"#relation:{relation}"


def speaker_marker(term: str) -> str:
    """The term under which facts are indexed whose speaker has this term in their name."""
    return f"#speaker:{term}"


def type_marker(entity_type: str) -> str:
    """The term under which facts that mention an entity of this type are indexed."""
    return f"#type:{name_key(entity_type).replace(' ', '_')}"
