"""MGE_HOME/hooks: what the hooks and the shared process leave for each other."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from memgraph_engine.adapters.hooks.client import Letter
from memgraph_engine.adapters.hooks.events import Answer, Event
from memgraph_engine.adapters.hosting.identity import digest
from memgraph_engine.adapters.hosting.summary import system_block
from memgraph_engine.adapters.inbox import Inbox
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Settings


class Folder:
    def __init__(self, home: Path, settings: "Settings | None" = None) -> None:
        """Without `settings`, those of the environment count."""
        self._settings = settings
        self.home, self.root = home, home / "hooks"
        self.inbox = Inbox(self.root / "inbox")
        self.log = self.root / "serve.log"
        self.starting = self.root / "starting"
        """It exists from a launch until that server listens."""

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)

    def consent(self, host: str) -> Path:
        """It exists while the host's own model may read. It names the program, which no event may choose."""
        return self.home / host / "host-model.json"

    def failure(self, letter: Letter, event: Event | None, cause: str) -> Answer:
        """A tool's failure is told each time, and any other once a conversation. `event` is None if unreadable."""
        if event is None or event.kind == "tool":
            return Answer(warning=f"Memory is off. {cause}", result={"error": cause})
        kept = " What is said is kept until then." if event.config.capture else ""
        standing = self._standing(event) if event.kind in ("start", "prompt") and event.config.recall else ""
        state = "Going on with only the standing memories" if standing else "Going on without memory"
        warning = self.once(letter, event, f"{state} for now. {cause}{kept}")
        is_unseen = warning or event.kind == "start" or not event.replays
        return Answer(snapshot=system_block(standing) if standing and is_unseen else "", warning=warning)

    def _standing(self, event: Event) -> str:
        from memgraph_engine import Settings, standing_copies

        try:
            return standing_copies.find(self._settings or Settings(home=self.home), **event.standing_view).text
        except InvalidInputError:  # Bad settings are then the failure that is being told.
            return ""

    def once(self, letter: Letter, event: Event, warning: str) -> str:
        told, mark = self._told(letter), digest(event.session_id + warning)
        with suppress(OSError):
            if told.is_file() and told.read_text() == mark:
                return ""
            self.create()
            told.write_text(mark)
        return warning

    def clear_warning(self, letter: Letter) -> None:
        with suppress(OSError):
            self._told(letter).unlink()

    def _told(self, letter: Letter) -> Path:
        return self.root / f"warned-{letter.host}"
