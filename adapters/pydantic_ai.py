"""Pydantic AI: `Agent(model, capabilities=[MemoryCapability(memory, user_id=...)])`."""

import asyncio
from dataclasses import replace
from typing import Any, Unpack

from pydantic_ai import AgentRunResult, FunctionToolset, RunContext, Tool
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, SystemPromptPart, TextPart, UserPromptPart
from pydantic_ai.models import Model, ModelRequestContext, infer_model

from memgraph_engine import AsyncMemory, Memory
from memgraph_engine.adapters.frameworks.async_model import AsyncHostLLM
from memgraph_engine.adapters.frameworks.turns import Options, Turn, Turns, UserId, last_prompt, last_reply
from memgraph_engine.adapters.tools import ToolSchema

__all__ = ["MemoryCapability", "PydanticAILLM"]


class MemoryCapability(AbstractCapability[Any]):
    """A function as `user_id` gets the `RunContext`. With none, it is the `user_id` that the run was given."""

    def __init__(self, memory: Memory | AsyncMemory, user_id: UserId | None = None, **options: Unpack[Options]) -> None:
        self._turns = Turns(memory, (lambda ctx: ctx.user_id) if user_id is None else user_id, **options)

    @classmethod
    def get_serialization_name(cls) -> None:
        """A spec file cannot hold a `Memory`."""

    def get_toolset(self) -> FunctionToolset[Any] | None:
        return FunctionToolset([*map(self._tool, self._turns.tools)]) if self._turns.tools else None

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        """The block is no instruction, because those are saved in the history."""
        if not (block := await asyncio.to_thread(self._turns.block, self._turn(ctx))):
            return request_context
        messages = list(request_context.messages)
        first: Any = messages.pop(0) if messages and isinstance(messages[0], ModelRequest) else ModelRequest([])
        at = next((i for i, part in enumerate(first.parts) if not isinstance(part, SystemPromptPart)), len(first.parts))
        parts = [*first.parts[:at], SystemPromptPart(block), *first.parts[at:]]
        return replace(request_context, messages=[replace(first, parts=parts), *messages])

    async def after_run(self, ctx: RunContext[Any], *, result: AgentRunResult[Any]) -> AgentRunResult[Any]:
        turn, new = self._turn(ctx), result.new_messages()
        # A run that only compacts the history has no response, and its last prompt is an old one.
        turn.is_kept &= any(isinstance(message, ModelResponse) for message in new)
        await asyncio.to_thread(self._turns.end, turn, ctx.run_id, last_reply(new))
        return result

    def _turn(self, ctx: RunContext[Any]) -> Turn:
        said = ctx.messages if ctx.prompt is None else {"content": ctx.prompt}
        return self._turns.of(ctx, ctx.run_id, ctx.conversation_id, last_prompt(said))

    def _tool(self, schema: ToolSchema) -> Tool[Any]:
        async def call(ctx: RunContext[Any], /, **arguments: Any) -> dict[str, Any]:
            return await asyncio.to_thread(self._turns.call_tool, self._turn(ctx), schema["name"], arguments)

        return Tool.from_schema(call, schema["name"], schema["description"], schema["parameters"], takes_ctx=True)


class PydanticAILLM(AsyncHostLLM):
    """A model as `llm`. Give its name, or an object whose HTTP client no agent uses."""

    def __init__(self, model: Model | str) -> None:
        self._model = infer_model(model)

    async def _ask(self, system: str | None, turns: list[dict[str, str]]) -> str:
        messages: list[ModelMessage] = [ModelRequest([SystemPromptPart(system)])] if system else []
        for turn in turns:
            text = turn["content"]
            is_reply = turn["role"] == "assistant"
            messages.append(ModelResponse([TextPart(text)]) if is_reply else ModelRequest([UserPromptPart(text)]))
        return (await model_request(self._model, messages)).text or ""
