"""The read path: question, entities, paths, candidates, ranking, rows."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from memgraph_engine.engine import Engine
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.recall import candidates
from memgraph_engine.recall.asking import linking
from memgraph_engine.recall.asking.meanings import Meanings, Strengths
from memgraph_engine.recall.asking.question import Question, Tense, read_question
from memgraph_engine.recall.candidates import Candidate, Request
from memgraph_engine.recall.links import Link, links_around
from memgraph_engine.recall.paths.predecessor import find_predecessor
from memgraph_engine.recall.paths.routes import Routes, routes_asked_for
from memgraph_engine.recall.paths.walk import Path, Walk
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.scoring.hits import Evidence, Hit
from memgraph_engine.recall.scoring.ranking import DAYS_TO_TELL, rank, to_unit
from memgraph_engine.recall.scoring.themes import theme_of
from memgraph_engine.recall.scoring.wording import Matches, Wording
from memgraph_engine.recall.view import ReadOptions, Seen, View, without_doubles
from memgraph_engine.results import Row
from memgraph_engine.rules.claims import STATED_FACT
from memgraph_engine.rules.instants import DAY, UNKNOWN_START, clock
from memgraph_engine.rules.keys import relation_marker, term_token
from memgraph_engine.rules.statements import Interval
from memgraph_engine.rules.words import terms
from memgraph_engine.store import schema
from memgraph_engine.store.transaction import Transaction

_Embed: TypeAlias = Callable[[str], Callable[[], list[float]]]
"""Starts on a text, and gives a function that waits for its vector."""

_OWNERS_SEARCHED = 16
_BRIDGES = 3
_CLOSE = 0.3
_COMPLETE_SHARE = 0.75
_NOISE = 0.2
_CONVINCING_SHARE = 0.55
_PATHS_FETCHED = 24
_PROOF_COVER, _PROOF_SPREAD = 0.8, 0.1
# Candidates from each index. Who spoke reorders them most, and a proof or a chain makes the rest matter little.
_POOL, _POOL_OF_A_DIALOGUE, _POOL_BESIDE_A_PROOF = 40, 72, 12


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """A ranked memory, with what `recall` and `chat` need in order to judge it."""

    hit: Hit
    seen: Seen
    search: "OwnerSearch"
    why: str | None = None
    """Why it lies in the lane that the read names."""

    @property
    def score(self) -> float:
        """From 0 to 1, times the weight of its collection."""
        return self._weight * to_unit(self.hit.score)

    @property
    def order(self) -> tuple[float, float]:
        """A key that sorts the best first. Noise in the last digits decides nothing."""
        rounded = round(self.hit.score, 6)
        return -self._weight * to_unit(rounded), -rounded

    @property
    def _weight(self) -> float:
        return self.search.view.options.weight(self.search.view.owner)

    def row(self, explain: bool = False) -> Row:
        hit = self.hit
        row = to_row(self.seen, self.search.view.options, self.score, [link.as_hop() for link in hit.path])
        if explain:
            row["score_details"] = dict(hit.signals)
        if self.why:
            row["why"] = self.why
        return row


def without_noise(findings: list[Finding]) -> list[Finding]:
    """Beside an answer that a path proves, memories that score a small part of it only pad the list."""
    if not findings or not findings[0].search.is_answered:
        return findings
    return [finding for finding in findings if finding.hit.score >= _NOISE * findings[0].hit.score]


def search(
    engine: Engine,
    text: str,
    options: ReadOptions,
    top_k: int,
    vector_of: Callable[[str], list[float]] | None = None,
    *,
    with_history: bool = False,
) -> list[Finding]:
    """`vector_of` is for a caller that needs the same vectors, and keeps them.

    `with_history` also finds what has ended, whatever the question's tense.
    """
    question = read_question(text, clock() if options.reference is None else options.reference)
    if with_history and question.tense in (Tense.PRESENT, Tense.PAST) and not question.date:
        question = replace(question, tense=Tense.HISTORY)

    @cache
    def embed(words: str) -> Callable[[], list[float]]:
        def vector() -> list[float]:
            return vector_of(words) if vector_of else list(embed_checked(engine.embedder, [words])[0].tolist())

        # Our own model runs during the walk. A caller's may be tied to their thread.
        return aside.submit(vector).result if engine.has_own_embedder else cache(vector)

    def work(tx: Transaction) -> list[Finding]:
        owners = options.owners(tx)
        findings: list[Finding] = []
        for searched, owner in enumerate(owners if len(owners) <= _OWNERS_SEARCHED else nearest_first(tx, owners), 1):
            findings += OwnerSearch(engine, tx, options, owner, question, embed).findings(top_k)
            if searched >= max(_OWNERS_SEARCHED, top_k) and len(findings) >= top_k:
                break
        return sorted(findings, key=lambda finding: finding.order)[:top_k]

    def nearest_first(tx: Transaction, owners: list[str]) -> list[str]:
        schema.check_embedder(tx.one("read_store")["store"], engine.embedder.name, len(embed(text)()))
        now = clock() if options.reference is None else options.reference
        parameters = View(tx, options, "", now, question.window(now)).parameters
        return tx.column("nearest_owners", rows=owners, vector=embed(text)(), limit=1, **parameters)

    with ThreadPoolExecutor(1) as aside:
        return engine.database.read(work)


class OwnerSearch:
    """One question, put to one owner's memory."""

    matches: Matches

    def __init__(
        self, engine: Engine, tx: Transaction, options: ReadOptions, owner: str, question: Question, embed: _Embed
    ) -> None:
        self.engine, self.question = engine, question
        overview = tx.one("search_overview", owner=owner, **linking.look_up_parameters(question, owner))
        self.speakers = linking.named_speakers(question, overview["speakers"])
        # A speaker's name says whose turns are meant. Inside a turn it is mostly a greeting, so it is not searched for.
        self._is_speaker = np.maximum.reduce([np.zeros(len(question.cues), np.float32), *self.speakers.values()])
        names = {cue.word for cue, named in zip(question.cues, self._is_speaker, strict=True) if named}
        self.embedded_text = question.without(names) if names and not self._is_speaker.all() else question.text
        self._vector = embed(self.embedded_text)
        self._store, self._revision = overview["store"], overview["revision"]
        schema.check_version(self._store)
        now = max(clock(), overview["last_stamp"] or 0) if options.reference is None else options.reference
        self.view = View(tx, options, owner, now, question.window(now))
        self.meanings = Meanings(question, engine.ontology, engine.word_embedder, overview["relations"])
        self.seeds = linking.choose_seeds(question, owner, self.view.later_merges.part(overview["entities"]))
        self.size: int = overview["size"] or 0
        self._has_edges = bool(overview["relations"])
        self.theme = theme_of(self.view, question, engine.ontology, overview["relations"])
        self.paths: list[Path] = []
        self.routes = Routes()
        self.predecessor: Path | None = None
        self.hits: list[Hit] = []
        self._ended: list[Link] = []

    def findings(self, top_k: int) -> list[Finding]:
        if not self.size or not top_k:
            self._checked_vector()
            return []
        self.hits = rank(evidence) if (evidence := self.evidence(top_k)).candidates else []
        if self.theme:
            self.hits = self.theme.lift(self.hits)
        hits = self.hits[: top_k if self.view.options.known_at is None else 2 * top_k]
        seen = self.view.load([hit.candidate.uid for hit in hits])
        kept = {one.fact.uid for one in without_doubles(seen.values(), self.view.options)}
        return [Finding(hit, seen[hit.candidate.uid], self) for hit in hits if hit.candidate.uid in kept][:top_k]

    @property
    def is_answered(self) -> bool:
        """Whether a path explains the whole question, and ends in a value of which there can be only one."""
        best = self.paths[0] if self.paths else None
        is_complete = best is not None and best.share >= _COMPLETE_SHARE and not best.ends_idle
        return bool(best and is_complete and self.engine.ontology.is_exclusive(best.links[-1].relation))

    def ended_values(self, link: Link) -> set[str]:
        """The entities that its subject had under its relation until they were replaced."""
        return {one.target for one in self._ended if (one.source, one.relation) == (link.source, link.relation)}

    @cached_property
    def proofs(self) -> list[Path]:
        """The best paths, if they explain every word of a question about the present, with no step unspoken."""
        if not self.is_answered or self.question.date or self.question.tense is not Tense.PRESENT:
            return []
        return [
            path
            for path in self.paths
            if path.score > self.paths[0].score - _PROOF_SPREAD
            and path.covers.min() >= _PROOF_COVER
            and path.is_whole
            and not self.meanings.is_wrong_kind(path.links[-1].relation, path.ends_forwards)
        ]

    def evidence(self, top_k: int) -> Evidence:
        view, question = self.view, self.question
        if question.cues and self._has_edges:
            self.paths = Walk(view, question, self.meanings, self.seeds).paths()
            self.routes = routes_asked_for(view, question, self.meanings, self.seeds)
            if self.routes.paths or self.routes.relations:  # A path that leads elsewhere is no part of the answer.
                self.paths = list(self.routes.paths) or [path for path in self.paths if path.covers.min() > 0.5]
        if self.paths and question.asks_yes_or_no and question.tense is Tense.PRESENT and not question.date:
            past = View(view.tx, view.options, view.owner, view.now, Interval(UNKNOWN_START, view.now))
            named, relation = [seed.entity for seed in self.seeds[:-1]], self.paths[0].links[-1].relation
            self._ended = [link for link in links_around(past, named, [relation], 0) if link.valid_to <= view.now]
        if question.tense is Tense.PREDECESSOR:
            self.predecessor = find_predecessor(self.paths, self.seeds, view.now)
        bridges = self._bridges()
        wording = Wording(view.owner, question, self._stand_ins(bridges), 1 - 0.9 * self._is_speaker)
        on_paths = {
            link.fact: None for path in [*self.paths[:_PATHS_FETCHED], self.predecessor] if path for link in path.links
        }
        on_paths |= dict.fromkeys(self.theme.paths if self.theme else ())
        tokens = [*wording.tokens, *(term_token(view.owner, term) for term in question.date_terms)]
        period = question.period
        said_within = period and Interval(period.start, period.end + DAYS_TO_TELL * DAY)
        pool = _POOL_OF_A_DIALOGUE if self.speakers else _POOL_BESIDE_A_PROOF if self.proofs or self._chain else _POOL
        request = Request(self._checked_vector(), tokens, list(on_paths), said_within, pool, self._revision)
        fetched, counts = candidates.fetch(view, request, top_k)
        found = self._without_lookalikes([c for c in fetched if self._in_time(c, c.uid in on_paths)])
        self.matches = wording.match([candidate.terms for candidate in found], counts, self.size)
        ends = [(path, {term_token(view.owner, term) for term in terms(path.end_name)}) for path in bridges]
        bridged = [_bridge(candidate, ends) for candidate in found]
        return Evidence(
            question,
            found,
            self.matches.scores,
            self.matches.covers,
            self.speakers,
            self.paths,
            bridged,
            self.predecessor,
        )

    def _checked_vector(self) -> list[float]:
        vector = self._vector()
        schema.check_embedder(self._store, self.engine.embedder.name, len(vector))
        return vector

    def _bridges(self) -> list[Path]:
        """Paths that reach a person by their role, and leave the rest of the question to what is said of them."""
        best = self.paths[0] if self.paths else None
        if best is None or best.covers.min() > 0.5:
            return []
        return [path for path in self.paths[:_BRIDGES] if path.score > best.score - _CLOSE and self._ends_at_role(path)]

    def _ends_at_role(self, path: Path) -> bool:
        last = path.links[-1]
        strengths = self.meanings.of_relation(last.relation, last.target == path.entities[-1])
        is_name = path.end_name[0].isupper() or len(terms(path.end_name)) == 1
        return (
            is_name
            and path.entities[-1] != self.seeds[-1].entity
            and bool((strengths * self.meanings.is_role).max() > 0.5)
        )

    def _stand_ins(self, bridges: Sequence[Path]) -> dict[str, Strengths]:
        stand_ins: dict[str, Strengths] = {}
        names: list[tuple[str, Strengths]] = [(path.end_name, 0.9 * path.covers) for path in bridges]
        for seed in self.seeds:
            names += [(alias, seed.covers) for alias in seed.aliases]
        for name, covers in names:
            for term in terms(name):
                stand_ins[term] = np.maximum(stand_ins.get(term, covers), covers)
        return stand_ins | self.meanings.markers()

    @property
    def _chain(self) -> Sequence[Link]:
        """The best path, if it has several hops and explains most of the question."""
        best = self.paths[0] if self.paths else None
        return best.links if best and len(best.links) > 1 and best.share >= _CONVINCING_SHARE else ()

    def _without_lookalikes(self, found: list[Candidate]) -> list[Candidate]:
        """Once a chain explains the question, the same relations of other subjects could only mislead."""
        relations = self.routes.relations.union(link.relation for link in self._chain)
        if not relations:
            return found
        kept = [path for path in self.paths if path.score > self.paths[0].score - _CLOSE or path is self.predecessor]
        close = {link.fact for path in kept for link in path.links}
        owner = self.view.owner
        markers = [term_token(owner, relation_marker(relation)) for relation in relations]
        return [
            candidate
            for candidate in found
            if candidate.uid in close
            or not (candidate.is_state or candidate.role == STATED_FACT)
            or not any(marker in (candidate.terms or "") for marker in markers)
        ]

    def _in_time(self, candidate: Candidate, on_a_path: bool) -> bool:
        """The database's filter is a superset: it cannot tell a state from a remark, or a change from an ending."""
        if not self.view.window.overlaps(candidate.interval):
            return False
        if period := self.question.period:
            quoted = (term_token(self.view.owner, term) in (candidate.terms or "") for term in self.question.date_terms)
            if candidate.role != STATED_FACT and candidate.interval.covers(self.view.now) and all(quoted):
                return True
            return period.overlaps(candidate.interval) or (not candidate.is_state and candidate.valid_to > period.start)
        replaced = candidate.valid_to <= self.view.now and bool(candidate.superseded_by)
        return not (self.question.tense is Tense.PAST and replaced) or on_a_path


def _bridge(candidate: Candidate, ends: Sequence[tuple[Path, set[str]]]) -> Path | None:
    for path, tokens in ends:
        if any(token in (candidate.terms or "") for token in tokens):
            return None if any(link.fact == candidate.uid for link in path.links) else path
    return None


def with_proof(chosen: Sequence[Finding], findings: Sequence[Finding]) -> list[Finding]:
    """Each is followed by the facts on its path, and by those that dispute it."""
    by_id = {finding.seen.fact.id: finding for finding in findings}
    ids: list[str] = []
    for finding in chosen:
        fact = finding.seen.fact
        ids += [fact.id, *(link.id for link in reversed(finding.hit.path)), *fact.belief.conflicts]
    return [by_id[memory_id] for memory_id in dict.fromkeys(ids) if memory_id in by_id]
