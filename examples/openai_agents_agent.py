"""python examples/openai_agents_agent.py MODEL, with the `openai-agents` extra."""

import sys

from agents import Agent, Runner, set_default_openai_api, set_tracing_disabled

from memgraph_engine import Memory
from memgraph_engine.adapters.openai_agents import with_memory

set_tracing_disabled(True)  # The SDK would upload each prompt, with the memories in it.
set_default_openai_api("chat_completions")  # So that OPENAI_BASE_URL may name any compatible server.

with Memory() as memory:
    agent = with_memory(Agent(name="assistant", model=sys.argv[1]), memory, user_id="example")

    # Two conversations: only the memory carries the first into the second.
    for prompt in ("Careful, my son is allergic to peanuts.", "Suggest a snack for the school trip."):
        print(Runner.run_sync(agent, prompt).final_output)
