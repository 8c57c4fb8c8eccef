"""One owner's memory, as docs/time.md and docs/graph.md tell it. It shares no code with the engine.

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


@dataclass
class Version:
    recorded: float
    value: str
    supersedes: frozenset = frozenset()
    edited: bool = False
    retracted: float = inf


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

    def interval(self, one):
        end = self._end(one)
        if (cut := self._cut(one)) < one.start and one.valid_from is None:
            return -inf, cut
        return one.start, max(one.start, min(end, cut))

    def holds(self, one, at):
        start, end = self.interval(one)
        return start <= at < end

    def successors(self, one):
        return [other for other, version in self.versions.items() if one.id in version.supersedes]

    def conflicts(self, one):
        (start, end), others = self.interval(one), ((other, *self.interval(other)) for other in self._rivals(one))
        return [other for other, since, until in others if max(start, since) < min(end, until)]

    def _cut(self, one):
        return min((other.start for other in self.successors(one)), default=inf)

    def _end(self, one, before=(inf, inf)):
        """By its own dates, and by the values that come after it and before `before`."""
        told_ends = [self._end(earlier, _order(one)) for earlier in self._repeated_by(one)]
        later = [other for other in self._rivals(one) if _order(one) < _order(other) < before]
        ends = [other.start for other in later if self._ends(other, one)]
        return min([max(told_ends, default=inf if one.valid_to is None else one.valid_to), *ends])

    def _ends(self, later, one):
        if later.id in self.versions[one].supersedes or self._repeated_by(later):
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
        return [other for other in earlier if one.start < min(self._end(other, _order(one)), self._cut(other))]

    def _rivals(self, one):
        return [
            other
            for other, version in self.versions.items()
            if other.predicate == one.predicate == EXCLUSIVE
            and other.subject in self.owner.names_of(one.subject)
            and version.value != self.versions[one].value
        ]


def _order(one):
    return one.start, one.said


class Owner:
    def __init__(self):
        self.memories: list[Remembered] = []
        self.is_merged = False
        self.erased: list[str] = []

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
        same = [one for one in belief.versions if one.text == new.text]
        if new.valid_from is None:
            return [one for one in same if belief.holds(one, new.said)]
        return [one for one in same if (one.valid_from, one.valid_to) == (new.valid_from, new.valid_to)]

    def repeat(self, one, new):
        one.submissions += new.submissions
        supersedes = one.versions[-1].supersedes | new.versions[0].supersedes - {one.id}
        if supersedes != one.versions[-1].supersedes or one.merged_into:
            one.revise(new.said, supersedes=supersedes)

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
            if again := [told for told in undated if told.at >= end]:
                one.submissions = [told for told in one.submissions if told not in again]
                at = again[0].at
                versions = [Version(at, one.versions[-1].value)]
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
            one.submissions = [told for told in one.submissions if told.run != run]
            one.versions = [v for v in one.versions if any(told.at <= v.retracted for told in one.submissions)]
        self.erase([one for one in self.memories if not one.submissions])
