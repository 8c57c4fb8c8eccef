"""How much each key may ask. Used on the event loop only, so it needs no lock."""

import time
from collections import Counter

from memgraph_engine.adapters.http.limits import BURST_SECONDS, MAX_REQUESTS_AT_ONCE


class Rates:
    def __init__(self, per_second: float) -> None:
        """0 lifts the limit on the rate."""
        self._per_second = per_second
        self._paid_until: dict[str, float] = {}
        self._running: Counter[str] = Counter()

    def enter(self, key_id: str) -> tuple[str, float] | None:
        """None lets the request in, and `leave` must follow. Otherwise why not, and the seconds to wait."""
        if self._running[key_id] >= MAX_REQUESTS_AT_ONCE:
            return f"This key has {MAX_REQUESTS_AT_ONCE} requests running, which is the limit.", 1
        if self._per_second:
            now = time.monotonic()
            paid_until = max(self._paid_until.get(key_id, now), now)
            if (early := paid_until - now - BURST_SECONDS) >= 0:
                return f"This key is past its limit of {self._per_second:g} requests a second.", early
            self._paid_until[key_id] = paid_until + 1 / self._per_second
        self._running[key_id] += 1
        return None

    def leave(self, key_id: str) -> None:
        self._running[key_id] -= 1
