"""From a clause to its claims, by the ontology's verbs and nouns. Where it is not sure, it claims nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from memgraph_engine.reading.grammar.clauses import Clause
from memgraph_engine.reading.grammar.kinds import Kinds
from memgraph_engine.reading.grammar.noun_phrases import Entities, Role, child, is_name, phrase, text_of
from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.ontology import Ontology, Predicate
from memgraph_engine.rules.words import name_key, terms, words

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# In the past tense these leave something that holds. Any other verb there tells of what is over.
_BEGINS = """move relocate emigrate settle transfer start join hire promote marry engage adopt buy get take enrol enroll
    qualify retrain rewrite port diagnose""".split()  # noqa: SIM905
_HAPPENED = ("bear", "grow", "found", "visit", "attend", "travel", "cause")
_SWITCHES = ("switch to", "change to", "upgrade to", "migrate to", "move to")
_ENDS = {"quit": "member_of", "leave": "works_at", "sell": "uses", "stop": "likes"}
_VERSION = re.compile(r"([A-Za-z][\w+#]*) v?\d+(?:\.\d+)+")
_LONGEST_LOOSE_CLAUSE = 12


class ClaimReader:
    def __init__(self, ontology: Ontology, kinds: Kinds, entities: Entities, project: str | None) -> None:
        self._ontology, self._kinds, self._entities, self._project = ontology, kinds, entities, project

    def of_clause(self, clause: Clause) -> list[Claim]:
        subject, claims = self._entities.of(clause.subject), []
        if clause.verb.lemma_ in ("be", "call", "name"):
            claims = list(self._identities(clause, subject))
        if subject and not claims:
            claims = (
                list(self._by_verb(clause, subject)) or self._ending(clause, subject) or self._loose(clause, subject)
            )
        # "I work at a bar on weekends" is one job of several, as "I also work at a bar" is.
        return [self._widened(claim) if clause.is_one_of_several else claim for claim in claims]

    def roles_in(self, doc: "Doc") -> Iterator[tuple["Token", Claim]]:
        """Said in passing, as in "my sister Ana lives in Oslo"."""
        for token in doc:
            if (role := self._entities.role(token)) and role.name and (claim := self._role(role, Stance.HOLDS)):
                yield token, replace(claim, incidental=True)

    def attribute(self, owner: str, noun: str, value: str, stance: Stance, *, is_one: bool = True) -> Claim:
        """`is_one`: the wording says that the owner has only one such thing."""
        if known := self._ontology.by_noun.get(noun.lower()):
            return Claim(owner, known.name, value, stance, known.subject_type, known.object_type)
        return Claim(owner, "_".join(words(noun)), value, stance, exclusive=is_one or None)

    def _identities(self, clause: Clause, subject: str | None) -> Iterator[Claim]:
        """What is said with "is": who has a role, what an attribute's value is, or what someone is."""
        head, stance, entities = clause.subject, clause.stance, self._entities
        value = next((noun for lead, noun in clause.objects if " " not in lead), None)
        if value is None or stance is Stance.PLANNED:
            return
        text, role = text_of(phrase(value)), entities.role(head)
        if role and not role.name and is_name(value) and not child(value, "det", "poss"):
            yield from filter(None, [self._role(role._replace(name=text), stance)])
        elif subject and is_name(head) and (role := entities.role(value)) and not role.name:
            yield from filter(None, [self._role(role._replace(name=subject), stance)])
        elif subject and not child(value, "poss"):
            kind = self._kinds.listed(text) or (None if child(value, "amod") else self._kinds.listed(value.text))
            if kind == "diet" or (kind == "occupation" and child(value, "det")):
                yield Claim(subject, kind, text, stance, "person", kind)
                for place in (noun for lead, noun in clause.objects if lead == "be at" and is_name(noun)):
                    yield Claim(subject, "works_at", text_of(phrase(place)), stance, "person", "organization")
        elif not role and (claim := self._attribute_of(clause, value, text)):
            yield claim

    def _attribute_of(self, clause: Clause, value: "Token", text: str) -> Claim | None:
        head, entities = clause.subject, self._entities
        noun, article = re.sub(r"^(?:new|current) ", "", text_of(phrase(head)).lower()), child(value, "det")
        possessor = child(head, "poss") or next((child(one, "pobj") for one in head.rights if one.lower_ == "of"), None)
        is_definite = article is not None and article.lower_ == "the"
        is_figure = (
            any(token.like_num or token.like_email or token.like_url for token in phrase(value))
            and value.lower_ != "one"
        )
        is_value = any(map(is_name, phrase(value))) or is_figure or is_definite or noun.startswith("favo")
        if head.lower_ == "it" and (last := next(iter(entities.claims_of(entities.speaker)), None)):
            return replace(last, object=text, stance=clause.stance) if _shares_its_noun(last, value) else None
        if not is_value or child(value, "poss", "prep", "conj", "relcl") or head.tag_ != "NN" or not terms(noun):
            return None
        if possessor:
            owner = entities.of(possessor)
            claim = self.attribute(owner, noun, text, clause.stance) if owner else None
            is_a_person = entities.names_a_role(head.lower_) and is_name(value) and not article
            # "My tennis partner" may be one of several.
            return replace(claim, object_type="person", exclusive=None) if claim and is_a_person else claim
        known = self._ontology.by_noun.get(noun)
        if child(head, "det") and (known is None or "uses" in self._ontology.ancestors(known.name) or self._project):
            return self.attribute(self._project or entities.speaker, noun, text, clause.stance, is_one=False)
        return None

    def _by_verb(self, clause: Clause, subject: str) -> Iterator[Claim]:
        for lead, noun in clause.objects:
            for one in (noun, *noun.conjuncts):
                if one.pos_ != "PRON" and (claim := self._stated(clause, subject, lead, one)):
                    # Two values at once cannot be of a predicate that holds one.
                    yield self._widened(claim) if noun.conjuncts else claim

    def _stated(self, clause: Clause, subject: str, lead: str, noun: "Token") -> Claim | None:
        named = next(
            (name for one in noun.rights if one.lemma_ in ("name", "call") and (name := child(one, "oprd"))), None
        )
        text, options = text_of(phrase(noun)), self._ontology.by_verb.get(lead, [])
        is_switch = lead in _SWITCHES and clause.stance is Stance.PAST and not child(clause.verb, "dobj")
        if not (options or is_switch) or child(noun, "poss") or any(one.lower_ == "no" for one in noun.lefts):
            return None
        wants_a_place = any(one.object_type == "place" for one in options)
        is_place = wants_a_place and noun.ent_type_ in ("GPE", "LOC")
        kind = "place" if is_place else self._kinds.of(text, may_be_a_town=wants_a_place)
        is_proper = any(map(is_name, phrase(noun)))
        # "We use ClickHouse for analytics" says nothing of the main database.
        is_for_all = len(clause.objects) == 1 and is_proper
        if (is_switch or lead == "use") and (version := _VERSION.fullmatch(text)) and is_for_all:
            return self.attribute(
                subject, f"{version[1]} version", text, Stance.CHANGED if is_switch else clause.stance
            )
        if is_switch and (
            slot := next((c for c in self._entities.claims_of(subject) if _shares_its_noun(c, noun)), None)
        ):
            return replace(slot, object=text, stance=Stance.CHANGED)
        if (is_switch or lead == "use") and is_for_all and (narrower := self._narrower("uses", kind)):
            options = [narrower]
        elif kind == "animal" and self._ontology.predicates["owns"] in options:
            options = [self._ontology.predicates["pet"]]
        predicate = self._fitting(options, kind, is_proper, lead)
        stance = predicate and _stance(clause, predicate)
        if not predicate or not stance or (predicate.exclusive and not is_proper and kind != predicate.object_type):
            return None
        if lead == "base in" and subject != self._entities.speaker:  # Firms are based somewhere too.
            predicate = self._ontology.predicates["located_in"]
        value = text_of(phrase(named)) if named else text
        return Claim(subject, predicate.name, value, stance, predicate.subject_type, predicate.object_type)

    def _fitting(self, options: list[Predicate], kind: str | None, is_proper: bool, lead: str) -> Predicate | None:
        """One whose object is of this type. A verb that begins something is too vague without that."""
        if typed := [one for one in options if self._kinds.is_a(kind, one.object_type)]:
            return typed[0] if is_proper or typed[0].object_type not in ("place", "person") else None
        if len(options) != 1 or lead == "go to":
            return None
        is_vague = (lead.partition(" ")[0] in _BEGINS and not lead.endswith(" at")) or not is_proper
        return None if options[0].object_type and is_vague and (options[0].exclusive or kind) else options[0]

    def _narrower(self, parent: str, kind: str | None) -> Predicate | None:
        below = (one for one in self._ontology.predicates.values() if one.parent == parent and one.object_type)
        return next((one for one in below if self._kinds.is_a(kind, one.object_type)), None)

    def _ending(self, clause: Clause, subject: str) -> list[Claim]:
        """As in "I quit Initech": the object must be a value that is known, of a predicate that the verb can end."""
        if (
            len(clause.objects) != 1
            or clause.stance is not Stance.PAST
            or not (family := _ENDS.get(clause.objects[0][0]))
        ):
            return []
        key = name_key(text_of(phrase(clause.objects[0][1])))
        known = [one for one in self._entities.claims_of(subject) if f" {key} " in f" {name_key(one.object or '')} "]
        lines = {family, "owns"} if family == "uses" else {family}
        ended = [one for one in known if lines & {one.predicate, *self._ontology.ancestors(one.predicate)}]
        return [replace(one, stance=Stance.NEGATED, incidental=False) for one in ended[:1]]

    def _loose(self, clause: Clause, subject: str) -> list[Claim]:
        """A verb that the ontology lacks still makes an edge, which ends nothing."""
        nouns = [(lead, noun) for lead, noun in clause.objects if noun.pos_ not in ("PRON", "ADJ", "NUM")]
        is_plain = clause.stance is Stance.HOLDS and len(list(clause.verb.subtree)) <= _LONGEST_LOOSE_CLAUSE
        if not nouns or not is_plain or clause.verb.lemma_ == "be":
            return []
        lead, noun = next((pair for pair in nouns if is_name(pair[1])), nouns[0])
        if subject == self._entities.speaker and not is_name(noun):
            return []
        between = [nouns[0][1].lower_] if nouns[0][1] != noun and " " not in nouns[0][0] else []
        predicate = "_".join([clause.verb.lower_, *between, *lead.split()[1:]])
        if self._ontology.canonical(predicate) in self._ontology.predicates and self._ontology.is_exclusive(predicate):
            return []
        return [Claim(subject, predicate, text_of(phrase(noun)))]

    def _role(self, role: Role, stance: Stance) -> Claim | None:
        holder, predicate = self._entities.holder(role), self._ontology.predicates[role.predicate]
        return Claim(role.owner, role.predicate, holder, stance, "person", predicate.object_type) if holder else None

    def _widened(self, claim: Claim) -> Claim:
        wider = (name for name in (claim.predicate, *self._ontology.ancestors(claim.predicate)))
        predicate = next((name for name in wider if not self._ontology.is_exclusive(name)), f"also_{claim.predicate}")
        return replace(claim, predicate=predicate, exclusive=None)


def _stance(clause: Clause, predicate: Predicate) -> Stance | None:
    verb = clause.verb.lemma_.lower()
    begins = verb in _BEGINS or f"{verb} to" in _SWITCHES
    if clause.stance is Stance.PAST and not clause.is_past_habit:
        if verb in _HAPPENED:
            return Stance.HOLDS
        # "I have lived here for years" and "I drove a van yesterday" say neither that it holds nor that it is over.
        is_over = verb in ("live", "work", "study") and not child(clause.verb, "aux")
        return Stance.CHANGED if begins else Stance.PAST if is_over else None
    if begins and verb not in ("take", "get") and not child(clause.verb, "auxpass"):
        return None if clause.stance is Stance.NEGATED else Stance.PLANNED
    # "I'm driving a van" and "I'm working at a cafe" may be so only today.
    return None if clause.is_ongoing and predicate.exclusive and verb not in ("live", "use") else clause.stance


def _shares_its_noun(claim: Claim, noun: "Token") -> bool:
    """As "the yellow lock" does with a known `bike_lock`."""
    return bool(claim.exclusive) and claim.predicate.rpartition("_")[2] == noun.lower_ and len(phrase(noun)) > 1
