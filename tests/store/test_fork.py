"""A process that forks after it has connected, as `multiprocessing` and preloading web servers do."""

import os
import subprocess
import sys

import pytest

FORKING = """
import multiprocessing
from memgraph_engine import Memory

def ask(number):
    with Memory() if number % 2 else inherited as memory:
        for _ in range(4):
            assert memory.query("RETURN $n AS n", {"n": number})["results"] == [{"n": number}]

inherited = Memory()
inherited.query("RETURN 1")
children = [multiprocessing.get_context("fork").Process(target=ask, args=[n], daemon=True) for n in (1, 2)]
for child in children:
    child.start()
ask(0)
for child in children:
    child.join(60)
print(*(child.exitcode for child in children))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
def test_a_forked_process_gets_its_own_answers(neo4j_env):
    run = subprocess.run([sys.executable, "-c", FORKING], env=neo4j_env, capture_output=True, text=True, timeout=240)
    assert run.stdout.split() == ["0", "0"], run.stderr
