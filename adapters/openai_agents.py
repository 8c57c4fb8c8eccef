"""The OpenAI Agents SDK: `agent = with_memory(Agent(...), memory, user_id=...)`."""

import asyncio
import json
from typing import Any, TypeVar, Unpack

from agents import Agent, AgentHooks, FunctionTool, Model, ModelSettings, ModelTracing, RunContextWrapper
from agents.run_context import AgentHookContext
from agents.tool_context import ToolContext

from memgraph_engine import AsyncMemory, InvalidInputError, Memory
from memgraph_engine.adapters.frameworks.async_model import AsyncHostLLM
from memgraph_engine.adapters.frameworks.turns import Options, Turn, Turns, UserId, last_prompt, last_reply
from memgraph_engine.adapters.tools import ToolSchema

__all__ = ["OpenAIAgentsLLM", "with_memory"]

C = TypeVar("C")


def with_memory(agent: Agent[C], memory: Memory | AsyncMemory, user_id: UserId, **options: Unpack[Options]) -> Agent[C]:
    """A copy that remembers. A function as `user_id` gets the `RunContextWrapper`."""
    turns = Turns(memory, user_id, **options)

    async def instructions(context: RunContextWrapper[C], running: Agent[C]) -> str:
        turn = _turn(turns, context)
        turn.is_kept &= not isinstance(context, ToolContext)  # As another agent's tool, it is prompted by a model.
        own = await running.clone(instructions=agent.instructions).get_system_prompt(context)
        return "\n\n".join(filter(None, (own, await asyncio.to_thread(turns.block, turn))))

    tools = [*agent.tools, *(_tool(turns, schema) for schema in turns.tools)]
    return agent.clone(instructions=instructions, tools=tools, hooks=_Hooks(turns, agent.hooks or AgentHooks()))


class _Run:
    """The SDK gives a run no id, but all of its contexts share one `usage`. So do runs that lie within it."""

    def __init__(self, context: RunContextWrapper[Any]) -> None:
        self._usage = context.usage  # Held, so that no later run gets its id.
        self.prompt = last_prompt(context.turn_input)

    def __hash__(self) -> int:
        return id(self._usage)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Run) and other._usage is self._usage and other.prompt == self.prompt


def _turn(turns: Turns, context: RunContextWrapper[Any]) -> Turn:
    run = _Run(context)
    return turns.of(context, run, None, run.prompt)


def _tool(turns: Turns, schema: ToolSchema) -> FunctionTool:
    async def call(context: ToolContext[Any], given: str) -> str:
        try:
            arguments = json.loads(given or "{}")
        except (ValueError, RecursionError):
            arguments = given  # The toolbox tells the model what it takes.
        result = await asyncio.to_thread(turns.call_tool, _turn(turns, context), schema["name"], arguments)
        return json.dumps(result, ensure_ascii=False)

    return FunctionTool(schema["name"], schema["description"], schema["parameters"], call, strict_json_schema=False)


class _Hooks(AgentHooks[Any]):
    """An agent has one place for hooks, so these pass everything on to those that it had."""

    def __init__(self, turns: Turns, own: AgentHooks[Any]) -> None:
        self._turns, self._own = turns, own
        for name in dir(AgentHooks):
            if name.startswith("on_") and name not in vars(_Hooks):
                setattr(self, name, getattr(own, name))

    async def on_end(self, context: AgentHookContext[Any], agent: Agent[Any], output: Any) -> None:
        await self._end(context, output if isinstance(output, str) else "")
        await self._own.on_end(context, agent, output)

    async def on_handoff(self, context: RunContextWrapper[Any], agent: Agent[Any], source: Agent[Any]) -> None:
        if source.hooks is self:  # The next agent may have no memory.
            await self._end(context, "")
        await self._own.on_handoff(context, agent=agent, source=source)

    async def _end(self, context: RunContextWrapper[Any], reply: str) -> None:
        await asyncio.to_thread(self._turns.end, _turn(self._turns, context), _Run(context), reply)


class OpenAIAgentsLLM(AsyncHostLLM):
    """A model as `llm`. Give it an `AsyncOpenAI` client that no agent uses."""

    def __init__(self, model: Model) -> None:
        if not isinstance(model, Model):
            raise InvalidInputError("model must be an object, such as OpenAIResponsesModel(name, AsyncOpenAI()).")
        self._model = model

    async def _ask(self, system: str | None, turns: list[Any]) -> str:
        alone: dict[str, Any] = dict.fromkeys(("previous_response_id", "conversation_id", "prompt"))
        plain = ModelSettings()
        response = await self._model.get_response(system, turns, plain, [], None, [], ModelTracing.DISABLED, **alone)
        return last_reply(response.output)
