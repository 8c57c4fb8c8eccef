"""A host's settings file, edited in memory and then saved whole."""

import codecs
import json
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from memgraph_engine.adapters.hooks.installing import json_text
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.private_files import write_private

Place: TypeAlias = Sequence[str | int]

_EMPTY = "{}\n"


class SettingsFile:
    def __init__(self, path: Path, parse: Callable[[str], Any]) -> None:
        self.path, self._parse = path, parse
        self.changes: list[str] = []
        self.original = path.read_bytes() if path.exists() else None
        content = self.original or b""
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        try:
            text = content.decode("utf-8-sig")
            self._text = text if text.strip() else _EMPTY
            self.values: dict[str, Any] = parse(self._text)
        except UnicodeDecodeError:
            raise self.refusal("is not UTF-8 text") from None
        except (ValueError, RecursionError) as error:
            cause = re.sub(r"<string>:(\d+) U", r"line \1, u", str(error))
            raise self.refusal(f"cannot be parsed: {cause:.120}") from None
        if not isinstance(self.values, dict):
            raise self.refusal("does not hold a JSON object")

    def refusal(self, cause: str) -> InvalidInputError:
        return InvalidInputError(f"{self.path} {cause}. Correct it first; nothing was changed.")

    def get(self, place: Sequence[str]) -> Any:
        """None if it is not set."""
        value: Any = self.values
        for depth, key in enumerate(place):
            if value is not None and not isinstance(value, dict):
                raise self.refusal(f"has no object at {_name(place[:depth])}")
            value = (value or {}).get(key)
        return value

    def set(self, place: Sequence[str], value: Any) -> None:
        earlier = self.get(place)
        if earlier == value:
            return
        self._note(f"set {_name(place)} to {_shown(value)}" + f" (was {_shown(earlier)})" * (earlier is not None))
        while len(place) > 1 and self.get(place[:-1]) is None:
            place, value = place[:-1], {place[-1]: value}
        self._adopt(json_text.with_value(self._text, place, value))

    def append(self, place: Sequence[str], item: str) -> None:
        items = self.get(place)
        if items is None:
            self.set(place, [item])
        elif not isinstance(items, list):
            raise self.refusal(f"has no list at {_name(place)}")
        elif item not in items:
            self._note(f"add {_shown(item)} to {_name(place)}")
            self._adopt(json_text.with_value(self._text, [*place, len(items)], item))

    def restore(self, place: Sequence[str], before: "SettingsFile") -> None:
        """Give a setting the value that it had `before`, or none."""
        if (earlier := before.get(place)) is not None:
            self.set(place, earlier)
        elif self.get(place) is not None:
            self.remove(place)
            self._prune(place[:-1], before)

    def remove(self, place: Sequence[str]) -> None:
        if self.get(place) is not None:
            self._note(f"remove {_name(place)}")
            self._adopt(json_text.without(self._text, place))

    def take_out(self, place: Sequence[str], item: str, before: "SettingsFile") -> None:
        items = self.get(place)
        if isinstance(items, list) and item in items:
            self._note(f"remove {_shown(item)} from {_name(place)}")
            self._adopt(json_text.without(self._text, [*place, items.index(item)]))
            self._prune(place, before)

    @property
    def is_blank(self) -> bool:
        return self._text.strip() == _EMPTY.strip()

    def save(self) -> list[str]:
        """Through a link, and with the file's permissions. Gives the changes."""
        if not self.changes:
            return []
        target = Path(os.path.realpath(self.path))
        if (target.read_bytes() if target.exists() else None) != self.original:
            raise InvalidInputError(f"{self.path} has just been changed by another program. Run this again.")
        write_private(target, self._mark + self._text.encode(), keep_mode=True)
        return self.changes

    def _note(self, change: str) -> None:
        self.changes.append(f"in {self.path.name}, {change}")

    def _prune(self, place: Sequence[str], before: "SettingsFile") -> None:
        while place and not self.get(place) and before.get(place) is None:
            self._adopt(json_text.without(self._text, place))
            place = place[:-1]

    def _adopt(self, text: str) -> None:
        self._text, self.values = text, self._parse(text)


def _name(place: Place) -> str:
    return ".".join(map(str, place))


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
