"""Conversations in the shape of each export."""

import json
import zipfile

MARCH_2024, MARCH_2025 = 1_710_000_000.25, 1_741_600_000.5
ROOT_OF_CLAUDE = "00000000-0000-4000-8000-000000000000"


def node(parent, role, *parts, at=None, kind="text", **more):
    content = {"content_type": kind, "parts": list(parts)}
    message = {"author": {"role": role, "name": None}, "create_time": at, "content": content, "recipient": "all"}
    return {"parent": parent, "message": message | {"metadata": {}} | more}


def chatgpt(name, at, *texts, **more):
    """The user and the assistant take turns."""
    mapping, last = {"root": {"parent": None, "message": None}}, "root"
    for index, text in enumerate(texts):
        mapping[f"{name}-{index}"] = node(last, ("user", "assistant")[index % 2], text, at=at + index)
        last = f"{name}-{index}"
    return {"id": name, "title": "A chat", "create_time": at, "mapping": mapping, "current_node": last} | more


def branched_chatgpt():
    at, picture = MARCH_2024, {"content_type": "image_asset_pointer", "asset_pointer": "file-1"}
    voice = {"content_type": "audio_transcription", "text": "I play the oboe."}
    mapping = {
        "root": {"parent": None, "message": None},
        "system": node("root", "system", "Be brief."),
        "context": node("system", "user", "Hidden", metadata={"is_visually_hidden_from_conversation": True}),
        "kept": node("context", "user", picture, "I live in Tromsø.", at=at, kind="multimodal_text"),
        "thought": node("kept", "assistant", "Hmm", kind="thoughts"),
        "call": node("thought", "assistant", "search('weather')", recipient="web"),
        "result": node("call", "tool", "Snow"),
        "reply": node("result", "assistant", "It snows there.\ue200cite\ue202turn0search1\ue201", at=at + 5),
        "spoken": node("reply", "user", voice, kind="multimodal_text"),
        "edited away": node("context", "user", "I live in Narvik.", at=at + 60),
    }
    return {"conversation_id": "tree", "create_time": at, "mapping": mapping, "current_node": "spoken"}


def claude_message(name, parent, sender, text, minute, *blocks):
    message = {"uuid": name, "sender": sender, "created_at": f"2025-03-10T09:{minute:02}:00.000000Z", "text": text}
    linked = {"parent_message_uuid": parent} if parent else {}
    return message | linked | {"content": list(blocks), "attachments": [{"extracted_content": "I am a report."}]}


def branched_claude():
    blocks = ({"type": "thinking", "thinking": "Hmm"}, {"type": "tool_use"}, {"type": "text", "text": "Lovely."})
    messages = [
        claude_message("a", ROOT_OF_CLAUDE, "human", "I live in Hull.", 1),
        claude_message("b", "a", "assistant", "Hull, then.", 2),
        claude_message("c", ROOT_OF_CLAUDE, "human", "I live in Malmö.", 3),
        claude_message("d", "c", "assistant", "Hmm This block is not supported. Lovely.", 4, *blocks),
    ]
    return {"uuid": "tree", "name": "A chat", "created_at": "2025-03-10T09:00:00Z", "chat_messages": messages}


def as_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return path
