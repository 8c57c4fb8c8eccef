"""LangChain and LangGraph: `create_agent(model, middleware=[MemoryMiddleware(memory, user_id=...)])`."""

import asyncio
import json
import uuid
from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Any, NotRequired, Unpack

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import PrivateStateAttr
from langchain.tools import ToolRuntime
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import SystemMessage
from langchain_core.tools import StructuredTool
from langgraph.config import get_config
from langgraph.constants import TAG_NOSTREAM
from langgraph.runtime import Runtime, get_runtime

from memgraph_engine import AsyncMemory, Memory
from memgraph_engine.adapters.frameworks.turns import Options, Turn, Turns, UserId, last_prompt, last_reply
from memgraph_engine.adapters.hosting.host_model import HostLLM
from memgraph_engine.adapters.tools import ToolSchema

__all__ = ["LangChainLLM", "MemoryMiddleware"]


class _State(AgentState[Any]):
    memory_run: NotRequired[Annotated[str, PrivateStateAttr]]
    """A random id, which a run that is interrupted and resumed keeps."""


class MemoryMiddleware(AgentMiddleware[_State, Any, Any]):
    """A function as `user_id` gets the run's `Runtime`."""

    state_schema = _State

    def __init__(self, memory: Memory | AsyncMemory, user_id: UserId, **options: Unpack[Options]) -> None:
        self._turns = Turns(memory, user_id, **options)
        self.tools = [self._tool(schema) for schema in self._turns.tools]

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        return {"memory_run": uuid.uuid4().hex}

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(self._with_block(request))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        return await handler(await asyncio.to_thread(self._with_block, request))

    def after_agent(self, state: _State, runtime: Runtime[Any]) -> None:
        self._turns.end(self._turn(state, runtime), state.get("memory_run"), last_reply(state["messages"]))

    async def aafter_agent(self, state: _State, runtime: Runtime[Any]) -> None:
        await asyncio.to_thread(self.after_agent, state, runtime)

    def _turn(self, state: Mapping[str, Any], runtime: Runtime[Any]) -> Turn:
        # A summary of the history comes as a human message too, but a model wrote it.
        typed = [message for message in state["messages"] if "lc_source" not in message.additional_kwargs]
        thread = get_config().get("configurable", {}).get("thread_id")
        return self._turns.of(runtime, state.get("memory_run"), thread, last_prompt(typed))

    def _with_block(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        if not (block := self._turns.block(self._turn(request.state, request.runtime))):
            return request
        system = request.system_message or SystemMessage("")
        if isinstance(system.content, str):
            content: Any = f"{system.content}\n\n{block}".lstrip()
        else:
            content = [*system.content, {"type": "text", "text": block}]
        return request.override(system_message=system.model_copy(update={"content": content}))

    def _tool(self, schema: ToolSchema) -> StructuredTool:
        def call(runtime: ToolRuntime, **arguments: Any) -> str:
            result = self._turns.call_tool(self._turn(runtime.state, get_runtime()), schema["name"], arguments)
            return json.dumps(result, ensure_ascii=False)

        described = {"name": schema["name"], "description": schema["description"], "args_schema": schema["parameters"]}
        return StructuredTool(func=call, **described)  # type: ignore[arg-type]


class LangChainLLM(HostLLM):
    """A chat model as `llm`."""

    def __init__(self, model: BaseChatModel) -> None:
        self._model = model

    def _reply(self, turns: list[dict[str, str]]) -> str:
        return str(self._model.invoke(turns, {"tags": [TAG_NOSTREAM]}).text)
