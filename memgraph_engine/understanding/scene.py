"""Who and what a message is about: pronouns, roles and short names resolved against what is known."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from memgraph_engine.rules.claims import SELF, Claim, Stance
from memgraph_engine.rules.words import name_key, terms
from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.classifier import FACT, Classifier
from memgraph_engine.understanding.dictionary import Dictionary
from memgraph_engine.understanding.drafts import Background, Message
from memgraph_engine.understanding.kinds import Kinds
from memgraph_engine.understanding.known_claims import AFFIRMING, KnownClaim, KnownClaims, first_name
from memgraph_engine.understanding.phrases import Phrase, pronoun
from memgraph_engine.understanding.vocabulary import Slot, Vocabulary

_MAX_CLASSIFIED_CHARS = 400
_IN_THE_AIR = 0.12
_CLEARLY_A_FACT = 0.55
_CALLED_BY_ROLE = ("parent", "grandmother", "grandfather", "partner", "manager")
_FEMALE = ("sister", "mother", "daughter", "grandmother", "granddaughter", "aunt", "niece")
_MALE = ("brother", "father", "son", "grandfather", "grandson", "uncle", "nephew")
_RULED_OUT = {"he": _FEMALE, "him": _FEMALE, "his": _FEMALE, "she": _MALE, "her": _MALE}


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    type: str | None = None


@dataclass(frozen=True, slots=True)
class Models:
    vocabulary: Vocabulary
    kinds: Kinds
    sentences: Classifier
    changes: Classifier
    dictionary: Dictionary


class Scene:
    """One message's view of the memory. It changes as the message is read."""

    def __init__(self, message: Message, background: Background, models: Models) -> None:
        self.message = message
        self.vocabulary, self.kinds, self.dictionary = models.vocabulary, models.kinds, models.dictionary
        self._models = models
        self._scores: dict[str, float] | None = None
        self.is_caseless = message.text[:1].islower()
        self.speaker = Entity(message.speaker or SELF, "person")
        self.home = Entity(message.project, "project") if message.project else self.speaker
        """Whose "the database" is."""
        self.earlier = background.claims
        self._told = KnownClaims()
        self.in_passing: list[Claim] = []
        self.same_as: list[tuple[str, str]] = []
        self.renamed: dict[str, str] = {}
        self.listeners = {name_key(each.speaker) for each in background.recent if each.speaker}
        self.is_dialogue = message.speaker is not None and bool(self.listeners - {name_key(message.speaker)})
        """People are talking to each other, and much of what they say is about the other."""
        self._in_mind: list[Entity] = []
        if last_said := next((each for each in reversed(background.recent) if each.role == "user"), None):
            said = set(terms(last_said.text[:2000]))
            for known in self.earlier.said_at(last_said.said_at):
                if said.intersection(terms(f"{known.claim.subject} {known.claim.object}")):
                    self._call_to_mind(known.claim)

    @property
    def known(self) -> list[KnownClaim]:
        """What earlier messages said, and then this one so far."""
        return [*self.earlier, *self._told]

    def classify(self) -> dict[str, float]:
        """The sentence classifier's scores for the message."""
        if self._scores is None:
            self._scores = self._models.sentences.scores(self.message.text[:_MAX_CLASSIFIED_CHARS])
        return self._scores

    @cached_property
    def change_scores(self) -> dict[str, float]:
        """The change classifier's scores for the message."""
        return self._models.changes.scores(self.message.text[:_MAX_CLASSIFIED_CHARS])

    def is_about(self, predicate: str) -> bool:
        """Whether the message as a whole could be on this subject."""
        return self.classify()[predicate] >= _IN_THE_AIR

    def is_name(self, text: str) -> bool:
        return not text.islower() or not all(self.dictionary.is_common(word) for word in text.split() if word.isalpha())

    def is_person(self, key: str) -> bool:
        entity = self._entity(key)
        return entity is not None and (entity.type == "person" or (entity.type is None and self.is_name(key)))

    def is_fact(self, text: str) -> bool:
        return self._models.sentences.scores(text)[FACT] >= _CLEARLY_A_FACT

    def learn(self, claim: Claim) -> None:
        """Let the rest of the message refer to what this claim names."""
        if claim.stance in AFFIRMING and claim.object:
            self._name_placeholder(claim)
            self._call_to_mind(claim)
            if claim.object_type in ("person", "animal") and not self.is_name(claim.object.split("'s ")[-1]):
                self._in_mind.append(Entity(claim.object, claim.object_type))  # Its name may be about to follow.
            self._told.add(KnownClaim(claim, self.message.text, self.message.said_at))

    def give_name(self, entity: Entity, name: str) -> bool:
        """Name what was so far only "a puppy" or "my sister". False if it has a name already."""
        is_placeholder = entity.name.startswith("my ") or "'s " in entity.name
        is_new = not self.earlier.with_value(entity.name)
        if is_new and (is_placeholder or not self.is_name(entity.name)):
            self.renamed[entity.name] = name
        elif is_placeholder:
            self.same_as.append((entity.name, name))
        else:
            return False
        return True

    def values(self, subject: str, predicate: str | None = None) -> list[Claim]:
        return self._look_up(lambda claims: claims.of(subject, predicate))

    def is_exclusive(self, claim: Claim) -> bool:
        return self.vocabulary.ontology.is_exclusive(claim.predicate) if claim.exclusive is None else claim.exclusive

    def claims_naming(self, phrase: Phrase, subject: Entity | None = None) -> list[Claim]:
        """The claims whose object the phrase names, in full or in part: "the ThinkPad" for "ThinkPad T480"."""
        wanted = set(terms(phrase.called or phrase.text)) - {"old"}
        if not wanted or phrase.pronoun:
            return []
        named = [
            (claim, set(terms(claim.object or "")))
            for claim in self._look_up(lambda claims: claims.with_any_in_value(wanted))
            if subject is None or name_key(claim.subject) == name_key(subject.name)
        ]
        if exact := [claim for claim, words in named if words == wanted]:
            return exact
        partial = [claim for claim, words in named if wanted < words or (words < wanted and phrase.is_name)]
        return partial if len({name_key(claim.object or "") for claim in partial}) == 1 else []

    def was_known(self, phrase: Phrase) -> bool:
        """Whether an earlier message named it."""
        entity = self.find(phrase)
        names = {entity.name} if entity else {claim.object or "" for claim in self.claims_naming(phrase)}
        return any(name in (k.claim.subject, k.claim.object) for name in names for k in self.earlier.naming(name))

    def slot(self, owner: Entity, phrase: Phrase) -> Slot:
        """The slot that a noun names. "The lock" is the known "bike lock", if there is just one."""
        slot = self.vocabulary.slot(phrase)
        wanted = terms(slot.predicate)
        if slot.exclusive and wanted:
            open_slots = {claim.predicate for claim in self.values(owner.name) if claim.exclusive}
            same = [name for name in open_slots if sorted(terms(name)) == sorted(wanted)]
            longer = [name for name in open_slots if terms(name)[-len(wanted) :] == wanted and "favourite" not in name]
            if len(fitting := same or longer) == 1:
                return Slot(fitting[0], slot.object_type, True)
        return slot

    def owner_of(self, phrase: Phrase) -> Entity | None:
        """Whose it is: "the database" and "our database" are the project's, if there is one."""
        if phrase.owner is None:
            return self.home
        if phrase.owner.pronoun == "our":
            return self.home
        return self.resolve(phrase.owner) or (None if phrase.owner.pronoun else Entity(phrase.owner.text))

    def find(self, phrase: Phrase) -> Entity | None:
        """The known entity of this name. A first name alone will do for the only person who has it."""
        return self._find(phrase.text) if phrase.owner is None and phrase.pronoun is None else None

    def resolve(self, phrase: Phrase) -> Entity | None:
        """The entity meant, or None for a common noun or a pronoun that points at nothing."""
        entity = self._resolve(phrase)
        if entity is not None and entity != self.speaker:
            self._in_mind.append(entity)
        return entity

    def value(self, phrase: Phrase, kind: str | None = None) -> Entity | None:
        """The phrase as the object of a claim, where a common noun will do."""
        if phrase.is_time or phrase.is_amount:
            return Entity(phrase.text, "time" if phrase.is_time else "amount")
        if phrase.pronoun:
            return self.resolve(phrase)
        entity = self.resolve(phrase) or Entity(phrase.text)
        return Entity(entity.name, entity.type or kind or self.kinds.listed(phrase))

    def _resolve(self, phrase: Phrase) -> Entity | None:
        if phrase.pronoun:
            return self._antecedent(phrase.pronoun)
        if phrase.is_time:
            return None
        if phrase.called:
            return self._introduce(phrase, phrase.called)
        if phrase.owner is not None:
            return self._bearer(phrase)
        is_one_word = phrase.is_bare and len(phrase.words) == 1 and not phrase.is_plural
        if is_one_word and self.vocabulary.is_under(self.vocabulary.slot(phrase).predicate, *_CALLED_BY_ROLE):
            return self._bearer(replace(phrase, owner=pronoun("my")))
        known = self.find(phrase)
        if known is not None and (phrase.is_name or phrase.is_bare or not known.name.islower()):
            return known
        if phrase.is_name:
            return Entity(phrase.text, self.kinds.listed(phrase))
        return None

    def _antecedent(self, word: str) -> Entity | None:
        if word in lexicon.SPEAKER:
            return self.speaker
        for entity in reversed(self._in_mind):
            entity = self._entity(entity.name) or entity
            if word in ("it", "its") and entity.type not in ("person", "time", "amount"):
                return entity
            if word in (*lexicon.THIRD_PERSON, "who") and entity.type in ("person", "animal", None):
                roles = self._roles(entity.name)
                if not roles.intersection(_RULED_OUT.get(word, ())) and name_key(entity.name) not in self.listeners:
                    return entity
        return None

    def _introduce(self, phrase: Phrase, name: str) -> Entity:
        """As in "my sister Ana" and "Aunt Pippa"."""
        slot = self.vocabulary.slot(phrase)
        if slot.exclusive and slot.object_type != "person":
            slot = replace(slot, exclusive=False)  # "my film Tide" need not be my only film.
        entity = self._find(name) or Entity(name, slot.object_type or self.kinds.listed(phrase))
        is_title = phrase.is_bare and len(phrase.words) == 1 and self.vocabulary.is_under(slot.predicate, "relative")
        owner = self.speaker if is_title else self.owner_of(phrase) if phrase.owner else None
        if is_title:
            self.same_as.append((f"{phrase.text} {name}", entity.name))
        if owner and not any(claim.object == entity.name for claim in self.values(owner.name, slot.predicate)):
            self._say_in_passing(owner, slot, entity, incidental=False)
        return entity

    def _bearer(self, phrase: Phrase) -> Entity | None:
        """Who "my sister" is. Until her name is told, that is her name."""
        slot = self.vocabulary.slot(phrase)
        if phrase.is_name and slot.object_type != "person":
            return self._find(phrase.text) or Entity(phrase.text)
        if slot.object_type not in ("person", "animal", "project") or phrase.is_plural:
            return None
        if (owner := self.owner_of(phrase)) is None:
            return None
        slot = self.slot(owner, phrase)
        names = {claim.object or "" for claim in self.values(owner.name, slot.predicate)}
        if slot.predicate in ("pet", "friend", "colleague", "works_on"):  # One has many: the noun must say which.
            said = [known for known in self.known if phrase.head.lower in known.text.lower()]
            names &= {known.claim.object for known in said if slot.predicate == "pet"}
            if len(names) != 1:
                return None
        names = (names - {placeholder(owner.name, slot.predicate)}) or names
        if len(names) == 1:
            return Entity(names.pop(), slot.object_type)
        entity = Entity(placeholder(owner.name, slot.predicate), slot.object_type)
        if entity.name not in names:
            self._say_in_passing(owner, slot, entity, incidental=True)
        return entity

    def _say_in_passing(self, owner: Entity, slot: Slot, entity: Entity, *, incidental: bool) -> None:
        claim = Claim(
            owner.name, slot.predicate, entity.name, Stance.HOLDS, owner.type, entity.type, slot.exclusive, incidental
        )
        self.in_passing.append(claim)
        self.learn(claim)

    def _name_placeholder(self, claim: Claim) -> None:
        unnamed = placeholder(claim.subject, claim.predicate)
        held = {each.object for each in self.values(claim.subject, claim.predicate)}
        if claim.object and claim.object != unnamed and held == {unnamed} and claim.stance is Stance.HOLDS:
            self.same_as.append((unnamed, claim.object))

    def _find(self, name: str) -> Entity | None:
        if entity := self._entity(name):
            return entity
        key = name_key(name)
        named = self._entities_in(self._look_up(lambda claims: claims.with_first_name(key)))
        namesakes = {name_key(each.name): each.name for each in named if first_name(each.name) == key}
        people = [each for each in map(self._entity, namesakes.values()) if each and each.type == "person"]
        return (
            people[0]
            if len(people) == 1 and key not in (*lexicon.TITLES, "my") and "'s " not in people[0].name
            else None
        )

    def _look_up(self, select: Callable[[KnownClaims], list[KnownClaim]]) -> list[Claim]:
        return [known.claim for claims in (self.earlier, self._told) for known in select(claims)]

    def _entity(self, name: str) -> Entity | None:
        """As it was first named with a type, or else as it was last named."""
        key, found = name_key(name), None
        for entity in self._entities_in(self._look_up(lambda claims: claims.naming(name))):
            if name_key(entity.name) == key:
                found = entity
                if found.type is not None:
                    break
        return found

    def _roles(self, name: str) -> set[str]:
        return {claim.predicate for claim in self._look_up(lambda claims: claims.with_value(name))}

    def _entities_in(self, claims: Iterable[Claim]) -> Iterator[Entity]:
        for claim in claims:
            named = ((claim.object or "", claim.object_type), (claim.subject, claim.subject_type))
            yield from (Entity(name, kind) for name, kind in named if name != self.speaker.name)

    def _call_to_mind(self, claim: Claim) -> None:
        self._in_mind += [e for e in self._entities_in([claim]) if e.type is not None or not e.name.islower()]


def placeholder(owner: str, predicate: str) -> str:
    role = predicate.replace("_", " ")
    return f"my {role}" if owner == SELF else f"{owner}'s {role}"
