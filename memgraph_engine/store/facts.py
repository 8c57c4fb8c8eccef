"""A stored fact and its sources, to and from Neo4j's flat properties."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.instants import OPEN_END, UNKNOWN_START, Instant
from memgraph_engine.rules.keys import slot_key
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.statements import Belief, Edge, Interval, Statement
from memgraph_engine.rules.words import searched_text
from memgraph_engine.store.transaction import check_not_erased

WORKING = "working"


@dataclass(slots=True)
class Fact:
    """One version of a memory. `belief` is the latest one, unless a read has asked for an earlier `known_at`."""

    statement: Statement
    belief: Belief
    owner: str
    text: str
    kind: str
    role: str
    speaker: str | None
    confidence: float
    quality: float
    created_at: Instant
    updated_at: Instant
    last_said_at: Instant
    """The latest submission that gave no dates of its own."""
    turn: str
    """The first source, and below its place in the conversation: ranking reads them without a hop."""
    sitting: str | None
    position: int
    event_at: Instant | None = None
    expires_at: Instant = OPEN_END
    mentions: tuple[str, ...] = ()
    version: int = 1
    latest: bool = True
    edited: bool = False
    """This version came from `update`, and not from bookkeeping such as a settled conflict."""
    listed: bool = True
    """False for what is not a memory: a remark, or an imported relation, which is an edge."""
    passing: bool = False
    """It is a remark: something that a user typed and no reader kept. Only `recall` finds it."""
    lasting: float | None = None
    """The chance that it matters months later. None if it was not rated."""
    change: float | None = None
    """The chance that it tells of a change."""
    quote: str | None = None
    """The sentences of its text that last, where others do not."""
    label: str | None = None
    """Whose and what it is. The local reader gives only "rule" or "safety"."""
    cues: str | None = None
    """The kinds of request that it bears on. They are searched, and never shown. Not None if a model has read it."""
    standing: bool = False
    pasted: bool = False
    """Some of its words are not its speaker's own."""
    pinned: bool | None = None
    """What a person said of `standing`. No reader overrules it."""
    forgotten_at: Instant | None = None
    """When the user asked that it be forgotten. No read but `get` and the review queue shows it."""
    imported: bool = False
    metadata_edits: dict[str, Any] | None = None
    """What `update` merged over each source's metadata."""
    corrects: tuple[str, ...] = ()
    named_by: tuple[str, ...] = ()
    """Ids of the facts that name this one in `supersedes` or `corrects`."""
    uses: int = 0
    used_at: Instant | None = None
    protected: bool = False
    archived_at: Instant | None = None
    """When consolidation put it away. Reads of an earlier time, on either clock, still see it."""
    has_findings: bool = False
    """Consolidation has linked it to a duplicate or a conflict: see store/findings.py."""

    @property
    def uid(self) -> str:
        return self.statement.uid

    @property
    def id(self) -> str:
        return self.statement.id

    @property
    def key(self) -> str:
        return self.statement.key

    @property
    def believed(self) -> bool:
        return self.statement.is_believed(None)

    @property
    def shown_label(self) -> str | None:
        is_news = self.cues is not None and not self.text.startswith(f"{self.label}:")
        return self.label if is_news else None

    @property
    def searched_text(self) -> str:
        return searched_text(self.text, self.label, self.cues)

    @property
    def has_vector(self) -> bool:
        return self.listed or self.passing

    def hidden_from(self, known_at: Instant | None = None) -> Instant:
        """When it expires or is archived. The stored `expires_at` holds this, so that queries need test only that."""
        if self.forgotten_at is not None:
            return UNKNOWN_START
        if self.protected:
            return OPEN_END
        if self.archived_at is None or (known_at is not None and known_at < self.archived_at):
            return self.expires_at
        return min(self.expires_at, self.archived_at)

    def lapses_at(self, known_at: Instant | None = None) -> Instant | None:
        """What its statement's field of that name must be."""
        if not self.protected and self.expires_at != OPEN_END:
            return self.expires_at
        if not self.protected and self.kind == WORKING:
            is_archived = self.archived_at is not None and (known_at is None or self.archived_at <= known_at)
            return self.archived_at if is_archived else OPEN_END
        # The end of an imported row says that something replaced it.
        return None if self.statement.told_to is None or self.imported else OPEN_END

    @property
    def is_state(self) -> bool:
        """Whether its start says when it began to hold, and not only when it was mentioned."""
        statement = self.statement
        if statement.told_from is not None and self.kind != "episodic":
            return True
        return not statement.says_more and any(edge.exclusive and not edge.claim.incidental for edge in statement.edges)

    @property
    def names(self) -> list[str]:
        """Every entity that it mentions, as told."""
        claims = [edge.claim for edge in self.statement.edges]
        told = [name for claim in claims for name in (claim.subject, claim.object) if name is not None]
        return list(dict.fromkeys([*told, *self.mentions]))


@dataclass(frozen=True, slots=True)
class Source:
    """One submission of a fact."""

    turn: str
    scope: Scope
    metadata: dict[str, Any] | None
    said_at: Instant
    role: str
    speaker: str | None
    text: str

    @classmethod
    def from_values(cls, values: Sequence[Any]) -> "Source":
        turn, user, agent, run, metadata, said_at, role, speaker, text = values
        check_not_erased(turn, said_at, role, text)
        return cls(turn, Scope(user, agent, run), metadata and json.loads(metadata), said_at, role, speaker, text)


