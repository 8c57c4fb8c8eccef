"""How many secrets leave no trace in an export, and how many ordinary messages are changed or held.

python -m benchmarks.leaks
"""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.scratch import scratch_memory
from memgraph_engine import Memory

_SECRET = re.compile("«(.*?)»")
_SHORTEST_PART = 3


def samples(name: str) -> list[tuple[str, str]]:
    """The assistant's message before it, if any, and the user's."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    texts = (line.replace("\\n", "\n").replace("\\t", "\t") for line in lines if not line.startswith("#"))
    return [(question, text) for question, _, text in (text.rpartition(" >> ") for text in texts)]


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def exported(memory: Memory, user: str, question: str, text: str) -> str:
    """Every string in the export of a user who said only this, and in the decisions."""
    if question:
        memory.add({"role": "assistant", "content": question}, user_id=user)
    memory.add(text, user_id=user)
    with tempfile.TemporaryDirectory() as folder:
        memory.transfer.export_file(path := Path(folder, "export"), user_id=user)
        records = [json.loads(line) for line in path.read_bytes().splitlines()]
    return "\n".join(strings([records, memory.decisions(user_id=user)]))


def traces(question: str, marked: str, export: str) -> list[str]:
    """Any word of a secret counts, unless the rest of the exchange has it too."""
    rest = f"{question} {_SECRET.sub(' ', marked)}".lower()
    parts = {part for secret in _SECRET.findall(marked) for part in re.findall(r"[^\W_]+", secret.lower())}
    parts = {part for part in parts if len(part) >= _SHORTEST_PART and part not in rest}
    return sorted(part for part in parts if re.search(rf"(?<![a-z\d]){part}(?![a-z\d])", export.lower()))


def main() -> None:
    secrets, ordinary = samples("secrets.txt"), samples("ordinary.txt")
    clean = disturbed = 0
    with scratch_memory() as memory:
        for number, (question, marked) in enumerate(secrets):
            export = exported(memory, f"s{number}", question, _SECRET.sub(r"\1", marked))
            if left := traces(question, marked, export):
                print(f"leaked {left}: {marked!r}")
            clean += not left
        for number, (question, text) in enumerate(ordinary):
            export = exported(memory, f"o{number}", question, text)
            if text not in export or memory.review.list(user_id=f"o{number}")["results"]:
                print(f"changed or held: {text!r}")
                disturbed += 1
    print(f"Messages whose secrets left no trace: {clean} of {len(secrets)}")
    print(f"Ordinary messages changed or held: {disturbed} of {len(ordinary)}")


if __name__ == "__main__":
    main()
