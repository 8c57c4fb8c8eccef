"""Time and peak memory of `mge import-chats` on a made-up ChatGPT export, with the store that MGE_* names.

python -m benchmarks.chat_import CONVERSATIONS [--dry-run]
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
import uuid
import zipfile
from pathlib import Path
from typing import Any

_PROMPTS = (
    "My friend {name} has moved to {town}. What should I bring when I visit?",
    "can you fix the loop in {name}.py, it fails on row {number}",
    "I started learning {thing} last week, give me {number} exercises",
    "how far is {town} from the coast",
    "Write a short note to {name} about the {thing} lesson on day {number}.",
)
_REPLY = "Here is one way to go about {thing} in {town}, in {number} small steps that are easy to follow. "


def conversation(number: int, chance: random.Random) -> dict[str, Any]:
    """A prompt, and a reply of about 400 characters."""
    name, town = ("".join(chance.choices(["ka", "lo", "mi", "ren", "su", "tor", "va", "zel"], k=4)) for _ in range(2))
    thing = chance.choice(["chess", "Polish", "welding", "pottery", "sailing", "the cello"])
    words = {"name": name.title(), "town": town.title(), "thing": thing, "number": number}
    at, mapping = 1_760_000_000 - 3_000 * number, {}
    for role, parent, text in (("user", None, chance.choice(_PROMPTS)), ("assistant", "user", _REPLY * 4)):
        content = {"content_type": "text", "parts": [text.format(**words)]}
        mapping[role] = {"parent": parent, "message": {"author": {"role": role}, "create_time": at, "content": content}}
    return {"id": f"chat-{number}", "create_time": at, "mapping": mapping, "current_node": "assistant"}


def main() -> None:
    count, chance = int(sys.argv[1]), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.zip")
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open("conversations.json", "w") as out,
        ):
            for number in range(count):
                out.write(f"{',' if number else '['}{json.dumps(conversation(number, chance))}".encode())
            out.write(b"]")
        command = [sys.executable, "-m", "memgraph_engine.adapters.cli", "import-chats", str(path), *sys.argv[2:]]
        command += ["--user-id", uuid.uuid4().hex, "--json"]
        for run in ("first", "again"):
            started = time.perf_counter()
            report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
            seconds, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
            print(
                f"{count:,} conversations, {run}: {seconds:.1f} s, {report['added']:,} memories, {peak >> 10} MB so far"
            )


if __name__ == "__main__":
    main()
