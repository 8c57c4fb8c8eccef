"""Entity types and predicates: the built-in ontology.toml, extended by the user's file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.rules.text_caches import text_cache
from memgraph_engine.rules.words import words

_BUILT_IN = Path(__file__).with_name("ontology.toml")
_Tables: TypeAlias = dict[str, dict[str, dict[str, Any]]]


@dataclass(frozen=True, slots=True)
class EntityType:
    name: str
    parent: str | None = None
    wordings: tuple[str, ...] = ()
    """Common nouns for things of the type."""
    examples: tuple[str, ...] = ()
    """Things of the type. A new name gets the type whose examples it resembles."""


@dataclass(frozen=True, slots=True)
class Predicate:
    name: str
    parent: str | None = None
    inverse: str | None = None
    exclusive: bool = False
    wordings: tuple[str, ...] = ()
    """Words and phrases by which statements and questions speak of it."""
    description: str = ""
    subject_type: str | None = None
    object_type: str | None = None
    synonyms: tuple[str, ...] = ()
    """Other names for exactly this relation."""
    nouns: tuple[str, ...] = ()
    """What the object is to the subject: "my employer is ..."."""
    verbs: tuple[str, ...] = ()
    """Base forms that state it, each with its preposition: "work at"."""
    steps: tuple[str, ...] = ()
    """The predicates of which it is the chain: a grandmother is a parent's mother."""
    gender: str = ""
    """Of whoever has this role, which tells a mother from a father among `parent` edges."""


_Entry = TypeVar("_Entry", EntityType, Predicate)


class Ontology:
    def __init__(self, types: Mapping[str, EntityType], predicates: Mapping[str, Predicate]) -> None:
        self.types = types
        self.predicates = predicates
        self._type_ancestors = _lineages(types, "type")
        self._ancestors = _lineages(predicates, "predicate")
        self._canonical = {_identifier(other): each.name for each in predicates.values() for other in each.synonyms}
        self._canonical |= {name: name for name in predicates}
        self.by_noun = {noun.lower(): each for each in predicates.values() for noun in each.nouns}
        self.by_verb: dict[str, list[Predicate]] = {}
        for each in predicates.values():
            for verb in each.verbs:
                self.by_verb.setdefault(verb.lower(), []).append(each)
            if unknown := [step for step in each.steps if step not in predicates]:
                raise InvalidInputError(f"Ontology: predicate {each.name!r} has the unknown step {unknown[0]!r}.")
            for type_name in (each.subject_type, each.object_type):
                if type_name is not None and type_name not in types:
                    raise InvalidInputError(f"Ontology: predicate {each.name!r} names the unknown type {type_name!r}.")

    def canonical(self, predicate: str) -> str:
        """One name for every spelling and synonym of a predicate, known or not."""
        identifier = _identifier(predicate)
        return self._canonical.get(identifier, identifier)

    def is_exclusive(self, predicate: str) -> bool:
        known = self.predicates.get(self.canonical(predicate))
        return known is not None and known.exclusive

    def ancestors(self, predicate: str) -> list[str]:
        """Its parent first, and not itself."""
        return list(self._ancestors.get(self.canonical(predicate), ()))

    def type_ancestors(self, type_name: str) -> list[str]:
        """Its parent first, and not itself."""
        return list(self._type_ancestors.get(_identifier(type_name), ()))


def load_ontology(extra: Path | None = None) -> Ontology:
    """The built-in ontology. An entry of `extra` with a known name adds to its lists and replaces its other fields."""
    if extra is None:
        return _built_in()
    tables = _read(_BUILT_IN)
    for section, entries in _read(extra).items():
        for name, entry in entries.items():
            merged = tables[section].setdefault(name, {})
            for key, value in entry.items():
                merged[key] = merged.get(key, ()) + value if isinstance(value, tuple) else value
    return _build(tables)


@cache
def _built_in() -> Ontology:
    return _build(_read(_BUILT_IN))


@text_cache(4096)
def _identifier(name: str) -> str:
    return "_".join(words(name)) or name


def _build(tables: _Tables) -> Ontology:
    predicates = {}
    for name, entry in tables["predicates"].items():
        spoken = [name.replace("_", " ")]
        for key in ("wordings", "nouns", "verbs", "synonyms"):
            spoken += entry.get(key, ())
        predicates[name] = Predicate(name, **{**entry, "wordings": tuple(dict.fromkeys(spoken))})
    types = {
        name: EntityType(name, **{**entry, "wordings": (name.replace("_", " "), *entry.get("wordings", ()))})
        for name, entry in tables["types"].items()
    }
    return Ontology(types, predicates)


def _read(path: Path) -> _Tables:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InvalidInputError(f"Ontology {path} cannot be read: {error.strerror}.") from None
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise InvalidInputError(f"Ontology {path} is not TOML in UTF-8: {error}.") from None
    shapes = {"types": EntityType, "predicates": Predicate}
    tables: _Tables = {section: {} for section in shapes}
    for section, entries in document.items():
        if section not in shapes or not isinstance(entries, dict):
            raise InvalidInputError(f"Ontology {path}: {section!r} is not [types.NAME] or [predicates.NAME].")
        defaults = {field.name: field.default for field in fields(shapes[section]) if field.name != "name"}
        for name, entry in entries.items():
            where = f"Ontology {path}: [{section}.{name}]"
            if not isinstance(entry, dict):
                raise InvalidInputError(f"{where} must be a table.")
            tables[section][_identifier(name)] = {key: _field(key, entry[key], defaults, where) for key in entry}
    return tables


def _field(key: str, value: object, defaults: Mapping[str, object], where: str) -> object:
    """A field's default tells what it holds: None stands for the name of another entry."""
    if key not in defaults:
        raise InvalidInputError(f"{where} has the unknown field {key!r}. The fields are {', '.join(defaults)}.")
    match defaults[key]:
        case tuple():
            if isinstance(value, list) and all(isinstance(item, str) and item.strip() for item in value):
                return tuple(value)
            expected = "a list of words"
        case bool():
            if isinstance(value, bool):
                return value
            expected = "true or false"
        case default:
            if isinstance(value, str):
                return _identifier(value) if default is None else value
            expected = "text"
    raise InvalidInputError(f"{where}: {key} must be {expected}.")


def _lineages(entries: Mapping[str, _Entry], kind: str) -> dict[str, tuple[str, ...]]:
    lineages = {}
    for name in entries:
        chain: list[str] = [name]
        while (parent := entries[chain[-1]].parent) is not None:
            if parent not in entries:
                raise InvalidInputError(f"Ontology: {kind} {chain[-1]!r} has the unknown parent {parent!r}.")
            if parent in chain:
                raise InvalidInputError(f"Ontology: {kind}s form a cycle: {' -> '.join([*chain, parent])}.")
            chain.append(parent)
        lineages[name] = tuple(chain[1:])
    return lineages
