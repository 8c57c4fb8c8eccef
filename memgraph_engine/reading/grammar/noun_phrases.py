"""Noun phrases of a parsed sentence: their words, and which entity they name."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from memgraph_engine.reading.known_claims import KnownClaims
from memgraph_engine.rules.claims import SELF, Claim
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.words import name_key

if TYPE_CHECKING:
    from spacy.tokens import Token

_PARTS = ("compound", "amod", "nummod", "nmod", "quantmod")
_NOT_A_NAME = ("DATE", "TIME", "CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY")
_QUALIFIED = re.compile(r" \(.*\)$")


def phrase(head: "Token") -> list["Token"]:
    """A noun with the words that are part of its name: no article, owner or clause. Figures and signs stay."""
    parts = [part for child in head.children if child.dep_ in _PARTS for part in child.subtree]
    first, last = min(one.i for one in (head, *parts)), max(one.i for one in (head, *parts))
    doc = head.doc
    while first and not doc[first - 1].whitespace_ and doc[first - 1].text not in '("':
        first -= 1
    while (
        last + 1 < len(doc)
        and not doc[last].whitespace_
        and doc[last + 1].tag_ not in ("POS", "VBZ", ",", "-RRB-", ":", "''", ".")
    ):
        last += 1
    while last + 1 < len(doc) and doc[last + 1].like_num and doc[last + 1].ent_type_ != "DATE":
        last += 1
    return list(doc[first : last + 1])


def text_of(tokens: Sequence["Token"]) -> str:
    return "".join(token.text_with_ws for token in tokens).strip()


def is_name(token: "Token") -> bool:
    if token.ent_type_ in _NOT_A_NAME[:2] or token.pos_ == "PRON" or not token.text[0].isalpha():
        return False
    is_marked = not token.is_lower and (token.i > 0 or not token.is_title)
    return is_marked or token.pos_ == "PROPN" or token.ent_type_ not in ("", *_NOT_A_NAME)


def child(token: "Token", *relations: str) -> "Token | None":
    return next((one for one in token.children if one.dep_ in relations), None)


def names_in(tokens: Sequence["Token"]) -> Iterator[str]:
    """Capitalised runs that the parser takes for names."""
    for entity in tokens[0].doc.ents if tokens else ():
        words = [token for token in entity if token.tag_ not in ("DT", "POS")]
        if entity.label_ not in _NOT_A_NAME and words and not words[0].is_lower and entity[0] in tokens:
            yield text_of(words)


class Role(NamedTuple):
    """What someone is to their owner, as in "my sister Ana"."""

    owner: str
    predicate: str
    noun: str
    name: str | None


class Entities:
    """Who the phrases of one message stand for. What cannot be told for sure is None."""

    def __init__(self, ontology: Ontology, known: KnownClaims, speaker: str, people: Sequence[str]) -> None:
        """`people` are those whom the message before spoke of."""
        self._ontology, self._known, self.speaker, self.people = ontology, known, speaker, list(people)
        self.same_as: list[tuple[str, str]] = []
        self._told: list[Claim] = []

    def claims_of(self, subject: str) -> list[Claim]:
        """The newest first."""
        return [*(one for one in reversed(self._told) if one.subject == subject), *self._known.of(subject)]

    def note(self, claims: Sequence[Claim]) -> None:
        self._told += claims
        self.people = people_in(claims, self.speaker) or self.people

    def of(self, head: "Token") -> str | None:
        word, tokens = head.lower_, phrase(head)
        if word in ("i", "we", "my", "our"):
            return self.speaker
        if word in ("he", "she", "his", "her"):
            return self.people[0] if len(self.people) == 1 else None
        if role := self.role(head):
            return self.holder(role)
        # A sentence's first word has a capital whatever it is, so it must also be no common word.
        is_unusual = head.i == 0 and head.is_title and (head.is_oov or head.pos_ in ("PROPN", "INTJ"))
        if child(head, "poss") or child(head, "det") or not (is_name(head) or is_unusual):
            return None
        name = text_of(tokens[1:] if len(tokens) > 1 and self._person_role(tokens[0].lower_) else tokens)
        namesakes = {one.object for one in self.claims_of(self.speaker) if _bare(one.object) == name_key(name)}
        return name if len(namesakes) < 2 else None

    def role(self, head: "Token") -> Role | None:
        """For a person or a pet that has an owner: "my sister", "my dog Pretzel", "Ana's partner, Rui"."""
        if not (possessor := child(head, "poss")) or not (owner := self.of(possessor)):
            return None
        tokens, apposed = phrase(head), child(head, "appos")
        tokens += phrase(apposed) if apposed and is_name(apposed) and apposed.i <= head.i + 4 else []
        cut = next((at for at, token in enumerate(tokens) if at and is_name(token)), len(tokens))
        noun = text_of(tokens[:cut]).lower()
        predicate = self._person_role(noun) or (
            self._person_role(tokens[cut - 1].lower_) if tokens[0].pos_ == "ADJ" else None
        )
        is_former = tokens[0].lower_ in ("old", "ex", "former", "late", "previous", "last", "future")
        if not predicate or is_former:
            return None
        return Role(owner, predicate, noun, text_of(tokens[cut:]) or None)

    def holder(self, role: Role) -> str | None:
        """A name that someone has in another role is another person's."""
        claims = self.claims_of(role.owner)
        holders = list(dict.fromkeys(one.object or "" for one in claims if one.predicate == role.predicate))
        unnamed = f"{'my' if role.owner == SELF else role.owner + chr(39) + 's'} {role.noun}"
        if role.name is None:
            is_one = len(holders) == 1 or self._ontology.is_exclusive(role.predicate)
            # "My dog" is not the cat.
            return unnamed if not holders or role.predicate == "pet" else holders[0] if is_one else None
        if known := next((one for one in holders if _bare(one) == name_key(role.name)), None):
            return known
        if holders == [unnamed] or (not holders and self.claims_of(unnamed)):
            self.same_as.append((unnamed, role.name))
        others = (one for one in claims if name_key(one.object or "") == name_key(role.name))
        is_taken = any(self._are_apart(one.predicate, role.predicate) for one in others)
        return f"{role.name} ({role.noun})" if is_taken else role.name

    def names_a_role(self, noun: str) -> bool:
        listed = self._ontology.types["occupation"].examples
        return noun in listed or self._person_role(noun) is not None

    def _person_role(self, noun: str) -> str | None:
        predicate = self._ontology.by_noun.get(noun)
        return predicate.name if predicate and predicate.object_type in ("person", "animal") else None

    def _are_apart(self, one: str, other: str) -> bool:
        """A friend may become a partner, and a colleague a manager. Nobody becomes a brother."""
        lines = [{name, *self._ontology.ancestors(name)} for name in (one, other)]
        is_kin = [
            name != "partner" and bool({"relative", "pet"} & line)
            for name, line in zip((one, other), lines, strict=True)
        ]
        return (
            any(is_kin)
            and all({"knows", "pet"} & line for line in lines)
            and one not in lines[1]
            and other not in lines[0]
        )


def people_in(claims: Sequence[Claim], speaker: str) -> list[str]:
    """Whom "she" may mean after these claims: the person whom they introduce, or else their subject."""
    introduced = [one.object for one in claims if one.object and one.object_type == "person"]
    subjects = [one.subject for one in claims if one.subject != speaker and one.subject_type == "person"]
    return list(dict.fromkeys(introduced or subjects))


def _bare(name: str | None) -> str:
    return name_key(_QUALIFIED.sub("", name or ""))
