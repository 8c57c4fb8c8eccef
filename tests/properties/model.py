"""One owner's memory, as docs/ideas.md and docs/graph.md tell it. It shares no code with the engine.

Times are hours. Nothing is stored of when a memory holds: that is worked out from scratch for each question.
"""

from dataclasses import dataclass, field
from functools import cache
from math import inf

EXCLUSIVE = "lives_in"
TWO_NAMES = ("Ana", "Annie")


def sentence(subject, predicate, value):
    return f"{subject} {predicate.replace('_', ' ')} {value}"


@dataclass
class Submission:
    at: float
    run: str
    text: str
    brings_back: bool
    """It has no dates, and the memory has not been edited since."""
    expires: float = inf
    working: bool = False


@dataclass
class Version:
    recorded: float
    value: str
    supersedes: frozenset = frozenset()
    edited: bool = False
    retracted: float = inf
    expires: float = inf
    working: bool = False

    def last_as_long_as(self, submissions):
        """A memory lasts while any of its sources does."""
        self.expires = min(self.expires, max(told.expires for told in submissions))
        self.working |= all(told.working for told in submissions)


@dataclass(eq=False)
class Remembered:
    id: str | None
    subject: str
    predicate: str
    said: float
    valid_from: float | None
    valid_to: float | None
    versions: list[Version]
    submissions: list[Submission]
    merged_into: "Remembered | None" = field(default=None, repr=False)

    @property
    def start(self):
        return self.said if self.valid_from is None else self.valid_from

    @property
    def text(self):
        return self.text_of(self.versions[-1])

    def text_of(self, version):
        return sentence(self.subject, self.predicate, version.value)

    def version(self, known_at=inf):
        """None if it was not believed then."""
        return next(
            (v for v in self.versions if v.recorded <= known_at and (known_at < v.retracted or v.retracted == inf)),
            None,
        )

    def revise(self, now, **changes):
        last = self.versions[-1]
        self.versions.append(Version(**{**vars(last), "recorded": now, "edited": False, **changes}))
        last.retracted, self.merged_into = now, None


class Belief:
    """When each memory holds, by what was recorded at `known_at`."""

    def __init__(self, owner, known_at=inf):
        self.owner = owner
        self.versions = {one: version for one in owner.memories if (version := one.version(known_at))}
        self._end, self._repeated_by = cache(self._end), cache(self._repeated_by)
        self._overruling = cache(self._overruling)

    def interval(self, one):
        """From its start to the last time at which it holds."""
        start, end = self._span(one)
        stops = [at for at in (end, *(other.start for other in self._displacers(one))) if start < at <= end]
        return start, max((at for at in stops if self.holds(one, min(at, 10**9) - 0.001)), default=start)

    def holds(self, one, at):
        start, end = self._span(one)
        return start <= at < end and not self._is_displaced(one, at)

    def is_shown(self, one, at):
        return self.holds(one, at) and at < self.versions[one].expires

    def _span(self, one):
        end = self._end(one)
        if (cut := self._cut(one)) < one.start and one.valid_from is None:
            return -inf, cut
        return one.start, max(one.start, min(end, cut))

    def _is_temporary(self, one):
        return one.valid_to is not None or self.versions[one].expires < inf or self.versions[one].working

    def _displacers(self, one, before=(inf, inf)):
        return [other for other in self._overruling(one, before) if self._is_temporary(other)]

    def _is_displaced(self, one, at, before=(inf, inf)):
        return any(
            other.start <= at < min(self._end(other, before), self._cut(other), self.versions[other].expires)
            for other in self._displacers(one, before)
        )

    def _overruling(self, one, before):
        """Other values that come later, and the same value when it is told while this one is displaced."""
        later = [other for other in self._in_slot(one) if _order(one) < _order(other) < before]
        return [
            other
            for other in later
            if not self._repeated_by(other)
            and (
                self._ends(other, one)
                if other in self._rivals(one)
                else self._is_displaced(one, other.start, _order(other))
            )
        ]

    def successors(self, one):
        return [other for other, version in self.versions.items() if one.id in version.supersedes]

    def conflicts(self, one):
        edges = {at for other in self.versions for at in (*self._span(other), self.versions[other].expires)}
        times = [at for at in edges if self.is_shown(one, at)]
        return [other for other in self._rivals(one) if any(self.is_shown(other, at) for at in times)]

    def _cut(self, one):
        return min((other.start for other in self.successors(one)), default=inf)

    def _end(self, one, before=(inf, inf)):
        """By its own dates, and by the values that come after it and before `before`."""
        told_ends = [self._end(earlier, _order(one)) for earlier in self._repeated_by(one)]
        ends = [other.start for other in self._overruling(one, before) if not self._is_temporary(other)]
        return min([max(told_ends, default=inf if one.valid_to is None else one.valid_to), *ends])

    def _ends(self, later, one):
        if later.id in self.versions[one].supersedes:
            return False
        dated = later.valid_from is not None
        return not (dated and (later.valid_from == one.valid_from or later.valid_from < (one.valid_to or -inf)))

    def _repeated_by(self, one):
        """An edit or a deletion can leave a memory that only says again, with no dates, what held already."""
        same = [
            other
            for other, version in self.versions.items()
            if other.text_of(version) == one.text_of(self.versions[one])
        ]
        earlier = [
            other for other in same if one.valid_from is None and other.said < one.said and other.start < one.start
        ]
        return [
            other
            for other in earlier
            if one.start < min(self._end(other, _order(one)), self._cut(other))
            and self.versions[one].expires <= self.versions[other].expires
            and not self._is_displaced(other, one.start, _order(one))
        ]

    def _in_slot(self, one):
        names = self.owner.names_of(one.subject)
        return [
            other for other in self.versions if other.predicate == one.predicate == EXCLUSIVE and other.subject in names
        ]

    def _rivals(self, one):
        return [other for other in self._in_slot(one) if self.versions[other].value != self.versions[one].value]


