"""What all of one profile's providers in a process share: the engine, the inbox, the ledger and the reader."""

import threading

from memgraph_engine import Memory, Settings
from memgraph_engine.adapters.hermes.config import Home
from memgraph_engine.adapters.hermes.ledger import Ledger
from memgraph_engine.adapters.hosting.engine import HostedEngine
from memgraph_engine.adapters.hosting.reader import Reader
from memgraph_engine.adapters.inbox import Inbox

_stores: dict[tuple[Home, Settings], "Store"] = {}
_lock = threading.Lock()


class Store(HostedEngine):
    """It is never closed, because a gateway drops providers without a word."""

    def __init__(self, home: Home, settings: Settings) -> None:
        super().__init__(Memory(settings), settings, Inbox(home.inbox), "hermes memgraph status")
        self.home, self.settings = home, settings
        self.ledger, self.reader = Ledger(home.ledger), Reader(self)
        self.has_resumed_reading = False


def shared_store(home: Home, settings: Settings) -> Store:
    with _lock:
        if (home, settings) not in _stores:
            _stores[home, settings] = Store(home, settings)
        return _stores[home, settings]
