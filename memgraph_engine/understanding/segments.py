"""A message cut into clause-sized segments of prose, each respelt as plain English for the tagger."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from memgraph_engine.understanding import lexicon

Span = tuple[int, int]

_FENCE = re.compile(r"```.*?(?:```|\Z)|<(system[\w-]*|command-[\w-]+|local-command-\w+)>.*?(?:</\1>|\Z)", re.DOTALL)
_MACHINE_LINE = re.compile(
    r"""\s*(?:\$\s|>>>|\[?\d{4}-\d\d-\d\d[T\s]\d\d:\d\d:\d\d|\[?(?:INFO|WARN|WARNING|ERROR|DEBUG|FATAL|FAILED|PASSED)\b
    |Traceback\s\(|File\s"|at\s[\w.$<>]+\s?\(|[\w.]+(?:Error|Exception)(?::|$)|npm\s(?:ERR|WARN)|(?:fatal|error):\s
    |(?:def|class|function|func|fn)\s\w+\s?[(:{]|import\s[\w.]+$|from\s[\w.]+\simport\s|(?:const|let|var)\s\w+\s?=
    |SELECT\s.+\sFROM\s|[-d][-rwx]{9}|[\w.\[\]]+\s[-+]?=\s\S+$|[\w.]+\(.*\);?$|[{\[]\s*["{\[]
    |(?:git|npm|pip|sudo|docker|kubectl|ls|cd|curl)\s(?:\S+\s)?[-./~]|.*[{}]\s*[,;]?$|.*\);$)""",
    re.VERBOSE,
)
_CODE_MARKS = re.compile(r"[{}<>=_|\\;\[\]()/*]")
_SENTENCE_END = re.compile(r"(?<![.!?…])[.!?…]++[\"'”’)\]]*+(?=\s|$)|[。！？]+")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|mt|jr|sr|vs|approx|rev|e\.g|i\.e)|(?-i:\b[A-Z]\.[A-Z]))$", re.I
)
_INITIAL = re.compile(r"(?:^|[A-Z][\w.]*\s)[A-HJ-Z]$")
_SUBJECT = r"(?:i|im|ive|we|he|she|shes|hes|they|it|its|my|our|his|her|now|thats?|theres?)\b"
_BREAK = re.compile(
    rf""",\s+|;\s*|:\s+|\s+[-–]+\s+|\s*—\s*|\s+(?=[(\[])|(?<=[)\]])\s+
    |\s+(?=(?:but|because|bc|cuz|although|whereas|even\s(?:though|tho)|unless)\s)
    |\s+(?=(?:and|so|since|though|if|when|while|until)\s{_SUBJECT})|\s+(?=and\sthe\s(?:\w+\s){{1,2}}(?:is|has)\s)
    |(?<!\bis)(?<!\bam)(?<!are)(?<!was)(?<!['’][sm])(?<!\bim)(?<!its)(?<!not)(?<!and)(?<!\bbe)\s+(?=so\s(?:no|don['’]?t|do|never|please|pls
    |\w+\s(?:it|me|them|that|the|my|a|any|everything))\s)
    |\s+(?=and\s(?P<verb>\w+\s\w+))|\s+(?=(?:do|can|should|could|would|am)\si\s)
    |\s+(?=(?:so\s)?(?:when|what|how|where|which)\s(?:should|shall|do|can|would)\s)""",
    re.IGNORECASE | re.VERBOSE,
)
_LEAD_IN = re.compile(
    r"""(?:(and|but|so|because|since|though|although|even\sthough|whereas|if|unless|when|while|until|given\sthat|given
    |now\sthat|seeing\sas|as(?=\s(?:I|we|my)\b))\b|(?:oh|ok|okay|well|btw|fyi|also|anyway|actually|yeah|yes|ugh|lol|omg
    |hey|hi|plus|then|just|finally|recently|officially|honestly|now|currently|still|already|please|kindly)\b(?!-)
    |(?:remember|note|(?:don't|do\snot)\sforget|keep\sin\smind|bear\sin\smind)(?:\sthat)?(?=\s(?:I|we|my|our|the)\b)
    |I(?:'m|\sam)\s(?:pleased|happy|glad|sorry|sad|proud)\sto\s(?:say|report|announce)(?:\sthat)?
    |(?:remember|note)\sthat|did\sI\s(?:mention|tell\syou)(?:\sthat)?|turns\sout|found\sout|[-*•(\[])[\s,]*""",
    re.IGNORECASE | re.VERBOSE,
)
_DISCOURSE_LABEL = re.compile(
    r"\b(?:note|update|fyi|btw|reminder|question|correction|edit|todo|ps|news|fact|history|story|tip|problem|issue|thing|context|example|error|warning)\b",
    re.I,
)
_THE_USER = re.compile(r"^(?:the )?user('s)?(?= (?!(?:table|service|id|model|accounts?|data|interface)\b))", re.I)
_WORD = re.compile(r"(?<![\w'./@-])(?:w/|@|->|→|[A-Za-z']+)(?![\w/@-]|\.\w)")
_MAX_READ_CHARS = 20_000
_MAX_SENTENCE_CHARS = 1200
_MAX_RESPELT_CHARS = 400
_MAX_LABEL_WORDS = 3
_MAX_VALUE_WORDS = 7


@dataclass(frozen=True, slots=True)
class Segment:
    span: Span
    sentence: int
    plain: str
    """Shorthand spelt out, lead-in words removed and a dropped "I" put back."""
    link: str
    """The conjunction that led into it, or "please"."""
    question_mark: bool
    """It is the last of a sentence that ends with one."""
    subject_dropped: bool


def prose_spans(text: str) -> list[Span]:
    """The lines of the text that a person wrote: not code, logs or a host's markup."""
    return [span for span in unfenced_lines(text) if not _is_machine_text(text[slice(*span)].lstrip()[:400])]


def unfenced_lines(text: str) -> list[Span]:
    unfenced = _FENCE.sub(lambda block: "\n" * len(block[0]), text)
    lines = ((line.start(), line[0].rstrip()) for line in re.finditer(r"[^\n]+", unfenced))
    return [(start, start + len(line)) for start, line in lines if line]


def sentence_spans(text: str, prose: list[Span]) -> Iterator[Span]:
    return (span for line in prose for span in _sentences(text, *line))


def _is_machine_text(line: str) -> bool:
    return _MACHINE_LINE.match(line) is not None or len(_CODE_MARKS.findall(line)) > max(5, len(line) * 0.12)


class Segmenter:
    def __init__(self, nouns: Container[str], verbs: Container[str], corrected: Callable[[str], str]) -> None:
        """`nouns` name roles; `verbs` open a statement that has dropped its subject, alone or with the next word."""
        self._nouns = nouns
        self._verbs = verbs
        self._corrected = corrected

    def split(self, text: str, prose: list[Span]) -> Iterator[Segment]:
        for number, (start, end) in enumerate(sentence_spans(text, prose)):
            if start > _MAX_READ_CHARS or end - start > _MAX_SENTENCE_CHARS:
                yield from _unread(text, start, end, number)
                continue
            asks = "?" in text[start:end][-3:] and not text[start:end].endswith("??")
            for left, right in self._pieces(text, start, end):
                plain, link = self._respell(text[left:right])
                whole = self._with_subject(plain)
                yield Segment((left, right), number, whole, link, asks and right == end, whole != plain)

    def _pieces(self, text: str, start: int, end: int) -> Iterator[Span]:
        breaks = [
            found
            for found in _BREAK.finditer(text, start, end)
            if start < found.start() and found.end() < end and (not found["verb"] or self._is_predicate(found["verb"]))
        ]
        in_apposition = False
        for index, found in enumerate(breaks):
            before = text[start : found.start()]
            after = text[found.end() : breaks[index + 1].start() if index + 1 < len(breaks) else end]
            mark = found[0].strip()
            if in_apposition and mark == "," and _is_bare_subject(before):
                in_apposition = False
                continue
            in_apposition = mark == "," and self._is_apposition(before, after)
            if in_apposition or (mark == "," and _continues(before, after)) or (mark == ":" and _labels(before, after)):
                continue
            if not mark and before.split()[-1].lower() in lexicon.QUESTION_WORDS | lexicon.CONJUNCTIONS:
                continue
            yield start, found.start()
            start = found.end()
        yield start, end

    def _is_predicate(self, words: str) -> bool:
        return words[0].islower() and not words.split()[0].endswith("ing") and self._with_subject(words) != words

    def _is_apposition(self, before: str, after: str) -> bool:
        left, right = before.split(), after.rstrip(".!?").split()
        if not left or not 0 < len(right) <= 3:
            return False
        if right[0].lower() in ("my", "our"):
            return len(left) <= 2 and right[-1].lower() in self._nouns and left[-1].lower() not in lexicon.ADVERBS
        named = all(word[0].isupper() for word in right) or (len(right) == 1 and before.islower())
        closed = right[0].lower().split("'")[0] in lexicon.PRONOUNS | lexicon.ADVERBS
        return named and not closed and left[-1].lower() in self._nouns

    def _respell(self, piece: str) -> tuple[str, str]:
        plain = " ".join(piece.replace("’", "'").replace("`", "").replace("**", "").split())
        plain = _WORD.sub(_spell_out, plain.encode(errors="replace").decode()).rstrip(".!?…)] ")
        plain, link = self._corrected(plain[:_MAX_RESPELT_CHARS]) + plain[_MAX_RESPELT_CHARS:], ""
        while (lead := _LEAD_IN.match(plain)) and lead.end() < len(plain):
            opening, plain = lead[0].lower(), plain[lead.end() :]
            if opening.startswith(("please", "kindly")):
                link = "please"
            else:  # "Please note that ..." states what follows.
                link = "" if opening.startswith(("note", "remember")) else (lead[1] or link).lower()
        label, colon, value = plain.partition(": ")
        if colon and label.strip():
            owned = label.split()[0].lower() in ("my", "our", "the") or "'s" in label
            return f"{label if owned else 'my ' + label.lower()} is {value}", link
        plain = _THE_USER.sub(lambda user: "my" if user[1] else "I", plain)
        plain = re.sub(r"^its (?!\w+ (?:is|was)\b)|\bits (?=(?:a|an|the|not|\w+ (?:that|who))\b)", "it's ", plain)
        return plain, link

    def _with_subject(self, plain: str) -> str:
        opening = re.sub(r"^(?:no longer|never|\w+ly) ", "", plain.lower()).split()
        if not opening:
            return plain
        first, lowered = opening[0], plain[0].lower() + plain[1:]
        if len(opening) > 1 and opening[1] in ("is", "are", "was", "has", "and"):
            return plain  # "Running is fun", "Jared is here"
        if first in lexicon.IRREGULAR_PASTS or first in ("am", "can't", "have", "has", "is"):
            asks = len(opening) > 1 and opening[1] in lexicon.SUBJECT_PRONOUNS and first in ("did", "was", "have", "is")
            return plain if asks else ("I've " if first.endswith(("en", "one")) else "I ") + lowered
        if len(opening) == 1 or (
            first.endswith("ing") and {"is", "was", "has", "helps", "makes", "can"} & set(opening)
        ):
            return plain
        is_adjective = opening[1] not in ("his", "its", "this", "as") and re.fullmatch(r"\w+(?:[^s]s|ed)", opening[1])
        if re.fullmatch(r"[a-z-]{2,}[^e]ed|used|dyed", first) and not is_adjective:
            return "I " + lowered
        if first in self._verbs or " ".join(opening[:2]) in self._verbs:
            return ("I'm " if first.endswith("ing") else "I ") + lowered
        return plain


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    start = end - len(text[start:end].lstrip())
    for mark in _SENTENCE_END.finditer(text, start, end):
        before = text[max(start, mark.start() - 20) : mark.start()]
        if mark.start() <= start or (mark[0] == "." and (_ABBREVIATION.search(before) or _INITIAL.fullmatch(before))):
            continue
        yield start, mark.end()
        start = mark.end()
        while start < end and text[start].isspace():
            start += 1
    if start < end:
        yield start, end


def pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Of a bounded length, ending at a space where they can."""
    while start < end:
        stop = min(end, start + _MAX_SENTENCE_CHARS)
        if stop < end and (space := text.rfind(" ", start + 1, stop)) > 0:
            stop = space
        if text[start:stop].strip():
            yield start, stop
        start = stop


def _unread(text: str, start: int, end: int, sentence: int) -> Iterator[Segment]:
    """Text that is too long to read closely."""
    for span in pieces(text, start, end):
        yield Segment(span, sentence, text[slice(*span)].strip(), "", question_mark=False, subject_dropped=False)


def _spell_out(word: re.Match[str]) -> str:
    text = word[0]
    return text if text.isupper() else lexicon.SHORTHAND.get(text.lower(), text)


def _is_bare_subject(before: str) -> bool:
    return len(before.split()) <= 6 and not re.search(r"\b(?:is|are|was|has|have|got|I|we)\b", before, re.I)


def _continues(before: str, after: str) -> bool:
    """A comma inside a date or a list."""
    if re.match(r"\d{4}\b", after) and re.search(r"\d(?:st|nd|rd|th)?$", before):
        return True
    first = after.split()[0].lower().split("'")[0] if after.split() else ""
    is_list_end = re.fullmatch(r"(?:\S+ ){1,2}(?:and|or)(?: \S+){1,2}", after) is not None
    return is_list_end and first not in lexicon.PRONOUNS and not first.endswith("ed")


def _labels(before: str, after: str) -> bool:
    """As in "Shoe size: 43"."""
    label, value = before.lower().split(), re.findall(r"[\w']+", after.lower())
    clause_words = lexicon.SUBJECT_PRONOUNS | {"is", "are", "was", "were", "has", "have", "my", "our", "im"}
    return (
        len(label) <= _MAX_LABEL_WORDS
        and 0 < len(value) <= _MAX_VALUE_WORDS
        and not any(word in lexicon.IRREGULAR_PASTS for word in value)
        and not _DISCOURSE_LABEL.search(before)
        and not any(word in lexicon.PREPOSITIONS - {"of"} or word in lexicon.SUBJECT_PRONOUNS for word in label)
        and not any(word.split("'")[0] in clause_words for word in value)
    )
