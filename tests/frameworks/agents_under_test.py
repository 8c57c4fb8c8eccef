"""One agent in each real framework, with its own OpenAI client and its own record of conversations.

The frameworks take seconds to import, so only a test that uses one imports it.
"""

import asyncio
import json

INSTRUCTIONS = "You plan meals."


def client(server):
    from openai import AsyncOpenAI

    return AsyncOpenAI(base_url=server.base_url, api_key="none", max_retries=0)


class LangChain:
    def __init__(self, memory, server, middleware=(), **options):
        from langchain.agents import create_agent
        from langgraph.checkpoint.memory import InMemorySaver

        from memgraph_engine.adapters.langchain import MemoryMiddleware

        ours = MemoryMiddleware(memory, lambda runtime: runtime.context["user"], **options)
        saver, every = InMemorySaver(), [*middleware, ours]
        self.agent = create_agent(self.model(server), system_prompt=INSTRUCTIONS, middleware=every, checkpointer=saver)

    @staticmethod
    def model(server):
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(model="scripted", base_url=server.base_url, api_key="none", max_retries=0)

    @classmethod
    def llm(cls, server):
        from memgraph_engine.adapters.langchain import LangChainLLM

        return LangChainLLM(cls.model(server))

    def given(self, text, user, chat):
        return {"input": {"messages": text}, "config": {"configurable": {"thread_id": chat}}, "context": {"user": user}}

    def say(self, *turn):
        return self.agent.invoke(**self.given(*turn))["messages"][-1].text

    async def say_async(self, *turn):
        return (await self.agent.ainvoke(**self.given(*turn)))["messages"][-1].text

    async def say_streamed(self, *turn):
        chunks = self.agent.astream(**self.given(*turn), stream_mode="messages")
        return "".join([chunk.text async for chunk, about in chunks if about["langgraph_node"] == "model"])

    def transcript(self, user, chat):
        return str([state.values for state in self.agent.get_state_history({"configurable": {"thread_id": chat}})])


class PydanticAI:
    def __init__(self, memory, server, **options):
        from pydantic_ai import Agent

        from memgraph_engine.adapters.pydantic_ai import MemoryCapability

        capability = MemoryCapability(memory, **options)
        self.agent, self.chats = Agent(self.model(server), instructions=INSTRUCTIONS, capabilities=[capability]), {}

    @staticmethod
    def model(server):
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai import OpenAIProvider

        return OpenAIChatModel("scripted", provider=OpenAIProvider(openai_client=client(server)))

    @classmethod
    def llm(cls, server):
        from memgraph_engine.adapters.pydantic_ai import PydanticAILLM

        return PydanticAILLM(cls.model(server))

    def say(self, text, user, chat):
        self.chats[chat] = self.agent.run_sync(text, user_id=user, message_history=self._history(chat))
        return self.chats[chat].output

    async def say_async(self, text, user, chat):
        self.chats[chat] = await self.agent.run(text, user_id=user, message_history=self._history(chat))
        return self.chats[chat].output

    async def say_streamed(self, text, user, chat):
        async with self.agent.run_stream(text, user_id=user, message_history=self._history(chat)) as result:
            self.chats[chat] = result
            return "".join([piece async for piece in result.stream_text(delta=True)])

    def transcript(self, user, chat):
        return self.chats[chat].all_messages_json().decode()

    def _history(self, chat):
        return self.chats[chat].all_messages() if chat in self.chats else None


class OpenAIAgents:
    def __init__(self, memory, server, **options):
        import agents

        from memgraph_engine.adapters.openai_agents import with_memory

        agents.set_tracing_disabled(True)
        self.sdk, self.chats = agents, {}
        plain = agents.Agent(name="cook", instructions=INSTRUCTIONS, model=self.model(server))
        self.agent = with_memory(plain, memory, lambda run: run.context["user"], **options)

    @staticmethod
    def model(server):
        from agents import OpenAIChatCompletionsModel

        return OpenAIChatCompletionsModel("scripted", client(server))

    @classmethod
    def llm(cls, server):
        from memgraph_engine.adapters.openai_agents import OpenAIAgentsLLM

        return OpenAIAgentsLLM(cls.model(server))

    def say(self, text, user, chat):
        return self.sdk.Runner.run_sync(self.agent, text, **self._given(user, chat)).final_output

    async def say_async(self, text, user, chat):
        return (await self.sdk.Runner.run(self.agent, text, **self._given(user, chat))).final_output

    async def say_streamed(self, text, user, chat):
        events = self.sdk.Runner.run_streamed(self.agent, text, **self._given(user, chat)).stream_events()
        raw = [event.data async for event in events if event.type == "raw_response_event"]
        return "".join(data.delta for data in raw if data.type == "response.output_text.delta")

    def transcript(self, user, chat):
        return json.dumps(asyncio.run(self.chats[chat].get_items()))

    def _given(self, user, chat):
        if chat not in self.chats:
            self.chats[chat] = self.sdk.SQLiteSession(chat)
        return {"context": {"user": user}, "session": self.chats[chat]}


class GoogleAdk:
    def __init__(self, memory, server, own_tools=(), **options):
        from google.adk.agents import Agent
        from google.adk.apps import App
        from google.adk.runners import Runner
        from google.adk.sessions import InMemorySessionService

        from memgraph_engine.adapters.google_adk import MemoryPlugin

        agent = Agent(name="cook", instruction=INSTRUCTIONS, model=self.model(server), tools=list(own_tools))
        app = App(name="meals", root_agent=agent, plugins=[MemoryPlugin(memory, **options)])
        self.runner = Runner(app=app, session_service=InMemorySessionService(), auto_create_session=True)

    @staticmethod
    def model(server):
        from google.adk.integrations.openai import OpenAILlm

        return OpenAILlm(model="scripted", client=client(server))

    @classmethod
    def llm(cls, server):
        from memgraph_engine.adapters.google_adk import AdkLLM

        return AdkLLM(cls.model(server))

    def say(self, *turn):
        return list(self.runner.run(**self._given(*turn)))[-1].content.parts[0].text

    async def say_async(self, *turn):
        return [event async for event in self.runner.run_async(**self._given(*turn))][-1].content.parts[0].text

    async def say_streamed(self, *turn):
        from google.adk.agents.run_config import RunConfig, StreamingMode

        events = self.runner.run_async(**self._given(*turn), run_config=RunConfig(streaming_mode=StreamingMode.SSE))
        return "".join([event.content.parts[0].text or "" async for event in events if event.partial])

    def transcript(self, user, chat):
        session = asyncio.run(self.runner.session_service.get_session(app_name="meals", user_id=user, session_id=chat))
        return session.model_dump_json()

    def _given(self, text, user, chat):
        from google.genai import types

        return {"user_id": user, "session_id": chat, "new_message": types.UserContent(text)}


FRAMEWORKS = (LangChain, PydanticAI, OpenAIAgents, GoogleAdk)
