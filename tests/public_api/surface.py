"""The public API as the code has it, and the snapshot of what has been promised.

python -m tests.public_api.surface    adds what is new to the snapshot, and never takes anything out
"""

import inspect
import json
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import get_args, get_type_hints

import typer
from typing_extensions import is_typeddict

import memgraph_engine
from memgraph_engine import Memory, Settings
from memgraph_engine.adapters import tools
from memgraph_engine.adapters.claude_code import config as claude_code
from memgraph_engine.adapters.cli.app import build
from memgraph_engine.adapters.hermes import config as hermes
from memgraph_engine.adapters.http.app import create_app
from memgraph_engine.adapters.http.service import Service
from memgraph_engine.adapters.openclaw import events as openclaw
from memgraph_engine.models.protocols import LLM, Embedder

SNAPSHOT = Path(__file__).with_name("promised.txt")
RENEW = "python -m tests.public_api.surface"
_HEADER = f"# The public API. Nothing here may go or change. `{RENEW}` adds what is new.\n"
_BETWEEN = "; "


def surface():
    """Each public thing, with a list of what callers may rely on. A compatible change only adds to the lists."""
    found = {}
    for part in (_python, _commands, _routes, _tools, _settings):
        for name, promises in part():
            found[name] = list(promises)
    return found


def promised():
    lines = (line.partition(" :: ") for line in SNAPSHOT.read_text(encoding="utf-8").splitlines()[1:])
    return {name: promises.split(_BETWEEN) for name, _, promises in lines}


def missing(wanted, found):
    gone = [f"{name} is gone" for name in wanted if name not in found]
    kept = ((name, promise) for name in wanted if name in found for promise in wanted[name])
    return gone + [f"{name} no longer has: {promise}" for name, promise in kept if not _keeps(found[name], promise)]


def _keeps(promises, promise):
    """To require less breaks nobody."""

    def required(text):
        return set(text.removeprefix("requires ").split(", ")) - {"nothing"}

    if not promise.startswith("requires "):
        return promise in promises
    return any(one.startswith("requires ") and required(one) <= required(promise) for one in promises)


def renew():
    whole = promised() if SNAPSHOT.exists() else {}
    for name, promises in surface().items():
        whole[name] = list(dict.fromkeys([*whole.get(name, ()), *promises]))
    lines = [f"{name} :: {_BETWEEN.join(promises)}\n" for name, promises in sorted(whole.items())]
    SNAPSHOT.write_text(_HEADER + "".join(lines), encoding="utf-8", newline="\n")


def _requires(names):
    """One promise, so that one more required argument breaks it."""
    return f"requires {', '.join(sorted(names)) or 'nothing'}"


def _python():
    for module in (memgraph_engine, tools):
        yield f"python {module.__name__}", module.__all__
    for name in memgraph_engine.__all__:
        if issubclass(kind := getattr(memgraph_engine, name), Exception):
            yield f"python {name}", [f"is a {base.__name__}" for base in kind.__mro__[1:-2]]
    calls = {"Memory": Memory, "AsyncMemory": memgraph_engine.AsyncMemory, "tool_schemas": tools.tool_schemas}
    calls |= {"Toolbox": tools.Toolbox, "LLM.complete": LLM.complete, "Embedder.embed": Embedder.embed}
    calls |= dict([*_calls_of(Memory(), "Memory"), *_calls_of(tools.Toolbox, "Toolbox")])
    for name, call in calls.items():
        yield f"python {name}()", _signature(call)
        yield from _results(inspect.signature(call).return_annotation, set())


def _calls_of(thing, prefix):
    for name in dir(thing):
        if not name.startswith("_") and not isinstance(member := getattr(thing, name), Settings | None):
            yield from [(f"{prefix}.{name}", member)] if callable(member) else _calls_of(member, f"{prefix}.{name}")


def _signature(call):
    signature = inspect.signature(call)
    parameters = [one for one in signature.parameters.values() if one.name != "self"]
    yield _requires(one.name for one in parameters if one.default is one.empty and one.kind is not one.VAR_KEYWORD)
    for place, one in enumerate(parameters, 1):
        if one.kind is one.VAR_KEYWORD:
            yield from get_args(one.annotation)[0].__annotations__
        else:
            default = "" if one.default is one.empty else f"={one.default!r}"
            yield f"{one.name}{default}" + ("" if one.kind is one.KEYWORD_ONLY else f" at {place}")
    if shapes := [kind.__name__ for kind in _dictionaries(signature.return_annotation)]:
        yield f"gives {' or '.join(shapes)}"


def _dictionaries(annotation):
    if is_typeddict(annotation):
        return [annotation]
    return [kind for inner in get_args(annotation) for kind in _dictionaries(inner)]


def _results(annotation, seen):
    for kind in set(_dictionaries(annotation)) - seen:
        seen.add(kind)
        hints = get_type_hints(kind)
        yield f"result {kind.__name__}", [name + "?" * (name not in kind.__required_keys__) for name in hints]
        for hint in hints.values():
            yield from _results(hint, seen)


def _commands():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    yield "command scripts", project["scripts"]
    waiting = [("mge", typer.main.get_command(build()))]
    for name, command in waiting:
        waiting += [(f"{name} {word}", inner) for word, inner in getattr(command, "commands", {}).items()]
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        options = [one for one in command.params if one not in arguments]
        promises = [_requires(one.opts[0] for one in command.params if one.required)]
        promises += [f"{one.opts[0]} at {place}" for place, one in enumerate(arguments, 1)]
        for one in options:
            value = "" if one.is_flag else " VALUE" if one.default is None else f" VALUE={one.default}"
            promises += [flag + value for flag in (*one.opts, *one.secondary_opts)]
        yield f"command {name}", promises


def _routes():
    description = create_app(Service(Settings())).openapi()

    def resolved(schema):
        return description["components"]["schemas"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    for path, methods in description["paths"].items():
        for method, route in methods.items():
            body = resolved(
                route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            )
            beside = route.get("parameters", ())
            required = [*body.get("required", ()), *(one["name"] for one in beside if one.get("required"))]
            promises = [_requires(required), *(_field(*pair) for pair in body.get("properties", {}).items())]
            promises += [f"{one['name']} in the {one['in']}" for one in beside]
            yield (
                f"route {path} {method.upper()}",
                promises + [f"gives {code}" for code in route["responses"] if code < "3"],
            )


def _field(name, schema):
    return name + (f"={json.dumps(schema['default'])}" if schema.get("default") is not None else "")


def _tools():
    for tool in tools.tool_schemas(query_tool=True):
        promises = [_requires(tool["parameters"].get("required", ()))]
        for name, schema in tool["parameters"]["properties"].items():
            promises += [f"{name}: {schema['type']}", *(f"{name} may be {choice}" for choice in schema.get("enum", ()))]
        yield f"tool {tool['name']}", promises + ["only reads"] * tool["annotations"]["readOnlyHint"]


def _settings():
    for name, field in Settings.model_fields.items():
        yield (
            f"setting MGE_{name.upper()}",
            ["has a default" if field.default_factory else f"default {field.default!r}"],
        )
    for host in (hermes, claude_code, openclaw):
        defaults = host.Config()
        yield (
            f"settings of {host.AGENT_ID}",
            [f"{one.name}={getattr(defaults, one.name)!r}" for one in fields(defaults)],
        )


if __name__ == "__main__":
    renew()
