"""`hermes memgraph`. Hermes imports this at every start, so it loads nothing until the command runs."""

import argparse

from .engine import load_engine


def register_cli(parser: argparse.ArgumentParser) -> None:
    actions = ("status", "stats", "search", "conflicts", "review", "consolidate", "weights", "protect")
    parser.add_argument("memgraph_action", nargs="?", default="status", choices=actions)
    parser.add_argument("memgraph_arguments", nargs=argparse.REMAINDER, metavar="...", help="As for the mge command.")


def memgraph_command(args: argparse.Namespace) -> None:
    load_engine()
    from memgraph_engine.adapters.hermes.commands import run

    raise SystemExit(run(args.memgraph_action, args.memgraph_arguments))  # Hermes ignores a returned code.
