"""Writes a plan through the public API, a batch at a time, and counts what became of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import datetime
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias

from memgraph_engine.adapters.mem0.entries import derived_id
from memgraph_engine.adapters.mem0.plan import Item, Plan
from memgraph_engine.adapters.mem0.report import Report
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Memory
    from memgraph_engine.results import Standing, WriteResult

_BATCH = 1024
# A model answers slowly, and a batch is what an interruption loses.
_BATCH_WITH_LLM = 16
# One owner's rows are read while Neo4j writes another's. Those of one owner must keep their order.
_OWNERS_AT_ONCE = 2

_Lane: TypeAlias = tuple[str, Iterator[list[Item]]]
"""An owner, and the batches still to be written."""
_Wanted: TypeAlias = list[tuple[Item, bool]]
"""Each with whether an earlier version is here."""


class Sender:
    def __init__(self, memory: "Memory", report: Report, *, infer: bool, restore_deleted: bool = False) -> None:
        self._memory, self._report, self._infer = memory, report, infer
        self._import_rows = partial(memory.transfer.import_rows, restore_deleted=restore_deleted)
        self._deleted_here: Counter[str] = Counter()
        self._owners_here: set[str] = set()

    def send(self, plan: Plan, advance: Callable[[int], None]) -> None:
        done = 0
        for finished in self._write(plan):
            done += finished
            advance(done)
        self._refuse_if_all_was_deleted()
        # Only now is every successor here, and the timeline final.
        for owner, items in plan.items():
            for batch in _batches((item for item in items if item.latest.get("replaced_by")), _BATCH):
                self._link(owner, batch)
        for owner, items in plan.items():
            for batch in _batches((item for item in items if "memory" in item.latest), _BATCH):
                self._count(self._locate(owner, batch))

    def _refuse_if_all_was_deleted(self) -> None:
        """Whoever imports after `delete_all` expects the memories back, and must not be told that it went well."""
        deleted = sum(count for owner, count in self._deleted_here.items() if owner not in self._owners_here)
        if deleted and not (self._report.imported or self._report.updated or self._report.erased):
            raise InvalidInputError(
                f"Nothing was imported: {deleted:,} of the export's rows were deleted here. "
                "--restore-deleted brings them back."
            )

    def _write(self, plan: Plan) -> Iterator[int]:
        """Gives the size of each batch when it is written."""
        size = _BATCH_WITH_LLM if self._infer else _BATCH
        owners: Iterator[_Lane] = ((owner, _batches(items, size)) for owner, items in plan.items())
        idle = list(islice(owners, _OWNERS_AT_ONCE))
        busy: dict[Future[list[WriteResult]], tuple[_Lane, int, _Wanted]] = {}
        with ThreadPoolExecutor(_OWNERS_AT_ONCE) as threads:
            while idle or busy:
                while idle:
                    owner, batches = lane = idle.pop(0)
                    if batch := next(batches, None):
                        standings = self._locate(owner, batch, warn=True)
                        self._owners_here |= {owner for standing in standings if standing["state"] != "absent"}
                        wanted = self._choose(batch, standings)
                        rows = [row for item, _ in wanted for row in item.rows]
                        busy[threads.submit(self._import_rows, rows)] = (lane, len(batch), wanted)
                    else:
                        idle += islice(owners, 1)
                # On Windows a wait with no end does not notice Ctrl-C.
                for future in wait(busy, timeout=1, return_when=FIRST_COMPLETED).done:
                    lane, count, wanted = busy.pop(future)
                    self._note_all(lane[0], wanted, future.result())
                    idle.append(lane)
                    yield count

    def _locate(self, owner: str, batch: list[Item], *, warn: bool = False) -> "list[Standing]":
        """Give each item the id that it has here, and say how it stands."""
        located = self._ids_here(owner, [item.latest for item in batch])
        for item, (memory_id, _) in zip(batch, located, strict=True):
            if warn and memory_id != item.latest["id"] and "memory" in item.latest:
                message = f"{item.file}, {item.place}: another owner has the id {item.latest['id']}; it is {memory_id}."
                self._report.warn(message, "ids that another owner has")
            item.rows = [row | {"id": memory_id} for row in item.rows]
        replaced = [item for item in batch if item.latest.get("replaced_by")]
        successors = self._ids_here(owner, [item.latest | {"id": item.latest["replaced_by"]} for item in replaced])
        for item, (successor, _) in zip(replaced, successors, strict=True):
            item.rows = [row | {"replaced_by": successor} for row in item.rows]
        return [standing for _, standing in located]

    def _ids_here(self, owner: str, rows: list[dict[str, Any]]) -> "list[tuple[str, Standing]]":
        """An id that another owner has is replaced, by the same one every time."""
        if not rows:
            return []
        spares = [row | {"id": derived_id(owner, row["id"])} for row in rows]
        found = self._memory.transfer.standings([*rows, *spares])
        return [
            (spare["id"], as_spare)
            if as_is["state"] == "taken" or as_spare["state"] != "absent"
            else (row["id"], as_is)
            for row, spare, as_is, as_spare in zip(rows, spares, found, found[len(rows) :], strict=False)
        ]

    def _choose(self, batch: list[Item], standings: "list[Standing]") -> _Wanted:
        """What is not here yet, or has changed. What mem0 has deleted since is erased."""
        wanted = []
        for item, standing in zip(batch, standings, strict=True):
            is_here = standing["state"] != "absent"
            if item.latest.get("deleted") and is_here:
                self._memory.delete(item.latest["id"])
                self._report.erased += 1
            elif is_here and not _is_newer(item, standing):
                self._report.unchanged += "memory" in item.latest
            else:
                item.rows[-1] = item.latest | {"infer": self._infer and "memory" in item.latest}
                wanted.append((item, is_here))
        return wanted

    def _note_all(self, owner: str, wanted: _Wanted, written: "list[WriteResult]") -> None:
        results = iter(written)
        for item, was_here in wanted:
            *_, result = islice(results, len(item.rows))
            if not item.latest.get("deleted"):
                self._deleted_here[owner] += "deleted_earlier" in result.get("warning_codes", ())
                self._note(item, result, was_here=was_here)

    def _note(self, item: Item, result: "WriteResult", *, was_here: bool) -> None:
        report, warnings = self._report, result.get("warnings", [])
        if not result["results"]:
            report.skip(item.file, item.place, " ".join(warnings))
            return
        for warning in warnings:
            report.warn(f"{item.file}, {item.place}: {warning}", "rows that wait in `mge review`")
        written = result["results"][0]
        if "memory" not in item.latest:
            return
        if written["event"] == "NOOP" and (was_here or len(item.rows) == 1):
            report.unchanged += 1
            return
        report.updated += was_here
        report.imported += not was_here
        if written["memory"] != item.latest["memory"] and not warnings:
            report.warn(f"{item.file}, {item.place}: a secret in it is redacted.", "rows with a secret")

    def _link(self, owner: str, batch: list[Item]) -> None:
        standings = self._locate(owner, batch)
        here = [item for item, standing in zip(batch, standings, strict=True) if standing["state"] != "absent"]
        self._memory.transfer.import_rows([item.latest for item in here])
        successors = self._memory.transfer.standings(
            [item.latest | {"id": item.latest["replaced_by"]} for item in here]
        )
        for item, successor in zip(here, successors, strict=True):
            if successor["state"] == "absent":
                message = f"{item.file}, {item.place}: what replaced it is not here, so it ends at its last update."
                self._report.warn(message, "rows whose replacement is not here")

    def _count(self, standings: "list[Standing]") -> None:
        for standing in standings:
            self._report.superseded += standing["state"] == "superseded"
            self._report.expired += standing["state"] == "expired"
            self._report.in_conflict += standing["in_conflict"]


def _is_newer(item: Item, standing: "Standing") -> bool:
    theirs, ours = item.latest.get("updated_at"), standing["updated_at"]
    return bool(theirs and ours and theirs > datetime.fromisoformat(ours))


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
