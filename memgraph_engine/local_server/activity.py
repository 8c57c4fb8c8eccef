"""Notice clients that talk to Neo4j directly, such as the Browser, and so never mark their use.

Open connections would not tell: a driver keeps them for hours. But Neo4j numbers its transactions, so a gap between
two of our own means that someone else ran one.
"""

from memgraph_engine.local_server.asking import NO_ANSWER, ask
from memgraph_engine.local_server.state import ServerFolder

_STATEMENT = "SHOW TRANSACTIONS YIELD transactionId, database WHERE database = 'neo4j'"


class TransactionWatch:
    def __init__(self, folder: ServerFolder, http_port: int) -> None:
        self._folder = folder
        self._http_port = http_port
        self._latest: int | None = None

    def saw_others(self) -> bool:
        """Whether anyone else has begun a transaction since the last call, or is still in one."""
        try:
            running = self._running_transactions()
            latest = max(running)
        except NO_ANSWER:
            # A server that cannot answer is serving nobody, and must not be kept alive for it.
            return False
        previous, self._latest = self._latest, latest
        return len(running) > 1 or (previous is not None and latest > previous + 1)

    def _running_transactions(self) -> list[int]:
        return [int(row[0].rpartition("-")[2]) for row in ask(self._folder, self._http_port, "neo4j", _STATEMENT)]
