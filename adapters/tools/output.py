"""Results as a model reads them: short, bounded, and saying when there is more."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from memgraph_engine.adapters.hosting.wording import added_label
from memgraph_engine.adapters.tools.definition import Result

if TYPE_CHECKING:
    from memgraph_engine.results import Row

T = TypeVar("T")

LIST_CHARS = 7_500
"""What a result's lists may take together, as JSON. The whole then stays under the 10,000 at which hosts cut."""

_TEXT_CHARS = 1_000
_MOST_IDS = 5


def cut(text: str, most: int = _TEXT_CHARS) -> str:
    """Counts an escaped character as JSON writes it, so that any one text fits a list."""
    kept = text[:most]
    while _size(kept) > 2 * most:
        kept = kept[: len(kept) * 3 // 4]
    return text if kept == text else f"{kept}… [{len(text) - len(kept):,} more characters]"


def moment(stamp: str | None) -> str | None:
    """To the second, or only the day if it is a midnight."""
    return stamp and (stamp[:10] if stamp[11:19] == "00:00:00" else f"{stamp[:19]}Z")


def without_empty(fields: dict[str, Any]) -> Result:
    return {name: value for name, value in fields.items() if value not in (None, [])}


def brief(row: "Row", text_chars: int = _TEXT_CHARS) -> Result:
    project, label = (row["metadata"] or {}).get("project"), added_label(row)
    return without_empty(
        {
            "id": row["id"],
            "memory": cut(row["memory"], text_chars),
            "label": label and cut(label, 200),
            "kind": row["kind"],
            "standing": row["standing"] or None,
            "said_by": cut(row["actor_id"] or ("user" if row["role"] == "fact" else row["role"]), 80),
            "project": cut(project, 80) if isinstance(project, str) else None,
            "valid_from": moment(row["valid_from"]),
            "valid_to": moment(row["valid_to"]),
            "event_at": moment(row["event_at"]),
            "superseded_by": row["superseded_by"][:_MOST_IDS],
            "conflicts_with": row["conflicts"][:_MOST_IDS],
            "why": row.get("why"),
        }
    )


def fitting(items: Iterable[T], chars: int = LIST_CHARS) -> list[T]:
    """As many from the start as fit."""
    kept = []
    for item in items:
        chars -= _size(item) + 2
        if chars < 0:
            break
        kept.append(item)
    return kept


def page(rows: Sequence["Row"], offset: int, limit: int) -> Result:
    """`rows` starts at the first result, and goes past the page if there are more."""
    shown = fitting(map(brief, rows[offset : offset + limit]))
    after = offset + len(shown)
    if after >= len(rows):
        return {"results": shown}
    return {"results": shown, "more": f"There are more. Call again with offset={after}."}


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))
