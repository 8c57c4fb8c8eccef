"""Past conversations, from state.db into the memory."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from dotenv import dotenv_values

from memgraph_engine.adapters.hermes.config import Config, Home
from memgraph_engine.adapters.hermes.exchange import Exchange
from memgraph_engine.adapters.hermes.identity import user_of
from memgraph_engine.adapters.hermes.transcript import Session, Turn, open_transcript
from memgraph_engine.adapters.hosting.backfill import store_calls
from memgraph_engine.errors import InvalidInputError

if TYPE_CHECKING:
    from memgraph_engine import Memory


class PastTurn(NamedTuple):
    user_id: str
    exchange: Exchange


@dataclass(slots=True)
class History:
    turns: list[PastTurn] = field(default_factory=list)
    """Oldest first."""
    skipped: Counter[str] = field(default_factory=Counter)
    """Turns, by the reason."""


def profile_variables(home: Home) -> dict[str, str]:
    """The MGE_* lines of the profile's .env, which Hermes lets win over the environment."""
    path = home.root / ".env"
    try:
        values = dotenv_values(path, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InvalidInputError(f"{path} is not UTF-8 text.") from None
    return {name: value for name, value in values.items() if name.startswith("MGE_") and value}


def read_history(home: Home, config: Config, local_user: str) -> History:
    """A gateway that serves several profiles records them all in its own file, so that one is read too."""
    history, gateway = History(), home.of_profile("default")
    recorded = [source for source in dict.fromkeys((home, gateway)) if source.state_db.is_file()]
    for source in recorded or [home]:
        with open_transcript(source.state_db) as transcript:
            for session in filter(None, map(transcript.session, transcript.session_ids())):
                origin = replace(session.origin, profile=session.origin.profile or source.profile)
                if origin.profile == home.profile:
                    _take(history, session, transcript.turns(session), user_of(origin, config, local_user))
    history.turns.sort(key=lambda turn: turn.exchange.at)
    return history


def store_history(memory: "Memory", turns: Sequence[PastTurn], *, progress: Callable[[int], None]) -> int:
    return store_calls(memory, (exchange.as_call(user_id) for user_id, exchange in turns), progress)


def _take(history: History, session: Session, turns: Sequence[Turn], user_id: str) -> None:
    for turn in turns:
        reasons = {
            "automatic": session.origin.is_automatic,
            "shared_thread": session.shared,
            "copy": turn.copied,
            "undone": turn.undone,
            "erasure": turn.forgets,
        }
        if reason := next((name for name, applies in reasons.items() if applies), None):
            history.skipped[reason] += 1
        else:
            history.turns.append(PastTurn(user_id, turn.exchange))
