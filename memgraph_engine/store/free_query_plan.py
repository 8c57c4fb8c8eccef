"""Whether a caller's Cypher may run, judged from the plan that the server made for it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from memgraph_engine.errors import InvalidInputError

ALLOWED_PROCEDURES = (
    "db.labels",
    "db.propertyKeys",
    "db.relationshipTypes",
    "db.schema.nodeTypeProperties",
    "db.schema.relTypeProperties",
    "db.schema.visualization",
)

# The endings of the operators that only read the graph or shape rows. One that a later Neo4j adds is refused.
_READING_OPERATORS = tuple(
    """
    Scan Seek SeekByRange IndexSearch Lookup FromCountStore Expand Repeat RepeatTrail ShortestPath PathPropagatingBFS
    ProjectEndpoints TriadicSelection TriadicBuild TriadicFilter Join CartesianProduct Union Apply Anti Optional
    Argument ArgumentTracker EmptyRow EmptyResult Filter Projection CacheProperties Unwind Aggregation Distinct Eager
    Sort Top Top1WithTies Skip Limit PreserveOrder AssertSameNode AssertSameRelationship NullifyMetadata ProduceResults
    """.split()  # noqa: SIM905
)
_NESTED_CALL = re.compile(r"CALL |Resolved\w*Call\(")  # The second is how 5.26 words a procedure.
_NO_FILES = "A query cannot load files or URLs."


def check_plan(query_type: str | None, plan: Mapping[str, Any] | None, plugin_functions: Sequence[str]) -> None:
    """A read-only transaction is not enough: it lets LOAD CSV, TERMINATE TRANSACTIONS and many procedures through."""
    if query_type != "r" or not plan:
        raise InvalidInputError("A query can only read the graph: this one writes, or is an administration command.")
    for operator, details in _steps(plan):
        if operator == "LoadCSV":
            raise InvalidInputError(_NO_FILES)
        if operator == "ProcedureCall":
            _check_procedure(details.partition("(")[0])
        elif operator.startswith("Transaction") or not operator.endswith(_READING_OPERATORS):
            raise InvalidInputError(f"A query can only read the graph, and this one needs the step {operator}.")
        _check_expressions(details, plugin_functions)


def _steps(plan: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each operator's bare name (`Expand` for `Expand(All)@neo4j`), and the server's wording of its expressions."""
    waiting = [plan]
    while waiting:
        step = waiting.pop()
        waiting += step.get("children", ())
        yield step["operatorType"].partition("@")[0].partition("(")[0], str(step["args"].get("Details", ""))


def _check_procedure(name: str) -> None:
    if name not in ALLOWED_PROCEDURES:
        raise InvalidInputError(f"A query cannot call {name:.80}. It may call {', '.join(ALLOWED_PROCEDURES)}.")


def _check_expressions(details: str, plugin_functions: Sequence[str]) -> None:
    """A subquery inside CASE or a list comprehension gets no operators: the plan only spells it out, in normal form."""
    if "LOAD CSV " in details:
        raise InvalidInputError(_NO_FILES)
    if _NESTED_CALL.search(details):
        raise InvalidInputError("A query cannot use CALL inside an expression. Make it a clause of its own.")
    # A plugin's function can do anything, such as run more Cypher.
    bare = details.replace("`", "").casefold()
    for name in plugin_functions:
        if f"{name.casefold()}(" in bare:
            raise InvalidInputError(f"A query can use only Cypher's own functions, and not {name}.")
