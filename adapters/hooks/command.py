"""`mge-hook HOST SECONDS [MGE_HOME]`: an event on standard input, and the answer on standard output, both as JSON.

Its start is part of every prompt, so nothing heavy may be imported until the shared process has failed to answer.
"""

import json
import os
import sys
import time

from memgraph_engine.adapters.hooks.client import Letter, default_home, deliver


def main() -> None:
    """The exit code is always 0: Claude Code takes 2 as an order to block the prompt."""
    try:
        host, seconds, *rest = sys.argv[1:]
        letter = Letter(host, json.loads(sys.stdin.buffer.read()), time.time(), float(seconds))
        answer = deliver(rest[0] if rest else default_home(), letter)
        if answer:
            print(json.dumps(answer), flush=True)
    except Exception as error:
        cause = str(error) if isinstance(error, OSError | ImportError) else type(error).__name__
        print(f"mge-hook failed: {cause}. Usage: mge-hook HOST SECONDS [MGE_HOME] < EVENT", file=sys.stderr, flush=True)
    os._exit(0)
