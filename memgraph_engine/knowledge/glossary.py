"""Business terms from a YAML file. Every error names its line."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml
from yaml.reader import ReaderError

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.knowledge.files import read_text
from memgraph_engine.rules.limits import MAX_NAME_CHARS
from memgraph_engine.rules.words import name_key

_FIELDS = ("name", "definition", "synonyms", "tables", "columns")
_LONGEST_DEFINITION = 20_000
_MOST_NAMES = 200


class Reference(NamedTuple):
    kind: str
    """`table` or `column`."""
    name: str
    place: str
    """The file and line, for an error."""


class Term(NamedTuple):
    name: str
    definition: str | None
    synonyms: list[str]
    references: list[Reference]


def read_terms(path: Path) -> list[Term]:
    text = read_text(path)
    try:
        # Nodes know their lines, build no objects, and leave a term such as "NO" or "1.10" as it was typed.
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark]
        began = f" ({error.context}, from line {marks[1]})" if len(set(marks)) > 1 else ""
        raise InvalidInputError(f"{path}, line {marks[0]}: not YAML: {error.problem}{began}.") from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InvalidInputError(f"{path}, line {line}: not YAML: {error.reason}.") from None
    except RecursionError:
        raise InvalidInputError(f"{path} is nested too deeply.") from None
    if root is None:
        raise InvalidInputError(f"{path} is empty. To end every term, write `terms: []`.")
    return _Glossary(path).terms(root)


class _Glossary:
    def __init__(self, path: Path) -> None:
        self._path = path

    def terms(self, root: yaml.Node) -> list[Term]:
        listed = self._fields(root, ("terms",)).get("terms") if isinstance(root, yaml.MappingNode) else root
        terms: dict[str, Term] = {}
        for name, fields in self._entries(listed or root):
            term = self._term(name, fields)
            if terms.setdefault(name_key(term.name), term) is not term:
                raise self._error(name, f"the term {term.name!r:.60} is defined twice")
        return list(terms.values())

    def _entries(self, listed: yaml.Node) -> Iterator[tuple[yaml.Node, dict[str, yaml.Node]]]:
        """A list of terms that have names, or a mapping from each name to its fields or its definition."""
        if isinstance(listed, yaml.MappingNode):
            for name, entry in listed.value:
                is_bare = isinstance(entry, yaml.ScalarNode)
                yield name, {"definition": entry} if is_bare else self._fields(entry, _FIELDS[1:])
        elif isinstance(listed, yaml.SequenceNode):
            for entry in listed.value:
                fields = self._fields(entry, _FIELDS)
                if "name" not in fields:
                    raise self._error(entry, "this term has no name")
                yield fields["name"], fields
        else:
            raise self._error(listed, "expected a list of terms under `terms:`")

    def _term(self, name: yaml.Node, fields: dict[str, yaml.Node]) -> Term:
        definition = fields.get("definition")
        term = Term(
            self._text(name, "name"),
            None if _is_blank(definition) or not definition else self._text(definition, "definition"),
            [self._text(node, "synonym") for node in self._items(fields.get("synonyms"))],
            [
                Reference(kind, self._text(node, kind), self._place(node))
                for kind in ("table", "column")
                for node in self._items(fields.get(f"{kind}s"))
            ],
        )
        if not (term.definition or term.references):
            raise self._error(name, f"the term {term.name!r:.60} needs a definition, tables or columns")
        return term

    def _fields(self, node: yaml.Node, allowed: tuple[str, ...]) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            raise self._error(node, f"expected the fields {', '.join(allowed)}")
        fields: dict[str, yaml.Node] = {}
        for key, value in node.value:
            name = self._text(key, "field's name").lower()
            if name not in allowed:
                raise self._error(key, f"unknown field {name!r:.40}; expected {', '.join(allowed)}")
            if name in fields:
                raise self._error(key, f"{name} is given twice")
            fields[name] = value
        return fields

    def _items(self, node: yaml.Node | None) -> list[yaml.Node]:
        if node is None or _is_blank(node):
            return []
        items = list(node.value) if isinstance(node, yaml.SequenceNode) else [node]
        if len(items) > _MOST_NAMES:
            raise self._error(node, f"this list has more than {_MOST_NAMES} names")
        return items

    def _text(self, node: yaml.Node, what: str) -> str:
        limit = _LONGEST_DEFINITION if what == "definition" else MAX_NAME_CHARS
        if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
            raise self._error(node, f"a {what} must be text")
        if len(node.value) > limit:
            raise self._error(node, f"this {what} has more than {limit:,} characters")
        try:  # JSON, which is also YAML, spells an emoji as a pair of surrogates.
            return " ".join(node.value.encode("utf-16", "surrogatepass").decode("utf-16").split())
        except UnicodeError:
            raise self._error(node, f"this {what} is not valid Unicode") from None

    def _place(self, node: yaml.Node) -> str:
        return f"{self._path}, line {node.start_mark.line + 1}"

    def _error(self, node: yaml.Node, cause: str) -> InvalidInputError:
        return InvalidInputError(f"{self._place(node)}: {cause}.")


def _is_blank(node: yaml.Node | None) -> bool:
    return node is not None and (node.tag.endswith(":null") or node.value == "")
