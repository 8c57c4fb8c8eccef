"""Lanes: python -m benchmarks.sets.lanes [GROUP ...] [--peer]

Each file in benchmarks/lanes/ is one user with several agents. All are fiction, and model-labelled. The method and its
constants were chosen on `development` and `tuning`; `held-out` is only scored.
"""

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from benchmarks.peers import environments
from benchmarks.scratch import scratch_memory
from memgraph_engine import Memory, Settings
from memgraph_engine.models.model_files import ENGLISH_MODEL, ModelSource

FOLDER = Path(__file__).parents[1] / "lanes"
GROUPS = ("development", "tuning", "held-out")
EVERY_LANE = "*"


class Served(NamedTuple):
    ids: list[str]
    text: str
    only_standing: bool = False


def users(groups: Sequence[str]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each with its group and its user id."""
    for group in groups:
        for path in sorted((FOLDER / group).glob("*.json")):
            yield group, f"lanes-{group}-{path.stem}", json.loads(path.read_text(encoding="utf-8"))


def load(memory: Memory, data: Path | None = None, groups: Sequence[str] = GROUPS) -> None:
    """A lane gets its persona and nothing else, and no fact says which agent it was told to."""
    for _, user_id, user in users(groups):
        for lane in user["lanes"]:
            memory.register_lane(lane["name"], user_id=user_id, persona=lane["persona"])
        memory.add_many(
            {"messages": fact["text"], "infer": False, "user_id": user_id, "metadata": {"row": fact["id"]}}
            for fact in user["facts"]
        )


def score(memory: Memory, data: Path | None = None, groups: Sequence[str] = GROUPS) -> dict[str, float]:
    tally = Tally()
    for group, user_id, user in users(groups):
        recalled = (memory.recall(one["ask"], user_id=user_id, lane=one["lane"]) for one in user["questions"])
        served = (Served(_ids(one["results"]), one["text"], one["abstained"]) for one in recalled)
        tally.add_answers(group, user, served)
        for lane in user["lanes"]:
            inside = _ids(memory.lanes.memories(lane["name"], user_id=user_id)["results"])
            tally.add_contents(group, user, lane["name"], inside)
    return tally.scores()


def score_peer(groups: Sequence[str], *, told_in_lane: bool) -> dict[str, float]:
    """engram-lite sorts facts by the agent that saved them. `told_in_lane` saves each through its own lane's agent."""
    tally = Tally()
    for group, _, user in users(groups):
        done = subprocess.run(
            [environments.python_of("engram-lite"), "-P", "-m", "benchmarks.peers.engram_lite_lanes"],
            input=json.dumps({**user, "told_in_lane": told_in_lane, "cache_dir": str(Settings().cache_dir)}),
            env=environments.variables(),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        tally.add_answers(group, user, (Served(*one) for one in json.loads(done.stdout)))
    return tally.scores()


class Tally:
    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(str(ModelSource(ENGLISH_MODEL, Settings().cache_dir).files().tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._values: dict[str, list[float]] = defaultdict(list)

    def add_answers(self, group: str, user: dict[str, Any], answers: Iterable[Served]) -> None:
        for question, served in zip(user["questions"], answers, strict=True):
            tokens = len(self._tokenizer.encode(served.text, add_special_tokens=False))
            self._add(group, "questions, count", [1])
            self._add(group, "leaked facts, count", [len(set(served.ids) - _allowed(user, question["lane"]))])
            if question["want"]:
                self._add(group, "in-lane recall", [fmean(one in served.ids for one in question["want"])])
            else:
                self._add(group, "out-of-lane questions that get nothing", [served.only_standing or not served.ids])
            self._add(group, "tokens a question", [tokens])
            self._add(group, "tokens a block that is not empty", [tokens] if served.ids else [])

    def add_contents(self, group: str, user: dict[str, Any], lane: str, inside: Sequence[str]) -> None:
        """Every fact against every lane, whether or not a question asks for it."""
        allowed = _allowed(user, lane)
        self._add(group, "a lane's own facts that lie in it", [one in inside for one in allowed])
        others = [fact["id"] for fact in user["facts"] if fact["id"] not in allowed]
        self._add(group, "other facts that lie in it", [one in inside for one in others])

    def scores(self) -> dict[str, float]:
        return {
            name: (sum if name.endswith("count") else fmean)(found) for name, found in self._values.items() if found
        }

    def _add(self, group: str, measure: str, values: Iterable[float]) -> None:
        self._values[f"{group}: {measure}"] += values


def _allowed(user: dict[str, Any], lane: str) -> set[str]:
    """A fact that is no lane's business counts as a leak too."""
    return {fact["id"] for fact in user["facts"] if {lane, EVERY_LANE}.intersection(fact["lanes"])}


def _ids(rows: Iterable[Any]) -> list[str]:
    return [row["metadata"]["row"] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"some of {', '.join(GROUPS)}; all by default")
    parser.add_argument("--peer", action="store_true", help="also run engram-lite, in an environment of its own")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups).difference(GROUPS):
        parser.error(f"unknown group: {', '.join(unknown)}")
    groups = arguments.groups or GROUPS
    with scratch_memory() as memory:
        load(memory, groups=groups)
        columns = {"memgraph-engine": score(memory, groups=groups)}
    if arguments.peer:
        columns["engram-lite"] = score_peer(groups, told_in_lane=False)
        columns["engram-lite, told in lane"] = score_peer(groups, told_in_lane=True)
    print(f"| Measure | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for measure in columns["memgraph-engine"]:
        cells = (f"{scores[measure]:.3g}" if measure in scores else "" for scores in columns.values())
        print(f"| {measure} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
