"""The signs for and against one phrase having taken the place of one known value. Each is from about 0 to 1."""

import math
import re
from collections.abc import Sequence

from memgraph_engine.rules.claims import Claim
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.bystanders import OF_THE_SPEAKER, is_third_party
from memgraph_engine.understanding.candidates import Candidate, is_own_named_thing, kinship
from memgraph_engine.understanding.classifier import CHANGE, CHATTER, FACT
from memgraph_engine.understanding.clauses import Mood, Tense
from memgraph_engine.understanding.markers import CHANGES, FOR_A_WHILE
from memgraph_engine.understanding.overlaps import Overlap
from memgraph_engine.understanding.phrases import Phrase
from memgraph_engine.understanding.phrasing import phrasing_of
from memgraph_engine.understanding.scene import Scene
from memgraph_engine.understanding.stances import Utterance
from memgraph_engine.understanding.topics import topic_words

Signs = dict[str, float]

_CONTRAST = re.compile(r"\bit(?:['’]?s| is) (?:[\w.]+ ){1,3}(?:who|that|I|we)\b", re.IGNORECASE)
_FROM_NOW = re.compile(
    r"\b(?:from (?:now|here|today|this|next)|as of|going forward|henceforth|for good|these days|nowadays|instead"
    r"|in place of|since)\b",
    re.IGNORECASE,
)
_THE_OLD_ONE = re.compile(r"\b(?:the|my|our) (?:old|last|former|previous)\b", re.IGNORECASE)
_NEW_THING = re.compile(r"\bnew (\w+(?: \w+)?)", re.IGNORECASE)
_ARRIVAL = re.compile(r"\b(?:finally|at last|just|already|first|official\w*)\b", re.IGNORECASE)


def cue_signs(scene: Scene, heard: Sequence[Utterance], overlap: Overlap) -> Signs:
    """Words that say that something has changed. They need no model."""
    text, known = scene.message.text, overlap.known
    own_words = topic_words(f"{known.text} {known.claim.predicate}")
    return {
        "word_of_change": bool(CHANGES.search(text) or _CONTRAST.search(text)),
        "from_now": bool(_FROM_NOW.search(text) or _CONTRAST.search(text)),
        "verb_of_change": any(map(_tells_of_change, heard)),
        "the_old_one": bool(_THE_OLD_ONE.search(text)),
        "said_new": bool(topic_words(" ".join(_NEW_THING.findall(text))) & own_words),
        "leaves_old_value": overlap.leaves_value or (overlap.names_value and any(map(_puts_away, heard))),
    }


def message_signs(scene: Scene) -> Signs:
    text, scores, phrasing = scene.message.text, scene.change_scores, phrasing_of(scene.message.text)
    return {
        "phrased_as_change": 0.5 + math.tanh(phrasing.change / 4),
        "phrased_as_aside": 1 + math.tanh(phrasing.aside / 4),
        "arrival": bool(_ARRIVAL.search(text)),
        "sounds_like_fact": min(max(scores[FACT], 0.0), 1.0),
        "sounds_like_change": min(max(1 - scores[CHATTER] - scores[FACT], 0.0), 1.0),
    }


def slot_signs(scene: Scene, heard: Sequence[Utterance], overlap: Overlap, best: Overlap) -> Signs:
    """`best`: the claim to which the message is most relevant."""
    text, known, scores = scene.message.text, overlap.known, scene.change_scores
    claim = known.claim
    is_learnt = claim.predicate in scores
    own_words = topic_words(f"{known.text} {claim.predicate}")
    likeness = scene.kinds.likeness(text, known.text)
    rivals = (score for name, score in scores.items() if name not in (claim.predicate, FACT, CHANGE, CHATTER))
    nouns = None if scene.is_exclusive(claim) else topic_words(claim.predicate.partition("_")[2])
    is_theirs = claim.subject not in (scene.speaker.name, scene.home.name)
    return {
        "topic": min(overlap.topic, 0.6),
        "other_topic": max(max(rivals) - overlap.topic, 0.0),
        "no_word_shared": not (is_learnt or overlap.slot or overlap.context or overlap.names_value),
        "holder_half_named": is_theirs and not overlap.names_holder,
        "learnt_slot": is_learnt,
        "open_change": 0 if is_learnt else max(scores[CHANGE], 0.0),
        "slot_words": overlap.slot,
        "all_slot_words": overlap.slot == 1,
        "slot_nouns": nouns is not None and bool(nouns) and nouns <= topic_words(text),
        "context_words": min(overlap.context, 3) / 3,
        "names_old_value": overlap.names_value,
        "nearness": overlap.nearness,
        "likeness": likeness,
        "open_likeness": 0 if is_learnt else max(likeness, overlap.nearness),
        "outranked": min(best.relevance - overlap.relevance, 1.0),
        "accumulates": not scene.is_exclusive(claim),
        "named_holder": is_theirs,
        "speaker_absent": is_learnt and not is_theirs and not OF_THE_SPEAKER.search(text),
        "third_party": any(is_third_party(scene, each, own_words) for said in heard for each in _phrases(said)),
    }


