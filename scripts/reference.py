"""Writes docs/reference.md from the code. To change a line of it, change the docstring or help text that it shows."""

import ast
import inspect
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import typer

import memgraph_engine
from memgraph_engine import Memory, Settings, results
from memgraph_engine.adapters.cli import app
from memgraph_engine.adapters.http.app import ROUTERS
from memgraph_engine.adapters.http.callers import PREFIX, calling_with_main_key
from memgraph_engine.adapters.tools import tool_schemas
from memgraph_engine.api import arguments
from memgraph_engine.warning_codes import SENTENCES

TARGET = Path(__file__).resolve().parents[1] / "docs" / "reference.md"
GROUPS = {
    "SCOPE": arguments.ScopeArguments,
    "WRITE": arguments.WriteArguments,
    "READ": arguments.ReadArguments,
    "SEARCH": arguments.SearchArguments,
}
SHAPES = (
    *("Row", "ClaimRow", "Hop", "WriteResult", "Written", "KnowledgeResult", "Recalled", "Answer", "HistoryEntry"),
    *("Community", "Consolidated", "Adjustment", "Rebuilt", "Decision", "ScopeRow", "QueryResult"),
)
# An option that this many commands take is listed once.
SHARED_BY = 6


def render() -> str:
    sections = {
        "Settings": settings(),
        "Commands": commands(),
        "Python calls": calls(),
        "Results": shapes(),
        "HTTP routes": routes(),
        "Tools": tools(),
        "Errors": errors(),
        "Warnings": warnings(),
    }
    parts = ["# Reference", "`scripts/reference.py` writes this page from the code."]
    for title, paragraphs in sections.items():
        parts += [f"## {title}", *paragraphs]
    return "\n\n".join(parts) + "\n"


def settings() -> Iterator[str]:
    yield "Each is an optional environment variable, shown with its default. An empty one counts as unset."
    body = ast.parse(inspect.getsource(Settings)).body[0].body
    described = {
        field.target.id: text.value.value
        for field, text in pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }
    yield bullets(
        (f"MGE_{name.upper()}{f'={field.default}' if has_plain_default(field) else ''}", described[name])
        for name, field in Settings.model_fields.items()
    )


def has_plain_default(field: Any) -> bool:
    return field.default_factory is None and field.default not in (None, "")


def commands() -> Iterator[str]:
    found = [one for one in walk(typer.main.get_command(app.build()), "mge") if one[1].params]
    uses = Counter(one.opts[0] for _, command in found for one in command.params if is_option(one))
    shared = {one.opts[0]: one for _, command in found for one in command.params if uses[one.opts[0]] >= SHARED_BY}
    yield prose(
        "Each is shown with its options, which `mge COMMAND --help` explains. These common ones are left out:",
        f"{names(spelling(one) for one in shared.values())}.",
    )
    yield bullets(
        (" ".join([name, *(spelling(one) for one in command.params if one.opts[0] not in shared)]), first(command.help))
        for name, command in found
    )


def walk(group: Any, path: str) -> Iterator[tuple[str, Any]]:
    for name, command in getattr(group, "commands", {}).items():
        if not command.hidden:
            yield f"{path} {name}", command
            yield from walk(command, f"{path} {name}")


def is_option(parameter: Any) -> bool:
    return parameter.opts[0].startswith("-")


def spelling(parameter: Any) -> str:
    if is_option(parameter):
        return "/".join(name for name in (*parameter.opts, *parameter.secondary_opts) if name.startswith("--"))
    name = parameter.metavar or parameter.name.upper()
    return name if parameter.required or "[" in name else f"[{name}]"


def calls() -> Iterator[str]:
    yield "`help()` on a call gives its defaults and details. A name in capitals stands for these keyword arguments:"
    yield bullets((name, f"{names(members(group))}.") for name, group in GROUPS.items())
    yield "These are the calls of a `Memory`. An argument with `=` must be given by name."
    yield bullets((f"{name}({signature(call)})", first(call.__doc__)) for name, call in methods(Memory()))


def members(group: Any) -> list[str]:
    """Those of the largest group that it contains are given by that group's name."""
    own = group.__annotations__.keys()
    inner = [(name, other) for name, other in GROUPS.items() if other.__annotations__.keys() < own][-1:]
    inherited = {one for _, other in inner for one in other.__annotations__}
    return [*(name for name, _ in inner), *(one for one in own if one not in inherited)]


def methods(thing: Any, prefix: str = "") -> Iterator[tuple[str, Callable[..., Any]]]:
    """In the order of the source, and then each group's."""
    yield from ((prefix + name, getattr(thing, name)) for name in vars(type(thing)) if not name.startswith("_"))
    for name, group in sorted(vars(thing).items()):
        if not name.startswith("_") and type(group).__module__.startswith("memgraph_engine.api."):
            yield from methods(group, f"{name}.")


def signature(call: Callable[..., Any]) -> str:
    group_names = {group: name for name, group in GROUPS.items()}
    return ", ".join(
        group_names[one.annotation.__args__[0]]
        if one.kind is one.VAR_KEYWORD
        else one.name + "=" * (one.kind is one.KEYWORD_ONLY)
        for one in inspect.signature(call).parameters.values()
    )


def shapes() -> Iterator[str]:
    yield "These are the commonest. [`results.py`](../memgraph_engine/results.py) has every shape, with its notes."
    yield bullets((name, f"{names(getattr(results, name).__annotations__)}.") for name in SHAPES)


def routes() -> Iterator[str]:
    public = [one for router in ROUTERS if router.include_in_schema for one in router.routes]
    ours = [one for one in public if one.path.startswith(PREFIX)]
    main_only = [one for one in ours if any(need.call is calling_with_main_key for need in one.dependant.dependencies)]
    for title, chosen in {
        f"Each is `POST {PREFIX}/NAME`. Any key may call": [one for one in ours if one not in main_only],
        "Only the main key may call": main_only,
    }.items():
        yield prose(title, f"{names(one.path.removeprefix(f'{PREFIX}/') for one in chosen)}.")


def tools() -> Iterator[str]:
    def arguments_of(schema: dict[str, Any]) -> str:
        return ", ".join(name + "?" * (name not in schema.get("required", ())) for name in schema["properties"])

    in_a_lane = {tool["name"] for tool in tool_schemas(lane="any")}
    yield "An argument with `?` is optional. An agent in a lane has only the tools marked †."
    yield bullets(
        (
            f"{tool['name']}({arguments_of(tool['parameters'])})",
            first(tool["description"]) + " †" * (tool["name"] in in_a_lane),
        )
        for tool in tool_schemas(query_tool=True)
    )


def errors() -> Iterator[str]:
    kinds = [one for one in vars(memgraph_engine.errors).values() if inspect.isclass(one)]
    yield "Each has a `code`, on which a program can branch."
    yield bullets((one.__name__, f"`{one.code}`. {one.__doc__}") for one in kinds)


def warnings() -> Iterator[str]:
    yield "A result's `warnings` has the sentences, and its `warning_codes` the code of each."
    yield bullets((code, first(re.sub(r" \(\{\}\)|:? ?\{\}", "", sentence))) for code, sentence in SENTENCES.items())


def first(text: str) -> str:
    """The first sentence."""
    return re.split(r"(?<=\.) ", " ".join(text.split()))[0]


def names(words: Any) -> str:
    return ", ".join(f"`{word}`" for word in words)


def prose(*parts: str) -> str:
    return textwrap.fill(" ".join(parts), 120, break_on_hyphens=False)


def bullets(entries: Any) -> str:
    return "\n".join(f"- `{name}`: {text}" for name, text in entries)


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8", newline="\n")
