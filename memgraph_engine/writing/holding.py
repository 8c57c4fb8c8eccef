"""Keeping a submission in the review queue, where no search can find it."""

from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.writing.change import Change
from memgraph_engine.writing.intake import Reading


def hold(change: Change, readings: Sequence[Reading]) -> None:
    rows = []
    for reading in readings:
        if reading.held is None:
            continue
        submission, (reason, rule) = reading.submission, reading.held
        # Whenever it is released, it was said now. The uid is taken first, so that sending it again finds it.
        at = change.stamp()
        kept = submission if submission.timestamp is not None else replace(submission, timestamp=at)
        rows.append(
            {
                "uid": submission.held_uid,
                "owner": change.owner,
                "reason": reason,
                "rule": rule,
                "at": at,
                "turn": submission.turn,
                "telling": kept.to_json(),
                **submission.scope.as_properties(),
            }
        )
        if reason == "quarantined":
            change.log.add("quarantine", rule, submission.scope, text=submission.text, turn=submission.held_uid)
    change.tx.each("hold_messages", rows)


def release(change: Change, readings: Sequence[Reading]) -> None:
    if change.has_held:
        change.tx.each("release_messages", [reading.submission.held_uid for reading in readings], owner=change.owner)
