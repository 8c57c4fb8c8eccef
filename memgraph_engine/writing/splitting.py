"""Parting two namesakes that were taken for one entity."""

from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError, NotFoundError
from memgraph_engine.rules.prose import shortened
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing.actions import log_action
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.repeats import save_with_comebacks


def split_entity(engine: Engine, scope: Scope, name: str, other: str, memory_ids: Sequence[str]) -> None:
    """In these memories, `name` comes to mean `other`. Their words stay as they were."""

    def work(tx: Transaction) -> None:
        change = Change(tx, scope.owner, engine.ontology)
        entity, kept_apart = change.entity(name), change.entity(other)
        if entity == kept_apart:
            raise InvalidInputError(f"{other!r:.80} is a name of the same entity. Give the namesake another.")

        def renamed(told: str) -> str:
            return other if change.entity(told) == entity else told

        for memory_id in memory_ids:
            fact = change.graph.latest(memory_id)
            if fact is None or fact.owner != scope.owner:
                raise NotFoundError(f"This owner has no memory with the id {memory_id!r:.80}.")
            named = {change.entity(one) for one in fact.names}
            if entity not in named and kept_apart not in named:
                raise InvalidInputError(f"The memory {shortened(fact.text, 60)!r} does not mention {name!r:.80}.")
            if entity in named:
                claims = [edge.claim for edge in fact.statement.edges]
                claims = [replace(c, subject=renamed(c.subject), object=c.object and renamed(c.object)) for c in claims]
                version = change.create_version(fact, edges=change.edges(claims))
                version.mentions, version.edited = tuple(map(renamed, fact.mentions)), True
                log_action(change, "split", scope, {"name": name, "other": other}, ids=[memory_id])
        save_with_comebacks(change)

    engine.database.write(work)
