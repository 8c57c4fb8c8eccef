"""python examples/langchain_agent.py openai:MODEL, with the `langchain` extra and `langchain-openai`."""

import sys

from langchain.agents import create_agent

from memgraph_engine import Memory
from memgraph_engine.adapters.langchain import MemoryMiddleware

with Memory() as memory:
    agent = create_agent(sys.argv[1], middleware=[MemoryMiddleware(memory, user_id="example")])

    # Two conversations: only the memory carries the first into the second.
    for prompt in ("Careful, my son is allergic to peanuts.", "Suggest a snack for the school trip."):
        print(agent.invoke({"messages": prompt})["messages"][-1].text)
