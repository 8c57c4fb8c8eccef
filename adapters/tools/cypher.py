"""The tool that runs the model's own Cypher."""

import json
from typing import Any

from memgraph_engine.adapters.tools.definition import Caller, Parameter, Result, tool
from memgraph_engine.adapters.tools.output import LIST_CHARS, cut, fitting

_MOST_ROWS = 50


@tool(
    "Query the graph",
    "Run read-only Cypher on the memory graph, for counts and patterns that the other tools cannot give. "
    "(:MemFact {id, text, kind, latest, valid_from, valid_to, recorded_at})-[:MENTIONS]->(:MemEntity {name, type}); "
    "(:MemEntity)-[:RELATES {predicate, id, valid_from, valid_to, retracted_at}]->(:MemEntity); "
    "(:MemFact)-[:SUPERSEDES|CONFLICTS_WITH]->(:MemFact); (:MemFact)-[:FROM]->(:MemTurn {text, role, said_at}). "
    'The user is the entity named "user". Times are microseconds since 1970, and an open end is 10^18, so x holds now '
    "if x.valid_from <= timestamp() * 1000 < x.valid_to AND x.retracted_at = 10^18. "
    f"It gives at most {_MOST_ROWS} rows.",
    Parameter("cypher", "One Cypher statement.", required=True),
    Parameter("parameters", "Values for its $parameters.", "object"),
)
def memory_query(caller: Caller, cypher: str, parameters: dict[str, Any] | None = None) -> Result:
    found = caller.memory.query(cypher, parameters, max_rows=_MOST_ROWS)
    rows = found["results"]
    shown = fitting(rows)
    if found["truncated"] or len(shown) < len(rows):
        if rows and not shown:
            shown = [{"start_of_first_row": cut(json.dumps(rows[0], ensure_ascii=False), LIST_CHARS // 3)}]
        return {"results": shown, "more": "There is more. Return fewer fields, aggregate, or page with SKIP and LIMIT."}
    return {"results": shown}
