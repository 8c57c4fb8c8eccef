"""MEMORY.md and USER.md, kept in step by comparing the files: Hermes reports neither hand edits nor what it removed."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from memgraph_engine.adapters.hermes.config import AGENT_ID
from memgraph_engine.adapters.hermes.ledger import Stored
from memgraph_engine.adapters.hosting.identity import digest
from memgraph_engine.toolkit import decoded

if TYPE_CHECKING:
    from memgraph_engine.adapters.hermes.store import Store

_FILES = ("MEMORY.md", "USER.md")
_SEPARATOR = re.compile(r"^[ \t]*§[ \t]*$", re.MULTILINE)


def mirror(store: "Store", user_of_entry: Callable[[str], str | None]) -> None:
    """A new entry goes to the user that `user_of_entry` names; with None it waits. A removed one is withdrawn."""
    for name in _FILES:
        path = store.home.root / "memories" / name
        with store.ledger.mirrored(name) as mirrored:
            entries = {digest(entry): entry for entry in read_entries(path)}
            for words in mirrored.keys() - entries.keys():
                key, user_id = mirrored.pop(words)
                store.inbox.withdraw(key, user_id=user_id)
            for words, entry in entries.items():
                if words not in mirrored and (writer := user_of_entry(entry)):
                    mirrored[words] = _add(store, path, entry, writer)
    store.drainer.wake()


def read_entries(path: Path) -> list[str]:
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return []
    text = decoded(content, path)
    text = "\n".join(line.rstrip() for line in text.replace("\xa0", " ").splitlines())
    return [entry for part in _SEPARATOR.split(text) if (entry := part.strip())]


def _add(store: "Store", path: Path, entry: str, user_id: str) -> Stored:
    written_at = min(path.stat().st_mtime, time.time())
    # The time tells an entry that was removed and written again from a replay.
    key = f"{AGENT_ID}/{path.name}/{digest(entry)}/{path.stat().st_mtime_ns}"
    # With a name, the assistant's words are read for claims, and its "I" is not the user.
    message = {"role": "assistant", "name": "Hermes", "content": entry}
    scope = {"user_id": user_id, "agent_id": AGENT_ID}
    store.inbox.add([message], key=key, timestamp=written_at, infer=False, metadata={"source": path.name}, **scope)
    return Stored(key, user_id)
