"""Google's Agent Development Kit: `App(name=..., root_agent=agent, plugins=[MemoryPlugin(memory)])`."""

import asyncio
from typing import Any, Unpack

from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.registry import LLMRegistry
from google.adk.plugins import BasePlugin
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.genai import types

from memgraph_engine import AsyncMemory, Memory
from memgraph_engine.adapters.frameworks.async_model import AsyncHostLLM
from memgraph_engine.adapters.frameworks.turns import Options, Turn, Turns, UserId, last_prompt, last_reply
from memgraph_engine.adapters.tools import ToolSchema

__all__ = ["AdkLLM", "MemoryPlugin"]


class MemoryPlugin(BasePlugin):
    """It serves every agent of the app. A function as `user_id` gets a `ReadonlyContext`; none means the session's."""

    def __init__(self, memory: Memory | AsyncMemory, user_id: UserId | None = None, **options: Unpack[Options]) -> None:
        super().__init__("memgraph")
        self._turns = Turns(memory, (lambda context: context.user_id) if user_id is None else user_id, **options)
        self._tools: list[BaseTool] = [_Tool(self._turns, schema) for schema in self._turns.tools]

    async def before_model_callback(self, *, callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        if block := await asyncio.to_thread(self._turns.block, _turn(self._turns, callback_context)):
            llm_request.append_instructions([block])
        llm_request.append_tools(self._tools)

    async def after_run_callback(self, *, invocation_context: InvocationContext) -> None:
        turn, run = _turn(self._turns, ReadonlyContext(invocation_context)), invocation_context.invocation_id
        # An AgentTool starts a run of its own, with our plugin and a prompt that a model wrote.
        turn.is_kept &= invocation_context._parent_invocation_id is None
        events = [event for event in invocation_context.session.events if event.invocation_id == run]
        await asyncio.to_thread(self._turns.end, turn, run, last_reply(events))


def _turn(turns: Turns, context: ReadonlyContext) -> Turn:
    return turns.of(context, context.invocation_id, context.session.id, last_prompt(context.user_content or []))


class _Tool(BaseTool):
    def __init__(self, turns: Turns, schema: ToolSchema) -> None:
        super().__init__(name=schema["name"], description=schema["description"])
        self._turns, self._parameters = turns, schema["parameters"]

    def _get_declaration(self) -> types.FunctionDeclaration:
        return types.FunctionDeclaration(
            name=self.name, description=self.description, parameters_json_schema=self._parameters
        )

    async def run_async(self, *, args: dict[str, Any], tool_context: ToolContext) -> dict[str, Any]:
        return await asyncio.to_thread(self._turns.call_tool, _turn(self._turns, tool_context), self.name, args)


class AdkLLM(AsyncHostLLM):
    """A model, or its name, as `llm`."""

    def __init__(self, model: BaseLlm | str) -> None:
        self._model = LLMRegistry.new_llm(model) if isinstance(model, str) else model

    async def _ask(self, system: str | None, turns: list[dict[str, str]]) -> str:
        contents = [
            types.Content(role="user" if turn["role"] == "user" else "model", parts=[types.Part(text=turn["content"])])
            for turn in turns
        ]
        config = types.GenerateContentConfig(system_instruction=system)
        request = LlmRequest(model=self._model.model, contents=contents, config=config)
        return last_reply([one.content async for one in self._model.generate_content_async(request) if one.content])