_STATEMENT_FIELDS = [field.name for field in fields(Statement) if field.name != "edges"]
_FLAT_FIELDS = [field.name for field in fields(Fact) if field.name not in ("statement", "belief", "metadata_edits")]
_LEFT_OUT_IF = {"uses": 0, "protected": False, "has_findings": False, "passing": False, "standing": False}
_LEFT_OUT_IF |= {"pasted": False}
_ALWAYS_STORED = ("uid", "id", "text", "role", "confidence", "said_at", "valid_to", "retracted_at", "expires_at")
_CLAIM_FIELDS = [field.name for field in fields(Claim)]


def to_json(value: Any) -> str | None:
    """Neo4j properties cannot hold nested maps, nulls in lists, or integers past 64 bits."""
    return None if value is None else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fact_properties(fact: Fact) -> dict[str, Any]:
    """Empty lists are left out (as None), which keeps the node small."""
    statement, belief = fact.statement, fact.belief
    edges = [
        [_claim_values(edge.claim), edge.subject, edge.relation, edge.object, edge.exclusive_by_default, *interval]
        for edge, interval in zip(statement.edges, belief.edge_intervals, strict=True)
    ]
    properties = {
        **{name: getattr(statement, name) for name in _STATEMENT_FIELDS},
        **{name: getattr(fact, name) for name in _FLAT_FIELDS},
        **{name: getattr(fact, name) or None for name in _LEFT_OUT_IF},
        "expires_at": fact.hidden_from(),
        "told_expires_at": None if fact.hidden_from() == fact.expires_at else fact.expires_at,
        "claims": to_json(edges or None),
        "metadata_edits": to_json(fact.metadata_edits),
        "is_state": fact.is_state,
        "edge_count": len(edges),
        "valid_from": belief.interval.start,
        "valid_to": belief.interval.end,
        "superseded_by": belief.superseded_by,
        "conflicts": belief.conflicts,
        "paused": flat_pauses(belief.pauses) or None,
        "edge_pauses": to_json(belief.edge_pauses or None),
    }
    return {name: (list(value) or None) if isinstance(value, tuple) else value for name, value in properties.items()}


def flat_pauses(pauses: Sequence[Interval]) -> list[Instant]:
    return [instant for pause in pauses for instant in pause]


def pauses_from(flat: Sequence[Instant] | None) -> tuple[Interval, ...]:
    return tuple(map(Interval, flat[::2], flat[1::2])) if flat else ()


def _claim_values(claim: Claim) -> list[Any]:
    return [getattr(claim, name) for name in _CLAIM_FIELDS]


def edges_from_json(claims: str | None) -> list[tuple[Edge, Interval]]:
    return [
        (Edge(Claim(told[0], told[1], told[2], Stance(told[3]), *told[4:]), *resolved), Interval(start, end))
        for told, *resolved, start, end in json.loads(claims or "[]")
    ]


def fact_from_properties(stored: Mapping[str, Any]) -> Fact:
    values = dict(stored)
    check_not_erased(*(values[name] for name in _ALWAYS_STORED))
    for name in ("supersedes", "coexists", "mentions", "corrects", "named_by", "superseded_by", "conflicts"):
        values[name] = tuple(values[name] or ())
    values |= {name: values[name] or usual for name, usual in _LEFT_OUT_IF.items()}
    if values["told_expires_at"] is not None:
        values["expires_at"] = values["told_expires_at"]
    edges = edges_from_json(values["claims"])
    interval = Interval(values["valid_from"], values["valid_to"])
    edge_pauses = tuple(tuple(Interval(*pause) for pause in one) for one in json.loads(values["edge_pauses"] or "[]"))
    pauses = pauses_from(values["paused"]), edge_pauses
    return Fact(
        Statement(edges=tuple(edge for edge, _ in edges), **{name: values[name] for name in _STATEMENT_FIELDS}),
        Belief(interval, tuple(held for _, held in edges), values["superseded_by"], values["conflicts"], *pauses),
        metadata_edits=json.loads(values["metadata_edits"] or "null"),
        **{name: values[name] for name in _FLAT_FIELDS},
    )


def edge_stamps(fact: Fact) -> list[dict[str, Any]]:
    """How to find each RELATES edge of a fact, and the properties that change with the timeline."""
    statement = fact.statement
    return [
        {
            "key": edge.key,
            "fact": fact.uid,
            "index": index,
            "valid_from": interval.start,
            "valid_to": interval.end,
            "paused": flat_pauses(fact.belief.pauses_of_edge(index)) or None,
            "said_at": statement.said_at,
            "recorded_at": statement.recorded_at,
            "retracted_at": statement.retracted_at,
            "expires_at": fact.hidden_from(),
        }
        for index, (edge, interval) in enumerate(zip(statement.edges, fact.belief.edge_intervals, strict=True))
    ]


def edge_rows(fact: Fact) -> list[dict[str, Any]]:
    """The RELATES edges of a fact. A negation with no object is a loop on its subject."""
    return [
        {
            "subject": edge.subject,
            "object": edge.object or edge.subject,
            "properties": {
                **stamps,
                "id": fact.id,
                "owner": fact.owner,
                "subject": edge.claim.subject,
                "predicate": edge.claim.predicate,
                "object": edge.claim.object,
                "relation": edge.relation,
                "stance": edge.claim.stance.value,
                "back_key": edge.object and slot_key(edge.object, edge.relation),
                "exclusive_slot": edge.slot if edge.exclusive else None,
            },
        }
        for edge, stamps in zip(fact.statement.edges, edge_stamps(fact), strict=True)
    ]
