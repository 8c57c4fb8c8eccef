"""Text that a person cannot see, and a model can. Any other planted order is stopped by where it came from."""

import re

_FLAG_EMOJI = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")
# Single joiners and direction marks are ordinary in emoji, Persian and Hebrew; only what can hide a message counts.
_HIDDEN = re.compile(
    "[\U000e0000-\U000e007f\u202e]|[\u200b-\u200d\u2060-\u2064\ufeff]{8}|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{4}"
)


def instruction_rule(text: str) -> str | None:
    """The name of the rule by which the text should be quarantined, or None. Wording is never a reason."""
    return "hidden_unicode" if not text.isascii() and _HIDDEN.search(_FLAG_EMOJI.sub("", text)) else None
