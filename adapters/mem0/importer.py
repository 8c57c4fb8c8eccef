"""The import from end to end."""

import re
import tempfile
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memgraph_engine.adapters.mem0.database_records import GraphLogin, graph_records
from memgraph_engine.adapters.mem0.entries import NO_OWNER, Owners
from memgraph_engine.adapters.mem0.formats import records_of
from memgraph_engine.adapters.mem0.plan import Plan
from memgraph_engine.adapters.mem0.report import Report
from memgraph_engine.adapters.mem0.sending import Sender
from memgraph_engine.adapters.mem0.staging import Staging
from memgraph_engine.adapters.mem0.unpacking import Unpacker
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Memory

Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
"""Given a label and a total, it gives a function to call with the count so far."""

_WHAT_TO_EXPORT = (
    'Save what mem0\'s get_all() returns as JSON: get_all(filters={"user_id": ...}, top_k=100000, show_expired=True). '
    "The hosted get_memory_export() gives a profile, which holds none. A CSV needs a column named memory."
)


@dataclass(frozen=True)
class Export:
    files: Sequence[Path] = ()
    histories: Sequence[Path] = ()
    """They only add earlier wordings and deletions to the rows of `files`."""
    graph: GraphLogin | None = None


def import_mem0(
    memory: "Memory",
    export: Export,
    owners: Owners = Owners(),  # noqa: B008
    *,
    infer: bool = False,
    dry_run: bool = False,
    restore_deleted: bool = False,
    progress: Progress = lambda _label, _total: nullcontext(lambda _done: None),
) -> dict[str, Any]:
    """Gives the report. Running it again, after its end or an interruption, adds only what is missing."""
    if owners.user_id is not None and owners.default_user_id is not None:
        raise InvalidInputError("--user-id covers every row, so it cannot go with --default-user-id.")
    user_id = next((one for one in owners if one is not None), "anyone")
    try:
        memory.transfer.import_rows(
            [{"memory": "Are the options usable?", "user_id": user_id, "infer": infer}], dry_run=True
        )
    except InvalidInputError as error:
        raise InvalidInputError(error.cause_in_call or str(error)) from None
    report = Report(dry_run=dry_run)
    with closing(Staging()) as staging:
        plan = Plan(staging, owners, report, lambda rows: memory.transfer.import_rows(rows, dry_run=True))
        with progress("Reading", None) as advance:
            _read(export, plan, report, advance)
            plan.finish()
        _refuse_if_all_is_skipped(report)
        _warn_of_like_owners(report)
        if not dry_run:
            with progress("Importing", plan.size) as advance:
                Sender(memory, report, infer=infer, restore_deleted=restore_deleted).send(plan, advance)
    return report.as_dict()


def _read(export: Export, plan: Plan, report: Report, advance: Callable[[int], None]) -> None:
    count = 0

    def counted(records: Iterator[Any]) -> Iterator[Any]:
        nonlocal count
        for record in records:
            count += 1
            advance(count)
            yield record

    empty, found = [], 0
    with tempfile.TemporaryDirectory(prefix="mge-import-") as scratch:
        unpacker = Unpacker(Path(scratch), report.warn)
        for file in (file for path in export.files for file in unpacker.unpack(path)):
            taken = plan.take(counted(records_of(file)))
            found += taken
            empty += [] if taken else [file.name]
        if export.graph:
            taken = plan.take(counted(graph_records(export.graph)))
            found += taken
            empty += [] if taken else ["That Neo4j database"]
        if not found:
            raise InvalidInputError(f"{empty[0] if empty else export.files[0]} holds no memories. {_WHAT_TO_EXPORT}")
        for file in (file for path in export.histories for file in unpacker.unpack(path)):
            if not plan.take(counted(records_of(file)), enriches_only=True):
                raise InvalidInputError(f"{file.name} holds no history. Name mem0's history.db, or saved history().")
    for name in empty:
        report.warn(f"{name} holds no memories.", "files with no memories")


def _refuse_if_all_is_skipped(report: Report) -> None:
    if report.memories or report.relations or not report.skipped:
        return
    first = report.skipped_rows[0]
    if any(row["reason"] == NO_OWNER for row in report.skipped_rows):
        raise InvalidInputError(
            f"The rows of {first['file']} name no user. Say whose they are with --default-user-id; "
            "or, if it is a history, name it with --history beside an export."
        )
    raise InvalidInputError(f"No row of {first['file']} can be imported. The first, {first['row']}: {first['reason']}")


def _warn_of_like_owners(report: Report) -> None:
    """Ids are kept exactly, so a slip in a hand-made file makes a second owner."""
    first_spellings: dict[str, str] = {}
    for owner in report.owners:
        bare = re.sub(r"\s|[.,;]+$", "", unicodedata.normalize("NFKC", owner).casefold())
        if (first := first_spellings.setdefault(bare, owner)) != owner:
            report.warn(f"{first!r} and {owner!r} look alike, and are kept apart.", "owners that look alike")
