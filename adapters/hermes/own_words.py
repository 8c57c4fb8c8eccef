"""What the user wrote, without what Hermes puts around it: notes, quotations, attachments and other people's words."""

import re

from memgraph_engine.adapters.inbox import without_secrets

SUMMARY_OPENINGS = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[PRIOR CONTEXT")

_WRITTEN_BY_HERMES = (
    *SUMMARY_OPENINGS,
    "[IMPORTANT: ",
    "[SYSTEM: ",
    "[System: ",
    "[ASYNC DELEGATION",
    "[Continuing toward ",
    "[Your active task list",
)
_SKILL_OPENING = "[IMPORTANT: The user has invoked the "
_SKILL_INSTRUCTION = re.compile(
    r"(?:alongside the skill invocation|\nUser instruction): (.*?)(?:\n\n\[(?:Runtime note|Loaded as part)|\Z)",
    re.DOTALL,
)
_AUTO_LOADED_SKILL = re.compile(r'\[IMPORTANT: The "[^\n]{0,200}" skill is auto-loaded')
_NOTE = re.compile(
    r'\[Replying to[^:\n]{0,40}: ".{0,500}"\]\n\n'
    r"|\[(?:System note:|Note: model was|Triggering message id|(?:The u|U)ser (?:sent|attached) an? (?!voice message~)"
    r"|If you need a closer look|You can examine it).{0,20000}?\](?:\n+|\Z)"
    r"|\[\d+ images?\] ?",
    re.DOTALL,
)
_EARLIER_MESSAGES_END = "\n\n[New message]\n"
_SPEAKER = re.compile(r"\A\[[^\]\n]{1,200}\] ")
_ATTACHMENTS = re.compile(r"\n\n--- (?:Attached Context|Context Warnings) ---\n")


def own_words(text: str, *, in_group: bool) -> str:
    """Free of secrets too. Empty for a message that no person wrote."""
    text = _ATTACHMENTS.split(text, maxsplit=1)[0].lstrip()
    if text.startswith(_SKILL_OPENING):
        text = "".join(_SKILL_INSTRUCTION.findall(text)[-1:])
    elif _AUTO_LOADED_SKILL.match(text):
        text = text.rpartition("\n\n")[2]
    if in_group:
        text = text.rpartition(_EARLIER_MESSAGES_END)[2]
    position = 0
    while note := _NOTE.match(text, position):
        position = note.end()
    text = _SPEAKER.sub("", text[position:]) if in_group else text[position:]
    return "" if text.startswith(_WRITTEN_BY_HERMES) else without_secrets(text)
