"""The read path: question, entities, paths, candidates, ranking, rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memgraph_engine.engine import Engine
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.recall import candidates, linking
from memgraph_engine.recall.candidates import Candidate
from memgraph_engine.recall.linking import Seed
from memgraph_engine.recall.meanings import Meanings, Strengths
from memgraph_engine.recall.question import Question, Tense, read_question
from memgraph_engine.recall.ranking import Evidence, Hit, rank, to_unit
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import Lens, Seen, View, owners_of, without_doubles
from memgraph_engine.recall.walk import Path, Walk
from memgraph_engine.recall.wording import Wording
from memgraph_engine.results import Row
from memgraph_engine.rules.instants import clock
from memgraph_engine.rules.keys import term_token
from memgraph_engine.rules.words import terms
from memgraph_engine.store import schema
from memgraph_engine.store.database import Transaction

_OWNERS_SEARCHED = 16
_BRIDGES = 3
_PATHS_FETCHED = 24


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """A ranked memory, with what `recall` and `chat` need in order to judge it."""

    hit: Hit
    seen: Seen
    search: "OwnerSearch"

    def row(self, explain: bool = False) -> Row:
        hit = self.hit
        row = to_row(self.seen, self.search.view.lens, to_unit(hit.score), [link.as_hop() for link in hit.path])
        if explain:
            row["score_details"] = dict(hit.signals)
        return row


def search(engine: Engine, text: str, lens: Lens, top_k: int) -> list[Finding]:
    question = read_question(text, clock() if lens.reference is None else lens.reference)
    vector: list[float] = embed_checked(engine.embedder, [text])[0].tolist()

    def work(tx: Transaction) -> list[Finding]:
        owners = owners_of(tx, lens.selection.anchors if lens.selection else ())
        searches = (OwnerSearch(engine, tx, lens, owner, question, vector) for owner in _likeliest(tx, owners))
        findings: list[Finding] = []
        for searched, one in enumerate(searches, 1):
            findings += one.findings(top_k)
            if searched >= max(_OWNERS_SEARCHED, top_k) and len(findings) >= top_k:
                break
        return sorted(findings, key=lambda finding: -round(finding.hit.score, 6))[:top_k]

    def _likeliest(tx: Transaction, owners: list[str]) -> list[str]:
        if len(owners) <= _OWNERS_SEARCHED:
            return owners
        schema.check_embedder(tx.one("read_store")["store"], engine.embedder.name, len(vector))
        now = clock() if lens.reference is None else lens.reference
        parameters = View(tx, lens, "", now, question.window(now)).parameters
        return tx.column("nearest_owners", rows=owners, vector=vector, limit=1, **parameters)

    return engine.database.read(work)


class OwnerSearch:
    def __init__(
        self, engine: Engine, tx: Transaction, lens: Lens, owner: str, question: Question, vector: list[float]
    ) -> None:
        self.engine, self.question, self._vector = engine, question, vector
        self._overview = tx.one("owner_overview", owner=owner, **linking.look_up_parameters(question, owner))
        schema.check_version(self._overview["store"])
        schema.check_embedder(self._overview["store"], engine.embedder.name, len(vector))
        now = max(clock(), self._overview["last_stamp"] or 0) if lens.reference is None else lens.reference
        self.view = View(tx, lens, owner, now, question.window(now))
        self.meanings = Meanings(question, engine.ontology, engine.word_embedder, self._overview["relations"])
        self.seeds = linking.choose_seeds(question, owner, self._overview["entities"])
        self.paths: list[Path] = []

    def findings(self, top_k: int) -> list[Finding]:
        if not self._overview["size"] or not top_k:
            return []
        hits = rank(evidence) if (evidence := self.evidence(top_k)).candidates else []
        hits = hits[: top_k if self.view.lens.known_at is None else 2 * top_k]
        seen = self.view.load([hit.candidate.uid for hit in hits])
        kept = {one.fact.uid for one in without_doubles(seen.values(), self.view.lens)}
        return [Finding(hit, seen[hit.candidate.uid], self) for hit in hits if hit.candidate.uid in kept][:top_k]

    def evidence(self, top_k: int) -> Evidence:
        view, question = self.view, self.question
        if question.cues and self._overview["relations"]:
            self.paths = Walk(view, question, self.meanings, self.engine.ontology).paths(self.seeds)
        bridges = self._bridges()
        self.wording = Wording(view, self._overview["size"], question, self._stand_ins(bridges))
        on_paths = {link.fact: None for path in self.paths[:_PATHS_FETCHED] for link in path.links}
        tokens = [*self.wording.tokens, *(term_token(view.owner, term) for term in question.date_terms)]
        fetched = candidates.fetch(view, self._vector, tokens, list(on_paths), top_k)
        found = [c for c in fetched if self._in_time(c, c.uid in on_paths)]
        scores, covers = self.wording.match([candidate.terms for candidate in found])
        ends = [(path, {term_token(view.owner, term) for term in terms(path.end_name)}) for path in bridges]
        return Evidence(
            question, found, scores, covers, self.wording.attainable(), self.paths, [_bridge(c, ends) for c in found]
        )

    def _bridges(self) -> list[Path]:
        """Paths that reach an entity and leave the rest of the question to what is said about that entity."""
        best = self.paths[0] if self.paths else None
        if best is None or best.covers.min() > 0.5:
            return []
        return [path for path in self.paths[:_BRIDGES] if path.score > best.score - 0.3 and path.end_name[0].isupper()]

    def _stand_ins(self, bridges: Sequence[Path]) -> dict[str, Strengths]:
        stand_ins: dict[str, Strengths] = {}
        names: list[tuple[str, Strengths]] = [(path.end_name, 0.9 * path.covers) for path in bridges]
        seed: Seed
        for seed in self.seeds:
            names += [(alias, seed.covers) for alias in seed.aliases]
        for name, covers in names:
            for term in terms(name):
                stand_ins[term] = np.maximum(stand_ins.get(term, covers), covers)
        return stand_ins | self.meanings.markers()

    def _in_time(self, candidate: Candidate, on_a_path: bool) -> bool:
        """The database's filter is a superset: it cannot tell a state from a remark, or a change from an ending."""
        if not self.view.window.overlaps(candidate.interval):
            return False
        if period := self.question.period:
            return period.overlaps(candidate.interval) or (not candidate.is_state and candidate.valid_to > period.start)
        replaced = candidate.valid_to <= self.view.now and bool(candidate.superseded_by)
        return not (self.question.tense is Tense.PAST and replaced) or on_a_path


def _bridge(candidate: Candidate, ends: Sequence[tuple[Path, set[str]]]) -> Path | None:
    for path, tokens in ends:
        if any(token in (candidate.terms or "") for token in tokens):
            return None if any(link.fact == candidate.uid for link in path.links) else path
    return None
