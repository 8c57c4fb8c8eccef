"""`add` takes each framework's own messages."""

import pytest

from memgraph_engine import InvalidInputError
from memgraph_engine.rules.messages import read_messages

ASKED, ANSWERED = "I live in Oslo.", "Oslo is lovely."
EXCHANGE = [("user", None, ASKED), ("assistant", None, ANSWERED)]
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}


def langchain():
    from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, RemoveMessage, messages_to_dict

    messages = [
        HumanMessage([{"type": "text", "text": ASKED}, IMAGE, {"type": "text-plain", "text": "A file"}]),
        AIMessage("", tool_calls=[{"name": "look", "args": {}, "id": "1"}]),
        AIMessage([{"type": "reasoning", "reasoning": "Hmm"}, {"type": "text", "text": ANSWERED}], name="cook"),
    ]
    short = [("human", ASKED), RemoveMessage("1"), AIMessageChunk(ANSWERED)]
    return messages, [one.model_dump() for one in messages], messages_to_dict(messages), short


def pydantic_ai():
    from pydantic_ai import messages as m

    messages = [
        m.ModelRequest([m.UserPromptPart([m.TextContent(ASKED), m.BinaryContent(b"a", media_type="image/png")])]),
        m.ModelResponse([m.ThinkingPart("Hmm"), m.ToolCallPart("look", {})]),
        m.ModelRequest([m.ToolReturnPart("look", "Rain")]),
        m.ModelResponse([m.TextPart(ANSWERED)]),
    ]
    return messages, m.ModelMessagesTypeAdapter.dump_python(messages, mode="json")


def openai_agents():
    from agents import Agent, MessageOutputItem, ToolCallItem
    from agents.testing.model import assistant_message, function_call
    from openai.types.chat import ChatCompletionMessage

    agent, call, reply = Agent(name="cook"), function_call("look", {}, call_id="1"), assistant_message(ANSWERED)
    asked = {"role": "user", "content": [{"type": "input_text", "text": ASKED}, {"type": "input_image"}]}
    output = {"type": "function_call_output", "call_id": "1", "output": "Rain"}
    thought = {"type": "reasoning", "summary": [], "content": [{"type": "reasoning_text", "text": "Hmm"}]}
    return (
        [asked, thought, call.model_dump(), output, reply.model_dump()],
        [asked, call, reply],
        [asked, ToolCallItem(agent, call), MessageOutputItem(agent, reply)],
        [ASKED, ChatCompletionMessage(role="assistant", content=ANSWERED)],
    )


def google_adk():
    from google.adk.events import Event
    from google.genai.types import Content, ModelContent, Part, UserContent

    contents = [
        UserContent([Part(text=ASKED), Part.from_bytes(data=b"a", mime_type="image/png")]),
        UserContent(Part.from_function_response(name="look", response={})),
        Content(role="model"),
        ModelContent([Part(text="Hmm", thought=True), Part(text=ANSWERED)]),
    ]
    events = [Event(author="cook", content=ModelContent("Osl"), partial=True), Event(author="cook")]
    events += [Event(author="cook", content=content) for content in contents]
    return contents, events, [event.model_dump(exclude_none=True) for event in events]


@pytest.mark.parametrize("framework", [langchain, pydantic_ai, openai_agents, google_adk])
def test_only_what_was_said_is_read(framework, memory, user):
    forms = framework()
    assert [read_messages(form) for form in forms] == [EXCHANGE] * len(forms)
    assert read_messages(forms[0][0]) == EXCHANGE[:1]
    memory.add(forms[0], user_id=user)
    assert memory.chat("Where do I live?", user_id=user)["answer"] == "Oslo"


def test_content_that_is_one_part():
    messages = [{"role": "user", "content": IMAGE}, {"role": "user", "content": {"type": "text", "text": ASKED}}]
    assert read_messages(messages) == EXCHANGE[:1]


def test_a_call_among_messages_or_among_parts():
    call = {"type": "function_call", "call_id": "1", "name": "look", "arguments": "{}"}
    reply = {"role": "assistant", "content": [call, {"type": "output_text", "text": ANSWERED}]}
    assert read_messages([ASKED, call, reply]) == EXCHANGE


def test_a_person_keeps_their_name_and_a_tool_its_role():
    from langchain_core.messages import HumanMessage, ToolMessage

    messages = [HumanMessage(ASKED, name="Bo"), ToolMessage("Rain", tool_call_id="1")]
    assert read_messages(messages) == [("user", "Bo", ASKED), ("tool", None, "Rain")]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (object(), "a framework's message or a list, not object"),
        ([[ASKED]], "not list"),
        ({"role": "user"}, "Message 0 has no content"),
        ({"content": 3}, "must be text, not int"),
        ({"role": 3, "content": ASKED}, "role must be text"),
        ({"role": "user", "content": IMAGE}, "nothing to remember"),
    ],
)
def test_what_is_no_message_is_refused(wrong, message):
    with pytest.raises(InvalidInputError, match=message):
        read_messages(wrong)
