"""Keeping a telling in the review queue, where no search can find it."""

from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.writing.change import Change
from memgraph_engine.writing.intake import Reading


def hold(change: Change, readings: Sequence[Reading]) -> None:
    rows = []
    for reading in readings:
        if reading.held is None:
            continue
        telling, (reason, rule) = reading.telling, reading.held
        # Whenever it is released, it was said now. The uid is taken first, so that sending it again finds it.
        at = change.stamp()
        kept = telling if telling.timestamp is not None else replace(telling, timestamp=at)
        rows.append(
            {
                "uid": telling.held_uid,
                "owner": change.owner,
                "reason": reason,
                "rule": rule,
                "at": at,
                "turn": telling.turn,
                "telling": kept.to_json(),
                **telling.scope.as_properties(),
            }
        )
        if reason == "quarantined":
            change.log.add("quarantine", rule, telling.scope, text=telling.text, turn=telling.held_uid)
    change.tx.each("hold_messages", rows)


def release(change: Change, readings: Sequence[Reading]) -> None:
    if change.has_held:
        change.tx.each("release_messages", [reading.telling.held_uid for reading in readings], owner=change.owner)