def _order(one):
    return one.start, one.said


def _can_share(one, other):
    """Of a working memory with no date and a memory with one, either may last longer."""
    return not any(a.working and a.expires == inf > b.expires for a, b in ((one, other), (other, one)))


class Owner:
    def __init__(self):
        self.memories: list[Remembered] = []
        self.is_merged = False
        self.erased: list[str] = []
        self.keys: dict[str, list[Submission]] = {}
        """What was sent under each idempotency key."""

    def with_id(self, memory_id):
        (found,) = [one for one in self.memories if one.id == memory_id]
        return found

    def names_of(self, name):
        return TWO_NAMES if self.is_merged and name in TWO_NAMES else (name,)

    def knows_both_names(self):
        return {one.subject for one in self.memories} >= set(TWO_NAMES)

    def duplicates_of(self, one):
        return [other for other in self.memories if other.merged_into is one]

    def repeated_by(self, new):
        """The memories of which a new statement may be one more source."""
        belief = Belief(self)
        same = [
            one for one in belief.versions if one.text == new.text and _can_share(one.versions[-1], new.versions[0])
        ]
        if new.valid_from is None:
            return [one for one in same if belief.is_shown(one, new.said)]
        return [one for one in same if (one.valid_from, one.valid_to) == (new.valid_from, new.valid_to)]

    def repeat(self, one, new):
        one.submissions += new.submissions
        supersedes = one.versions[-1].supersedes | new.versions[0].supersedes - {one.id}
        last, told = one.versions[-1], new.versions[0]
        changes = {"supersedes": supersedes, "expires": max(last.expires, told.expires)}
        changes["working"] = last.working and told.working
        if any(getattr(last, name) != value for name, value in changes.items()) or one.merged_into:
            one.revise(new.said, **changes)

    def update(self, one, value, now):
        for duplicate in self.duplicates_of(one):
            duplicate.versions[-1].retracted = min(now, duplicate.versions[-1].retracted)
        for told in one.submissions:
            told.brings_back = False
        one.revise(now, value=value, edited=True)

    def bring_back(self, now):
        """A value that was told again after it ended has come back, as a new memory."""
        belief = Belief(self)
        for one in belief.versions:
            if belief.successors(one):
                continue
            end = belief.interval(one)[1]
            for duplicate in self.duplicates_of(one):
                if duplicate in belief.versions and belief.interval(duplicate)[1] > end:
                    duplicate.revise(now)
            undated = [told for told in one.submissions[1:] if told.brings_back]
            since = min(
                (told.at for told in undated if not belief.holds(one, told.at) and told.at > one.said), default=inf
            )
            if again := [told for told in undated if told.at >= since]:
                one.submissions = [told for told in one.submissions if told not in again]
                at = again[0].at
                last = one.versions[-1]
                versions = [Version(at, last.value, expires=last.expires, working=last.working)]
                versions[0].last_as_long_as(again)
                last.last_as_long_as(one.submissions)
                self.memories.append(Remembered(None, one.subject, one.predicate, at, None, None, versions, again))
                return self.bring_back(now)
        return None

    def erase(self, doomed):
        self.memories = [one for one in self.memories if one not in doomed]
        self.erased += [one.id for one in doomed]
        for one in self.memories:
            one.merged_into = None if one.merged_into in doomed else one.merged_into
        self.is_merged &= self.knows_both_names()

    def erase_run(self, run):
        for one in self.memories:
            gone = [told for told in one.submissions if told.run == run]
            one.submissions = [told for told in one.submissions if told.run != run]
            one.versions = [v for v in one.versions if any(told.at <= v.retracted for told in one.submissions)]
            for version in one.versions:
                if any(told.at <= version.retracted for told in gone):
                    version.last_as_long_as([told for told in one.submissions if told.at <= version.retracted])
        self.erase([one for one in self.memories if not one.submissions])
