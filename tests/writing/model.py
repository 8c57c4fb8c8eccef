"""A small model of docs/ideas.md on stated facts. It shares no code with the engine, and asks point by point."""

from dataclasses import dataclass

EXCLUSIVE_IN_ONTOLOGY = {"lives_in", "works_at"}


@dataclass(frozen=True)
class Told:
    """Times are years. Two statements of one subject and predicate never share a timestamp."""

    subject: str
    predicate: str
    object: str
    timestamp: int
    valid_from: int | None = None
    valid_to: int | None = None
    exclusive: bool | None = None

    @property
    def order(self):
        return self.valid_from or self.timestamp, self.timestamp

    @property
    def start(self):
        return self.order[0]


def true_at(statements, reference, known_at=None):
    known = [told for told in statements if known_at is None or told.timestamp <= known_at]
    answer = set()
    for slot in {(told.subject, told.predicate) for told in known}:
        rivals = sorted((told for told in known if (told.subject, told.predicate) == slot), key=lambda t: t.timestamp)
        overrides = [told.exclusive for told in rivals if told.exclusive is not None]
        exclusive = overrides[-1] if overrides else slot[1] in EXCLUSIVE_IN_ONTOLOGY
        news = []
        for told in sorted(rivals, key=lambda told: told.order):
            if not any(_repeats(told, earlier, news, exclusive) for earlier in news):
                news.append(told)
        answer |= {(*slot, told.object) for told in news if _holds(told, reference, news, exclusive)}
    return answer


def _repeats(told, earlier, news, exclusive):
    if told.object != earlier.object or told.timestamp < earlier.timestamp:
        return False
    if told.valid_from:
        return (told.valid_from, told.valid_to) == (earlier.valid_from, earlier.valid_to)
    return _holds(earlier, told.timestamp, news, exclusive)


def _holds(told, at, news, exclusive):
    if not told.start <= at < (told.valid_to or 10_000):
        return False
    later = [other for other in news if other.order > told.order and other.start <= at]
    return not exclusive or not any(_displaces(other, told, at, news) for other in later)


def _displaces(later, told, at, news):
    """A value with an end does so only while it has not ended itself."""
    if later.valid_to and not _lasts(later, at, news):
        return False
    if later.object != told.object:
        return not _in_conflict(told, later)
    before = [other for other in news if other.order < later.order]
    return any(
        other.order > told.order and other.valid_to and _displaces(other, told, later.start, before) for other in before
    )


def _lasts(told, at, news):
    for_good = (other for other in news if other.order > told.order and other.start <= at and not other.valid_to)
    return at < told.valid_to and not any(_displaces(other, told, at, news) for other in for_good)


def _in_conflict(told, later):
    return bool(later.valid_from) and (later.valid_from == told.valid_from or later.valid_from < (told.valid_to or 0))


def random_slot(random, subject, years, count):
    """Statements of one subject and one predicate, with repeats, in random order."""
    predicate, objects, overrides = random.choice(
        [
            ("lives_in", ["Oslo", "Lima"], [None]),
            ("lives_in", ["Oslo", "Lima", "Pune"], [None]),
            ("likes", ["tea", "jazz"], [None]),
            ("codename", ["Heron", "Lynx"], [True]),
            ("works_at", ["Acme", "Birch"], [False]),
            ("works_at", None, [None, True, False]),
        ]
    )
    statements = []
    for index, timestamp in enumerate(random.sample(years, count)):
        start = random.choice(years) if random.random() < 0.45 else None
        end = start + random.randint(1, 4) if start and random.random() < 0.4 else None
        value = random.choice(objects) if objects else f"Firm {index}"
        statements.append(Told(subject, predicate, value, timestamp, start, end, random.choice(overrides)))
    return statements


def as_call(told, **scope):
    times = {name: getattr(told, name) for name in ("timestamp", "valid_from", "valid_to")}
    return {**vars(told), **{name: year and str(year) for name, year in times.items()}, **scope}
