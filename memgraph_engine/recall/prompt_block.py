"""`recall`: memories as a block of text for a prompt."""

from collections.abc import Sequence

from memgraph_engine.results import Row
from memgraph_engine.rules import block
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.keys import entity_uid

_SHORTEST_EXCERPT = 40
_LONGEST_LINE = {"memory": 600, "knowledge": 1200}


def render(rows: Sequence[Row], max_chars: int, milliseconds: int) -> tuple[str, list[Row]]:
    """The block, and the rows that fitted into it. A long memory is cut, and marked so."""
    # The header is sized for its largest possible figures, so that filling them in cannot overflow.
    room = max_chars - len(block.header(10 * len(rows) + 10, len(rows) + 10, milliseconds)) - len(block.FOOTER) - 1
    lines: list[str] = []
    shown: list[Row] = []
    for row in rows:
        label = _label(row)
        line, most = block.line(label, row["memory"]), min(room - 1, _LONGEST_LINE[row["collection"]])
        if len(line) > most:
            if most < len(block.line(label, "")) + _SHORTEST_EXCERPT:
                continue
            line = line[: most - 1].rstrip() + "…"
        lines.append(line)
        shown.append(row)
        room -= len(line) + 1
    if not shown:
        return "", []
    names = {
        entity_uid("", name) for row in shown for c in row["claims"] for name in (c["subject"], c["object"]) if name
    }
    return "\n".join(
        [block.header(len(names - {entity_uid("", SELF)}), len(shown), milliseconds), *lines, block.FOOTER]
    ), shown


def dates_of(row: Row) -> str:
    start, end = (stamp and stamp[:10] for stamp in (row["valid_from"], row["valid_to"]))
    if end:
        return f"from {start} until {end}" if start else f"until {end}"
    if row["kind"] == "episodic":
        return f"of {(row['created_at'] or '')[:10]}"
    return f"since {start}" if start else "undated"


def _label(row: Row) -> str:
    parts = [dates_of(row)]
    if row["event_at"] and row["event_at"][:10] not in parts[0]:
        parts.append(f"about {row['event_at'][:10]}")
    if speaker := "the assistant" if row["role"] == "assistant" else row["actor_id"]:
        parts.append(f"said by {speaker}")
    if row["collection"] == "knowledge":
        source = str((row["metadata"] or {}).get("source") or "a document")
        parts.append(f"quoted from {source.rstrip('/').rpartition('/')[2]:.80}")
    if row["conflicts"]:
        parts.append("in conflict")
    return ", ".join(parts)
