"""The timeline: from dated statements to when each one holds. docs/ideas.md states the rules in words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.instants import OPEN_END, UNKNOWN_START, Instant
from memgraph_engine.rules.statements import Belief, Edge, Interval, Statement

_AFFIRMING = (Stance.HOLDS, Stance.CHANGED, Stance.DOUBTFUL)


@dataclass(slots=True)
class _Value:
    """One edge of one statement, while its interval is being worked out."""

    statement: Statement
    edge: Edge
    start: Instant
    end: Instant
    cut_at: Instant
    """When a statement that names it in `supersedes` begins."""
    ended_by: set[str] = field(default_factory=set)
    conflicts: set[str] = field(default_factory=set)
    displaced_by: list["_Value"] = field(default_factory=list)
    """Temporary values."""
    pauses: tuple[Interval, ...] = ()

    @property
    def stance(self) -> Stance:
        return self.edge.claim.stance

    @property
    def interval(self) -> Interval:
        return Interval(self.start, self.end)

    @property
    def tenure(self) -> Interval:
        """When it can keep another value out."""
        return Interval(self.statement.start, min(self.end, self.cut_at, _lapse(self.statement)))

    def is_displaced(self, at: Instant) -> bool:
        return any(other.tenure.covers(at) for other in self.displaced_by)

    def give_way(self, later: "_Value") -> None:
        if later.statement.lapses_at is None:
            self.end_at(later.statement)
        else:
            self.displaced_by.append(later)

    def end_at(self, successor: Statement) -> None:
        end = max(successor.start, self.start)
        if end < self.end:
            self.end, self.ended_by = end, {successor.id}
        elif end == self.end:
            self.ended_by.add(successor.id)


def resolve(statements: Iterable[Statement], known_at: Instant | None = None) -> dict[str, Belief]:
    """What is believed of each statement at `known_at`, by uid. Those not believed then are left out.

    The order of the input does not matter. A belief is right if the input holds the statement's rivals: the others
    in its slots, and those that name it or them in `supersedes`.
    """
    believed = [statement for statement in statements if statement.is_believed(known_at)]
    successors: dict[str, list[Statement]] = defaultdict(list)
    for statement in believed:
        for target in statement.supersedes:
            successors[target].append(statement)
    values: dict[str, list[_Value]] = {}
    slots: dict[str, list[_Value]] = defaultdict(list)
    for statement in believed:
        cut_at = min((successor.start for successor in successors[statement.id]), default=OPEN_END)
        values[statement.uid] = [_Value(statement, edge, *statement.told_interval, cut_at) for edge in statement.edges]
        for value in values[statement.uid]:
            slots[value.edge.slot].append(value)

    exclusive = {key for key, slot in slots.items() if is_exclusive([(v.statement, v.edge) for v in slot])}
    for key, slot in slots.items():
        _order_slot(slot, key in exclusive)
    for statement in believed:
        for value in values[statement.uid]:
            value.start, value.end = _cut(statement, value.interval, successors[statement.id])
    displaced = [value for slot in slots.values() for value in slot if value.displaced_by]
    for value, tenures in [(value, [other.tenure for other in value.displaced_by]) for value in displaced]:
        _pause(value, tenures)
    for key in exclusive:
        _flag_overlaps(slots[key])
    return {s.uid: _belief(s, values[s.uid], successors[s.id]) for s in believed}


def is_exclusive(slot: Sequence[tuple[Statement, Edge]]) -> bool:
    """The latest `exclusive=` given for a slot stands; with none, the ontology's word at the latest write."""
    declared = [pair for pair in slot if pair[1].claim.exclusive is not None]
    _, edge = max(declared or slot, key=lambda pair: (pair[0].recorded_at, pair[0].sequence))
    return edge.exclusive


def _lapse(statement: Statement) -> Instant:
    return OPEN_END if statement.lapses_at is None else statement.lapses_at


def _told_order(statement: Statement) -> tuple[Instant, int]:
    return statement.said_at, statement.sequence


def _order_slot(slot: list[_Value], exclusive: bool) -> None:
    live = sorted(
        (value for value in slot if value.stance not in (Stance.PAST, Stance.PLANNED)),
        key=lambda value: (value.start, *_told_order(value.statement)),
    )
    running: dict[str | None, list[_Value]] = {}
    for later in live:
        # Where values accumulate, a value meets only its own negation and that of all values.
        meets_all = exclusive or later.edge.object is None
        earlier = _still_running(running, list(running) if meets_all else [later.edge.object, None], later.start)
        if repeated := [value for value in earlier if _repeats(later, value)]:
            later.end = max(value.end for value in repeated)
        else:
            ended = [value for value in earlier if _ends(later, value, exclusive) or _comes_back(later, value)]
            for value in ended:
                if not _was_told_knowing(value, later):
                    value.give_way(later)
        running.setdefault(later.edge.object, []).append(later)
    _apply_back_dated_changes(live, exclusive)
    for value in slot:
        if value.stance is Stance.PAST:
            _place_in_the_past(value, live if exclusive else [])


def _still_running(running: dict[str | None, list[_Value]], objects: list[str | None], at: Instant) -> list[_Value]:
    """The values with these objects that have not ended before `at`. Those that have are dropped from `running`."""
    found = []
    for name in objects:
        if kept := [value for value in running.pop(name, ()) if value.end >= at]:
            running[name] = kept
            found += kept
    return found


