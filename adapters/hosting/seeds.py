"""A first memory from the Markdown files that agents read at their start."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from markdown_it import MarkdownIt

from memgraph_engine.adapters.hosting.backfill import store_calls
from memgraph_engine.adapters.hosting.identity import digest
from memgraph_engine.adapters.inbox import make_call
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.toolkit import decoded

if TYPE_CHECKING:
    from memgraph_engine import Memory

MOST_BYTES = 1_000_000


class Seed(NamedTuple):
    path: Path
    project: str | None = None
    is_own: bool = False
    """The user wrote it. An agent's notes and a repository's files are not their word, and make no standing rule."""


def store(memory: "Memory", seed: Seed, user_id: str) -> int:
    """Gives the number of new memories. An entry that was stored before adds nothing, even if it has been deleted."""
    # With a name, the assistant's words are read for claims, and its "I" is not the user.
    speaker = {"role": "user"} if seed.is_own else {"role": "assistant", "name": seed.path.name}
    written_at, calls = min(seed.path.stat().st_mtime, time.time()), []
    for section, text in entries(seed.path):
        about = {"source": seed.path.name, "section": section, "project": seed.project}
        arguments: dict[str, Any] = {"metadata": {name: value for name, value in about.items() if value}}
        arguments |= {"key": f"seed/{digest(json.dumps([seed.project, text]))}", "timestamp": written_at}
        calls.append(make_call([{**speaker, "content": text}], infer=False, user_id=user_id, **arguments))
    return store_calls(memory, calls, lambda _: None)


def entries(path: Path) -> Iterator[tuple[str, str]]:
    """Each paragraph and item of a list, under its heading. Code goes with the words that lead into it."""
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InvalidInputError(f"{path} has more than {MOST_BYTES:,} bytes. Use `mge add-knowledge`.")
    text = decoded(content, path).replace("\xa0", " ")  # A no-break space would undo a heading or a list.
    section, entry, opened = "", "", ""
    for token in MarkdownIt().parse(_without_front_matter(text)):
        if token.type == "inline":
            if entry:
                yield section, entry
            words = " ".join(token.content.split())
            # A line such as "@AGENTS.md" only names another file.
            is_include = all(word.startswith("@") for word in words.split())
            section, entry = (words, "") if opened == "heading_open" else (section, "" if is_include else words)
        elif token.type in ("fence", "code_block"):
            entry = f"{entry or section}\n{token.content}".strip()
        opened = token.type
    if entry:
        yield section, entry


def _without_front_matter(text: str) -> str:
    lines = [line.rstrip() for line in text.splitlines()]
    start = lines.index("---", 1) + 1 if lines[:1] == ["---"] and "---" in lines[1:] else 0
    return "\n".join(lines[start:])
