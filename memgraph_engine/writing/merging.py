"""Saying that two names are one entity, and taking that back."""

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError, NotFoundError
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing.actions import log_action
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.repeats import save_with_comebacks


def merge_entities(engine: Engine, scope: Scope, name: str, alias: str) -> None:
    def work(tx: Transaction) -> None:
        change = Change(tx, scope.owner, engine.ontology)
        for one in (name, alias):
            _is_merged(change, one)
        about = change.graph.with_uids(tx.column("facts_of_entity", entity=change.entity(alias)))
        if join(change, alias, name):
            # The entry shows this memory's text, and is erased with it.
            first = min(about, key=lambda fact: fact.statement.sequence)
            change.log.add("merge", "by_hand", scope, memory_id=first.id)
            log_action(change, "merge", scope, {"name": name, "alias": alias}, names=[name, alias])
        save_with_comebacks(change)

    engine.database.write(work)


def unmerge_entity(engine: Engine, scope: Scope, names: tuple[str, ...]) -> None:
    """Part the first of `names` that was merged into another entity."""
    parted = False

    def work(tx: Transaction) -> None:
        nonlocal parted
        change = Change(tx, scope.owner, engine.ontology)
        merged = [name for name in names if _is_merged(change, name)]
        if not merged or len({change.entity(name) for name in names}) > 1:
            if parted:  # By an earlier try, whose answer was lost.
                return
            raise InvalidInputError(f"{' and '.join(f'{name!r:.80}' for name in names)} are not merged.")
        part(change, entity_uid(scope.owner, merged[0]))
        log_action(change, "unmerge", scope, {"names": list(names)}, names=names)
        save_with_comebacks(change)
        parted = True

    engine.database.write(work)


def join(change: Change, alias: str, name: str, stated_by: str | None = None) -> bool:
    """Both entities must be stored. False if they are one already."""
    merged, kept = change.entity(alias), change.entity(name)
    if merged == kept:
        return False
    if merged == entity_uid(change.owner, SELF):  # Questions find the owner by a fixed uid.
        merged, kept = kept, merged
    moving = change.tx.column("facts_of_entity", entity=merged)
    change.tx.run("join_entities", alias=merged, entity=kept, fact=stated_by, at=change.now())
    _rewire(change, moving)
    return True


def part(change: Change, alias: str) -> None:
    change.tx.run("part_entity", alias=alias)
    _rewire(change, change.tx.column("facts_of_entity", entity=alias))


def _rewire(change: Change, uids: list[str]) -> None:
    facts = change.graph.with_uids(uids)
    change.note_merge()
    change.look_up(name for fact in facts for name in fact.names)
    for fact in facts:
        change.rewire(fact)


def _is_merged(change: Change, name: str) -> bool:
    found = change.tx.column("entities_by_uid", rows=[entity_uid(change.owner, name)])
    if not found:
        raise NotFoundError(f"No entity is named {name!r:.80}.")
    return bool(found[0]["merged"])
