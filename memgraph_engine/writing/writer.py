"""The write path: submissions in, one result for each call out."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from memgraph_engine.engine import Engine
from memgraph_engine.errors import ModelError
from memgraph_engine.observing import observed
from memgraph_engine.results import WriteResult, Written
from memgraph_engine.rules.keys import session_uid
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.warning_codes import pass_on_warnings, warn
from memgraph_engine.writing import erasure, forgetting, intake, model_reading, replies, threads
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.holding import hold
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.recorder import Recorder, check_superseded
from memgraph_engine.writing.submissions import HOST_ROLES, Submission

_SUBMISSIONS_PER_TRANSACTION = 256


def write(engine: Engine, calls: Sequence[Sequence[Submission]]) -> list[WriteResult]:
    """Each call is atomic. Calls of one owner keep their order, and share transactions."""
    with observed("add") as sizes:
        sizes["messages"] = sum(map(len, calls))
        results = _write(engine, calls)
        sizes["memories"] = sum(written["event"] != "NOOP" for result in results for written in result["results"])
        return results


def _write(engine: Engine, calls: Sequence[Sequence[Submission]]) -> list[WriteResult]:
    fresh = threads.new_messages(engine, [forgetting.screened(call) for call in replies.guarded(engine, calls)])
    calls, results = [call for call, _ in fresh], [WriteResult(results=known) for _, known in fresh]
    chunks, by_turn = list(_chunks(calls)), dict[str, list[Written]]()
    if len(chunks) > 1:
        _check_what_is_superseded(engine, calls)

    def store(owner: str, indexes: list[int], readings: list[Reading], dimension: int | None) -> None:
        recorded = iter(_record(engine, owner, readings, dimension))
        for index in indexes:
            for submission in calls[index]:
                _extend(results[index], result := next(recorded))
                by_turn[submission.turn] = result["results"]

    # The models work on one chunk while Neo4j stores the one before it.
    with ThreadPoolExecutor(1) as aside:
        earlier_stored: Callable[[], None] = intake.no_wait
        for done, (owner, indexes) in enumerate(chunks):
            readings = [intake.guard(submission) for index in indexes for submission in calls[index]]
            try:
                intake.understand(engine, owner, readings, earlier_stored)
                dimension = intake.embed(engine, readings)
            except ModelError as error:
                earlier_stored()
                kept = sum(_keep_for_retry(engine, who, [calls[i] for i in rest], error) for who, rest in chunks[done:])
                raise ModelError(f"{error} {kept} unwritten message(s) are kept: retry with `mge review`.") from error
            earlier_stored()
            if done + 1 < len(chunks):
                earlier_stored = aside.submit(store, owner, indexes, readings, dimension).result
            else:
                store(owner, indexes, readings, dimension)
    for owner in dict.fromkeys(owner for owner, _ in chunks):
        own = [index for whose, indexes in chunks if whose == owner for index in indexes]
        _have_read(engine, owner, [(calls[index], results[index]) for index in own], by_turn)
        erasure.prune_log(engine, owner)
    return results


def _have_read(
    engine: Engine,
    owner: str,
    calls: Sequence[tuple[Sequence[Submission], WriteResult]],
    by_turn: Mapping[str, list[Written]],
) -> None:
    """By the engine's model, now that they are safely stored. The results become those of its reading."""
    wanted = [one for call, _ in calls for one in call if one.is_for_a_model and not one.read_later]
    if engine.llm is None or not wanted:
        return
    asked = {"rows": [one.turn for one in wanted], "again": [one.turn for one in wanted if one.refine]}
    uids = engine.database.read(lambda tx: tx.column("turns_to_read", **asked))
    outcome = model_reading.read(engine, engine.llm, owner, uids)
    for call, result in calls:
        for turn in (one.turn for one in call if one.turn in outcome.written):
            others = [row for row in result["results"] if not any(row is local for local in by_turn[turn])]
            result["results"] = others + outcome.written[turn]
        if outcome.failure and any(one.turn in uids and one.turn not in outcome.read for one in call):
            warn(result, "llm_failed", str(outcome.failure))


def _chunks(calls: Sequence[Sequence[Submission]]) -> Iterator[tuple[str, list[int]]]:
    by_owner: dict[str, list[int]] = defaultdict(list)
    for index, call in enumerate(calls):
        if call:
            by_owner[call[0].scope.owner].append(index)
    for owner, indexes in by_owner.items():
        chunk: list[int] = []
        size = 0
        for index in indexes:
            chunk.append(index)
            size += len(calls[index])
            if size >= _SUBMISSIONS_PER_TRANSACTION or index == indexes[-1]:
                yield owner, chunk
                chunk, size = [], 0


def _record(engine: Engine, owner: str, readings: list[Reading], dimension: int | None) -> list[WriteResult]:
    attempt = uuid.uuid4().hex[:12]
    sessions = {session_uid(reading.submission.scope) for reading in readings}
    results: list[WriteResult] = []

    def work(tx: Transaction) -> list[WriteResult]:
        change = Change(tx, owner, engine.ontology, sessions)
        if results:  # An earlier try got as far as its commit, and only the answer may have been lost.
            turns = tx.column("earlier_writes", rows=[reading.submission.turn for reading in readings])
            if any(turn["attempt"] == attempt for turn in turns):
                return results
        if dimension is not None:
            change.use_embedder(engine.embedder.name, dimension)
        results[:] = Recorder(engine, change, readings, attempt).record()
        return results

    return engine.database.write(work)


def _check_what_is_superseded(engine: Engine, calls: Sequence[Sequence[Submission]]) -> None:
    """Before the first of several transactions. An imported row may name another, which is not stored yet."""
    naming = [call[0] for call in calls if call and call[0].supersedes and not call[0].imported]

    def work(tx: Transaction) -> None:
        graph = Neighbourhood(tx)
        graph.with_ids(target for submission in naming for target in submission.supersedes)
        for submission in naming:
            check_superseded(graph, submission)

    if naming:
        engine.database.read(work)


def _keep_for_retry(engine: Engine, owner: str, calls: list[Sequence[Submission]], error: ModelError) -> int:
    readings = [reading for call in calls for reading in map(intake.guard, call) if reading.submission.text]
    readings = [
        reading for reading in readings if reading.submission.role not in HOST_ROLES or not reading.submission.infer
    ]
    for reading in readings:
        reading.held = reading.held or ("embedding_failed", str(error))

    def work(tx: Transaction) -> None:
        change = Change(tx, owner, engine.ontology)
        hold(change, readings)
        change.save()

    engine.database.write(work)
    return len(readings)


def _extend(result: WriteResult, more: WriteResult) -> None:
    result["results"] += more["results"]
    if "forgotten" in more:
        result["forgotten"] = [*result.get("forgotten", ()), *more["forgotten"]]
    pass_on_warnings(more, result)
