"""`hermes memgraph`, for a clone that `hermes plugins install` made. The mge command is in adapters/cli."""

from .adapters.hermes.plugin.cli import memgraph_command, register_cli

__all__ = ["memgraph_command", "register_cli"]
