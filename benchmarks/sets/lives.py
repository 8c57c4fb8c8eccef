"""Lives: a year of one person's messages as people type them, and later requests. Fiction, and model-labelled.

    python -m benchmarks.sets.lives FOLDER [--data DATA] [--systems NAME ...] [--misses] [--llm URL]

Every system gets the same messages and a block of the same size.
"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.scratch import scratch_memory
from benchmarks.sets.rows import read_lines
from benchmarks.systems import OURS, open_system
from memgraph_engine import Memory, Settings
from memgraph_engine.models.embedders import load_embedder
from memgraph_engine.models.protocols import Embedder

Life = dict[str, Any]
Reader = Callable[[Life], Callable[[str], str]]
"""Takes in a life, and gives what makes a block for a request."""

COSINE = "cosine"
MARKS = ("task", "question", "misleading", "quiet")
CHAT_MARKS = ("chat_right", "chat_wrong", "unknown_refused")
BLOCK_CHARS, QUIET_CHARS, ANSWER_CHARS = 3000, 1200, 400
_STRANGERS_REQUESTS = 300
_AT_ONCE = 16
_PERSONAL = re.compile(r"\b(?:i|me|my|we|us|our)\b", re.IGNORECASE)


def read_lives(folder: Path, data: Path | None = None) -> list[Life]:
    """With `data`, impersonal sentences from LongMemEval's chats are spread through each life."""
    lives = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.json"))]
    chats = read_lines(data / "longmemeval/sessions.jsonl") if data else []
    typed = [turn["text"] for chat in chats for turn in chat["turns"] if turn["role"] == "user"]
    sentences = dict.fromkeys(sentence for text in typed for sentence in re.split(r"(?<=[.?!])\s+", text))
    others = [one for one in sentences if len(one) > 50 and not _PERSONAL.search(one)][:_STRANGERS_REQUESTS]
    for life in lives:
        start, end = _time(life["messages"][0]), _time(life["messages"][-1])
        for number, text in enumerate(others):
            at = start + (end - start) * (number + 0.5) / len(others)
            life["messages"].append({"at": at.isoformat(), "role": "user", "text": text})
        life["messages"].sort(key=_time)
    return lives


def marks_of(check: dict[str, Any], block: str) -> dict[str, bool]:
    def shows(key: str) -> bool:
        return " ".join(key.lower().split()) in " ".join(block.lower().split())

    if check["type"] == "quiet":
        return {"quiet": len(block) <= QUIET_CHARS}
    marks = {"task" if check["type"] == "task" else "question": all(map(shows, check["need"]))}
    if check.get("stale") and check["type"] != "then":
        marks["misleading"] = any(shows(old) and not shows(new) for old, new in check["stale"])
    return marks


def answer_marks(check: dict[str, Any], reply: dict[str, Any]) -> dict[str, bool]:
    if check["type"] == "unknown":
        return {"unknown_refused": reply["abstained"]}
    answer = " ".join(reply["answer"].lower().split())

    def says(word: str) -> bool:
        return re.search(rf"(?<!\w){re.escape(word.lower())}" + r"(?!\w)" * (len(word) < 4), answer) is not None

    is_a_quote = all(" ".join(key.lower().split()) in answer for key in check["need"])
    right = (
        not reply["abstained"] and len(answer) <= ANSWER_CHARS and all(any(map(says, one)) for one in check["right"])
    )
    right = right and (is_a_quote or not any(map(says, check.get("wrong", ()))))
    return {"chat_right": right, "chat_wrong": not right and not reply["abstained"]}


def score(lives: Iterable[Life], reader: Reader, *, misses: bool = False) -> dict[str, dict[str, float]]:
    """The mean of each mark, for English and for the other languages."""
    marked: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for life in lives:
        block_for = reader(life)
        for check in (check for check in life["checks"] if check["type"] != "unknown"):
            for name, holds in marks_of(check, block_for(check["ask"])).items():
                marked[_group(life)][name].append(holds)
                if misses and holds == (name == "misleading"):
                    print(f"{life['id']}, {name}: {check['ask']} {check.get('need', '')}")
    return _means(marked)


def score_answers(lives: Iterable[Life], memory: Memory, *, misses: bool = False) -> dict[str, dict[str, float]]:
    """Of `chat`, on lives that `by_recall` has stored."""
    asked = [(life, check) for life in lives for check in life["checks"] if check["type"] not in ("task", "quiet")]

    def chat(pair: tuple[Life, dict[str, Any]]) -> Any:
        return memory.chat(pair[1]["ask"], user_id=pair[0]["id"], reference_date=pair[0]["now"])

    marked: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    with ThreadPoolExecutor(_AT_ONCE if memory.llm else 1) as pool:
        for (life, check), reply in zip(asked, pool.map(chat, asked), strict=True):
            for name, holds in answer_marks(check, reply).items():
                marked[_group(life)][name].append(holds)
                if misses and not holds and name != "chat_wrong":
                    print(f"{life['id']}, {name}: {check['ask']} {reply['answer']!r}")
    return _means(marked)


