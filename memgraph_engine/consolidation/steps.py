"""A run is a series of short transactions. Each leaves the store whole, so a run can be cut off anywhere."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from memgraph_engine.consolidation.lease import Lease, Stopped
from memgraph_engine.engine import Engine
from memgraph_engine.results import Adjustment
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.instants import LATEST, Instant
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing.change import Change

T = TypeVar("T")

_EXCERPT_CHARS = 120


class _RollBack(Exception):
    pass


class Step:
    """One transaction, under the owner's lock."""

    def __init__(self, tx: Transaction, run: "Run") -> None:
        self.tx, self.run = tx, run
        self.change = Change(tx, run.owner, run.engine.ontology)
        self.now = self.change.now()
        self.parameters = run.parameters(self.now)
        self.adjustments: list[Adjustment] = []
        self.put_away: set[str] = set()
        self._logged: list[tuple[str, str, Sequence[Fact]]] = []

    def stands(self, fact: Fact) -> bool:
        """As `fact_stands`."""
        shown = self.now < fact.hidden_from() and fact.uid not in self.put_away and fact.uid not in self.run.put_away
        return shown and fact.believed and fact.belief.holds_at(self.now) and fact.statement.recorded_at <= self.now

    def archive(self, fact: Fact) -> Instant:
        fact.archived_at = at = self.change.stamp()
        self.change.restate(fact)
        self.put_away.add(fact.uid)
        return at

    def report(self, action: str, rule: str, text: str, memory_ids: Sequence[str]) -> None:
        self.adjustments.append(Adjustment(action=action, rule=rule, text=text, memory_ids=list(memory_ids)))

    def decide(self, action: str, rule: str, *facts: Fact) -> None:
        """Report a change to one or two facts, and put it in the log of decisions."""
        self.report(action, rule, quoted(*(fact.text for fact in facts)), [fact.id for fact in facts])
        self._logged.append((action, rule, facts))

    def save(self) -> None:
        if not self._logged:
            return
        sources = self.change.graph.sources([facts[0] for _, _, facts in self._logged])
        for action, rule, (fact, *others) in self._logged:
            scope: Scope = sources[fact.uid][0].scope
            self.change.log.add(action, rule, scope, memory_id=fact.id, other_id=others[0].id if others else None)
        self._logged = []
        self.change.save()


class Run:
    """A dry run does the same work, and rolls each transaction back."""

    def __init__(
        self, engine: Engine, owner: str, lease: Lease, dry_run: bool, must_stop: Callable[[bool], bool]
    ) -> None:
        """`must_stop` is told whether upkeep is paused."""
        self.engine, self.owner, self.lease, self.dry_run, self._must_stop = engine, owner, lease, dry_run, must_stop
        self.adjustments: list[Adjustment] = []
        self.put_away: set[str] = set()
        """Uids of the facts that this run has archived or ended."""

    def parameters(self, now: Instant) -> dict[str, Any]:
        return {"owner": self.owner, "self": entity_uid(self.owner, SELF), "now": now, "latest": LATEST}

    def step(self, work: Callable[[Step], object]) -> None:
        tries: list[Step] = []

        def transaction(tx: Transaction) -> None:
            if self._must_stop(self.lease.renew(tx)):
                raise Stopped(f"Consolidation of {self.owner} was paused.")
            tries.append(step := Step(tx, self))
            work(step)
            step.save()
            if self.dry_run:
                raise _RollBack

        with suppress(_RollBack):
            self.engine.database.write(transaction)
        self.adjustments += tries[-1].adjustments
        self.put_away |= tries[-1].put_away

    def read(self, query_name: str, /, **parameters: Any) -> list[Any]:
        """The first column. It holds up no writer."""
        return self.engine.database.read(lambda tx: tx.column(query_name, **parameters))


def quoted(*texts: str) -> str:
    excerpts = (text if len(text) <= _EXCERPT_CHARS else text[:_EXCERPT_CHARS] + "…" for text in texts)
    return " and ".join(f'"{excerpt}"' for excerpt in excerpts)


def batches(items: Sequence[T], size: int) -> Iterator[list[T]]:
    return (list(items[start : start + size]) for start in range(0, len(items), size))


def spans(after: int, through: int, size: int) -> Iterator[dict[str, int]]:
    """Ranges of sequence numbers, as `facts_between` takes them."""
    return ({"after": start, "through": min(start + size, through)} for start in range(after, through, size))
