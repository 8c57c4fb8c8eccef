"""engram-lite on one user of the lanes set, given as JSON on standard input. Prints what each question is served."""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.peers.embedding import Embedder
from benchmarks.peers.engram_lite import _OneAtATime, engram


def main() -> None:
    from engram.profiles import derive_profile  # Only once the import above has chosen an SQLite.

    user = json.load(sys.stdin)
    embedder = _OneAtATime(Embedder(user["cache_dir"], None))
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(engram.Memory(str(Path(folder) / "lanes.db"), embedder=embedder)) as memory,
    ):
        for lane in user["lanes"]:
            memory.register_profile(lane["name"], lane["persona"], *derive_profile(lane["persona"]))
        rows = {}
        for fact in user["facts"]:
            # A fact of several lanes, or of none, is saved by no agent.
            has_agent = user["told_in_lane"] and len(fact["lanes"]) == 1 and fact["lanes"] != ["*"]
            memory.origin_tool = fact["lanes"][0] if has_agent else None
            rows.setdefault(memory.save(fact["text"]).get("fact_id"), fact)
        served = [
            [rows[hit["id"]] for hit in memory.search(question["ask"], agent=question["lane"])]
            for question in user["questions"]
        ]
    # Its block is counted as bare lines, without the frame that its hosts add.
    json.dump([[[f["id"] for f in facts], "\n".join(f"- {f['text']}" for f in facts)] for facts in served], sys.stdout)


if __name__ == "__main__":
    main()
