"""Claims for verbs that the ontology does not know. They make edges, and give a later change something to end."""

import re

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import terms
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.clauses import Mood, Tense
from memgraph_engine.understanding.copulas import (
    schedule_claims,
)
from memgraph_engine.understanding.markers import CHANGES
from memgraph_engine.understanding.scene import Entity
from memgraph_engine.understanding.stances import Utterance, ending
from memgraph_engine.understanding.vocabulary import Slot

_EMPTY_VERBS = ("be", "need", "require", "want", "know", "see", "mean", "say", "feel", "seem", "sound", "look", "let")


def verb_claims(said: Utterance, subject: Entity) -> list[Claim]:
    """A relation that the ontology does not know, named by its verb."""
    scene, clause = said.scene, said.clause
    if (
        clause.fragment
        or clause.verb in (*_EMPTY_VERBS, *lexicon.REPORTING)
        or not clause.arguments
        or clause.mood is Mood.PLAN
    ):
        return []
    objects = [each for each in clause.arguments if not each.phrase.is_time and not each.phrase.pronoun]
    times = [each.phrase for each in clause.arguments if each.phrase.is_time]
    if clause.tense is Tense.PRESENT and times and (times[0].is_recurring):
        activity = " ".join([clause.verb, *(each.phrase.text for each in objects[:1])])
        if claims := schedule_claims(said, subject, activity):
            return claims
    figures = [each for each in clause.arguments if each.phrase.is_amount and not each.phrase.is_year]
    names = [each for each in objects if each.phrase.is_name or each.phrase.called]
    unmarked = [
        each
        for each in objects
        if scene.is_caseless and each.preposition and each.phrase.is_bare and not each.phrase.is_plural
    ]
    chosen = next(iter(names or figures or unmarked or objects), None)
    if chosen is None or chosen.phrase.is_quality:
        return []
    if said.stance is Stance.NEGATED:
        held = scene.claims_naming(chosen.phrase, subject)
        return [
            ending(claim)
            for claim in held
            if CHANGES.search(said.segment) or terms(clause.verb)[:1] == terms(claim.predicate)[:1]
        ]
    happened = clause.tense in (Tense.PAST, Tense.PERFECT) and not clause.begins
    if happened and not names:
        return []
    # The topic goes into the predicate, so that "buy bread from" and "buy wine from" are apart.
    topic = next(
        (
            each.phrase.text
            for each in objects
            if each is not chosen and each.preposition in (None, "for") and not each.phrase.is_name
        ),
        "",
    )
    ontology = scene.vocabulary.ontology
    if happened or clause.passive:
        verbs = [clause.written if happened else f"is {clause.written}"]
    else:
        verbs = [_third_person(clause.verb), clause.verb]
    wordings = (ontology.canonical(f"{verb} {topic} {chosen.preposition or ''}") for verb in verbs)
    if (predicate := next((each for each in wordings if each not in ontology.predicates), None)) is None:
        return []
    return said.claim(
        subject, Slot(predicate), scene.value(chosen.phrase), Stance.HOLDS if said.stance is Stance.CHANGED else None
    )


def _third_person(verb: str) -> str:
    first, space, particle = verb.partition(" ")
    if first == "have":
        return f"has{space}{particle}"
    if re.search(r"[^aeiou]y$", first):
        return f"{first[:-1]}ies{space}{particle}"
    return f"{first}{'es' if first.endswith(('s', 'x', 'ch', 'sh', 'o')) else 's'}{space}{particle}"
