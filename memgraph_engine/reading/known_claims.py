"""The claims that a message is read against, to learn who "my sister" is. The timeline says what holds, not this."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import name_key

AFFIRMING = (Stance.HOLDS, Stance.CHANGED, Stance.DOUBTFUL)
MAX_KNOWN = 1000


@dataclass(frozen=True, slots=True)
class KnownClaim:
    claim: Claim
    text: str


class KnownClaims:
    def __init__(self, claims: Iterable[KnownClaim] = ()) -> None:
        self._latest: deque[KnownClaim] = deque(maxlen=MAX_KNOWN)
        self._by_subject: dict[str, deque[Claim]] = defaultdict(lambda: deque(maxlen=MAX_KNOWN))
        for known in claims:
            self.add(known)

    def __iter__(self) -> Iterator[KnownClaim]:
        """The oldest first."""
        return iter(self._latest)

    def add(self, known: KnownClaim) -> None:
        if known.claim.stance in AFFIRMING and known.claim.object:
            self._latest.append(known)
            self._by_subject[name_key(known.claim.subject)].appendleft(known.claim)

    def of(self, subject: str) -> Iterable[Claim]:
        """The newest first."""
        return self._by_subject.get(name_key(subject), ())
