"""LongMemEval: a user's chats with an assistant, among thirty unrelated ones. Each question has its own owner."""

import os
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.sets.rows import found_ids, read_lines, share_found
from memgraph_engine import Memory


def questions(data: Path, every: int | None = None) -> list[dict[str, Any]]:
    """Loading all takes long, so `every`, or else LONGMEMEVAL_EVERY, takes every Nth question."""
    return read_lines(data / "longmemeval/questions.jsonl")[:: every or int(os.environ.get("LONGMEMEVAL_EVERY", "1"))]


def _sessions(data: Path) -> dict[str, dict[str, Any]]:
    return {session["id"]: session for session in read_lines(data / "longmemeval/sessions.jsonl")}


def load(memory: Memory, data: Path, every: int | None = None) -> None:
    sessions = _sessions(data)
    for question in questions(data, every):
        dated = [(own, sessions[own]["date"]) for own in question["sessions"]] + question["distractors"]
        memory.add_many(
            {
                "messages": {"role": turn["role"], "content": turn["text"]},
                "timestamp": date,
                "metadata": {"row": [session, index]},
                "user_id": f"lme-{question['id']}",
                "run_id": session,
            }
            for session, date in sorted(dated, key=lambda pair: pair[1])
            for index, turn in enumerate(sessions[session]["turns"])
            if turn["text"].strip()
        )


def evidence_of(question: dict[str, Any], sessions: dict[str, dict[str, Any]]) -> list[Any]:
    evidence: list[Any] = question["evidence"]
    if question["type"] == "knowledge-update" and evidence:
        return [max(evidence, key=lambda pair: (sessions[pair[0]]["date"], pair[1]))]
    return evidence


def score(memory: Memory, data: Path, every: int | None = None) -> dict[str, float]:
    sessions, values = _sessions(data), defaultdict(list)
    for question in questions(data, every):
        read: dict[str, Any] = {"user_id": f"lme-{question['id']}", "reference_date": question["ask_at"]}
        abstained = memory.chat(question["question"], **read)["abstained"]
        values["abstains when unanswerable" if question["abstain"] else "abstains on the rest"].append(abstained)
        if evidence := evidence_of(question, sessions):
            values["recall@10"].append(share_found(evidence, found_ids(memory, question["question"], 10, **read)))
    return {name: fmean(found) for name, found in values.items()}
