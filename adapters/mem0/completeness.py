"""Signs that an export was cut short. mem0 mostly leaves none but a round number."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from memgraph_engine.adapters.mem0.entries import Entry
from memgraph_engine.adapters.mem0.records import Envelope

# The default sizes of get_all in 2.x and before, and the REST server's greatest.
_DEFAULT_SIZES = (20, 100, 1000)
_WHOLE_EXPORT = "Export again with top_k=100000 (limit=100000 before mem0 2.0), or with every page."
_MORE_PAGES = "its last page names a next one"


class Completeness:
    def __init__(self) -> None:
        self._rows: dict[Envelope, Counter[str]] = defaultdict(Counter)

    def notice(self, envelope: Envelope, entry: Entry | None) -> None:
        """For each row but a repeated one. `entry` is None if the row cannot be read."""
        self._rows[envelope][entry.scope.owner if entry else ""] += 1

    def warnings(self) -> Iterator[str]:
        listings: dict[int, list[Envelope]] = defaultdict(list)
        unpaged: dict[str, Counter[str]] = defaultdict(Counter)
        for envelope, rows in self._rows.items():
            if (total := _stated_total(envelope)) is None:
                unpaged[envelope.file].update(rows)
            else:
                listings[total].append(envelope)
        for total, pages in listings.items():
            yield from self._of_listing(total, pages)
        for file, rows in unpaged.items():
            yield from self._of_unpaged(file, rows)

    def _of_listing(self, total: int, pages: list[Envelope]) -> Iterator[str]:
        """Several users' listings may state the same total. Each has one last page."""
        listings = max(1, sum(not page.fields.get("previous") for page in pages if "previous" in page.fields))
        present = sum(self._rows[page].total() for page in pages)
        if present < total * listings or all(page.fields.get("next") for page in pages):
            held = f"it holds {present:,} of {total * listings:,} rows" if present < total * listings else _MORE_PAGES
            yield f"{pages[-1].file} looks cut short: {held}. Export every page."

    def _of_unpaged(self, file: str, rows: Counter[str]) -> Iterator[str]:
        pages = [envelope for envelope in self._rows if envelope.file == file]
        round_owners = [(owner, count) for owner, count in rows.items() if owner and count in _DEFAULT_SIZES]
        if all(page.fields.get("next") for page in pages):
            yield f"{file} looks cut short: {_MORE_PAGES}. Export every page."
        elif round_owners:
            (owner, count), others = round_owners[0], len(round_owners) - 1
            who = f"{owner} has exactly {count:,} rows" + (f" ({others:,} more owners are alike)" if others else "")
            yield f"{file} may be cut short: {who}, where mem0 stops by default. {_WHOLE_EXPORT}"
        elif rows.total() in _DEFAULT_SIZES:
            held = f"it has exactly {rows.total():,} rows"
            yield f"{file} may be cut short: {held}, where mem0 stops by default. {_WHOLE_EXPORT}"


def _stated_total(envelope: Envelope) -> int | None:
    """The `count` of mem0's CLI is only the size of its page."""
    total = envelope.fields.get("record_count", None if "command" in envelope.fields else envelope.fields.get("count"))
    return total if isinstance(total, int) else None
