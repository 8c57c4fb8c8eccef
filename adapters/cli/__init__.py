"""The mge command."""

import sys
from collections.abc import Sequence
from typing import NoReturn


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    from memgraph_engine.adapters.cli.app import run

    sys.exit(run(arguments))
