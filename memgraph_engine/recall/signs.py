"""The signs that a memory answers a question: it is about the right subject, and speaks of what is asked."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.models.word_vectors import word_similarities
from memgraph_engine.recall.expectations import Expectation
from memgraph_engine.recall.meanings import Strengths
from memgraph_engine.recall.search import Finding, OwnerSearch
from memgraph_engine.rules.words import STOP_WORDS, stem, terms, words

_WORDS_COMPARED = 48
_UNRELATED_COSINE, _SYNONYM_COSINE = 0.25, 0.75
_SAME_THING_COSINE = 0.72
_SPEAKS_OF_SELF = frozenset({"i", "we", "me", "us"})
_NEXT_TURN = 0.8


class Signs(NamedTuple):
    """The subject is the question's names and roles ("my brother"); the attribute is the rest of its words."""

    cosine: float
    attribute_cosine: float
    """With the question less its subject, since a shared name makes any two sentences look alike."""
    attribute_said: float
    """The share of the attribute's words, by rarity, that the memory or its path holds."""
    attribute_meant: float
    """The same, counting words of like meaning and the turns beside it."""
    weakest_word: float
    never_said: float
    """The share of the attribute's words that no memory holds, which says more the more memories there are."""
    path_fit: float
    path_share: float
    """How much of the whole question its path explains, squared: a half-fitting path is little proof."""
    stands_out: float
    """Its cosine over that of the memories that also came close."""
    named_cosine: float
    named_attribute_cosine: float
    sized_cosine: float
    sized_meant: float
    word_count: float
    subject_missing: float
    no_subject_found: float
    role_missing: float
    someone_else: float
    """The question is about the user, and the memory about another person."""
    wrong_time: float
    contrast: float
    """Another word stands where one of the question's should: "favourite colour" for "favourite food"."""
    skipped_steps: float
    wrong_kind: float
    other_predicate: float
    """The question names a predicate of the ontology ("browser"), and the memory states only others."""
    names_a_subject: float
    memory_size: float
    """In a large memory, something matches by chance."""
    focus_said: float
    focus_meant: float
    focus_known: float
    kind_said: float
    """As `focus_said`, where the question names the kind of its answer: "which laptop"."""
    words_missing: float
    weakest_in_any: float
    """The attribute's least covered word, over all the memories that are judged."""
    rank: float
    score: float
    lead: float
    on_path: float
    bridge: float
    predecessor: float
    in_dialogue: float
    expected: dict[str, float]
    """The signs of `Expectation`."""

    def by_name(self) -> dict[str, float]:
        return {name: value for name, value in self._asdict().items() if name != "expected"} | self.expected


def signs_of(findings: Sequence[Finding]) -> list[Signs]:
    """`findings` are of one owner."""
    search = findings[0].search
    question = search.question
    is_role = search.meanings.is_role
    is_subject = is_role | _names(search)
    is_attribute = ~is_subject if not is_subject.all() else np.ones_like(is_subject)
    weights = search.matches.rarity * is_attribute
    weights = weights / max(float(weights.sum()), 1e-6)
    size = math.log10(search.size)
    never_said = float(weights @ ~search.matches.is_known) * size
    subject_words = {cue.word for cue, subject in zip(question.cues, ~is_attribute, strict=True) if subject}
    cosines = _cosines(findings, question.without(subject_words) if subject_words else search.embedded_text)

    close = sorted((hit.candidate.cosine or 0 for hit in search.hits), reverse=True)[3:10]
    crowd = sum(close) / len(close) if close else 0.1
    expectation, found = Expectation(search, is_attribute), []
    focus = [] if expectation.focus is None else [expectation.focus]
    arounds = [np.maximum(finding.hit.covers, _NEXT_TURN * _beside(finding)) for finding in findings]
    weakest_in_any = float(np.max(arounds, axis=0)[is_attribute].min(initial=1))
    fourth = search.hits[3].score if len(search.hits) > 3 else 0
    for finding, around, (cosine, attribute_cosine) in zip(findings, arounds, cosines, strict=True):
        hit, said, expected = finding.hit, finding.hit.covers, expectation.signs(finding.seen.fact)
        # Embedding a memory's words is the costly step, and cannot help one that is about no one asked for.
        hopeless = is_subject.any() and not around[is_subject].any() and len(search.seeds) > 1
        meant = around if hopeless else np.maximum(around, _like_words(finding, is_attribute & (around < 1)))
        path = next((path for path in search.paths if path.links == finding.hit.path), None)
        statement = finding.seen.fact.statement
        states_a_claim = bool(statement.edges) and not statement.says_more
        signs = Signs(
            cosine=cosine,
            attribute_cosine=attribute_cosine,
            attribute_said=float(weights @ said),
            attribute_meant=float(weights @ meant),
            weakest_word=float(meant[is_attribute].min(initial=1)),
            never_said=never_said,
            path_fit=float(path.covers[is_attribute].max()) if path else 0,
            path_share=path.share**2 if path else 0,
            stands_out=cosine - crowd,
            named_cosine=cosine * bool(subject_words),
            named_attribute_cosine=attribute_cosine * bool(subject_words),
            sized_cosine=cosine * (size - 2),
            sized_meant=float(weights @ meant) * (size - 2),
            word_count=math.log(max(int(is_attribute.sum()), 1)),
            subject_missing=1 - float(around[is_subject].mean()) if is_subject.any() else 0,
            no_subject_found=1 - float(around[is_subject].max()) if is_subject.any() else 0,
            role_missing=1 - float(around[is_role].min(initial=1)),
            someone_else=float(question.about_self and not is_subject.any() and _is_about_another(finding)),
            wrong_time=1 - finding.hit.date_fit if question.date else 0,
            contrast=float(not hopeless and _has_contrast(finding)),
            skipped_steps=path.idle_hops / len(path.links) if path else 0,
            wrong_kind=float(bool(path and search.meanings.is_wrong_kind(path.links[-1].relation, path.ends_forwards))),
            other_predicate=float(
                states_a_claim and bool((search.meanings.is_noun & ~is_subject & (around < 0.5)).any())
            ),
            names_a_subject=float(bool(subject_words)),
            memory_size=size,
            focus_said=float(around[focus].min(initial=1)),
            focus_meant=float(meant[focus].min(initial=1)),
            focus_known=float(search.matches.is_known[focus].all()),
            kind_said=expected["names_the_kind"] * float(around[focus].min(initial=1)),
            words_missing=min(int((is_attribute & (around < 0.5)).sum()), 3),
            weakest_in_any=weakest_in_any,
            rank=1 / (1 + sum(other.score > hit.score for other in search.hits)),
            score=min(hit.score, 3),
            lead=min(hit.score - fourth, 2),
            on_path="on_path" in hit.signals,
            bridge="bridge" in hit.signals,
            predecessor="predecessor" in hit.signals,
            in_dialogue=finding.seen.fact.speaker is not None,
            expected=expected,
        )
        found.append(signs)
    return found


