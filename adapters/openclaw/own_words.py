"""What the sender wrote, without what OpenClaw puts around it: notes, quotations and other people's messages."""

import re

from memgraph_engine.adapters.inbox import without_secrets

_MARK = "⟦openclaw:ctx⟧"
_CURRENT = "[Current message - respond to this]"
_QUEUED = "[Queued messages while agent was busy]"
_WRITTEN_BY_OPENCLAW = ("[Inter-session message]", "[Subagent Context]", "[cron:", "A new session was started via")
# The end of a quoted thread is not marked, so the sender's words cannot be told from it.
_THREAD = re.compile(r"^\[Thread (?:starter|history) - for context\]$", re.MULTILINE)
_NOTES = re.compile(
    "|".join(
        (
            r"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|\Z)",
            r"^Context:\n<active_memory_plugin>.*?(?:</active_memory_plugin>|\Z)",
            rf"^Context: {_MARK}$.*",
            rf"^[^\n]{{1,200}}{_MARK}\n```json\n.*?(?:^```$|\Z)",
            rf"^[^\n]{{1,200}}{_MARK}$.*?(?:\n\n|\Z)",
            r"<file name=.*?(?:</file>|\Z)",
            r"^(?:System: |Delivery: |---\nQueued #\d|\[(?:media attached|Replying to|User sent ))[^\n]*",
            rf"^{re.escape(_QUEUED)}",
            r"^\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\] *",
        )
    ),
    re.DOTALL | re.MULTILINE,
)


def own_words(prompt: str, *, in_group: bool) -> str:
    """Free of secrets too. Empty for a message that no person wrote, or that several may have."""
    text = prompt.rpartition(_CURRENT)[2]
    if _THREAD.search(text) or (in_group and _QUEUED in text):
        return ""
    text = _NOTES.sub("", text).strip()
    return "" if text.startswith(_WRITTEN_BY_OPENCLAW) else without_secrets(text)
