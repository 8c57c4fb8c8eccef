"""What goes into extraction, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from memgraph_engine.reading.known_claims import KnownClaims
from memgraph_engine.rules.claims import Claim
from memgraph_engine.rules.instants import Instant


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    said_at: Instant
    role: str = "user"
    speaker: str | None = None
    """Who "I" is; None for the owner."""
    project: str | None = None
    """Qualifies unnamed subjects such as "the database"."""
    utc_offset: int = 0
    """Of the writer's clock, in microseconds."""

    @property
    def today(self) -> Instant:
        return self.said_at + self.utc_offset


@dataclass(frozen=True, slots=True)
class Proposal:
    """A statement that is worth keeping, before it has an id or a place on the timeline."""

    text: str
    span: tuple[int, int]
    """The characters of the message that it came from. They are erased with the fact."""
    quality: float
    kind: str = "semantic"
    claims: tuple[Claim, ...] = ()
    mentions: tuple[str, ...] = ()
    """Names of entities beside those in the claims."""
    same_as: tuple[tuple[str, str], ...] = ()
    """(alias, name) pairs that the text says are one entity."""
    valid_from: Instant | None = None
    """A past date in the text from which it holds."""
    valid_to: Instant | None = None
    event_at: Instant | None = None
    correction: bool = False
    """It corrects what was said: the value that its claims would end is retracted instead."""
    says_more: bool = False
    """The text says more than its claims do, so it stays current when they end."""
    passing: bool = False
    """It is only a remark. This and the fields below are set in keeping.py, and store/facts.py describes them."""
    lasting: float | None = None
    quote: str | None = None
    label: str | None = None
    cues: str | None = None
    standing: bool = False
    pasted: bool = False
    change: float | None = None


@dataclass(frozen=True, slots=True)
class Dropped:
    text: str
    rule: str


@dataclass(frozen=True, slots=True)
class Extraction:
    proposals: tuple[Proposal, ...] = ()
    dropped: tuple[Dropped, ...] = ()


@dataclass(slots=True)
class Background:
    """A bounded part of the owner's memory, for resolving "she", "my sister" and "the old one"."""

    claims: KnownClaims = field(default_factory=KnownClaims)
    recent: list[Message] = field(default_factory=list)
    """The conversation's last few messages, oldest first."""
    last_claims: Sequence[Claim] = ()
    """Those of the last of them that the user wrote."""
