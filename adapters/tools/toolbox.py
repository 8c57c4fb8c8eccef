"""The list of tools, and running one for a caller."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypedDict

from memgraph_engine.adapters.tools import cypher, overviews, reads, themes, writes
from memgraph_engine.adapters.tools.definition import Caller, Effect, Result, Tool
from memgraph_engine.adapters.tools.output import cut
from memgraph_engine.errors import InvalidInputError, MemoryEngineError

if TYPE_CHECKING:
    from memgraph_engine.memory import Memory

FORGETTING_TOOL = writes.memory_forget.name
"""A turn that calls it is not stored: both the request and the reply would name what was just erased."""

_TOOLS = (
    writes.memory_add,
    reads.memory_search,
    reads.memory_ask,
    reads.memory_get_timeline,
    reads.memory_paths,
    themes.memory_think,
    themes.memory_communities,
    writes.memory_update,
    writes.memory_end,
    writes.memory_pin,
    writes.memory_settle,
    writes.memory_forget,
    overviews.memory_standing,
    overviews.memory_handoff,
    overviews.memory_status,
    cypher.memory_query,
)
# The others show the memory as a whole.
_TOOLS_OF_A_LANE = (
    writes.memory_add,
    reads.memory_search,
    reads.memory_ask,
    writes.memory_update,
    writes.memory_end,
    writes.memory_pin,
    writes.memory_forget,
    overviews.memory_standing,
)


class ToolSchema(TypedDict):
    name: str
    description: str
    parameters: dict[str, Any]
    """JSON Schema."""
    annotations: dict[str, Any]
    """Under MCP's names."""


def tool_schemas(*, query_tool: bool = False, lane: str | None = None) -> list[ToolSchema]:
    """Needs no connection. memory_query is among them only if `query_tool` is set. A `lane` has fewer tools."""
    return [_schema(tool) for tool in _tools(lane) if query_tool or tool is not cypher.memory_query]


class Toolbox:
    """Runs the tools for one user. Reads see all of that user's memories; writes carry the other ids and `metadata`.

    `query_tool` is the setting of that name: None allows memory_query while the database holds nobody else's data.
    With a `lane`, reads see only what lies in it.
    """

    def __init__(
        self,
        memory: "Memory",
        *,
        user_id: str,
        agent_id: str | None = None,
        run_id: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        query_tool: bool | None = False,
        lane: str | None = None,
    ) -> None:
        if not isinstance(user_id, str) or not user_id.strip():
            raise InvalidInputError("A toolbox needs a user_id.")
        self._caller = Caller(memory, user_id, agent_id, run_id, metadata, lane)
        self._query_tool = query_tool if lane is None else False

    def call(self, name: str, arguments: object = None) -> Result:
        """The result, fit for JSON. A failure is `{"error": message}`, worded for the model."""
        try:
            tool = _named(name, self._caller.lane)
            self._check_offered(tool)
            result = tool.run(self._caller, **tool.checked({} if arguments is None else arguments))
            self._check_offered(tool)  # Another owner may have arrived while it ran.
        except MemoryEngineError as error:
            message = str(error)
            if message.startswith("reference_date "):
                message = message.replace("reference_date", "as_of", 1)
            return {"error": cut(message)}
        return result

    def offers_query(self) -> bool:
        """For `tool_schemas(query_tool=...)`. It asks the database only if the setting leaves that open."""
        if self._query_tool is None:
            return self._caller.memory.is_sole_owner(user_id=self._caller.user_id)
        return self._query_tool

    def _check_offered(self, tool: Tool) -> None:
        if tool is cypher.memory_query and not self.offers_query():
            raise InvalidInputError("memory_query is turned off here (MGE_QUERY_TOOL). Use memory_search.")


def _tools(lane: str | None) -> tuple[Tool, ...]:
    return _TOOLS if lane is None else _TOOLS_OF_A_LANE


def _named(name: str, lane: str | None) -> Tool:
    for tool in _tools(lane):
        if tool.name == name:
            return tool
    known = ", ".join(schema["name"] for schema in tool_schemas(lane=lane))
    raise InvalidInputError(f"There is no tool {name!r:.60}. Use one of {known}.")


def _schema(tool: Tool) -> ToolSchema:
    required = [parameter.name for parameter in tool.parameters if parameter.required]
    return ToolSchema(
        name=tool.name,
        description=tool.description,
        parameters={
            "type": "object",
            "properties": {parameter.name: parameter.schema() for parameter in tool.parameters},
            **({"required": required} if required else {}),
        },
        annotations={
            "title": tool.title,
            "readOnlyHint": tool.effect is Effect.READS,
            "destructiveHint": tool.effect is Effect.REWRITES,
            # A repeated add is one more source of the same memory, so only the others leave no trace.
            "idempotentHint": tool.effect is not Effect.ADDS,
            "openWorldHint": False,
        },
    )
