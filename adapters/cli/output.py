"""Results go to stdout, everything else to stderr. Whatever passes through here is shown as text."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn, TextIO

import typer

from memgraph_engine.errors import InvalidInputError

# Control characters but the line feed and the tab, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Styled(NamedTuple):
    text: str
    colour: str | None = None
    bold: bool = False
    dim: bool = False


def bold(text: str, colour: str | None = None) -> Styled:
    return Styled(text, colour, bold=True)


def dim(text: str) -> Styled:
    return Styled(text, dim=True)


def prepare_streams() -> None:
    """A console that lacks a character shows its escape, rather than ending the command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def visible(text: str) -> str:
    """The text with its control characters spelled out, so that a terminal does not obey them."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def say(*parts: str | Styled) -> None:
    """One line of a result."""
    _write(sys.stdout, parts)


def note(*parts: str | Styled) -> None:
    """One line that is no part of the result."""
    _write(sys.stderr, parts)


def warn(message: str) -> None:
    note(bold("warning: ", "yellow"), " ".join(message.split()))


def error(message: str) -> None:
    note(bold("error: ", "red"), " ".join(message.split()))


def print_json(value: object) -> None:
    is_utf8 = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    text = json.dumps(value, indent=2, ensure_ascii=not is_utf8)
    sys.stdout.write(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n")


def show(result: Any, as_json: bool, describe: Callable[[Any], None]) -> None:
    """Print one of the API's results as it is, or in words. Its warnings go to stderr either way."""
    if isinstance(result, Mapping):
        for warning in result.get("warnings", ()):
            warn(warning)
    if as_json:
        print_json(result)
    else:
        describe(result)


def confirm(question: str, yes: bool) -> None:
    """Go on only with --yes, or a yes typed at a terminal."""
    if yes:
        return
    if not (sys.stdin and sys.stdin.isatty()):
        raise InvalidInputError(f"{question} There is no terminal to ask at, so add --yes. Nothing was changed.")
    if not typer.confirm(visible(question), err=True):
        raise InvalidInputError("Not confirmed. Nothing was changed.")


def exit_at_once() -> NoReturn:
    """When a server has stopped. A model may still be loading, and native code can crash if Python ends under it."""
    sys.stderr.flush()
    os._exit(0)


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, else a line now and then. Call what it gives with the count so far."""
    if not sys.stderr.isatty():
        yield _progress_lines(label, total)
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
    title = bars.TextColumn("{task.description}", markup=False)
    with bars.Progress(title, *columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(visible(label), total=total)
        yield lambda done: bar.update(task, completed=done)


def _progress_lines(label: str, total: int | None, every_seconds: float = 10) -> Callable[[int], None]:
    from time import monotonic

    last = monotonic()

    def report(done: int) -> None:
        nonlocal last
        if monotonic() - last >= every_seconds:
            last = monotonic()
            note(f"{label}: {done:,}" + (f" of {total:,}" if total else ""))

    return report


def _write(stream: TextIO, parts: tuple[str | Styled, ...]) -> None:
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    pieces = []
    for part in parts:
        text = visible(part if isinstance(part, str) else part.text)
        if coloured and isinstance(part, Styled):
            text = typer.style(text, fg=part.colour, bold=part.bold or None, dim=part.dim or None)
        pieces.append(text)
    if coloured:
        typer.echo("".join(pieces), err=stream is sys.stderr)  # It translates colours for old Windows consoles.
    else:
        print("".join(pieces), file=stream, flush=True)
