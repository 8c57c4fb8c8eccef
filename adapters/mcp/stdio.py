"""Serving one client over standard input and output."""

import asyncio
import os
import sys
from collections.abc import Callable
from typing import TextIO

import anyio
from mcp.server.stdio import stdio_server

from memgraph_engine.adapters.mcp.server import Backend, build_server


def serve(open_backend: Callable[[], Backend]) -> None:
    """Until the client closes our input."""
    sys.stdout.flush()
    # Never closed, since a thread may still be reading it.
    requests = open(os.dup(0), encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    with open(os.devnull, "rb") as nothing, open(os.dup(1), "w", encoding="utf-8", newline="\n") as answers:
        # On Windows, importing numpy hangs while another thread waits on standard input.
        os.dup2(nothing.fileno(), 0)
        # Whatever a library or a child process prints from here on goes to stderr, and not into the protocol.
        os.dup2(2, 1)
        asyncio.run(_serve(open_backend(), requests, answers))


async def _serve(backend: Backend, requests: TextIO, answers: TextIO) -> None:
    server = build_server(backend)
    async with stdio_server(anyio.wrap_file(requests), anyio.wrap_file(answers)) as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())
