"""The claims that a message is read against, indexed so that reading one does not go through them all."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.words import name_key, terms

AFFIRMING = (Stance.HOLDS, Stance.CHANGED, Stance.DOUBTFUL)
MAX_KNOWN = 1000

_Key = tuple[str, str | Instant]


@dataclass(frozen=True, slots=True)
class KnownClaim:
    claim: Claim
    text: str
    said_at: Instant


class KnownClaims:
    """The latest claims that affirm a value. Every look-up gives the oldest first."""

    def __init__(self, claims: Iterable[KnownClaim] = ()) -> None:
        self._numbers = count()
        self._claims: dict[int, KnownClaim] = {}
        self._index: dict[_Key, dict[int, KnownClaim]] = {}
        for known in claims:
            self.add(known)

    def __iter__(self) -> Iterator[KnownClaim]:
        return iter(self._claims.values())

    def __reversed__(self) -> Iterator[KnownClaim]:
        return reversed(self._claims.values())

    def add(self, known: KnownClaim) -> None:
        if known.claim.stance not in AFFIRMING or not known.claim.object:
            return
        number = next(self._numbers)
        self._claims[number] = known
        for key in _keys(known):
            self._index.setdefault(key, {})[number] = known
        if len(self._claims) > MAX_KNOWN:
            self._remove(next(iter(self._claims)))

    def end(self, subject: str, predicate: str, *, only: str | None = None, sparing: str | None = None) -> None:
        """Forget the values of a slot: all, only one, or all but one."""
        for number, known in list(self._index.get(_slot(subject, predicate), {}).items()):
            value = name_key(known.claim.object or "")
            if (only is None or value == name_key(only)) and (sparing is None or value != name_key(sparing)):
                self._remove(number)

    def of(self, subject: str, predicate: str | None = None) -> list[KnownClaim]:
        return self._under([("subject", name_key(subject)) if predicate is None else _slot(subject, predicate)])

    def naming(self, name: str) -> list[KnownClaim]:
        """As subject or as object, in any spelling."""
        return self._under([("subject", name_key(name)), ("object", name_key(name))])

    def with_value(self, name: str) -> list[KnownClaim]:
        return [known for known in self._under([("object", name_key(name))]) if known.claim.object == name]

    def with_any_in_value(self, wanted: Iterable[str]) -> list[KnownClaim]:
        return self._under([("term", term) for term in wanted])

    def with_first_name(self, key: str) -> list[KnownClaim]:
        return self._under([("first", key)])

    def said_at(self, instant: Instant) -> list[KnownClaim]:
        return self._under([("said", instant)])

    def _under(self, keys: Iterable[_Key]) -> list[KnownClaim]:
        found: dict[int, KnownClaim] = {}
        for key in keys:
            found |= self._index.get(key, {})
        return [found[number] for number in sorted(found)]

    def _remove(self, number: int) -> None:
        for key in _keys(self._claims.pop(number)):
            del self._index[key][number]


def first_name(name: str) -> str:
    return name_key(name).partition(" ")[0]


def _slot(subject: str, predicate: str) -> _Key:
    return f"values of {predicate}", name_key(subject)


def _keys(known: KnownClaim) -> set[_Key]:
    subject, value = known.claim.subject, known.claim.object or ""
    return {
        ("subject", name_key(subject)),
        ("object", name_key(value)),
        ("first", first_name(subject)),
        ("first", first_name(value)),
        ("said", known.said_at),
        _slot(subject, known.claim.predicate),
        *(("term", term) for term in terms(value)),
    }
