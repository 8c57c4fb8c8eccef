"""The clauses that a parsed sentence plainly asserts, each with its subject, its objects and its stance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memgraph_engine.reading.dates import DateMention
from memgraph_engine.reading.grammar.noun_phrases import child
from memgraph_engine.rules.claims import Stance

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_UNREAL = frozenset({"if", "unless", "whether", "wish", "almost", "nearly", "once", "suppose"})
_HEDGES = frozenset({"probably", "maybe", "perhaps", "possibly", "apparently", "supposedly"})
_BESIDES = frozenset({"also", "too", "sometimes", "occasionally", "often", "temporarily", "partly"})
_GIVES_A_REASON = frozenset({"since", "because", "as"})


@dataclass(frozen=True, slots=True)
class Clause:
    verb: "Token"
    subject: "Token"
    stance: Stance
    """HOLDS in the present, PAST in the past, or PLANNED, NEGATED or DOUBTFUL."""
    objects: list[tuple[str, "Token"]]
    """Each with the words that lead to it, such as "work at". Dates are left out."""
    is_ongoing: bool
    is_one_of_several: bool
    """It has a word such as "also", so it can end no other value."""
    is_past_habit: bool


def asserted(doc: "Doc", dates: Sequence[DateMention]) -> Iterator[Clause]:
    """Main clauses, those joined to them, and a reason that is given. Of a question, only the reason."""
    if any(token.lower_ in _UNREAL for token in doc):
        return
    asks = "?" in doc.text
    for verb in doc:
        mark = child(verb, "mark")
        is_reason = verb.dep_ == "advcl" and mark is not None and mark.lower_ in _GIVES_A_REASON
        if (is_reason or (_is_main(verb) and not asks)) and (clause := _clause(verb, dates)):
            yield clause


def _is_main(verb: "Token") -> bool:
    """The parser takes the first of two clauses that only a comma parts for something that the second reports."""
    if verb.dep_ == "ccomp":
        between = verb.doc[verb.right_edge.i : verb.head.left_edge.i + 1] if verb.i < verb.head.i else ()
        is_spliced = verb.left_edge.i == 0 and (bool(between) or verb.i < verb.head.i)
        return is_spliced and verb.head.lemma_ not in ("say", "think", "guess", "hope", "write") and _is_main(verb.head)
    return verb.dep_ == "ROOT" or (verb.dep_ == "conj" and _is_main(verb.head))


def _clause(verb: "Token", dates: Sequence[DateMention]) -> Clause | None:
    subject = _subject(verb)
    if (
        subject is None
        or subject.i > verb.i
        or child(subject, "conj")
        or any(one.lower_ == "or" for one in verb.children)
    ):
        return None
    helpers = {one.lower_ for one in verb.children if one.dep_ in ("aux", "auxpass")}
    if helpers & {"would", "'d", "could", "should", "might", "may", "must", "can", "ca"}:
        return None
    around = {one.lower_ for part in verb.children if part.dep_ in ("advmod", "neg") for one in part.subtree}
    is_ongoing = verb.tag_ == "VBG"
    is_past = bool(helpers & {"was", "were", "did", "had"}) or verb.tag_ == "VBD"
    # "I have moved" tells of the past as "I moved" does, and "I have been living" of the present.
    is_past |= verb.tag_ == "VBN" and not child(verb, "auxpass")
    is_past_habit = verb.lower_ == "used" and verb.i + 1 < len(verb.doc) and verb.nbor().lower_ == "to"
    if is_past_habit and (habit := child(verb, "xcomp")):
        verb = habit
    if around & {"not", "n't", "never", "no"}:
        if is_past or helpers & {"will", "wo"}:
            return None
        stance = Stance.NEGATED
    elif helpers & {"will", "'ll"}:
        stance = Stance.PLANNED
    else:
        stance = Stance.PAST if is_past else Stance.DOUBTFUL if around & _HEDGES else Stance.HOLDS
    objects = [(words, noun) for words, noun in _objects(verb, verb.lemma_.lower()) if not _is_date(noun, dates)]
    return Clause(verb, subject, stance, objects, is_ongoing, bool(around & _BESIDES), is_past_habit)


def _subject(verb: "Token") -> "Token | None":
    if own := child(verb, "nsubj", "nsubjpass"):
        return own
    if verb.i == 1 and verb.doc[0].is_title and verb.tag_ == "VBZ":  # A name that the parser does not know.
        return verb.doc[0]
    # Only the same form of verb shares a subject: not so in "I moved to Ely and tell me more".
    shares = verb.dep_ == "conj" and (verb.tag_ == verb.head.tag_ or verb.head.tag_ in ("VBP", "VBZ"))
    return _subject(verb.head) if shares and not child(verb.head, "neg") else None


def _objects(head: "Token", words: str) -> Iterator[tuple[str, "Token"]]:
    particle = child(head, "prt")
    words = f"{words} {particle.lower_}" if particle else words
    for one in (one for one in head.rights if not (one.like_num and one.nbor(-1).dep_ == one.dep_)):
        is_activity = one.dep_ == "xcomp" and one.tag_ == "VBG"
        # The parser takes a word that it does not know for an adverb.
        if one.dep_ in ("dobj", "attr", "oprd") or is_activity or (one.dep_ == "advmod" and one.pos_ == "NOUN"):
            yield words, one
            yield from (found for found in _objects(one, words) if found[0] != words)
        elif one.dep_ in ("prep", "agent") and (noun := child(one, "pobj")):
            yield f"{words} {one.lower_}", noun
            yield from (found for found in _objects(noun, words) if found[0] != words)
        elif one.dep_ == "acomp":
            yield from list(_objects(one, one.lower_)) or [(words, one)]


def _is_date(token: "Token", dates: Sequence[DateMention]) -> bool:
    return any(date.span[0] <= token.idx < date.span[1] for date in dates)
