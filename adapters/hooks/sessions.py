"""What the shared process knows of open conversations. Losing it costs only a repeated line."""

import threading
from collections import deque
from dataclasses import dataclass, field

from memgraph_engine.adapters.hooks.events import Event

_MOST_SESSIONS = 1_000
# A host does not say when the user rewinds, so nothing counts as shown for good.
_TURNS_SHOWN = 10


@dataclass(slots=True)
class Session:
    has_snapshot: bool = False
    standing: list[str] = field(default_factory=list)
    """The ids in the snapshot's standing part."""
    emptied_at: float = 0
    """Replies since then are in the model's context."""
    turn_id: str = ""
    prompt_keys: list[str] = field(default_factory=list)
    offered: list[str] = field(default_factory=list)
    """Recalled in this turn. A prompt that is cancelled leaves the context, so they count once it has a reply."""
    forgets: bool = False
    shown: deque[list[str]] = field(default_factory=lambda: deque(maxlen=_TURNS_SHOWN))

    def empty(self, at: float) -> None:
        self.has_snapshot, self.emptied_at, self.offered = False, at, []
        self.shown.clear()

    def begin_turn(self, event: Event) -> None:
        if not event.turn_id or event.turn_id != self.turn_id:
            self.turn_id, self.prompt_keys, self.offered, self.forgets = event.turn_id, [], [], False
        if event.is_captured:
            self.prompt_keys.append(event.key)

    def end_turn(self) -> None:
        self.shown.append(self.offered)
        self.offered = []


class Sessions:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str, str], Session] = {}
        self._lock = threading.Lock()

    def of(self, event: Event) -> Session:
        name = (event.agent_id, event.user_id, event.session_id)
        with self._lock:
            known = self._known.pop(name, None)
            session = self._known[name] = known or Session(emptied_at=event.at)
            if len(self._known) > _MOST_SESSIONS:
                del self._known[next(iter(self._known))]
            return session