def value_signs(scene: Scene, overlap: Overlap, candidate: Candidate) -> Signs:
    phrase, held = candidate.phrase, overlap.known.claim
    old = held.object or ""
    is_figure = phrase.is_time or phrase.is_amount
    kind = None if is_figure else held.object_type
    scores = scene.kinds.scores(phrase.called or phrase) if kind else {}
    fit = max((score for name, score in scores.items() if scene.kinds.is_a(name, kind or "")), default=0.0)
    return {
        "kinship": kinship(scene, phrase, held),
        "type_fit": min(max(fit, 0.0), 0.6),
        "other_type": max(scores.values(), default=0.0) - fit,
        "value_likeness": 0 if is_figure else scene.kinds.likeness(phrase.called or phrase.text, old),
        "figure": is_figure,
        "both_names": not is_figure and scene.is_name(old) and (phrase.is_name or bool(phrase.called)),
        "noun_for_name": not is_figure and scene.is_name(old) and not (phrase.is_name or phrase.called),
        "common_noun": not is_figure and scene.kinds.is_common_noun(phrase),
        "ends_in_noun": phrase.is_name and not scene.is_name(phrase.words[-1].text) and not phrase.head.text.isdigit(),
        "title_differs": phrase.has_title != (old.split()[0].lower().rstrip(".") in lexicon.TITLES),
        "known_before": not is_figure and scene.was_known(phrase),
        "own_thing": is_own_named_thing(phrase) and kind is not None and scene.kinds.fits(phrase, kind),
        "one_day_for_many": _is_weekly(old) and not phrase.is_recurring,
        "repeats_old_words": not is_figure and bool(topic_words(phrase.text) & topic_words(overlap.known.text)),
    }


def clause_signs(scene: Scene, overlap: Overlap, candidate: Candidate) -> Signs:
    said, phrase, held = candidate.said, candidate.phrase, overlap.known.claim
    clause, subject = said.clause, said.clause.subject
    own_words = topic_words(f"{overlap.known.text} {held.predicate} {held.subject}")
    is_subject = subject is not None and subject.text == phrase.text
    nouns = [each for each in _phrases(said) if each.text != phrase.text and not (each.pronoun or each.is_time)]
    strangers = [each for each in nouns if (words := topic_words(each.text)) and not words & own_words]
    near = topic_words(" ".join(each.text for each in nouns))
    is_figure = phrase.is_time or phrase.is_amount
    is_of_another = subject is not None and (subject in strangers or _is_another_attribute(subject, own_words))
    is_occasion = clause.tense is Tense.PAST and not lexicon.SWITCHING & {clause.verb, clause.verb.split()[0]}
    same_verb = bool(topic_words(clause.verb) & own_words)
    return {
        "figure_of_another_thing": is_figure and is_of_another,
        "figure_of_an_occasion": is_figure and (is_occasion or phrase.determiner == "this" or phrase.has("last")),
        "for_a_while": bool(FOR_A_WHILE.search(said.sentence)),
        "past": clause.tense is Tense.PAST,
        "passing": said.is_passing,
        "change_in_clause": bool(CHANGES.search(said.segment)) or _tells_of_change(said),
        "is_subject": is_subject,
        "plain_word_as_subject": is_subject and not scene.is_name(phrase.text.lower()),
        "strange_subject": subject in strangers,
        "strange_object": clause.tense is Tense.PRESENT and any(each is clause.after(None) for each in strangers),
        "slot_in_clause": bool(near & topic_words(held.predicate)),
        "same_verb": same_verb and not strangers,
        "same_verb_other_thing": same_verb and bool(strangers),
        "same_preposition": _is_in_same_place(candidate, overlap),
        "source": candidate.preposition in ("from", "by", "for", "about") and not _is_in_same_place(candidate, overlap),
        "speaker_in_clause": any(e.is_speaker or bool(e.owner and e.owner.is_speaker) for e in _phrases(said)),
        "copula": clause.verb == "be" and not clause.fragment,
        "result": candidate.is_result,
    }


def joint_signs(signs: Signs, *, is_cued: bool) -> Signs:
    """What only a combination of signs tells."""
    is_same_subject = bool(signs["all_slot_words"] or signs["slot_nouns"]) and not signs["same_verb_other_thing"]
    return {
        "uncued": not is_cued,
        "uncued_open_slot": not (is_cued or signs["learnt_slot"] or signs["same_verb"]),
        "occasion": bool(signs["past"]) and not signs["change_in_clause"] and not signs["learnt_slot"],
        "said_again": is_same_subject and bool(signs["both_names"]) and not (signs["past"] or signs["learnt_slot"]),
        "typed_and_on_topic": math.sqrt(signs["topic"] * signs["type_fit"]),
        "bias": 1.0,
    }


def _phrases(said: Utterance) -> list[Phrase]:
    clause = said.clause
    return [*([clause.subject] if clause.subject else []), *(e.phrase for e in (*clause.fronted, *clause.arguments))]


def _is_another_attribute(subject: Phrase, own_words: frozenset[str]) -> bool:
    """As "the oven timer" is beside "the oven temperature"."""
    words = topic_words(subject.text)
    return bool(words & own_words) and bool(words - own_words)


def _is_weekly(value: str) -> bool:
    return any(f"{day}s" in value.lower() for day in lexicon.WEEKDAYS)


def _is_in_same_place(candidate: Candidate, overlap: Overlap) -> bool:
    held: Claim = overlap.known.claim
    lead = re.search(rf"(\w+) (?:an? |the )?{re.escape(held.object or '')}", overlap.known.text)
    return candidate.preposition is not None and lead is not None and lead[1].lower() == candidate.preposition


def _tells_of_change(said: Utterance) -> bool:
    clause = said.clause
    if clause.mood is not Mood.FACT or clause.negated:
        return False
    verbs = {clause.verb, clause.verb.split()[0]}
    is_change = bool(verbs & (lexicon.ENDING | lexicon.SWITCHING)) or clause.verb in ("start", "close")
    return (is_change and (clause.tense is not Tense.PRESENT or clause.passive)) or clause.written in ("gone", "died")


def _puts_away(said: Utterance) -> bool:
    """As in "was switched off" and "went away"."""
    clause = said.clause
    is_done = (
        clause.mood is Mood.FACT and not clause.negated and (clause.tense is not Tense.PRESENT or clause.verb == "be")
    )
    return is_done and any(particle in clause.particles for particle in ("off", "down", "away"))
