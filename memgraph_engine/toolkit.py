"""What adapters may use beside `Memory`: the checks, formats and names that they share with the engine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from memgraph_engine.decoding import decoded, encoding_of, not_text
from memgraph_engine.rules import block
from memgraph_engine.rules.block import split_recalled
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.collections import BOTH
from memgraph_engine.rules.instants import SECOND, parse_instant
from memgraph_engine.rules.limits import MAX_ID_CHARS, check_nesting, checked_count, checked_text
from memgraph_engine.rules.messages import spoken
from memgraph_engine.rules.scope import SCOPE_KEYS, Scope, checked_id

if TYPE_CHECKING:
    from memgraph_engine.api.arguments import ReadArguments, ScopeArguments
    from memgraph_engine.downloads import page_libraries
    from memgraph_engine.models.protocols import LLM
    from memgraph_engine.reading.safety.guard import redact, redact_dialogue, redact_json

__all__ = [
    "BOTH", "LLM", "MAX_ID_CHARS", "SCOPE_KEYS", "SECOND", "SELF", "ReadArguments", "Scope", "ScopeArguments", "block",
    "check_nesting", "checked_count", "checked_id", "checked_text", "decoded", "encoding_of", "not_text",
    "page_libraries", "parse_instant", "redact", "redact_dialogue", "redact_json", "split_recalled", "spoken",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """These are slow to import, and the hosts' hooks must start at once."""
    if name == "page_libraries":
        return import_module("memgraph_engine.downloads.page_libraries")
    if name in ("redact", "redact_dialogue", "redact_json"):
        return getattr(import_module("memgraph_engine.reading.safety.guard"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
