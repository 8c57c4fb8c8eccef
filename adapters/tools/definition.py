"""What a tool is, who calls it, and the check on a model's arguments."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from memgraph_engine.errors import InvalidInputError, NotFoundError

if TYPE_CHECKING:
    from memgraph_engine.memory import Memory
    from memgraph_engine.results import Row

Result: TypeAlias = dict[str, Any]

_WHOLE_NUMBER = re.compile(r"\s*-?[0-9]{1,18}\s*")


class Effect(Enum):
    READS = auto()
    ADDS = auto()
    REWRITES = auto()


@dataclass(frozen=True, slots=True)
class Caller:
    """Set by the host, never by the model."""

    memory: "Memory"
    user_id: str
    agent_id: str | None
    run_id: str | None
    metadata: Mapping[str, Any] | None
    lane: str | None = None

    def own(self, memory_id: str) -> "Row":
        """Another owner's id gets the same answer as an unknown one."""
        row = self.memory.get(memory_id)
        if row is None or row["user_id"] != self.user_id:
            raise NotFoundError(f"No memory has the id {memory_id!r:.80}. Use an id that memory_search gave.")
        return row


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    description: str
    type: Literal["string", "integer", "boolean", "array", "object"] = "string"
    """An array holds strings, or with `fields` objects that have a string for each."""
    required: bool = False
    choices: tuple[str, ...] = ()
    minimum: int = 0
    maximum: int | None = None
    fields: tuple[str, ...] = ()

    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {"type": self.type, "description": self.description}
        if self.choices:
            schema["enum"] = list(self.choices)
        if self.type == "array":
            texts = {name: {"type": "string"} for name in self.fields}
            schema["items"] = (
                {"type": "object", "properties": texts, "required": [*texts]} if texts else {"type": "string"}
            )
        if self.type == "integer":
            schema |= {"minimum": self.minimum} | ({} if self.maximum is None else {"maximum": self.maximum})
        return schema

    def checked(self, value: object) -> object:
        """Takes what models often send in the wrong shape: 2024 for "2024", "5" for 5, one id for a list."""
        if self.fields:
            return [self._record(item) for item in (value if isinstance(value, list) else [value])]
        match self.type, value:
            case "boolean", bool() | "true" | "false":
                return value in (True, "true")
            case _, bool():
                pass
            case "string", str() | int():
                if self.choices and value not in self.choices:
                    raise InvalidInputError(f"{self.name} must be one of {', '.join(self.choices)}, not {value!r:.40}.")
                return str(value)
            case "integer", float() if value.is_integer():
                return self._in_range(int(value))
            case "integer", int():
                return self._in_range(value)
            case "integer", str() if _WHOLE_NUMBER.fullmatch(value):
                return self._in_range(int(value))
            case "array", str():
                return [value]
            case "array", list() if all(isinstance(item, str) for item in value):
                return value
            case "object", dict():
                return value
        wanted = {"string": "text", "integer": "a whole number", "array": "a list of texts", "object": "an object"}
        wanted["boolean"] = "true or false"
        raise InvalidInputError(f"{self.name} must be {wanted[self.type]}, not {value!r:.40}.")

    def _record(self, item: object) -> list[object]:
        """The values in the order of `fields`, which is also how some models send them."""
        values = [item.get(name) for name in self.fields] if isinstance(item, dict) else item
        if not isinstance(values, list) or len(values) != len(self.fields) or None in values:
            raise InvalidInputError(f"Each of {self.name} must be an object with {', '.join(self.fields)}.")
        return values

    def _in_range(self, number: int) -> int:
        if number < self.minimum:
            raise InvalidInputError(f"{self.name} must be {self.minimum} or more.")
        if self.maximum is not None and number > self.maximum:
            raise InvalidInputError(f"{self.name} must be {self.maximum} or less.")
        return number


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    title: str
    description: str
    parameters: tuple[Parameter, ...]
    effect: Effect
    run: Callable[..., Result]
    """Takes the Caller, then the arguments by name."""

    def checked(self, arguments: object) -> dict[str, object]:
        """Null or empty text counts as left out, which is how some models omit an argument."""
        if not isinstance(arguments, Mapping):
            raise InvalidInputError(f"The arguments must be a JSON object. {self._usage}")
        known = {parameter.name: parameter for parameter in self.parameters}
        if unknown := [name for name in arguments if name not in known]:
            raise InvalidInputError(f"There is no argument {unknown[0]!r:.40}. {self._usage}")
        given = {name: value for name, value in arguments.items() if value not in (None, "")}
        for parameter in self.parameters:
            if parameter.required and parameter.name not in given:
                raise InvalidInputError(f"{parameter.name} is required. {parameter.description}")
        return {name: known[name].checked(value) for name, value in given.items()}

    @property
    def _usage(self) -> str:
        names = [parameter.name + (" (required)" if parameter.required else "") for parameter in self.parameters]
        return f"{self.name} takes {', '.join(names) or 'no arguments'}."


def tool(
    title: str, description: str, *parameters: Parameter, effect: Effect = Effect.READS
) -> Callable[[Callable[..., Result]], Tool]:
    """Make a function a tool of the same name. To offer it, list it in toolbox.py."""
    return lambda run: Tool(run.__name__, title, description, parameters, effect, run)
