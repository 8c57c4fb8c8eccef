"""Path recall. Neo4j expands from the question's entities, and each path is scored by how much of it it explains."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from memgraph_engine.recall.asking.chain import Step, read_chain
from memgraph_engine.recall.asking.linking import Seed
from memgraph_engine.recall.asking.meanings import Meanings, Strengths
from memgraph_engine.recall.asking.question import Question, Tense
from memgraph_engine.recall.links import Link, links_from
from memgraph_engine.recall.view import View
from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.words import words

MAX_HOPS = 4
_BEAM = 24
_KEPT = 40
_HUB_RELATIONS, _GUIDING_RELATIONS = 10, 24

_HOP_COST = 0.28
_BACKWARDS_COST = 0.6
_WRONG_KIND_COST = 0.25
_ORDER_COST, _EARLY_COST = 0.8, 0.3
_RETURN_COST = 0.5
_STRAY_COST = 0.6
"""For a hop to one more person than the question names."""
_LIKENESS_WORTH = 4
_SELF_CREDIT = 0.6
_ROLE_WORTH = 2.5
"""A path that skips the role in "my neighbour's pets" is about the wrong person."""
_GUESS_WORTH = 0.35
"""Of any hop, for a step whose word fits no relation."""
_EXPLAINS, _COVERED, _SURE = 0.2, 0.5, 0.8
_MOST_IDLE_HOPS = 2


@dataclass(frozen=True, slots=True)
class Path:
    entities: tuple[str, ...]
    links: tuple[Link, ...]
    covers: Strengths
    score: float
    steps_left: tuple[Step, ...] = ()
    idle_hops: int = 0
    """Hops that no word of the question speaks of. People leave steps out, so a few are allowed."""
    ends_idle: bool = False
    is_guessed: bool = False
    """A step was taken out of order, or by a relation that its words do not name."""

    @property
    def share(self) -> float:
        return float(self.covers.mean())

    @property
    def is_whole(self) -> bool:
        """It takes each step of the question in turn, and no other."""
        return not (self.steps_left or self.idle_hops or self.is_guessed)

    @property
    def ends_forwards(self) -> bool:
        return self.links[-1].target == self.entities[-1]

    @property
    def end_name(self) -> str:
        return self.links[-1].object if self.ends_forwards else self.links[-1].subject


class Walk:
    def __init__(self, view: View, question: Question, meanings: Meanings, seeds: Sequence[Seed]) -> None:
        self._view, self._question, self._meanings, self._ontology = view, question, meanings, meanings.ontology
        self._named, self._own = {seed.entity: seed.covers for seed in seeds}, seeds[-1].entity
        self._starts = [self._start(seed, read_chain(question, meanings, seed, seeds)) for seed in seeds]
        steps = [step for start in self._starts for step in start.steps_left]
        self._spoken = f" {' '.join(question.words)} "
        self._has_roles = any(step.role for step in steps)
        self._is_loose = 1 - np.maximum.reduce([0 * seeds[-1].covers, *(step.cues for step in steps)])
        self._relations = meanings.likeliest_relations(_GUIDING_RELATIONS, [s.role for s in steps if s.role])
        self._attainable = np.maximum.reduce([*self._named.values(), *map(meanings.of_relation, self._relations)])
        self._around: dict[str, list[Link]] = defaultdict(list)
        self._fits: dict[tuple[int, str, bool, str | None], float] = {}

    def paths(self) -> list[Path]:
        """Best first."""
        self._expand()
        beam, finished = self._starts, dict[frozenset[str], Path]()
        for _ in range(MAX_HOPS):
            longer = sorted((new for path in beam for new in self._extensions(path)), key=lambda path: -path.score)
            for path in longer:
                finished.setdefault(frozenset(link.fact for link in path.links), self._as_answer(path))
            best = max((path.score for path in finished.values()), default=0)
            beam = list(islice((path for path in longer if self._can_beat(path, best)), _BEAM))
        found = _best_first(finished.values())
        spoken = [path for path in found if not path.ends_idle]
        first = next(iter(spoken or found), None)
        if first is None or (first.covers.min() >= _SURE and not first.steps_left) or not self._may_guess(found[0]):
            return spoken[:_KEPT]
        return self._by_likeness([path for path in found if self._may_guess(path) or not path.ends_idle][:_KEPT])

    def _start(self, seed: Seed, steps: Sequence[Step]) -> Path:
        credit = _SELF_CREDIT if seed.is_self and self._question.about_self else 0
        return Path((seed.entity,), (), seed.covers, float(seed.covers.sum()) + credit, tuple(steps))

    def _expand(self) -> None:
        """One query reads the edges that any good path could take."""
        steps = max((start.steps_left for start in self._starts), key=len)
        fits = {
            relation: [
                float(self._is_loose @ self._meanings.of_relation(relation, forwards))
                + max((self._worth(step) * self._fit(step, relation, forwards) for step in steps), default=0)
                for forwards in (True, False)
            ]
            for relation in self._relations
        }
        uses = Counter(name for name in fits for step in steps if self._fit(step, name, True) >= _COVERED)
        unnamed = self._is_loose * (1 - np.maximum.reduce(list(self._named.values()))) > _COVERED
        hops = min(len(steps) + int(unnamed.sum()) + _MOST_IDLE_HOPS, MAX_HOPS)
        starts = {start.entities[0]: start.score for start in self._starts}
        repeating = [name for name, count in uses.items() if count > 1]
        links = links_from(self._view, starts, fits, repeating, self._relations[:_HUB_RELATIONS], hops)
        self._meanings.prepare({link.relation for link in links})
        for link in filter(self._in_time, links):
            for end in {link.source, link.target}:
                self._around[end].append(link)

    def _by_likeness(self, paths: Sequence[Path]) -> list[Path]:
        """Where words are left over, a path's relations are compared with the whole question: an idiom's meaning
        lies in none of its words."""
        names = np.maximum.reduce(list(self._named.values())) > _SURE
        likeness = self._meanings.likeness(names, [[link.relation for link in path.links] for path in paths])
        gains = _LIKENESS_WORTH * (likeness - likeness[0])
        return _best_first(replace(path, score=path.score + gain) for path, gain in zip(paths, gains, strict=True))

    def _may_guess(self, path: Path) -> bool:
        """Too much holds of the owner for a guess to start there."""
        start = next(one for one in self._starts if one.entities[0] == path.entities[0])
        if start.entities[0] != self._own:
            return bool(start.covers.max() == 1)
        return any(step.role for step in start.steps_left) and not any(step.role for step in path.steps_left)

    def _as_answer(self, path: Path) -> Path:
        wrong_kind = self._meanings.is_wrong_kind(path.links[-1].relation, path.ends_forwards)
        return replace(path, score=path.score - _WRONG_KIND_COST) if wrong_kind else path

    def _can_beat(self, path: Path, best: float) -> bool:
        """Whether explaining all that any relation or entity could would put a longer path in the lead."""
        gain = float(self._is_loose @ np.maximum(self._attainable - path.covers, 0))
        gain += sum(map(self._worth, path.steps_left))
        if self._may_guess(path) and path.covers.min() < _SURE:
            gain += _GUESS_WORTH + _HOP_COST
        return gain > _EXPLAINS and path.score + gain - _HOP_COST > best

    def _in_time(self, link: Link) -> bool:
        question, now = self._question, self._view.now
        if period := question.period:
            # A role or a name that was mentioned later may well have held then.
            timeless = link.relation in self._ontology.predicates and not self._ontology.is_exclusive(link.relation)
            return link.holds_in(period) or (timeless and not link.dated)
        if question.tense is Tense.PAST and link.valid_to <= now:
            return link.stance == Stance.PAST or (self._ontology.is_exclusive(link.predicate) and question.about_self)
        return True

    def _extensions(self, path: Path) -> Iterator[Path]:
        here = path.entities[-1]
        # A path does not go on through the owner, unless the question speaks of them.
        if here == self._own and path.links and not (self._question.about_self or self._named[here].any()):
            return
        for link in self._around[here]:
            if link not in path.links and not (link.source == here and self._names_its_object(link)):
                there, forwards = link.other_end(here), link.source == here
                strengths = self._meanings.of_relation(link.relation, forwards)
                cost = _HOP_COST + _BACKWARDS_COST * (not forwards) + _RETURN_COST * (there in path.entities)
                further = Path((*path.entities, there), (*path.links, link), path.covers, path.score - cost)
                yield from self._by_step(path, further, strengths)
                yield from self._by_loose_words(path, further, strengths)

    def _names_its_object(self, link: Link) -> bool:
        """In "what depends on Atlas?", what Atlas depends on is no answer."""
        is_mutual = self._meanings.leads_to_a_person(link.relation)
        return not is_mutual and f" {' '.join(words(f'{link.relation} {link.subject}'))} " in self._spoken

    def _by_step(self, path: Path, further: Path, strengths: Strengths) -> Iterator[Path]:
        """The hop as the first waiting step that it fits."""
        relation, forwards, there = further.links[-1].relation, further.ends_forwards, further.entities[-1]
        for skipped, step in enumerate(path.steps_left):
            whole = step.compound and self._meanings.of_role(step.compound, relation, forwards)
            taken = len(step.compound.steps) if step.compound and whole else 1
            fit = whole or self._fit(step, relation, forwards, there)
            may_guess = not skipped and forwards and self._is_unknown(step, path)
            if fit < _EXPLAINS and not may_guess:
                continue
            # A role's words say all that its hop is: in "whom does my boss report to?", the verb is another hop.
            loose = self._named.get(there, 0 * strengths) if step.role else self._loose(strengths, there)
            covers = np.maximum(path.covers, np.maximum(loose, fit * step.cues))
            gain = float(np.maximum(loose - path.covers, 0).sum()) - _ORDER_COST * bool(skipped)
            yield replace(
                further,
                covers=covers,
                score=further.score + gain + max(taken * self._worth(step) * fit, _GUESS_WORTH * may_guess),
                steps_left=path.steps_left[:skipped] + path.steps_left[skipped + taken :],
                idle_hops=path.idle_hops,
                is_guessed=path.is_guessed or bool(skipped) or fit < _COVERED,
            )
            return

    def _by_loose_words(self, path: Path, further: Path, strengths: Strengths) -> Iterator[Path]:
        link, there = further.links[-1], further.entities[-1]
        if there in path.entities:
            return
        if self._has_roles and self._meanings.leads_to_a_person(link.relation):
            strengths = np.where(strengths > _SURE, strengths, 0)  # A further person is named, never just hinted at.
        covers = np.maximum(path.covers, self._loose(strengths, there))
        gain = float((covers - path.covers).sum())
        is_idle = gain < _EXPLAINS
        if is_idle and not self._may_go_unspoken(path, link, there):
            return
        too_early = any(step.role for step in path.steps_left[:1])
        strays = is_idle and self._has_roles and self._meanings.leads_to_a_person(link.relation)
        yield Path(
            further.entities,
            further.links,
            covers=covers,
            score=further.score + gain - _EARLY_COST * too_early - _STRAY_COST * strays,
            steps_left=path.steps_left,
            idle_hops=path.idle_hops + is_idle,
            ends_idle=is_idle,
            is_guessed=path.is_guessed or too_early,
        )

    def _loose(self, strengths: Strengths, there: str) -> Strengths:
        loose: Strengths = np.maximum(strengths * self._is_loose, self._named.get(there, 0))
        return loose

    def _may_go_unspoken(self, path: Path, link: Link, there: str) -> bool:
        """Never a step to the owner, or to a relative or friend of theirs: what holds of them is not what was asked."""
        to_another_person = self._own in (there, path.entities[0]) and (
            there == self._own or self._meanings.leads_to_a_person(link.relation)
        )
        # Nor back along the relation just taken, to whoever else shares that value.
        sideways = bool(path.links) and path.links[-1].relation == link.relation and link.source == there
        return path.idle_hops < _MOST_IDLE_HOPS and not sideways and bool(path.covers.any()) and not to_another_person

    def _is_unknown(self, step: Step, path: Path) -> bool:
        """Its word fits no relation here, so any hop may be the one."""
        is_in_a_chain = bool(path.links) or len(path.steps_left) > 1 or path.entities[0] != self._own
        if step.role:
            is_known = any(self._meanings.of_role(step.role, name, True) for name in self._relations)
            return path.entities[0] != self._own and not is_known
        return is_in_a_chain and float((self._attainable * step.cues).max()) < _SURE

    def _fit(self, step: Step, relation: str, forwards: bool, there: str | None = None) -> float:
        is_gendered = there and step.role and step.role.gender
        gender = self._meanings.gender_of(self._around[there], there) if there and is_gendered else None
        if (key := (id(step), relation, forwards, gender)) not in self._fits:
            self._fits[key] = self._fit_for_gender(step, relation, forwards, gender)
        return self._fits[key]

    def _fit_for_gender(self, step: Step, relation: str, forwards: bool, gender: str | None) -> float:
        by_words = float((self._meanings.of_relation(relation, forwards) * step.cues).max())
        if step.role is None:
            return by_words
        fit = self._meanings.of_role(step.role, relation, forwards != step.is_turned, gender)
        return fit if self._meanings.leads_to_a_person(relation) else max(fit, by_words)

    @staticmethod
    def _worth(step: Step) -> float:
        return _ROLE_WORTH if step.role else 1


def _best_first(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: -path.score)
