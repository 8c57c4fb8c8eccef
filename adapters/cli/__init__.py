"""The mge command."""

import gc
import sys
from collections.abc import Sequence
from typing import NoReturn


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Most of a short command is imports, in which the collector finds nothing, as it does again at exit.
    gc.set_threshold(100_000)
    from memgraph_engine.adapters.cli.app import run

    code = run(arguments)
    gc.freeze()
    sys.exit(code)
