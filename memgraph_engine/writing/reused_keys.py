"""An `idempotency_key` that comes again with other words is no retry, so those words are stored too."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from memgraph_engine.reading.safety.guard import redact
from memgraph_engine.rules.keys import digest
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.submissions import Submission


def tell_apart(tx: Transaction, readings: Sequence[Reading]) -> set[str]:
    """Give each such message a turn of its own, under the same key, so that it can be retried and withdrawn too.

    Gives the turns that cannot be compared, since words of theirs were erased. A replay must not bring those back.
    """
    keyed = [reading for reading in readings if _may_be_new(reading.submission)]
    first = {turn["uid"]: turn for (turn,) in tx.each("texts_of_turns", [one.submission.turn for one in keyed])}
    in_doubt = set()
    for reading in keyed:
        uid, text = reading.submission.turn, reading.submission.text
        turn = first.setdefault(uid, {"text": text, "may_have_gaps": False})
        if _is_replay(turn, text):
            continue
        if turn["may_have_gaps"]:
            in_doubt.add(uid)
        else:
            reading.submission = replace(reading.submission, turn=f"{uid}-{digest(uid, text, size=4)}")
    return in_doubt


def _may_be_new(submission: Submission) -> bool:
    is_second_reading = submission.held_as and submission.refine
    return submission.keyed and bool(submission.text) and not submission.imported and not is_second_reading


def _is_replay(turn: Mapping[str, Any], text: str) -> bool:
    """An erasure leaves spaces, and the guard may know more secrets now than when it was stored."""
    stored = turn["text"]
    if turn["may_have_gaps"] and len(stored) == len(text):
        return all(ours in (" ", theirs) for ours, theirs in zip(stored, text, strict=True))
    return stored == text or redact(stored).text.split() == text.split()
