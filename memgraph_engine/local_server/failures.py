"""A server that runs while its database has failed, as after a full disk. It never recovers by itself."""

from typing import NamedTuple

import psutil

from memgraph_engine.local_server import processes
from memgraph_engine.local_server.asking import NO_ANSWER, ask
from memgraph_engine.local_server.state import ServerFolder, ServerRecord

_STATE = "SHOW DATABASE neo4j YIELD currentStatus, statusMessage"


class Failure(NamedTuple):
    had_opened: bool
    cause: str


def kill_if_failed(folder: ServerFolder, record: ServerRecord, server: psutil.Process) -> Failure | None:
    """Call it before any orderly stop.

    That would flush the rest of a half-written transaction to the log, after which Neo4j refuses to open the store.
    """
    try:
        status, cause = ask(folder, record.http_port, "system", _STATE)[0]
    except NO_ANSWER:
        return None
    if not cause:
        return None
    processes.kill(server)
    return Failure(status == "online", cause)
