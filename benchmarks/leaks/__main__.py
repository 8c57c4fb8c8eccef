"""How many secrets leave no trace in an export, and how many ordinary messages are changed or held.

python -m benchmarks.leaks [development | held_out]
"""

import argparse
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.scratch import scratch_memory
from memgraph_engine import Memory

_SECRET = re.compile("«(.*?)»")
# A decision names the rule that fired, and "bearer_token" is no trace of a secret that has "token" in it.
_RULE_NAME = re.compile(
    r"\b(?:(?:bearer|random)_token|(?:api|private)_key|(?:told|asked|repeated)_secret|secret_(?:setting|in_table)"
    r"|(?:card|account|identity)_number|(?:card|one_time)_code|backup_codes|recovery_phrase|webhook_url"
    r"|url_credentials|command_password|password_shape)\b"
)
_SHORTEST_PART = 3


def samples(name: str) -> list[tuple[str, str]]:
    """The assistant's message before it, if any, and the user's."""
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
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
    export = _RULE_NAME.sub(" ", export).lower()
    return sorted(part for part in parts if re.search(rf"(?<![a-z\d]){part}(?![a-z\d])", export))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", choices=("development", "held_out"), default="development")
    folder = parser.parse_args().set
    secrets, ordinary = samples(f"{folder}/secrets.txt"), samples(f"{folder}/ordinary.txt")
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
