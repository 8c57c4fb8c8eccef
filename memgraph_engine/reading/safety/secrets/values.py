"""What a secret's value looks like, and where it ends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

PLACEHOLDER = "[redacted]"


class Secret(NamedTuple):
    start: int
    end: int
    rule: str


QUOTED = r"\"(?P<double>(?:[^\"\\\n]|\\.){1,512}+)\"|['`“‘](?P<single>[^'`”’\n]{1,512}+)['`”’]"
VALUE = re.compile(rf"{QUOTED}|(?P<bare>\S+)")
_REFERENCE = re.compile(
    r"\$\{.*|\$\(.*|\$[A-Z_a-z]+|%\w+%|<.*|\{.*\}|[*x•.]{3,}|(?i:your[_ -].*|true|false|none|null|nil|str|string)"
)
CODE = re.compile(r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]+)+|[~.]?/[a-z._/-]+")
HASH_OR_UUID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
PLAIN_WORD = re.compile(r" ?([^\W\d_]+)(?![\w'’-])")
COUNTED = re.compile(r"\d{1,3}\+?(?:-\w+)?|\d+-\d+|[A-Za-z]+(?:[-'’/][a-z]+)+|(?i:1password|2fa|sha-?\d+|base64)")
ORDINARY_WORDS = frozenset(
    """a about absolute again all almost already also always an and another any as at awful back bad because been
    being best better blank broken but by case common complex crap different difficult down due easy eight either
    empty enough essential fine for forgotten from garbage gone good great hard her here hidden his how i if
    important impossible in incorrect insecure inside invalid is it its just kept kind known less like long longer
    lost mandatory me mine more much my necessary never new no not nothing now of off ok okay old on one only
    optional or our out over please pretty private quite random rather ready right rubbish safe same secure sent set
    short shorter shown simple so some something somewhere still stolen strong stronger stuck such super sure taken
    terrible than that the their there they this though to too twelve under unique unknown up useless valid very
    visible way we weak what when where which while with without written wrong you your""".split()  # noqa: SIM905
)
_TOKEN = re.compile(r"[^\s\"`“”‘’|,，。：；！？、（）\u3040-\u9fff]+")
_SOMETHING_ELSE = re.compile(
    r".*(?:[=/\\(){}\[\]<>]|\w\.[a-z]{2,}(?::\d+)?$).*"  # Code, a path, an address or a file.
    r"|[$£€#@]?v?\d[\d.:TZ+-]*[A-Za-z%]{0,6}(?:-[a-z]+)*"  # A figure, a date or a version.
    r"|@\w+|[0-9a-f]{7,12}|[A-Z]{2,10}(?:[-#]\d+)+"  # A handle, a commit or a ticket.
)
_SYMBOL_INSIDE = re.compile(r"[!#$%^&*@?+~]\w|\d[!#$%^&*@+~]|[a-z][#$%^&*@~]$")
_DIGITS_INSIDE = re.compile(r"[^\W\d_]\d+[^\W\d_]+\d|\d{3}|[a-z]\d+[A-Z]|[a-z]\d[a-z]{3}")
_CLAUSE_END = re.compile(
    r"[.,;:!?)](?!\S)|\n|\Z| [-–—(]| (?:and|but|so|because|if|which|in case|by the way|btw|please|now|too)\b"
)


def stands_for_secret(value: str) -> bool:
    return value.startswith(PLACEHOLDER[:-1]) or _REFERENCE.fullmatch(value) is not None


def looks_random(value: str) -> bool:
    if " " in value or not value.isascii():
        return False
    inner_capitals = sum(char.isupper() for char in value[1:])
    mixed_case = inner_capitals >= 3 and not value.isupper()
    return mixed_case or (any(char.isdigit() for char in value) and any(char.isalpha() for char in value))


def value_span(match: re.Match[str]) -> tuple[int, int]:
    """Without its quotes, or the punctuation of the sentence around it."""
    start, end = match.span(match.lastgroup or 0)
    return (start, start + len(match["bare"].rstrip(".,;:?)}]"))) if match["bare"] else (start, end)


def odd_words(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The words there that have more than letters in them, and are no code, address, figure or hash."""
    for token in _TOKEN.finditer(text, start, end):
        word = token[0].lstrip("('*")
        first, word = token.end() - len(word), word.rstrip(".;:?)'*")
        if not 7 <= len(word) <= 128 or word.isalpha() or word[0] == "-" or not any(map(str.isalpha, word)):
            continue
        if not (_SOMETHING_ELSE.fullmatch(word) or HASH_OR_UUID.fullmatch(word) or COUNTED.fullmatch(word)):
            yield first, first + len(word)


def password_like(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The words there that nobody would write unless as a password."""
    for first, last in odd_words(text, start, end):
        if _SYMBOL_INSIDE.search(text[first:last]) or _DIGITS_INSIDE.search(text[first:last]):
            yield first, last


def end_of_words(text: str, start: int) -> int:
    """A password made of words runs to the end of its clause. `start`, if ordinary talk would begin like that."""
    word = PLAIN_WORD.match(text, start)
    if not word or word[1].lower() in ORDINARY_WORDS:
        return start
    if word[1].islower() and word[1].endswith(("ed", "ing", "ly", "able", "ous")):  # "expired", "missing"
        return start
    end = next(_CLAUSE_END.finditer(text, start, start + 300)).start()
    return start if text[start:end].lower() == "correct" else end


def end_of_odd_words(text: str, end: int) -> int:
    """A password with spaces in it goes on while its parts are no plain words."""
    while text[end : end + 1] == " " and (part := _TOKEN.match(text, end + 1)):
        word = part[0].rstrip(".;:?)")
        if not (word.isalnum() or _SYMBOL_INSIDE.search(word)) or word.isalpha() or _SOMETHING_ELSE.fullmatch(word):
            break
        end += 1 + len(word)
    return end
