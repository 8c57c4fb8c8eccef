"""Claims in the shapes of a note, which a parser of sentences misreads: a label with its value, and an appointment."""

import re
from collections.abc import Sequence

from memgraph_engine.reading.dates import DateMention
from memgraph_engine.reading.grammar.claims import ClaimReader
from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.words import STOP_WORDS, words

_THING = r"(?:(?P<article>my|our|the) )?(?P<thing>[\w#'-]+(?: [\w#'-]+){0,3}?)"
_FIGURE = r"(?P<value>[^\s:]*\d[^\s:]*(?: \w+)?)"
_LABELLED = re.compile(rf"{_THING}: {_FIGURE}|(?P<my>my .{{2,30}}): (?P<any>[^:,]{{1,40}})", re.IGNORECASE)
_CODE = re.compile(rf"{_THING} is `(?P<value>[^`]+)`", re.IGNORECASE)
_HOUR = r"\d{1,2}(?:[:.]\d\d)? ?(?:am|pm)?"
_APPOINTMENT = re.compile(
    rf"{_THING}(?: is| are| has| has been| was| got)?"
    r"(?: (?P<moved>(?:moved|rescheduled|postponed|pushed) to)|(?: due)?(?: on)?) "
    rf"(?P<value>(?:\w+days|@+)(?:,? at {_HOUR})?)",
    re.IGNORECASE,
)
_PREPOSITION = re.compile(r"(?:on|to) ", re.IGNORECASE)


def claim_in_note(text: str, dates: Sequence[DateMention], reader: ClaimReader, speaker: str) -> Claim | None:
    if (found := _CODE.fullmatch(text)) and found["article"]:
        is_one = found["article"].lower() != "the"
        return reader.attribute(speaker, found["thing"], found["value"], Stance.HOLDS, is_one=is_one)
    if found := _LABELLED.fullmatch(text):
        if found["my"]:
            return reader.attribute(speaker, found["my"][3:], found["any"], Stance.HOLDS)
        # One word, such as "Total", could label anything.
        is_one = " " in found["thing"]
        return reader.attribute(speaker, found["thing"], found["value"], Stance.HOLDS, is_one=is_one)
    return _appointment(text, dates)


def _appointment(text: str, dates: Sequence[DateMention]) -> Claim | None:
    masked = text
    for start, end in (date.span for date in dates if date.relation == "in"):
        start += len(lead[0]) if (lead := _PREPOSITION.match(text, start)) else 0
        masked = masked[:start] + "@" * (end - start) + masked[end:]
    found = _APPOINTMENT.fullmatch(masked)
    between = text[found.end("thing") : found.start("value")].split() if found else []
    if not found or not STOP_WORDS.isdisjoint(words(found["thing"])) or not {"on", "due", "to"} & set(between):
        return None
    stance = Stance.CHANGED if found["moved"] else Stance.HOLDS
    return Claim(found["thing"], "scheduled_for", text[found.start("value") :], stance, None, "time")
