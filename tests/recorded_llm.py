"""A capable model's replies, played back. They are model-written, by one that saw only the requests.

To record those that are missing, name an OpenAI-compatible server in MGE_TEST_RECORD_URL.
"""

import json
import os
import tempfile
from pathlib import Path

from filelock import FileLock

from memgraph_engine import Settings
from memgraph_engine.models.llm import load_llm

REPLIES = Path(__file__).with_name("recorded_replies.json")


class RecordedLLM:
    def __init__(self):
        self.asked = []

    def complete(self, messages, *, schema=None):
        self.asked.append(given := json.loads(messages[-1]["content"]))
        key = given.get("question") or " | ".join(message["text"] for message in given["messages"])
        if key not in _replies() and (url := os.environ.get("MGE_TEST_RECORD_URL")):
            reply = load_llm(Settings(llm_base_url=url, llm_timeout_seconds=1800)).complete(messages, schema=schema)
            with FileLock(Path(tempfile.gettempdir(), "mge-recorded-replies.lock")):
                recorded = _replies() | {key: json.loads(reply)}
                REPLIES.write_text(json.dumps(recorded, indent=1, ensure_ascii=False, sort_keys=True), encoding="utf-8")
        return json.dumps(_replies()[key])


def _replies():
    return json.loads(REPLIES.read_text(encoding="utf-8"))
