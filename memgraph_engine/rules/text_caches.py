"""Caches whose keys are a user's words. An erasure empties them all."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

_clearers: list[Callable[[], None]] = []


def text_cache(size: int) -> Callable[[Callable[[str], T]], Callable[[str], T]]:
    def decorate(function: Callable[[str], T]) -> Callable[[str], T]:
        cached = lru_cache(maxsize=size)(function)
        _clearers.append(cached.cache_clear)
        return cached

    return decorate


def clear_text_caches() -> None:
    for clear in _clearers:
        clear()
    re.purge()  # Some patterns are built from a message's own words.
