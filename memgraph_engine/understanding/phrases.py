"""Noun phrases: "my sister Ana", "the capital of Peru", "a beagle called Rex"."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from memgraph_engine.understanding import lexicon
from memgraph_engine.understanding.tagging import NOMINAL, Part, Word

_CLOCK_OR_DATE = re.compile(r"\d{1,2}(?:[:.]\d\d)? ?[ap]m|\d{1,2}:\d\d|\d{1,2}(?:st|nd|rd|th)|\d{4}-\d\d(?:-\d\d)?")
_CLOCK = re.compile(r"\d ?[ap]m$|\d:\d\d|o'clock")
_YEAR = re.compile(r"(?:19|20)\d\d")
_TIME_OPENERS = ("last", "next", "today", "yesterday", "tomorrow", "tonight")
_FILLERS = frozenset({"new", "brand", "brand-new", "current", "own", "only", "main", "usual", "actual", "latest"})


@dataclass(frozen=True, slots=True)
class Phrase:
    words: tuple[Word, ...]
    """Without its determiner, owner and name."""
    determiner: str | None = None
    owner: "Phrase | None" = None
    called: str | None = None

    @property
    def core(self) -> tuple[Word, ...]:
        """Without leading words such as "new", which do not say what it is."""
        words = self.words
        while len(words) > 1 and words[0].lower in _FILLERS and words[0].part is not Part.NAME:
            words = words[1:]
        if (
            len(words) > 1
            and words[0].part is Part.ADJECTIVE
            and words[0].text.islower()
            and words[1].text[0].isupper()
        ):
            return words[1:]
        return words

    @property
    def text(self) -> str:
        return spell(self.core)

    @property
    def head(self) -> Word:
        return next(
            (word for word, after in zip(self.words, self.words[1:], strict=False) if after.lower == "of"),
            self.words[-1],
        )

    @property
    def pronoun(self) -> str | None:
        return self.words[0].lower if self.words[0].part is Part.PRONOUN else None

    @property
    def is_speaker(self) -> bool:
        return self.pronoun in lexicon.SPEAKER

    @property
    def is_name(self) -> bool:
        return not self.is_time and any(word.part is Part.NAME for word in self.words)

    @property
    def is_bare(self) -> bool:
        """With nothing in front of it, as a name is even in lower case."""
        return self.determiner is None and self.owner is None and self.pronoun is None and not self.is_time

    @property
    def has_title(self) -> bool:
        return len(self.core) > 1 and self.core[0].lower.rstrip(".") in lexicon.TITLES

    @property
    def is_plural(self) -> bool:
        return self.head.tag == "NNS" and self.head.part is Part.NOUN

    @property
    def is_quality(self) -> bool:
        return self.head.part is Part.ADJECTIVE

    @property
    def is_amount(self) -> bool:
        return self.words[0].part is Part.NUMBER and not any(word.part is Part.NAME for word in self.words[1:])

    @property
    def is_time(self) -> bool:
        last = self.words[-1].lower
        if _CLOCK_OR_DATE.fullmatch(last) or last.removesuffix("s") in lexicon.TIME_NOUNS:
            return True
        dated = [word.lower in lexicon.MONTHS or bool(_YEAR.fullmatch(word.lower)) for word in self.words]
        rest = [word for word, is_date in zip(self.words, dated, strict=True) if not is_date]
        return any(dated) and all(w.part is Part.NUMBER or w.lower in ("last", "next", "early", "late") for w in rest)

    @property
    def is_year(self) -> bool:
        return len(self.words) == 1 and _YEAR.fullmatch(self.words[0].lower) is not None

    @property
    def is_recurring(self) -> bool:
        """As "Mondays" and "9:30" are."""
        weekly = any(word.lower.removesuffix("s") in lexicon.WEEKDAYS for word in self.words)
        every = self.determiner in ("every", "each") or self.words[-1].lower.endswith("s")
        return (weekly and every) or _CLOCK.search(self.text.lower()) is not None

    def has(self, *wanted: str) -> bool:
        return any(word.lower in wanted for word in self.words)


def pronoun(text: str) -> Phrase:
    """A pronoun that the text only implies."""
    return Phrase((Word(text, text.lower(), text.lower(), "PRP", Part.PRONOUN, " "),))


def spell(words: Sequence[Word]) -> str:
    return "".join(word.text + word.space for word in words).strip()


def read_phrase(words: Sequence[Word], start: int, roles: Container[str]) -> tuple[Phrase, int] | None:
    """The phrase that begins at `start`, and the index after it."""
    first, index = words[start], start
    if first.lower == "all" and start + 1 < len(words) and words[start + 1].part in (Part.PRONOUN, Part.DETERMINER):
        return read_phrase(words, start + 1, roles)
    determiner, owner = None, None
    modifies = start + 1 < len(words) and words[start + 1].part in NOMINAL
    if first.part is Part.PRONOUN:
        if first.lower not in lexicon.POSSESSIVES or not modifies:
            return Phrase((first,)), start + 1
        owner, index = Phrase((first,)), start + 1
    elif first.part is Part.DETERMINER:
        determiner, index = first.lower, start + 1
        while index < len(words) - 1 and words[index].part is Part.ADVERB and words[index + 1].part is Part.ADJECTIVE:
            index += 1
    while True:
        end = _run_end(words, index)
        if end == index:
            if determiner in ("this", "that", "these", "those"):
                return Phrase((replace(first, part=Part.PRONOUN),)), start + 1
            return (owner, index) if owner else None
        phrase = _split_name(Phrase(tuple(words[index:end]), determiner, owner), roles, words[end : end + 2])
        if end + 1 < len(words) and words[end].part is Part.POSSESSIVE and words[end + 1].part in NOMINAL:
            determiner, owner, index = None, phrase, end + 1
        else:
            return _extend(phrase, words, end, roles)


def _run_end(words: Sequence[Word], start: int) -> int:
    index = start
    while index < len(words):
        word, following = words[index], words[index + 1] if index + 1 < len(words) else None
        if index > start:
            previous = words[index - 1]
            counts_time = (
                word.part is Part.NUMBER
                and following is not None
                and _is_time_noun(following)
                and following.lower not in _TIME_OPENERS
            )
            after_name = previous.part is Part.NAME and previous.text.istitle() and word.part is Part.ADJECTIVE
            after_year = (
                _YEAR.fullmatch(previous.lower) and index > 1 and words[index - 2].lower in ("in", "since", "until")
            )
            if after_name or after_year or (previous.lower == "due" and word.lower != "date"):
                break
            if word.lower in _TIME_OPENERS or (counts_time and not _is_time_noun(previous)):
                break
            if word.lower.removesuffix("s") in lexicon.WEEKDAYS and previous.part is not Part.ADJECTIVE:
                break
        abbreviates = word.text == "." and index > start and words[index - 1].lower in lexicon.TITLES
        gerund = (
            word.tag == "VBG" and word.lemma != "be" and (index == start or words[index - 1].part is Part.ADJECTIVE)
        )
        if not (word.part in NOMINAL or abbreviates or gerund):
            break
        index += 1
    return index


def _is_time_noun(word: Word) -> bool:
    return word.lower.removesuffix("s") in lexicon.TIME_NOUNS


def _split_name(phrase: Phrase, roles: Container[str], after: Sequence[Word]) -> Phrase:
    """In "my sister Ana", Ana is what the sister is called. In "my parent company is Acme", the name comes `after`."""
    words = phrase.words
    is_named_after = len(after) == 2 and after[0].lemma == "be" and after[1].text[0].isupper()
    if phrase.owner is not None and len(words) == 2 and words[0].lower in roles and words[1].lower == "name":
        return replace(phrase, words=words[1:], owner=replace(phrase, words=words[:1]))
    for index in range(len(words) - 1, 0, -1):
        role, rest = words[index - 1], words[index:]
        if role.lower not in roles or phrase.has_title or rest[-1].lemma in roles or rest[0].lower == "name":
            continue
        capitalised = all(word.part is Part.NAME for word in rest) and (role.part is not Part.NAME or index == 1)
        if capitalised or (phrase.owner is not None and len(rest) == 1 and rest[0].tag != "NNS" and not is_named_after):
            return replace(phrase, words=words[:index], called=spell(rest))
    return phrase


def _extend(phrase: Phrase, words: Sequence[Word], end: int, roles: Container[str]) -> tuple[Phrase, int]:
    """With what follows and belongs to it: an "of" phrase, a name, or a role set off by commas."""
    if end < len(words) and words[end].part is Part.POSSESSIVE:  # "at Joe's"
        return replace(phrase, words=(*phrase.words, words[end])), end + 1
    if end + 1 >= len(words) or words[end].lower not in ("of", "named", "called", ","):
        return phrase, end
    joint = words[end].lower
    following = read_phrase(words, end + 1, roles)
    if following is None:
        return phrase, end
    other, after = following
    if joint == "of":
        is_title = phrase.text.isupper() or phrase.head.lower in roles
        if phrase.determiner == "the" and (is_title or not phrase.is_name) and not other.is_time:
            return replace(phrase, determiner=None, owner=other), after
        if other.is_bare and not other.is_amount and (other.is_name or not phrase.is_name):
            return replace(phrase, words=tuple(words[end - len(phrase.words) : after])), after
        return phrase, end
    if joint != ",":
        return (replace(phrase, called=other.text), after) if other.pronoun is None else (phrase, end)
    after += after < len(words) and words[after].text == ","
    if phrase.head.lower in roles and other.is_bare and not phrase.called:
        return replace(phrase, called=other.text), after
    if other.owner is not None and other.head.lower in roles and phrase.is_bare:
        return replace(other, called=phrase.text), after
    return phrase, end
