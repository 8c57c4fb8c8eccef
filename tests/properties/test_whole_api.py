"""Every kind of write in random order, for three owners, with each kind of read checked against model.py.

The clock is ours, and a day passes for each write. Stated dates, explicit timestamps and questions each have their
own hour of the day, so only two stated dates can tie. tests/writing has statements that are repeated out of order.
"""

from datetime import UTC, datetime, timedelta
from math import inf, isinf
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import Phase, note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from memgraph_engine import InvalidInputError, NotFoundError
from memgraph_engine.rules import instants
from tests.properties.effort import seeded
from tests.properties.model import TWO_NAMES, Belief, Owner, Remembered, Submission, Version, sentence

DAY = 24
FIRST_DAY = datetime(2020, 1, 1, tzinfo=UTC)
OWNERS = [("user_id", "x"), ("user_id", "y"), ("agent_id", "x")]
RUNS = ["r1", "r2"]
VALUES = {"lives_in": ["Oslo", "Lima", "Paris"], "likes": ["tea", "jazz"]}

WRITES = {"add_fact": 5, "add": 4, "repeat": 4, "supersede": 2, "update": 3, "delete": 2, "delete_all": 1}
WRITES |= {"merge_or_undo": 2, "consolidate": 2, "export_and_import": 0.7, "reuse_key": 2}


def iso(hours):
    return None if hours is None or isinf(hours) else (FIRST_DAY + timedelta(hours=hours)).isoformat()


def to_the_second(text):
    """Stamps within one call differ by microseconds."""
    return text and datetime.fromisoformat(text).replace(microsecond=0).isoformat()


def texts(result):
    return {row["memory"] for row in result["results"]}


