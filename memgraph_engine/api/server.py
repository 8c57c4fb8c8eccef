"""`Memory.server`: the local Neo4j, the downloads, and their health."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Self, cast

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.results import Checks, Done, ServerStatus
from memgraph_engine.store.database import Database

if TYPE_CHECKING:
    from memgraph_engine.local_server import LocalServer


class Hold:
    """Lasts until `release()`, the end of its `with`, or the end of the process."""

    def __init__(self, release: Callable[[], None]) -> None:
        self.release = release

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


class Server:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._local = engine.database.local_server

    def start(self) -> ServerStatus:
        """Start the local Neo4j, downloading it first if need be, and wait until it answers."""
        self._only_local("start").start()
        return self.status()

    def stop(self) -> Done:
        """Stop the local Neo4j, held or not. The next use starts it again."""
        stopped = self._only_local("stop").stop()
        return Done(message="Neo4j has stopped." if stopped else "Neo4j was not running.")

    def status(self) -> ServerStatus:
        """What is running. With MGE_NEO4J_URI the state is "external", and that server is not asked."""
        if self._local:
            return cast(ServerStatus, self._local.status())
        unknown = dict.fromkeys(ServerStatus.__annotations__)
        known = {"state": "external", "uri": self._engine.database.address, "home": str(self._engine.settings.home)}
        return cast(ServerStatus, unknown | known | {"running": False, "holds": 0})

    def hold(self) -> Hold:
        """Put off the idle stop. It starts nothing, and does nothing with MGE_NEO4J_URI."""
        return Hold(self._local.hold().release if self._local else lambda: None)

    def install(self) -> None:
        """Download all that first use would: the models, the explorer's scripts, and any local Neo4j with its Java."""
        from memgraph_engine.downloads import page_libraries
        from memgraph_engine.models import embedders, parser

        if self._local:
            self._local.install()
        embedders.install(self._engine.settings)
        parser.install(self._engine.settings)
        page_libraries.install(self._engine.settings)

    def ping(self) -> None:
        """Return once Neo4j has answered a query. It waits behind no other call, and writes nothing."""
        database = Database(self._engine.settings, migrates=False)
        try:
            database.read(lambda tx: tx.run("ping"))
        finally:
            database.close()

    def load_models(self) -> None:
        """Load the local models now, so that the first write does not wait for them."""
        self._engine.reader.quality("My sister moved to a small town last year.")

    def checks(self) -> Checks:
        """What is wrong, each with a remedy. Nothing is downloaded, started or written."""
        from memgraph_engine.api.health import run_checks

        results = run_checks(self._engine)
        return Checks(ok=all(check["ok"] for check in results), results=results)

    def verify(self) -> Checks:
        """Read the whole graph, and say which of its invariants hold. Others may go on writing meanwhile."""
        from memgraph_engine.verification.verifying import verify

        return verify(self._engine.database)

    def _only_local(self, action: str) -> "LocalServer":
        if self._local is None:
            raise InvalidInputError(f"MGE_NEO4J_URI is set, so there is no local Neo4j to {action}. Unset it first.")
        return self._local
