"""Memories in words: their dates, paths and conflicts."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from memgraph_engine.adapters.cli.output import Styled, bold, dim, note, say
from memgraph_engine.adapters.hosting.wording import added_label

if TYPE_CHECKING:
    from memgraph_engine.results import Done, Hop, Row, Rows


def day(instant: str | None) -> str:
    return (instant or "")[:10]


def minute(instant: str | None) -> str:
    return (instant or "")[:16].replace("T", " ")


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def scope_in_words(scope: Mapping[str, object]) -> str:
    return ", ".join(f"{name.removesuffix('_id')} {value!r}" for name, value in scope.items() if value is not None)


def period(row: "Row") -> str:
    start, end = day(row["valid_from"]), day(row["valid_to"])
    if start and end:
        return f"{start} to {end}"
    return f"until {end}" if end else f"since {start}" if start else "undated"


def path_in_words(path: Sequence["Hop"]) -> str:
    """A chain such as `me -sister-> Ana -partner-> Rui`. A hop that is walked backwards points left."""
    first, following = path[0], path[1:2]
    backwards = any(_touches(hop, first["subject"]) and not _touches(hop, first["object"]) for hop in following)
    text = here = first["object"] if backwards else first["subject"]
    for hop in path:
        predicate = hop["predicate"].replace("_", " ")
        if _same(hop["subject"], here):
            text, here = f"{text} -[{predicate}]-> {hop['object']}", hop["object"]
        elif _same(hop["object"], here):
            text, here = f"{text} <-[{predicate}]- {hop['subject']}", hop["subject"]
        else:  # The entity goes by another name in this hop.
            text, here = f"{text}; {hop['subject']} -[{predicate}]-> {hop['object']}", hop["object"]
    return text


def describe_row(row: "Row", *, with_path: bool = True) -> None:
    lead = "- " if row["score"] is None else f"{row['score']:.2f}  "
    margin = " " * len(lead)
    label = added_label(row)
    say(dim(f"{lead}{label}: " if label else lead), bold(row["memory"].replace("\n", "\n" + margin)))
    details: list[str | Styled] = [Styled(period(row), "cyan"), *_marks(row), dim(row["id"])]
    say(margin, *_spaced(details))
    if with_path and len(row["path"]) > 1:
        say(margin, dim("path: "), path_in_words(row["path"]))
    if why := row.get("why"):
        say(margin, dim(f"why: {why}"))
    if row["conflicts"]:
        say(margin, Styled(f"in conflict with {', '.join(row['conflicts'])}", "yellow"))
    if details_of_score := row.get("score_details"):
        say(margin, dim(", ".join(f"{name} {value:.2f}" for name, value in details_of_score.items())))


def describe_rows(rows: "Rows", if_empty: str = "No memories.") -> None:
    paths_shown: list[Sequence[Hop]] = []
    for row in rows["results"]:
        describe_row(row, with_path=row["path"] not in paths_shown)
        paths_shown.append(row["path"])
    if not rows["results"]:
        note(if_empty)
    if "next_offset" in rows:
        note(f"There are more: add --offset {rows['next_offset']}.")


def describe_done(done: "Done") -> None:
    say(done["message"])


def _marks(row: "Row") -> list[Styled]:
    marks = [Styled("standing", "green")] if row["standing"] else []
    if row["collection"] == "knowledge":
        marks.append(Styled(f"from {(row['metadata'] or {}).get('source', 'knowledge')}", "blue"))
    if row["retracted_at"]:
        marks.append(Styled(f"retracted {day(row['retracted_at'])}", "red"))
    elif row["superseded_by"]:
        marks.append(Styled("superseded", "magenta"))
    if expiry := row["expiration_date"]:
        is_over = expiry < datetime.now(UTC).isoformat()[: len(expiry)]
        marks.append(Styled(f"{'expired' if is_over else 'expires'} {day(expiry)}", "magenta"))
    if row["actor_id"] or row["role"] == "assistant":
        marks.append(dim(f"said by {row['actor_id'] or 'the assistant'}"))
    return marks


def _spaced(parts: Sequence[str | Styled]) -> list[str | Styled]:
    return [piece for part in parts for piece in ("  ", part)][1:]


def _touches(hop: "Hop", name: str) -> bool:
    return _same(hop["subject"], name) or _same(hop["object"], name)


def _same(one: str | None, other: str | None) -> bool:
    return (one or "").casefold() == (other or "").casefold()
