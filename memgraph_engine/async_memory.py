"""Memory for asyncio. Each call runs the one implementation on a worker thread."""

import asyncio
from collections.abc import Callable, Coroutine, Generator, Mapping
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from memgraph_engine.api.mem0_config import Mem0Config
from memgraph_engine.memory import Memory
from memgraph_engine.models.protocols import LLM, Embedder
from memgraph_engine.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")


def _threaded(
    method: Callable[Concatenate[Memory, P], T],
) -> "Callable[Concatenate[AsyncMemory, P], Coroutine[Any, Any, T]]":
    @wraps(method)
    async def call(self: "AsyncMemory", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.to_thread(method, self._memory, *args, **kwargs)

    return call


class _ThreadedGroup:
    """A group such as `review`, with each of its methods as a coroutine."""

    def __init__(self, group: object) -> None:
        self._group = group

    def __getattr__(self, name: str) -> Callable[..., Coroutine[Any, Any, Any]]:
        method = getattr(self._group, name)
        return lambda *args, **kwargs: asyncio.to_thread(method, *args, **kwargs)


class AsyncMemory:
    """`Memory` with coroutines. As in mem0, `close` is not one."""

    def __init__(
        self,
        config: Settings | Mapping[str, Any] | None = None,
        *,
        llm: LLM | None = None,
        embedder: Embedder | None = None,
    ) -> None:
        self._memory = Memory(config, llm=llm, embedder=embedder)
        self.llm, self.settings = self._memory.llm, self._memory.settings
        self.lanes = _ThreadedGroup(self._memory.lanes)
        self.log = _ThreadedGroup(self._memory.log)
        self.explore = _ThreadedGroup(self._memory.explore)
        self.review = _ThreadedGroup(self._memory.review)
        self.server = _ThreadedGroup(self._memory.server)
        self.standing = _ThreadedGroup(self._memory.standing)
        self.transfer = _ThreadedGroup(self._memory.transfer)
        self.upkeep = _ThreadedGroup(self._memory.upkeep)

    @classmethod
    def from_config(cls, config_dict: Mapping[str, Any]) -> Self:
        """Take a mem0 configuration. The result may be awaited, as mem0 1.0.0 required."""
        return cls(Mem0Config.of(config_dict))

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.close)

    def close(self) -> None:
        self._memory.close()

    add = _threaded(Memory.add)
    add_fact = _threaded(Memory.add_fact)
    add_many = _threaded(Memory.add_many)
    add_facts = _threaded(Memory.add_facts)
    add_knowledge = _threaded(Memory.add_knowledge)
    update = _threaded(Memory.update)
    merge_entities = _threaded(Memory.merge_entities)
    register_lane = _threaded(Memory.register_lane)
    consolidate = _threaded(Memory.consolidate)
    rebuild = _threaded(Memory.rebuild)
    delete = _threaded(Memory.delete)
    delete_all = _threaded(Memory.delete_all)
    withdraw = _threaded(Memory.withdraw)
    reset = _threaded(Memory.reset)
    search = _threaded(Memory.search)
    recall = _threaded(Memory.recall)
    chat = _threaded(Memory.chat)
    get = _threaded(Memory.get)
    get_all = _threaded(Memory.get_all)
    history = _threaded(Memory.history)
    timeline = _threaded(Memory.timeline)
    profile = _threaded(Memory.profile)
    paths = _threaded(Memory.paths)
    think = _threaded(Memory.think)
    communities = _threaded(Memory.communities)
    conflicts = _threaded(Memory.conflicts)
    decisions = _threaded(Memory.decisions)
    stats = _threaded(Memory.stats)
    scopes = _threaded(Memory.scopes)
    query = _threaded(Memory.query)
    is_sole_owner = _threaded(Memory.is_sole_owner)


def blocking(memory: Memory | AsyncMemory) -> Memory:
    """The same memory, for an adapter's own threads."""
    return memory._memory if isinstance(memory, AsyncMemory) else memory
