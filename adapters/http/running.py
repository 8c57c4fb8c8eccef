"""Running the server, until a signal or until it has been idle."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

import uvicorn

from memgraph_engine.adapters.hosting import address
from memgraph_engine.adapters.http.app import create_app
from memgraph_engine.adapters.http.limits import REQUESTS_PER_SECOND
from memgraph_engine.adapters.http.listening import listen
from memgraph_engine.adapters.http.service import Service

_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1", "": "127.0.0.1"}
_TICKS_A_SECOND = 10


def serve(
    service: Service,
    *,
    port: int,
    host: str = "127.0.0.1",
    allowed_hosts: Iterable[str] = (),
    idle_seconds: float | None = None,
    rate: float = REQUESTS_PER_SECOND,
    on_listening: Callable[[address.Address], None] = lambda _: None,
    stop: threading.Event | None = None,
) -> None:
    """Port 0 takes a free one. Off the main thread no signal arrives, so give `stop`. It closes `service`."""
    with listen(host, port) as listener:
        name = _EVERY_INTERFACE.get(host, host)
        name = f"[{name}]" if ":" in name else name
        url = f"http://{name}:{listener.getsockname()[1]}"
        here = address.Address(url, os.getpid(), service.keys.main, service.settings.fingerprint)
        config = uvicorn.Config(
            create_app(service, hosts=[name, *allowed_hosts], rate=rate),
            ws="none",
            log_level="warning",
            access_log=False,  # Paths hold ids.
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # Longer than clients keep a connection, so that none writes to a closing one.
            timeout_graceful_shutdown=10,
        )
        server = _Server(config, service, here, idle_seconds, stop or threading.Event())
        if threading.current_thread() is threading.main_thread():
            # uvicorn raises the signal again once it has stopped, and by default that would end the process here.
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, server.handle_exit)
        try:
            address.publish(service.settings.home, here)
            on_listening(here)
            server.run([listener])
        finally:
            address.withdraw(service.settings.home, here)
            service.close()


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, service: Service, here: address.Address, idle: float | None, stop: threading.Event
    ) -> None:
        super().__init__(config)
        self._service, self._here, self._idle, self._stop = service, here, idle, stop

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._service.start()

    async def on_tick(self, counter: int) -> bool:
        home, idle = self._service.settings.home, self._service.idle_seconds()
        if await super().on_tick(counter) or self._stop.is_set() or (self._idle and idle >= self._idle):
            address.withdraw(home, self._here)
            return True
        if counter % _TICKS_A_SECOND == 0 and address.find(home) is None:  # A later server has come and gone.
            with suppress(OSError):
                address.publish(home, self._here)
        return False
