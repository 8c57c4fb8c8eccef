"""The format of a recall block. It is written and recognised here, so that our own text is never learnt again."""

import re

FOOTER = "[End of memory]"

_HEADER = r"\[Memory: \d+ entit(?:y|ies), \d+ facts?, \d+ ms\]"
_LABEL = r"- \[memory [^\]\n]{0,400}\] "
_LINE = re.compile(rf"{_LABEL}(.*?)(?=$|{_LABEL}|{re.escape(FOOTER)})", re.MULTILINE)
_FRAME = re.compile(rf"{_HEADER}|{re.escape(FOOTER)}")
# Hermes wraps recalled text in these tags, with a note of its own.
_OPENING_TAG, _CLOSING_TAG = "<memory-context>", "</memory-context>"
_TAG = re.compile(r"<(\s*/?\s*memory-context)", re.IGNORECASE)


def header(entities: int, facts: int, milliseconds: int) -> str:
    entity_word, fact_word = "entity" if entities == 1 else "entities", "fact" if facts == 1 else "facts"
    return f"[Memory: {entities} {entity_word}, {facts} {fact_word}, {milliseconds} ms]"


def line(label: str, text: str) -> str:
    """One line, whatever the text holds, so that a memory cannot pose as the block's end or as another memory."""
    safe_label = " ".join(label.replace("]", ")").split())[:400]
    safe_text = " ".join(text.split()).replace(FOOTER, "(End of memory)").replace("- [memory ", "- (memory ")
    return _TAG.sub(r"‹\1", f"- [memory {safe_label}] {safe_text}")


def split_recalled(text: str) -> tuple[str, list[str]]:
    """The text without any recall block, and the memories that such a block quoted."""
    if "emory" not in text:
        return text, []
    quoted = [match.strip() for match in _LINE.findall(text)]
    if not quoted and not _FRAME.search(text):
        return text, []
    rest = _FRAME.sub("", _LINE.sub("", text))
    before, opened, inside = rest.partition(_OPENING_TAG)
    if opened and _CLOSING_TAG in inside:
        rest = before + inside.rpartition(_CLOSING_TAG)[2]
    return rest.strip(), quoted
