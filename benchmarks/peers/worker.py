"""A peer's process: python -m benchmarks.peers.worker PEER. Each line in is a call, and each line out its result."""

import json
import os
import sys
from contextlib import closing
from importlib import import_module

from benchmarks.peers.embedding import Embedder
from benchmarks.peers.interface import Item, Peer, Setup


def main() -> None:
    # Whatever a library prints must not pass for a reply.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    setup = Setup(*json.loads(sys.stdin.readline()))
    module = import_module(f"{__package__}.{sys.argv[1].replace('-', '_')}")
    peer: Peer = module.start(setup, Embedder(setup.cache_dir, setup.vectors))
    with closing(peer):
        print("null", file=replies, flush=True)
        for line in sys.stdin:
            match json.loads(line):
                case ["add", user, items]:
                    result = peer.add(user, [Item(*item) for item in items])
                case ["search", *arguments]:
                    result = peer.search(*arguments)
                case other:
                    raise ValueError(f"Unknown call: {other!r:.80}")
            print(json.dumps(result), file=replies, flush=True)


if __name__ == "__main__":
    main()