def _repeats(later: _Value, earlier: _Value) -> bool:
    """Words said again, with no dates, while they held. They change nothing, whichever submission was stored first."""
    new, old = later.statement, earlier.statement
    return (
        (new.told_from, new.told_to) == (None, None)
        and new.key == old.key != ""
        and (later.edge.object, later.stance) == (earlier.edge.object, earlier.stance)
        and _told_order(old) < _told_order(new)
        and later.start < min(earlier.end, earlier.cut_at)
        and _lapse(new) <= _lapse(old)
        and not earlier.is_displaced(later.start)
    )


def _comes_back(later: _Value, earlier: _Value) -> bool:
    """A value that is told again while it is displaced goes on from there, and must not also resume."""
    is_same = later.edge.object == earlier.edge.object and later.stance in (Stance.HOLDS, Stance.CHANGED)
    return is_same and later.statement is not earlier.statement and earlier.is_displaced(later.start)


def _ends(later: _Value, earlier: _Value, exclusive: bool) -> bool:
    new, old = later.statement, earlier.statement
    if new is old or new.id in old.supersedes or later.stance is Stance.DOUBTFUL:
        return False
    same_object = later.edge.object == earlier.edge.object
    if later.stance is Stance.NEGATED:
        return earlier.stance in _AFFIRMING and (same_object or later.edge.object is None)
    if earlier.stance is Stance.NEGATED:
        # "I left Acme" is old news once a new employer is named, unless both were said in one breath.
        return same_object or ((exclusive or earlier.edge.object is None) and new.said_at > old.said_at)
    return exclusive and not same_object and not _dates_disagree(new, old)


def _dates_disagree(new: Statement, old: Statement) -> bool:
    if new.told_from is None:
        return new.start == UNKNOWN_START  # Nothing says which of two values with only an end came first.
    return new.told_from == old.told_from or (old.told_to is not None and new.told_from < old.told_to)


def _is_back_dated_change(value: _Value) -> bool:
    statement = value.statement
    return value.stance in (Stance.CHANGED, Stance.NEGATED) and UNKNOWN_START < statement.start < statement.said_at


def _was_told_knowing(change: _Value, other: _Value) -> bool:
    """Whether `other` starts later only by assumption, and was already said when `change` reported a change."""
    return (
        _is_back_dated_change(change)
        and other.statement.told_from is None
        and _told_order(other.statement) < _told_order(change.statement)
    )


def _apply_back_dated_changes(live: list[_Value], exclusive: bool) -> None:
    changes = sorted(filter(_is_back_dated_change, live), key=lambda value: _told_order(value.statement))
    for change in changes:
        for value in live:
            was_current = value.end >= change.statement.said_at
            if (
                value.start >= change.start
                and was_current
                and _was_told_knowing(change, value)
                and _ends(change, value, exclusive)
            ):
                value.start = UNKNOWN_START
                value.give_way(change)


def _place_in_the_past(value: _Value, rivals: list[_Value]) -> None:
    statement = value.statement
    if statement.told_from is None:
        value.start = UNKNOWN_START
    if statement.told_to is None:
        following = [
            rival.start
            for rival in rivals
            if rival.stance in _AFFIRMING and rival.edge.object != value.edge.object and rival.start > value.start
        ]
        value.end = max(value.start, min([statement.said_at, *following]))


def _cut(statement: Statement, interval: Interval, successors: list[Statement]) -> Interval:
    """Apply `supersedes=`, which always counts as a change that says so."""
    if not successors:
        return interval
    change = min(successor.start for successor in successors)
    if statement.told_from is None and change < interval.start:
        return Interval(UNKNOWN_START, change)
    return Interval(interval.start, max(interval.start, min(interval.end, change)))


def _pause(value: _Value, tenures: list[Interval]) -> None:
    """A value that never resumes has simply ended."""
    stretches = value.interval.without(tenures)
    end = stretches[-1].end if stretches else value.start
    if end < value.end:
        rivals = zip(value.displaced_by, tenures, strict=True)
        value.ended_by = {other.statement.id for other, tenure in rivals if tenure.covers(end)}
        value.end = end
    value.pauses = tuple(value.interval.without(stretches))


def _overlap(first: _Value, second: _Value) -> bool:
    shared = Interval(max(first.start, second.start), min(first.tenure.end, second.tenure.end))
    return bool(shared.without((*first.pauses, *second.pauses)))


def _flag_overlaps(slot: list[_Value]) -> None:
    """Whatever still overlaps in an exclusive slot is a conflict."""
    values = sorted((value for value in slot if value.stance in _AFFIRMING), key=lambda value: value.start)
    for index, first in enumerate(values):
        for position in range(index + 1, len(values)):
            second = values[position]
            if second.start >= first.end:
                break
            one, other = first.statement, second.statement
            settled = one is other or one.id in other.coexists or other.id in one.coexists
            if not settled and first.edge.object != second.edge.object and _overlap(first, second):
                first.conflicts.add(other.id)
                second.conflicts.add(one.id)


def _belief(statement: Statement, values: list[_Value], successors: list[Statement]) -> Belief:
    main = [value for value in values if not value.edge.claim.incidental]
    superseded_by = {successor.id for successor in successors}
    pauses: list[Interval] = []
    if main and not statement.says_more:
        interval = Interval(min(value.start for value in main), max(value.end for value in main))
        if interval.end != OPEN_END:
            superseded_by.update(*(value.ended_by for value in main))
        if any(value.pauses for value in main):
            pauses = interval.without(held for value in main for held in value.interval.without(value.pauses))
    else:
        interval = _cut(statement, statement.told_interval, successors)
    return Belief(
        interval,
        tuple(value.interval for value in values),
        tuple(sorted(superseded_by)),
        tuple(sorted({other for value in values for other in value.conflicts})),
        tuple(pauses),
        tuple(value.pauses for value in values) if any(value.pauses for value in values) else (),
    )