def _names(search: OwnerSearch) -> NDArray[np.bool_]:
    cues = search.question.cues
    speakers = {term for name in search.speakers for term in terms(name)}
    named = np.array([cue.is_name or cue.term in speakers for cue in cues], dtype=bool)
    for seed in search.seeds:
        if seed.is_proper_name or seed.is_self:
            named |= seed.covers > 0.8
    return named


def _cosines(findings: Sequence[Finding], attribute: str) -> list[tuple[float, float]]:
    """In the English model's space, on which the weights were fitted, unless another language brings them nearer."""
    search = findings[0].search
    texts = [search.embedded_text, attribute, *(f.seen.fact.text for f in findings)]
    english, own = (embed_checked(one, texts) for one in (search.engine.word_embedder, search.engine.own_embedder))
    return [(whole, part) for whole, part in np.maximum(english[2:] @ english[:2].T, own[2:] @ own[:2].T).tolist()]


def _beside(finding: Finding) -> Strengths:
    """What the rest of its message holds, and in a conversation the other side's turns next to it."""
    own = finding.hit.candidate
    covers = finding.hit.covers
    for hit in finding.search.hits:
        other = hit.candidate
        adjacent = own.sitting and other.sitting == own.sitting and abs(other.position - own.position) == 1
        if other.turn == own.turn or (adjacent and (other.role, other.speaker) != (own.role, own.speaker)):
            covers = np.maximum(covers, hit.covers)
    return covers


def _like_words(finding: Finding, wanted: NDArray[np.bool_]) -> Strengths:
    search = finding.search
    said = _telling_words(finding)
    asked = [cue.word for cue, is_wanted in zip(search.question.cues, wanted, strict=True) if is_wanted]
    nearest = np.zeros(len(wanted), dtype=np.float32)
    nearest[wanted] = word_similarities(search.engine.word_embedder, said[:_WORDS_COMPARED], asked).max(
        axis=0, initial=0
    )
    scaled: Strengths = np.clip((nearest - _UNRELATED_COSINE) / (_SYNONYM_COSINE - _UNRELATED_COSINE), 0, 1)
    return scaled


def _telling_words(finding: Finding) -> list[str]:
    """Without the names of subjects and people, which resemble nothing."""
    fact, is_person = finding.seen.fact, finding.search.meanings.leads_to_a_person
    names = [edge.claim.subject for edge in fact.statement.edges]
    names += [edge.claim.object or "" for edge in fact.statement.edges if is_person(edge.relation)]
    skipped = STOP_WORDS.union(*(words(name) for name in names if name[:1].isupper()))
    return [word for word in dict.fromkeys(words(fact.text)) if word not in skipped]


def _has_contrast(finding: Finding) -> bool:
    search = finding.search
    cues, said = search.question.cues, words(finding.seen.fact.text)[: 2 * _WORDS_COMPARED]
    stems, asked = [stem(word) for word in said], {cue.term for cue in cues}
    beside = {cue.place: cue.term for cue in cues}
    for cue in cues:
        if cue.term in stems:
            continue
        rivals = [
            word
            for place, word in enumerate(said)
            if word not in STOP_WORDS
            and stems[place] not in asked
            and (
                search.meanings.are_kinds_of_one_thing(cue.term, stems[place])
                or (place and stems[place - 1] == beside.get(cue.place - 1))
                or stems[place + 1 : place + 2] == [beside.get(cue.place + 1)]
            )
        ]
        likeness = word_similarities(search.engine.word_embedder, rivals, [cue.word])
        # Words that can stand in for each other are alike, but less so than two words for one thing.
        if rivals and _UNRELATED_COSINE < likeness.max() < _SAME_THING_COSINE:
            return True
    return False


def _is_about_another(finding: Finding) -> bool:
    fact, own = finding.seen.fact, finding.search.seeds[-1].entity
    edges = [edge for edge in fact.statement.edges if not edge.claim.incidental]
    of_others = all(own not in (edge.subject, edge.object) and edge.claim.subject_type == "person" for edge in edges)
    return bool(edges) and of_others and not fact.speaker and _SPEAKS_OF_SELF.isdisjoint(words(fact.text))
