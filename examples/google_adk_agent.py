"""python examples/google_adk_agent.py MODEL, with the `google-adk` extra."""

import asyncio
import sys

from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.runners import InMemoryRunner

from memgraph_engine import AsyncMemory
from memgraph_engine.adapters.google_adk import MemoryPlugin


async def main() -> None:
    async with AsyncMemory() as memory:
        agent = Agent(name="assistant", model=sys.argv[1])
        runner = InMemoryRunner(app=App(name="example", root_agent=agent, plugins=[MemoryPlugin(memory)]))

        # Two sessions: only the memory carries the first into the second.
        for session, prompt in enumerate(("Careful, my son is allergic to peanuts.", "Suggest a snack for the trip.")):
            events = await runner.run_debug(prompt, user_id="example", session_id=f"chat-{session}", quiet=True)
            print(events[-1].content.parts[0].text)


asyncio.run(main())
