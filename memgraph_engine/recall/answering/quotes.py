"""Whether one memory, in its own words, answers a question in full."""

import re
from collections.abc import Sequence

from memgraph_engine.models.embedders import embed_checked, load_multilingual
from memgraph_engine.reading.sentences import sentence_spans
from memgraph_engine.recall.answering.values import ASKS_FOR_A_NAME, Proved, is_outdated
from memgraph_engine.recall.asking.question import Question, Tense
from memgraph_engine.recall.block.offers import Offer
from memgraph_engine.recall.search import Finding
from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.instants import to_iso
from memgraph_engine.rules.weights import EXTRACTED_CONFIDENCE
from memgraph_engine.rules.words import STOP_WORDS, terms, words

_LONGEST_QUOTE = 380
_LASTS = 0.5
_ON_THE_POINT = 0.2
"""The least share of a sentence's words that are the question's. With fewer, it only mentions the matter."""
_TRANSLATES = 0.55
"""The multilingual model's cosine between a question and its answer in another language."""
_FEW_WORDS = 2
_ASKS_FOR_A_FIGURE = re.compile(r"\bhow (?:much|many|old|long|far)\b")


def fit(offer: Offer) -> float:
    return offer.nearness + offer.support


def that_answers(question: Question, findings: Sequence[Finding], offers: Sequence[Offer]) -> Proved | None:
    """The best memory, if a sentence of it is about the very question, and nothing later may have outdated it."""
    best = max((offer for offer in offers if _is_a_statement(offer, question)), key=fit, default=None)
    finding = next((one for one in findings if best and one.seen.fact.id == best.fact.id), None)
    if best is None or finding is None or _is_for_a_path(question, finding):
        return None
    fact, is_about_now = best.fact, not question.date and not question.asks_when
    if best.row["conflicts"] or question.tense is Tense.PREDECESSOR or (is_about_now and best.row["valid_to"]):
        return None
    sentences = [fact.text[slice(*span)] for span in sentence_spans(fact.text, [(0, len(fact.text))])]
    day = fact.event_at or fact.statement.told_from
    answering = [one for one in sentences if _answers(question, one, fact.speaker or "", is_dated=day is not None)]
    if not (answering or _translates(question, finding)) or is_outdated([best], offers):
        return None
    text = fact.text if len(fact.text) <= _LONGEST_QUOTE or not answering else " ".join(answering)
    return Proved(f"{(to_iso(day) or '')[:10]}: {text}" if question.asks_when and day else text, [fact.id])


def _is_a_statement(offer: Offer, question: Question) -> bool:
    fact = offer.fact
    if fact.role == "assistant" and not fact.speaker:
        return "you" in question.words
    is_given = fact.confidence != EXTRACTED_CONFIDENCE or fact.speaker is not None
    return fact.listed and (is_given or offer.lasting >= _LASTS or bool(fact.statement.edges or fact.event_at))


def _is_for_a_path(question: Question, finding: Finding) -> bool:
    """Its claims are understood, and no path through them answered: "Tom's sister lives in Ely" is not of Tom."""
    known, edges = finding.search.engine.ontology.predicates, finding.seen.fact.statement.edges
    is_walked = any(edge.relation in known and edge.claim.stance in (Stance.HOLDS, Stance.CHANGED) for edge in edges)
    return is_walked and not finding.seen.fact.statement.says_more and not question.asks_when


def _answers(question: Question, sentence: str, speaker: str, *, is_dated: bool) -> bool:
    """It has every word of the question, little else, and something of the sort that is asked for."""
    asked, said = {cue.term for cue in question.cues if cue.word not in ASKS_FOR_A_NAME}, set(terms(sentence))
    if not asked or not asked <= said.union(terms(speaker)) or len(asked) < _ON_THE_POINT * len(said):
        return False
    if sentence.endswith("?"):
        return False
    has_a_figure = any(letter.isdigit() for term in said - asked for letter in term)
    if question.asks_when or _ASKS_FOR_A_FIGURE.search(" ".join(question.words)):
        return has_a_figure or (question.asks_when and is_dated)
    if question.words[0] == "who" or not ASKS_FOR_A_NAME.isdisjoint(question.words):
        return bool(set(terms(" ".join(word for word in sentence.split() if word[0].isupper()))) - asked)
    return bool(said - asked) or question.asks_yes_or_no


def _translates(question: Question, finding: Finding) -> bool:
    """Words cannot be compared where either text is not English, which shows in its having no English stop word."""
    texts, engine = [question.text, finding.seen.fact.text], finding.search.engine
    is_foreign = [STOP_WORDS.isdisjoint(words(text)) and len(terms(text)) > _FEW_WORDS for text in texts]
    shares_a_word = not set(terms(texts[0])).isdisjoint(terms(texts[1]))
    if not (is_foreign[0] or (is_foreign[1] and not shares_a_word)):
        return False
    asked, told = embed_checked(load_multilingual(engine.settings), texts)
    return float(asked @ told) >= _TRANSLATES
