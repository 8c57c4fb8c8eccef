"""Path recall: a beam search from the question's entities, scored by how much of the question a path explains."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from memgraph_engine.recall.linking import Seed
from memgraph_engine.recall.links import Link, links_around
from memgraph_engine.recall.meanings import Meanings, Strengths
from memgraph_engine.recall.question import FIRST_PERSON, Question, Tense
from memgraph_engine.recall.view import View
from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.statements import Interval

MAX_HOPS = 4
_BEAM = 12
_KEPT = 40
_HUB_DEGREE = 64
_HUB_RELATIONS = 10

_HOP_COST = 0.2
_BACKWARDS_COST = 0.2
_WRONG_KIND_COST = 0.25
_NEXT_STEPS, _NEXT_STEP_COST = 4, 0.25
_ECHO_CREDIT = 0.15
"""For a hop whose words an earlier hop has used, as in "my sister's sister"."""
_EXPLAINS = 0.2
_MOST_IDLE_HOPS = 2
_SELF_CREDIT = 0.6
_ROLE_CREDIT = 1.5
_COVERED = 0.5
_ORDER_COST = 0.8


@dataclass(frozen=True, slots=True)
class Path:
    entities: tuple[str, ...]
    links: tuple[Link, ...]
    covers: Strengths
    score: float
    idle_hops: int = 0
    """Hops that no word of the question speaks of. People leave steps out, so a few are allowed."""
    ends_idle: bool = False

    @property
    def share(self) -> float:
        return float(self.covers.mean())

    @property
    def ends_forwards(self) -> bool:
        return self.links[-1].target == self.entities[-1]

    @property
    def end_name(self) -> str:
        return self.links[-1].object if self.ends_forwards else self.links[-1].subject


class Walk:
    def __init__(self, view: View, question: Question, meanings: Meanings, ontology: Ontology) -> None:
        self._view, self._question, self._meanings, self._ontology = view, question, meanings, ontology
        self._around: dict[str, list[Link]] = {}
        self._named: dict[str, Strengths] = {}
        self._role_order: dict[str, list[int]] = {}
        # A path that skips the role in "my neighbour's pets" is about the wrong person.
        self._worth = 1 + _ROLE_CREDIT * meanings.is_role

    def paths(self, seeds: Sequence[Seed]) -> list[Path]:
        """Best first. Each hop costs one round trip, and reads a bounded number of edges for each entity."""
        self._named = {seed.entity: seed.covers for seed in seeds}
        self._own = seeds[-1].entity
        relations = self._meanings.likeliest_relations(_HUB_RELATIONS)
        attainable = np.maximum.reduce([*self._named.values(), *map(self._meanings.of_relation, relations)])
        beam = [Path((seed.entity,), (), seed.covers, self._head_start(seed)) for seed in seeds]
        finished: dict[frozenset[str], Path] = {}
        for _ in range(MAX_HOPS):
            self._look_around({path.entities[-1] for path in beam}, relations)
            longer = sorted((new for path in beam for new in self._extensions(path)), key=lambda path: -path.score)
            for path in longer:
                if not path.ends_idle:
                    finished.setdefault(frozenset(link.fact for link in path.links), self._as_answer(path))
            best = max((path.score for path in finished.values()), default=0)
            beam = list(islice((path for path in longer if self._can_beat(path, best, attainable)), _BEAM))
            if not beam:
                break
        if finished:
            for path in self._next_steps(max(finished.values(), key=lambda path: path.score), relations):
                finished.setdefault(frozenset(link.fact for link in path.links), path)
        return sorted(finished.values(), key=lambda path: -path.score)[:_KEPT]

    def _next_steps(self, best: Path, relations: Sequence[str]) -> list[Path]:
        """When a chain leaves words unexplained, the answer may lie one step on, under a predicate of other words."""
        is_chain = 1 < len(best.links) < MAX_HOPS and not self._meanings.leads_to_a_person(best.links[-1].relation)
        if not is_chain or best.covers.min() > _COVERED:
            return []
        self._look_around({best.entities[-1]}, relations)
        onward = [path for path in self._extensions(best) if path.ends_forwards]
        onward.sort(key=lambda path: -path.share)
        return [replace(path, score=best.score - _NEXT_STEP_COST) for path in onward[:_NEXT_STEPS]]

    def _as_answer(self, path: Path) -> Path:
        wrong_kind = self._meanings.is_wrong_kind(path.links[-1].relation, path.ends_forwards)
        return replace(path, score=path.score - _WRONG_KIND_COST) if wrong_kind else path

    def _head_start(self, seed: Seed) -> float:
        return float(seed.covers.sum()) + (_SELF_CREDIT if seed.is_self and self._question.about_self else 0)

    def _can_beat(self, path: Path, best: float, attainable: Strengths) -> bool:
        """Whether explaining all that any relation or entity could would put a longer path in the lead."""
        gain = float(self._worth @ np.maximum(attainable - path.covers, 0))
        return gain > _EXPLAINS and path.score + gain - _HOP_COST + _ECHO_CREDIT > best

    def _look_around(self, entities: set[str], relations: Sequence[str]) -> None:
        fresh = sorted(entities - self._around.keys())
        if not fresh:
            return
        links = [link for link in links_around(self._view, fresh, relations, _HUB_DEGREE) if self._in_time(link)]
        self._meanings.prepare({link.relation for link in links})
        around = defaultdict(list)
        for link in links:
            for end in {link.source, link.target}:
                around[end].append(link)
        self._around |= {entity: around[entity] for entity in fresh}

    def _in_time(self, link: Link) -> bool:
        question, now = self._question, self._view.now
        if period := question.period:
            # A role or a name that was mentioned later may well have held then.
            timeless = link.relation in self._ontology.predicates and not self._ontology.is_exclusive(link.relation)
            return period.overlaps(Interval(link.valid_from, link.valid_to)) or (timeless and not link.dated)
        if question.tense is Tense.PAST and link.valid_to <= now:
            return link.stance == Stance.PAST or (self._ontology.is_exclusive(link.predicate) and question.about_self)
        return True

    def _may_go_unspoken(self, path: Path, link: Link, there: str) -> bool:
        """Never a step to the owner, a relative or a friend: what holds of them is not what was asked."""
        to_another_person = there == self._own or self._meanings.leads_to_a_person(link.relation)
        # Nor back along the relation just taken, to whoever else shares that value.
        sideways = bool(path.links) and path.links[-1].relation == link.relation and link.source == there
        return path.idle_hops < _MOST_IDLE_HOPS and not sideways and bool(path.covers.any()) and not to_another_person

    def _skips_a_role(self, path: Path, covers: Strengths) -> bool:
        """A brother's daughter is not a daughter's brother. Roles after the name go outwards, then those before it."""
        if path.entities[0] not in self._role_order:
            cues, named = self._question.cues, self._named[path.entities[0]]
            spoken = [place for place, word in enumerate(self._question.words) if word in FIRST_PERSON]
            start = cues[int(named.argmax())].place if named.any() else (spoken or [0])[-1]
            roles = [int(index) for index in np.flatnonzero(self._meanings.is_role & (named == 0))]
            roles.sort(key=lambda index: (cues[index].place < start, abs(cues[index].place - start)))
            self._role_order[path.entities[0]] = roles
        waiting = [index for index in self._role_order[path.entities[0]] if path.covers[index] < _COVERED]
        return any(covers[index] >= _COVERED for index in waiting[1:]) and bool(covers[waiting[0]] < _COVERED)

    def _extensions(self, path: Path) -> Iterator[Path]:
        here = path.entities[-1]
        for link in self._around[here]:
            there, forwards = link.other_end(here), link.source == here
            if there in path.entities:
                continue
            strengths = self._meanings.of_relation(link.relation, forwards)
            covers = np.maximum(path.covers, np.maximum(strengths, self._named.get(there, strengths)))
            gain = float(self._worth @ (covers - path.covers))
            idle = float((covers - path.covers).sum()) < _EXPLAINS
            # Nor does a path go on through the owner, unless the question speaks of them.
            if here == self._own and path.links and not (self._question.about_self or self._named[here].any()):
                return
            if idle and not self._may_go_unspoken(path, link, there):
                continue
            gain = min(gain, _HOP_COST / 2) if idle else gain - _ORDER_COST * self._skips_a_role(path, covers)
            step = gain - _HOP_COST + (_ECHO_CREDIT * float(strengths.max()) if forwards else -_BACKWARDS_COST)
            yield Path(
                (*path.entities, there), (*path.links, link), covers, path.score + step, path.idle_hops + idle, idle
            )
