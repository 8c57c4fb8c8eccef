"""`rebuild`: the log read again from its start. Each batch leaves the store whole, and notes how far it has come."""

import json
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.models.protocols import LLM
from memgraph_engine.results import Rebuilt
from memgraph_engine.rules.keys import digest, session_uid
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing import follow_ups, intake, model_reading, rereading
from memgraph_engine.writing.background import OwnerBackground
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.rereading import Difference, Logged

_BATCH = 64


def rebuild(engine: Engine, owner: str, scope: Scope, report: Rebuilt, progress: Callable[[int], None]) -> None:
    """Adds to `report`, which also says whether this is a dry run."""
    database, dry_run = engine.database, report["dry_run"]
    order = database.read(lambda tx: tx.run("turns_in_order", owner=owner, **scope.as_properties()))
    if engine.llm is not None:
        _by_model(engine, engine.llm, owner, [turn for turn in order if turn["in_scope"]], report, progress)
        return
    job = digest(scope.as_dict())
    position = json.loads(database.read(lambda tx: tx.one("rebuild_position", owner=owner)[0]) or "{}")
    done = position["through"] if position.get("job") == job and not dry_run else []
    background = OwnerBackground()
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        due = {turn["uid"] for turn in batch if turn["in_scope"] and not turn["by_model"] and list(turn[:4]) > done}
        logged = database.read(partial(_load, [turn["uid"] for turn in batch]))
        differences = _read_again(engine, owner, logged, due, background)
        if differences and not dry_run:
            dimension = intake.embed(engine, [difference.reading for difference in differences])
            position = {"job": job, "through": list(batch[-1][:4]), "attempt": uuid.uuid4().hex}
            database.write(partial(_save, engine, owner, differences, dimension, json.dumps(position)))
        for difference in differences:
            _count(report, difference)
        if differences:
            progress(report["messages"])
    if not dry_run:
        database.write(lambda tx: tx.run("mark_rebuild", owner=owner, position=None))


def _by_model(
    engine: Engine, llm: LLM, owner: str, turns: Sequence[Any], report: Rebuilt, progress: Callable[[int], None]
) -> None:
    """What this model has read is not read again, so an interrupted rebuild goes on where it was."""
    reader, before = model_reading.reader_name(engine, llm), report["messages"]
    uids = [turn["uid"] for turn in turns if turn["by_model"] != reader]

    def note(outcome: model_reading.Outcome) -> None:
        while outcome.differences:
            _count(report, outcome.differences.pop(0))
        report["messages"] = before + outcome.messages
        progress(report["messages"])

    outcome = model_reading.read(engine, llm, owner, uids, dry_run=report["dry_run"], after_each=note)
    report["calls"], report["tokens"] = report["calls"] + outcome.calls, report["tokens"] + outcome.tokens
    outcome.report_failure(report)


def _load(uids: list[str], tx: Transaction) -> list[Logged]:
    return rereading.load(tx, Neighbourhood(tx), uids)


def _read_again(
    engine: Engine, owner: str, logged: Sequence[Logged], due: set[str], background: OwnerBackground
) -> list[Difference]:
    """Each message is read against what those before it said, and nothing later."""
    differences = []
    for is_read, run in groupby(logged, lambda one: one.turn["uid"] in due and one.may_be_reworded):
        if is_read:
            readings = [(one, Reading(one.submission)) for one in run]
            intake.understand(engine, owner, [reading for _, reading in readings], background=background)
            differences += [Difference(one, reading, may_reword=True) for one, reading in readings]
            continue
        for one in run:
            memories = [stored.as_proposal() for stored in one.stored if not stored.fact.passing]
            background.learn(session_uid(one.submission.scope), intake.message_of(one.submission, 0), memories)
            if one.turn["uid"] in due:
                differences.append(Difference(one, one.rated_as_it_is(engine), may_reword=False))
    return differences


def _save(
    engine: Engine, owner: str, planned: Sequence[Difference], dimension: int | None, position: str, tx: Transaction
) -> None:
    change = Change(tx, owner, engine.ontology)
    if tx.one("rebuild_position", owner=owner)[0] == position:  # A retry, whose earlier commit went through.
        return
    news = rereading.apply_all(engine, change, planned, dimension).news
    tx.each("unlink_follow_ups", [one.fact.id for one in news])
    follow_ups.link(engine, change, news)
    tx.run("mark_rebuild", owner=owner, position=position)


def _count(report: Rebuilt, difference: Difference) -> None:
    proposals = difference.reading.proposals
    memories = [(index, fact) for index, fact in difference.own() if fact.listed]
    changed = [proposals[index].text for index, fact in memories if difference.is_changed(index, fact)]
    report["messages"] += 1
    report["kept"] += len(memories) - len(changed)
    report["changed"] += changed
    report["added"] += [proposals[index].text for index in difference.added if not proposals[index].passing]
    report["removed"] += [one.fact.text for one in difference.gone if one.fact.listed and one.sources == 1]