def store(memory: Memory, life: Life) -> Any:
    """With a model, gives what its reading cost."""
    memory.add_many({**call, "read_later": memory.llm is not None} for call in _calls(life))
    spent = memory.llm and memory.rebuild(user_id=life["id"])
    memory.consolidate(user_id=life["id"])
    return spent


def by_recall(memory: Memory, *, is_stored: bool = False) -> Reader:
    def read(life: Life) -> Callable[[str], str]:
        if not is_stored:
            store(memory, life)
        scope = {"user_id": life["id"], "reference_date": life["now"]}
        return lambda request: memory.recall(request, max_chars=BLOCK_CHARS, **scope)["text"]

    return read


def by_search(peer: Memory) -> Reader:
    """The messages that a peer's results came from, in its order."""

    def read(life: Life) -> Callable[[str], str]:
        peer.add_many(_calls(life))

        def block_for(request: str) -> str:
            rows = peer.search(request, user_id=life["id"], top_k=60)["results"]
            return _filled(life["messages"][number] for number in dict.fromkeys(row["metadata"]["row"] for row in rows))

        return block_for

    return read


def by_cosine(embedder: Embedder) -> Reader:
    """The user's nearest messages, and nothing else."""

    def read(life: Life) -> Callable[[str], str]:
        typed = [message for message in life["messages"] if message["role"] == "user"]
        vectors = embedder.embed([message["text"] for message in typed])
        return lambda request: _filled(typed[at] for at in np.argsort(-(vectors @ embedder.embed([request])[0])))

    return read


def print_scores(name: str, scores: dict[str, dict[str, float]]) -> None:
    for group, marks in scores.items():
        figures = (f"{marks[mark]:.2f}" for mark in MARKS + CHAT_MARKS if mark in marks)
        print(f"| {name} | {group} | {' | '.join(figures)} |", flush=True)


def _group(life: Life) -> str:
    return "English" if life["language"] == "en" else "other"


def _means(marked: dict[str, dict[str, list[bool]]]) -> dict[str, dict[str, float]]:
    return {group: {name: fmean(values) for name, values in marks.items()} for group, marks in sorted(marked.items())}


def _calls(life: Life) -> list[dict[str, Any]]:
    return [
        {
            "messages": {"role": message["role"], "content": message["text"]},
            "user_id": life["id"],
            "timestamp": message["at"],
            "metadata": {"row": number},
        }
        for number, message in enumerate(life["messages"])
    ]


def _filled(messages: Iterable[dict[str, Any]]) -> str:
    block = ""
    for message in messages:
        line = f'- {message["at"][:10]} "{message["text"]}"\n'
        block += line if len(block) + len(line) <= BLOCK_CHARS else ""
    return block


def _time(message: dict[str, Any]) -> datetime:
    return datetime.fromisoformat(message["at"])


def _score_ours(lives: list[Life], llm: str | None, misses: bool) -> dict[str, dict[str, float]]:
    with scratch_memory(llm_base_url=llm, llm_timeout_seconds=1800) as memory:
        with ThreadPoolExecutor(_AT_ONCE if llm else 1) as pool:
            spent = list(pool.map(partial(store, memory), lives))
        if llm:
            messages, calls, tokens = (sum(one[name] for one in spent) for name in ("messages", "calls", "tokens"))
            print(f"For 100 messages: {100 * calls / messages:.1f} calls, {100 * tokens // messages:,} tokens.")
        blocks = score(lives, by_recall(memory, is_stored=True), misses=misses)
        answers = score_answers(lives, memory, misses=misses)
    return {group: marks | answers[group] for group, marks in blocks.items()}


def _score_other(system: str, lives: list[Life], folder: Path, misses: bool) -> dict[str, dict[str, float]]:
    if system == COSINE:
        return score(lives, by_cosine(load_embedder(Settings())), misses=misses)
    with open_system(system, folder / system, vectors=folder / "vectors.db") as peer:
        return score(lives, by_search(peer), misses=misses)


def main(arguments: Sequence[str] | None = None) -> None:
    systems = [OURS, COSINE, "mem0", "engram-lite"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="such as benchmarks/lives/held_out")
    parser.add_argument("--data", type=Path, help="the folder that holds longmemeval/, for the unrelated messages")
    parser.add_argument("--systems", nargs="+", choices=systems, default=systems)
    parser.add_argument("--misses", action="store_true", help="print each check that fails")
    parser.add_argument("--llm", metavar="URL", help="an OpenAI-compatible server that reads and answers for ours")
    given = parser.parse_args(arguments)
    lives = read_lives(given.folder, given.data)
    print(f"| System | Lives | {' | '.join(MARKS + CHAT_MARKS)} |\n|{'---|' * (2 + len(MARKS + CHAT_MARKS))}")
    with tempfile.TemporaryDirectory(prefix="mge-lives-") as scratch:
        for system in given.systems:
            if system == OURS:
                print_scores(system, _score_ours(lives, given.llm, given.misses))
            else:
                print_scores(system, _score_other(system, lives, Path(scratch), given.misses))


if __name__ == "__main__":
    main()
