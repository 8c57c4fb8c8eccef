"""Which users, agents and runs have memories."""

from memgraph_engine.recall.view import owners_of
from memgraph_engine.results import ScopeRow, Scopes
from memgraph_engine.rules.collections import KNOWLEDGE_PREFIX
from memgraph_engine.rules.instants import to_iso
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction


def scopes(tx: Transaction, scope: Scope | None) -> Scopes:
    if scope is None:
        records = tx.run("scopes_of_store", prefix=KNOWLEDGE_PREFIX)
    else:
        records = tx.run("scopes_of_owners", owners=owners_of(tx, [scope]), **scope.as_properties())
    return Scopes(
        results=[
            ScopeRow(type=kind, id=name, memories=memories, created_at=to_iso(first), updated_at=to_iso(last))
            for kind, name, memories, first, last in records
        ]
    )
