"""Serving one client over standard input and output."""

import asyncio
import os
import sys
from collections.abc import Callable
from typing import TextIO

import anyio
from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server

from memgraph_engine.adapters.mcp.server import Backend, build_server


def serve(open_backend: Callable[[], Backend]) -> None:
    """Until the client closes our input."""
    sys.stdout.flush()
    with open(os.dup(sys.stdout.fileno()), "w", encoding="utf-8", newline="\n") as wire:
        # Whatever a library or a child process prints from here on goes to stderr, and not into the protocol.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        asyncio.run(_serve(open_backend(), wire))


async def _serve(backend: Backend, wire: TextIO) -> None:
    server = build_server(backend, can_notify=True)
    async with stdio_server(stdout=anyio.wrap_file(wire)) as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options(NotificationOptions(tools_changed=True)))
