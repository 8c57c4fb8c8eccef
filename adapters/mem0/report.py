"""What an import did, or would do."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

MOST_LISTED = 1_000
_EXAMPLES = 3


@dataclass
class Report:
    dry_run: bool = False
    memories: int = 0
    """In the export, each id counted once, without the deleted and those that cannot be read."""
    imported: int = 0
    updated: int = 0
    """Here already, and edited in mem0 since."""
    unchanged: int = 0
    earlier_versions: int = 0
    relations: int = 0
    deleted: int = 0
    erased: int = 0
    """Those of the deleted that an earlier import had brought here."""
    superseded: int = 0
    expired: int = 0
    in_conflict: int = 0
    skipped: int = 0
    owners: Counter[str] = field(default_factory=Counter)
    skipped_rows: list[dict[str, str]] = field(default_factory=list)
    """The first MOST_LISTED."""
    warnings: list[str] = field(default_factory=list)
    _alike: Counter[str] = field(default_factory=Counter)

    def skip(self, file: str, place: str, reason: str) -> None:
        self.skipped += 1
        if len(self.skipped_rows) < MOST_LISTED:
            self.skipped_rows.append({"file": file, "row": place, "reason": reason})

    def warn(self, message: str, like: str | None = None) -> None:
        """Of warnings that are `like` each other, a few are kept and the rest counted."""
        if like:
            self._alike[like] += 1
        if (not like or self._alike[like] <= _EXAMPLES) and message not in self.warnings:
            self.warnings.append(message)

    def as_dict(self) -> dict[str, Any]:
        more = [f"And {count - _EXAMPLES:,} more {like}." for like, count in self._alike.items() if count > _EXAMPLES]
        values = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return values | {"owners": dict(self.owners), "warnings": self.warnings + more}
