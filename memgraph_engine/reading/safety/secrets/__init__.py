"""Finds secrets in text, by their shape or by the words around them. Libraries load only when a text needs them."""

from memgraph_engine.reading.safety.secrets import cues, dialogue, named, numbers, phrases, shapes, spoken
from memgraph_engine.reading.safety.secrets.named import is_secret_setting
from memgraph_engine.reading.safety.secrets.values import PLACEHOLDER, Secret, stands_for_secret

__all__ = ["PLACEHOLDER", "Secret", "dialogue", "find_secrets", "is_secret_setting"]

_FINDERS = (
    shapes.known_shapes,
    phrases.recovery_phrases,
    numbers.checked_numbers,
    named.settings,
    named.table_cells,
    spoken.told,
    numbers.named_numbers,
    spoken.logins,
    cues.cued,
    shapes.scanned_tokens,
)


def find_secrets(text: str) -> list[Secret]:
    """They may overlap. Of two that cover the same characters, the more specific rule comes first."""
    found = (secret for finder in _FINDERS for secret in finder(text))
    return [secret for secret in found if not stands_for_secret(text[secret.start : secret.end])]