class WholeApi(RuleBasedStateMachine):
    def __init__(self, memory, clock, folder):
        super().__init__()
        self.memory, self.clock, self.backup = memory, clock, folder / "backup"
        self.owners = {name: Owner() for name in OWNERS}
        self.now = clock.hours = 5 * DAY
        self.has_backup = False
        memory.reset()

    @initialize(seed=st.integers(0, 2**32))
    def begin(self, seed):
        """In so few examples, Hypothesis's own draws would leave out whole rules, and mostly take first choices."""
        self.random = Random(seed)
        self.has_lifetimes = self.random.random() < 0.7
        self.next_day()

    @rule()
    def write(self):
        (name,) = self.random.choices(list(WRITES), WRITES.values())
        getattr(self, name)()

    def next_day(self):
        self.now = self.clock.hours = self.now + DAY
        (name,) = self.random.choices(OWNERS, [8, 1, 1])
        self.scope, self.owner = dict([name]), self.owners[name]

    def some_day(self):
        return self.now + DAY * self.random.choice([-8, -5, -4, -3, -2, -1, -1, 0, 1])

    def some_memory(self):
        believed = [one for one in self.owner.memories if one.version()]
        return self.random.choice(believed) if believed else None

    def call(self, method, *arguments, **named):
        note(f"{iso(self.now)[:10]} {method.__name__}{arguments} {named}")
        result = method(*arguments, **named)
        note(f"    {result}")
        return result

    def tell(self, *, as_text=False, like=None, supersedes=None, key=None):
        choose, owner = self.random.choice, self.owner
        subject, predicate = choose(["Ana", "Ana", "Annie"]), choose(["lives_in"] * 4 + ["likes"])
        claim = (
            (like.subject, like.predicate, like.versions[-1].value)
            if like
            else (subject, predicate, choose(VALUES[predicate]))
        )
        text, run, said = sentence(*claim), choose(RUNS), self.now
        start = choose([None, None, self.some_day() + 6])
        end = None if start is None else choose([None, None, start + DAY * choose([2, 6])])
        if choose([True, False, False]) and not any(
            one.text_of(v) == text for one in owner.memories for v in one.versions
        ):
            said = self.now - DAY * choose([1, 2, 4, 8]) + 12 + self.now / DAY / 60
        expires = choose([inf, inf, self.now + DAY * choose([1, 3, 9]) + 3]) if self.has_lifetimes else inf
        working = self.has_lifetimes and as_text and choose([True, False, False])
        sent = Submission(said, run, text, start is None, expires, working)
        named = {"valid_from": iso(start), "valid_to": iso(end), "supersedes": supersedes and supersedes.id}
        named |= {"timestamp": None if said == self.now else iso(said), "run_id": run, **self.scope}
        named |= {"expiration_date": iso(expires), "kind": "working" if working else None, "idempotency_key": key}
        named = {name: value for name, value in named.items() if value is not None}
        added = (
            self.call(self.memory.add, text, **named) if as_text else self.call(self.memory.add_fact, *claim, **named)
        )
        if key and self.adds_nothing(key, sent, added):
            return

        (written,) = added["results"]
        version = Version(
            said, claim[2], frozenset([supersedes.id] if supersedes else []), expires=expires, working=working
        )
        new = Remembered(written["id"], *claim[:2], said, start, end, [version], [sent])
        repeated = owner.repeated_by(new)
        assert (written["memory"], written["event"] == "NOOP") == (text, bool(repeated))
        if repeated:
            assert owner.with_id(new.id) in repeated
            owner.repeat(owner.with_id(new.id), new)
        else:
            owner.memories.append(new)

    def adds_nothing(self, key, sent, added):
        """The same words under a key are a retry. Other words are new, unless the key's first message was erased."""
        earlier = self.owner.keys.setdefault(key, [])
        stored = [id(told) for one in self.owner.memories for told in one.submissions]
        same = [told for told in earlier if told.text == sent.text]
        if any(id(told) not in stored for told in (*earlier[:1], *same)):
            assert (added["results"], added["warning_codes"]) == ([], ["deleted_earlier"])
        elif same:
            assert [row["event"] for row in added["results"]] == ["NOOP"]
        else:
            earlier.append(sent)
            return False
        return True

    def reuse_key(self):
        self.tell(as_text=True, key=self.random.choice("12"))

    def add_fact(self):
        self.tell()

    def add(self):
        self.tell(as_text=True)

    def repeat(self):
        self.tell(like=self.some_memory(), as_text=self.random.choice([True, False]))

    def supersede(self):
        self.tell(supersedes=self.some_memory())

    def update(self):
        if one := self.some_memory():
            value = self.random.choice([value for value in VALUES[one.predicate] if value != one.versions[-1].value])
            self.call(self.memory.update, one.id, sentence(one.subject, one.predicate, value))
            self.owner.update(one, value, self.now)

    def delete(self):
        if one := self.some_memory():
            self.call(self.memory.delete, one.id)
            self.owner.erase([one, *self.owner.duplicates_of(one)])

    def delete_all(self):
        run = self.random.choice([*RUNS, *RUNS, None])
        self.call(self.memory.delete_all, run_id=run, **self.scope)
        for erased in [run] if run else RUNS:
            self.owner.erase_run(erased)

    def merge_or_undo(self):
        owner, names = self.owner, self.random.sample(TWO_NAMES, 2)
        if not owner.knows_both_names():
            with pytest.raises(NotFoundError):
                self.memory.merge_entities(*names, **self.scope)
            return
        if not owner.is_merged:
            with pytest.raises(InvalidInputError, match="not merged"):
                self.memory.merge_entities(*names, undo=True, **self.scope)
        self.call(self.memory.merge_entities, *names, undo=owner.is_merged, **self.scope)
        owner.is_merged = not owner.is_merged

    def consolidate(self):
        """Not where it would archive something, which tests/writing/test_lifetimes.py covers."""
        belief = Belief(self.owner)
        if any(v.working or v.expires < inf for v in belief.versions.values()):
            return
        for change in self.call(self.memory.consolidate, **self.scope)["results"]:
            if change["action"] == "merge":
                kept, duplicate = map(self.owner.with_id, change["memory_ids"])
                assert (kept.text, belief.holds(kept, self.now), belief.holds(duplicate, self.now)) == (
                    duplicate.text,
                    True,
                    True,
                )
                duplicate.merged_into = kept

    def export_and_import(self):
        if self.has_backup:
            try:
                assert self.call(self.memory.transfer.import_file, self.backup)["memories"] == 0
            except InvalidInputError:
                assert any(owner.erased for owner in self.owners.values())
        self.call(self.memory.transfer.export_file, self.backup)
        self.memory.reset()
        restored = self.memory.transfer.import_file(self.backup)
        assert restored["memories"] == sum(len(owner.memories) for owner in self.owners.values())
        self.has_backup = True

    @invariant()
    def reads_agree_with_the_model(self):
        self.clock.hours = self.now + 1
        self.owner.bring_back(self.now)
        self.check_every_memory()
        self.check_by_id()
        self.check_stats()
        self.check_a_moment(self.memory.get_all)
        self.next_day()  # The next write's owner, who must not have been touched by the last.
        self.check_a_moment(self.random.choice([self.search, self.timeline]))

    def check_every_memory(self):
        owner = self.owner
        rows = self.memory.get_all(include_history=True, show_expired=True, **self.scope)["results"]
        assert len(rows) == len(owner.memories)
        unknown = {to_the_second(row["created_at"]): row["id"] for row in rows}
        for one in owner.memories:
            one.id = one.id or unknown[iso(one.said)]
        rows, belief = {row["id"]: row for row in rows}, Belief(owner)
        for one in belief.versions:
            row = rows[one.id]
            interval = to_the_second(row["valid_from"]), to_the_second(row["valid_to"])
            assert (row["memory"], *interval) == (one.text, *map(iso, belief.interval(one))), one
            version = one.versions[-1]
            assert (row["expiration_date"], row["kind"] == "working") == (iso(version.expires), version.working), one
            assert set(row["conflicts"]) == {other.id for other in belief.conflicts(one)}, one
            submissions = [
                told for each in (one, *owner.duplicates_of(one)) if each.version() for told in each.submissions
            ]
            sources = [(to_the_second(told["created_at"]), told["run_id"], told["text"]) for told in row["sources"]]
            assert sources == sorted((iso(told.at), told.run, told.text) for told in submissions), one

    def check_by_id(self):
        if self.owner.erased:
            erased = self.random.choice(self.owner.erased)
            assert (self.memory.get(erased), self.memory.history(erased)) == (None, [])
        if one := self.some_memory():
            assert self.memory.get(one.id)["memory"] == one.text
            history = self.memory.history(one.id)
            edits = [one.text_of(version) for version in one.versions if version.edited or version is one.versions[0]]
            assert [entry["new_memory"] for entry in history if entry["memory_id"] == one.id] == edits
            chain = {entry["memory_id"] for entry in history}
            assert (
                {other.id for other in Belief(self.owner).successors(one)}
                <= chain
                <= {other.id for other in self.owner.memories}
            )

    def check_stats(self):
        belief, counts = Belief(self.owner), self.memory.stats(**self.scope)
        current = [one for one in belief.versions if belief.is_shown(one, self.now + 1) and not one.merged_into]
        turns = sum(len(one.submissions) for one in self.owner.memories)
        assert [counts[name] for name in ("memories", "current", "turns")] == [
            len(belief.versions),
            len(current),
            turns,
        ]

    def check_a_moment(self, read):
        choose = self.random.choice
        reference, known_at = self.some_day() + 18, choose([inf, self.some_day() + 18])
        run, belief = choose([None, None, *RUNS]), Belief(self.owner, known_at)
        asked = {"reference_date": iso(reference), "known_at": iso(known_at), "run_id": run}
        seen = {
            one: one.text_of(version)
            for one, version in belief.versions.items()
            if any(told.at <= known_at and run in (None, told.run) for told in one.submissions)
        }
        if read == self.timeline:
            expected = {
                text
                for one, text in seen.items()
                if one.subject in self.owner.names_of("Ana")
                and belief.interval(one)[0] <= reference
                and reference < belief.versions[one].expires
            }
        else:
            expected = {text for one, text in seen.items() if belief.is_shown(one, reference)}
        assert texts(read(**asked, **self.scope)) == expected, (read.__name__, asked, self.scope)

    def search(self, **asked):
        """With two names, a chain between them would leave look-alikes out."""
        return self.memory.search("Ana", top_k=100, threshold=0, **asked)

    def timeline(self, **asked):
        return self.memory.timeline("Ana", **asked)


def test_the_whole_api_agrees_with_the_model(memory, empty_store, tmp_path, monkeypatch):
    clock = SimpleNamespace(hours=0)
    clock.time_ns = lambda: int(FIRST_DAY.timestamp() + clock.hours * 3600) * 10**9
    monkeypatch.setattr(instants, "time", clock)
    # Each step is several queries, so shrinking would take minutes. The failure lists every call.
    settings = seeded(3, stateful_step_count=35, phases=[Phase.generate], report_multiple_bugs=False)
    run_state_machine_as_test(lambda: WholeApi(memory, clock, tmp_path), settings=settings)
