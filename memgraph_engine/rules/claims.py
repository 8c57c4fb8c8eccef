"""What a statement asserts about the world."""

from dataclasses import dataclass
from enum import StrEnum

SELF = "user"
"""The name under which claims speak of the owner."""

STATED_FACT = "fact"
"""The role of what came through add_fact: it is part of no conversation."""


class Stance(StrEnum):
    """How a claim bears on the other values of its subject and predicate."""

    HOLDS = "holds"
    """It is so. If the predicate is exclusive, earlier values end."""
    CHANGED = "changed"
    """It says that it is a change: with a past date, it also ends the value that was current when it was told."""
    DOUBTFUL = "doubtful"
    """It may be a change. It ends nothing, and conflicts with the value that it would have ended."""
    PAST = "past"
    """It was so once. It ends nothing, and is over by the time it is told."""
    NEGATED = "negated"
    """It is not so, or no longer. It ends the same value; with no object, every value. It is never walked."""
    PLANNED = "planned"
    """A plan or a wish. It ends nothing, nothing ends it, and it is never walked."""


@dataclass(frozen=True, slots=True)
class Claim:
    subject: str
    predicate: str
    object: str | None
    stance: Stance = Stance.HOLDS
    subject_type: str | None = None
    object_type: str | None = None
    exclusive: bool | None = None
    """None asks the ontology."""
    incidental: bool = False
    """Said in passing, like the sister in "my sister Ana lives in Oslo": it does not keep its fact current."""
