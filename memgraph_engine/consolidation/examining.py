"""The look that each fact gets: once when it is new, and again when it is edited or may have expired."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from memgraph_engine.consolidation import archiving
from memgraph_engine.consolidation.steps import Step
from memgraph_engine.consolidation.twins import Twins
from memgraph_engine.consolidation.wording import wording_of
from memgraph_engine.rules.keys import digest

_COMPARED = 16
"""Of the facts that share a frame, the newest so many, besides those being examined."""


class Examiner:
    """Each fact gets a digest of its frame, by which later facts find it without a search."""

    def __init__(self, resumes: bool) -> None:
        self._resumes = resumes
        # A dry run's frames are rolled back, and a first run has no others to look up.
        self._frames: dict[str, list[str]] = defaultdict(list)
        self.examined: set[str] = set()

    def examine_new(self, span: dict[str, int], step: Step) -> None:
        self._examine(step, *step.tx.one("examine_new_facts", **span, **step.parameters))
        step.tx.run("set_upkeep_state", owner=step.run.owner, state={"examined_through": span["through"]})

    def examine_again(self, uids: list[str], step: Step) -> None:
        self._examine(step, *step.tx.one("examine_facts", rows=uids, **step.parameters))

    def _examine(self, step: Step, texts: Sequence[Sequence[Any]], expiring: list[str], due: list[str]) -> None:
        owner, graph = step.run.owner, step.change.graph
        deadlines = archiving.expire(step, graph.with_uids(expiring))
        frames = {uid: digest(owner, speaker, wording_of(text).frame) for uid, text, speaker in texts}
        groups = self._groups(step, frames)
        graph.with_uids([uid for group in groups for uid in group])
        twins, fresh = Twins(step), set(frames)
        for group in groups:
            twins.reconcile(graph.with_uids(group), fresh)
        twins.save()
        step.tx.each("set_frames", [list(row) for row in frames.items()])
        settled = dict.fromkeys(due) | deadlines | dict.fromkeys(step.put_away)
        step.tx.each("set_due", [list(row) for row in settled.items()])
        self.examined |= fresh

    def _groups(self, step: Step, frames: dict[str, str]) -> list[list[str]]:
        groups = {frame: self._frames[frame][-_COMPARED:] for frame in frames.values()}
        asked = list(groups) if self._resumes else []
        for frame, uid in step.tx.each("facts_with_frames", asked, limit=_COMPARED, **step.parameters):
            groups[frame].append(uid)
        for uid, frame in frames.items():
            groups[frame].append(uid)
            self._frames[frame].append(uid)
        return [list(dict.fromkeys(group)) for group in groups.values() if len(set(group)) > 1]
