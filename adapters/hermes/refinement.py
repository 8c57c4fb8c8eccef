"""A second reading of finished turns by the host's model. Local extraction has already stored what it found."""

import time
from collections.abc import Mapping
from itertools import groupby

from filelock import FileLock

from memgraph_engine import Memory
from memgraph_engine.adapters.hermes.exchange import Exchange, scope_of
from memgraph_engine.adapters.hermes.host import HostModel
from memgraph_engine.adapters.hermes.ledger import Unrefined
from memgraph_engine.adapters.hermes.store import Store
from memgraph_engine.adapters.hermes.transcript import read_turns
from memgraph_engine.adapters.hosting.backfill import model_failure
from memgraph_engine.errors import ModelError

# A gateway never says that a conversation has ended.
_QUIET_SECONDS = 1800
_TURNS_PER_BATCH = 8


def due_turns(store: Store) -> list[Unrefined]:
    return store.ledger.unrefined(time.time() - _QUIET_SECONDS)


def refine(store: Store, at_hand: Mapping[str, Exchange]) -> None:
    """We keep no text on disk meanwhile, so turns that are not `at_hand` are read from Hermes's own record."""
    with FileLock(store.home.ours / "refine.lock"):
        due = sorted(due_turns(store), key=lambda turn: (turn.session_id, turn.user_id))
        model = HostModel.find()
        if model is None:
            store.ledger.mark_refined(turn.key for turn in due)
            return
        store.drain()
        with Memory(store.settings, llm=model) as memory:
            for _, turns in groupby(due, key=lambda turn: (turn.session_id, turn.user_id)):
                _refine_session(store, memory, list(turns), at_hand)


def _refine_session(store: Store, memory: Memory, turns: list[Unrefined], at_hand: Mapping[str, Exchange]) -> None:
    user_id, session_id = turns[0].user_id, turns[0].session_id
    exchanges = dict(at_hand)
    if any(turn.key not in exchanges for turn in turns):
        recorded = read_turns(store.home, session_id) or []
        exchanges = {
            turn.exchange.key: turn.exchange for turn in recorded if not (turn.copied or turn.undone)
        } | exchanges
    if _was_erased(memory, user_id, session_id):
        exchanges = {}
    for start in range(0, len(turns), _TURNS_PER_BATCH):
        keys = [turn.key for turn in turns[start : start + _TURNS_PER_BATCH]]
        calls = [exchanges[key].as_call(user_id, refine=True) for key in keys if key in exchanges]
        results = memory.add_many([call for call in calls if call])
        store.ledger.mark_refined(keys)
        if any(map(model_failure, results)):
            raise ModelError("Hermes's model gave no usable extraction. Try again with `hermes memgraph review retry`.")


def _was_erased(memory: Memory, user_id: str, session_id: str) -> bool:
    """Each stored turn leaves a source or a decision, and only `delete_all` and `reset` remove both."""
    scope = scope_of(user_id, session_id)
    return not (memory.stats(**scope)["turns"] or memory.decisions(top_k=1, **scope)["results"])
