"""What the user wrote, without what Claude Code or an editor puts around it."""

import re

from memgraph_engine.adapters.inbox import without_secrets

_NOT_FROM_THE_USER = re.compile(
    r"<(?:task-notification|local-command-|command-(?:name|message)|bash-(?:input|stdout|stderr)|teammate-message"
    r"|cross-session-message|scheduled-task|channel\b|tick\b|user-memory-input)"
    r"|\[Request interrupted by user|This session is being continued from a previous conversation"
)
_AROUND = re.compile(
    r"<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics|pasted_content)\b.*?(?:</\1[^>]{0,80}>|\Z)"
    r"|\[(?:Image|Pasted text) #\d+[^\]\n]{0,40}\] ?",
    re.DOTALL,
)
_COMMAND = re.compile(r"/[\w:.-]+(?:\s+|\Z)")


def own_words(prompt: str) -> str:
    """Free of secrets too. Of a slash command, its arguments. Empty for a prompt that no person wrote."""
    text = _AROUND.sub("", prompt).strip()
    if _NOT_FROM_THE_USER.match(text):
        return ""
    command = _COMMAND.match(text)
    return without_secrets(text[command.end() :] if command else text)


def is_command(prompt: str) -> bool:
    return _COMMAND.match(prompt.lstrip()) is not None
