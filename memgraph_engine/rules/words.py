"""Text folded for comparison: names into keys, sentences into search terms."""

import re
import threading
import unicodedata

import Stemmer

from memgraph_engine.rules.text_caches import text_cache

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can could d did
    do does doing during each for from had has have having he her here hers herself him himself his how i if in into
    is it its itself just ll m me mine my myself of on once or our ours ourselves re s she should so some such t than
    that the their theirs them themselves then there these they this those through to too until us ve very was we
    were what when where which while who whom whose why will with would you your yours yourself""".split()  # noqa: SIM905
)

# Scripts that are written without spaces, or whose words carry particles: Thai, kana, Han, Hangul.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# Indic vowel signs are not \w, yet they are part of the word. A trailing + or # keeps C++ and C# apart from C.
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+(?:\+\+|#(?!\w))?")
# What makes another value of the same letters or digits: O-, A*, $5, <5, 5%, F♯. A dash between words does not.
_SIGNS = re.compile(r"(?<=\w)[-*](?![\w*-])|(?<!\w)\.(?=\d)|(?<![\w-])-(?=[.,]\d|[$¢-¥₠-₿])|[+±<>≤≥≠~%‰$¢-¥₠-₿♭♯]")
_MINUS = str.maketrans("−–‐‑", "----")
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKES = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_stemmers = threading.local()


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_STROKES)


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@text_cache(20_000)
def stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):  # A Stemmer must not be shared between threads.
        _stemmers.english = Stemmer.Stemmer("english", 0)  # With no cache of its own, which would outlast an erasure.
    return str(_stemmers.english.stemWord(word))


def is_unspaced(word: str) -> bool:
    return _UNSPACED_RUN.match(word) is not None


def terms(text: str) -> list[str]:
    """Stems without stop words; characters and their pairs where a script has no spaces."""
    found: list[str] = []
    for word in words(text):
        if is_unspaced(word):
            found += [*word, *(word[i : i + 2] for i in range(len(word) - 1))]
        elif word not in STOP_WORDS:
            found.append(stem(word))
    return found


@text_cache(8192)  # Extraction compares each message with every name that it knows.
def name_key(name: str) -> str:
    """Equal for two spellings of one name: case, accents, punctuation and a leading article do not count. Signs do."""
    # `words` keeps the signs of C++, and a + between two words is an "and".
    rest = re.sub(r"(?<=\w)\+\+|(?<=\w) ?\+ ?(?=\w)", " ", plain_dashes(fold(name)))
    return unsigned_key(name) + ("".join(_SIGNS.findall(rest)) if words(name) else "")


def plain_dashes(text: str) -> str:
    return text.translate(_MINUS)


def unsigned_key(name: str) -> str:
    """What `name_key` was in format 1, whose entities keep their uids."""
    parts = words(name)
    if len(parts) > 1 and parts[0] in ("the", "a", "an") and not (parts[0] == "a" and len(parts[1]) == 1):
        parts = parts[1:]
    sign = "-" if re.match(r"\s*[-−]\d", name) else ""
    return sign + " ".join(parts) if parts else name.strip()


def searched_text(text: str, label: str | None, cues: str | None) -> str:
    """What is embedded and indexed for a memory."""
    return text if cues is None else f"{label or ''}: {text}\n{cues}"
