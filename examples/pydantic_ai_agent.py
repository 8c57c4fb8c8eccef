"""python examples/pydantic_ai_agent.py openai:MODEL, with the `pydantic-ai` extra."""

import sys

from pydantic_ai import Agent

from memgraph_engine import Memory
from memgraph_engine.adapters.pydantic_ai import MemoryCapability

with Memory() as memory:
    agent = Agent(sys.argv[1], capabilities=[MemoryCapability(memory, user_id="example")])

    # Two conversations: only the memory carries the first into the second.
    for prompt in ("Careful, my son is allergic to peanuts.", "Suggest a snack for the school trip."):
        print(agent.run_sync(prompt).output)
