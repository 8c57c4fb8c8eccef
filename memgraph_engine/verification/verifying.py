"""Reading the whole store in pieces, while others go on writing."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import islice

from memgraph_engine.results import Checks
from memgraph_engine.store import dialects, schema
from memgraph_engine.store.database import Database
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.verification.breaches import Breach, Tally
from memgraph_engine.verification.facts import breaches_of_facts

_Look = Callable[[Transaction, Collection[str] | None], Iterator[Breach]]
"""Finds the breaches of some owners, or of all."""

_FACTS_AT_ONCE = 1_000
_SCANS = ("breaches_between_owners", "breaches_by_orphans", "breaches_by_edges", "breaches_by_predicates")


def verify(database: Database) -> Checks:
    tally = database.read(lambda tx: Tally(_unusable_indexes(tx)))
    # The other queries name their indexes, and cannot run without them.
    if failed := [check for check in tally.checks() if not check["ok"]]:
        return Checks(ok=False, results=failed)
    importing = database.read(lambda tx: tx.column("owners_being_imported"))
    tally.add(Tally(Breach(owner, "imports", "not finished, so not verified") for owner in importing))
    for scan in _SCANS:
        tally.add(_confirmed(database, partial(_scan, scan)))
    tally.add(database.streaming(partial(_all_facts, database)))
    results = tally.checks()
    return Checks(ok=all(check["ok"] for check in results), results=results)


def _unusable_indexes(tx: Transaction) -> Iterator[Breach]:
    states = {index["name"]: index["state"] for index in tx.run("index_states")}
    for name in schema.index_names(dialects.of_store(tx.one("read_store")["store"])):
        if (state := states.get(name, "missing")) != "ONLINE":
            yield Breach("", "indexes", f"{name} is {state.lower()}")


def _confirmed(database: Database, look: _Look) -> Tally:
    """A read can see half of a write, so what it finds counts only if it is still there under the owner's lock."""
    suspects = database.streaming(lambda tx: {breach.owner for breach in look(tx, None)})

    def look_again(tx: Transaction) -> Tally:
        importing = tx.column("hold_owners_still", owners=sorted(suspects))
        return Tally(look(tx, suspects.difference(importing)))

    return database.streaming(look_again, write=True) if suspects else Tally()


def _scan(query_name: str, tx: Transaction, owners: Collection[str] | None) -> Iterator[Breach]:
    return (Breach(*record) for record in tx.stream(query_name, owners=None if owners is None else list(owners)))


def _all_facts(database: Database, tx: Transaction) -> Tally:
    tally, facts = Tally(), tx.stream("uids_of_all_facts")
    while page := list(islice(facts, _FACTS_AT_ONCE)):
        tally.add(_confirmed(database, partial(_some_facts, page)))
    return tally


def _some_facts(page: Sequence[Sequence[str]], tx: Transaction, owners: Collection[str] | None) -> Iterator[Breach]:
    return breaches_of_facts(tx, {uid: owner for uid, owner in page if owners is None or owner in owners})
