"""The English vocabulary of dates, and the neighbouring words that show a number or a name is not one."""

import re
from collections.abc import Iterable


def _numbered(names: str, start: int) -> dict[str, int]:
    return {name: number for number, group in enumerate(names.split(), start) for name in group.split("/")}


def one_of(names: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(names, key=len, reverse=True)) + ")"


MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep "
    "october/oct november/nov december/dec",
    1,
)
WEEKDAYS = _numbered(
    "monday/mon tuesday/tues/tue wednesday/weds/wed thursday/thurs/thur/thu friday/fri saturday/sat sunday/sun", 0
)
SEASONS = {"winter": 0, "spring": 3, "summer": 6, "autumn": 9, "fall": 9}
"""The first month, north of the equator. A year's winter begins in the December before it."""
HOLIDAYS = {
    "christmas": (12, 25),
    "christmas day": (12, 25),
    "christmas eve": (12, 24),
    "new year's eve": (12, 31),
    "new year's day": (1, 1),
    "halloween": (10, 31),
}
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    1,
) | {"thirtieth": 30}
NUMBERS = _numbered(
    "one/a/an two/couple three/few four/several five six seven eight nine ten eleven twelve/dozen thirteen "
    "fourteen fifteen sixteen seventeen eighteen nineteen",
    1,
)
TENS = {name: 10 * tens for name, tens in _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 2).items()}
UNITS = {unit: unit for unit in ("day", "week", "fortnight", "month", "quarter", "year", "decade")} | {
    "night": "day",
    "wk": "week",
    "mo": "month",
    "yr": "year",
}
NAMED_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "yday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
    "tmrw": 1,
    "day after tomorrow": 2,
}
STAGES = _numbered("early/start/beginning mid/middle late/end", 0)

RELATIONS = {
    preposition: relation
    for relation, prepositions in {
        "in": "in,back in,on,during,throughout,around,circa,as of,over,at,of,for,between",
        "since": "since,ever since,from,as from,starting,starting in,starting on,starting from,effective",
        "until": "until,up until,till,til,through,thru,up to,by",
        "before": "before,prior to,earlier than",
        "after": "after,later than",
    }.items()
    for preposition in prepositions.split(",")
}
WEAK_PREPOSITIONS = frozenset(
    {"", "on", "around", "over", "at", "of", "for", "from", "through", "thru", "up to", "by", "between"}
)
"""They come before amounts and people as often as before dates."""
VERB_MONTHS = frozenset({"may", "march", "mar"})
NAME_MONTHS = VERB_MONTHS | {"jan", "april", "june", "jun", "august"}

PHRASE_ENDS = re.compile(
    r" ?(?:$|[^\w ])| (?:a|an|the|i|we|you|he|she|it|they|my|our|his|her|their|there|this|that|and|but|or|so|as|"
    r"when|while|which|who|what|where|how|because|if|then|to|in|on|at|for|with|from|by|after|before|until|till|"
    r"through|is|was|were|did|do|does|has|had|will|now|too|though|onwards?|morning|afternoon|evening|night)\b"
)
"""What follows is not a noun that the number or name could belong to."""
MEASURE_FOLLOWS = re.compile(
    r" ?[%$€£¥°×+]| (?:k|m|km|mi|kg|g|mg|lbs?|ml|ft|ms|secs?|mins?|hrs?|[kmgt]b|px|rpm|kcal|[ap]\.?m|o'clock|"
    r"usd|eur|gbp|pln|chf|zł|zl|kr|yen|quid|feet|people|percent|"
    r"(?:second|minute|hour|day|week|month|year|mile|met(?:er|re)|kilomet(?:er|re)|step|word|page|line|row|"
    r"character|token|byte|point|calorie|piece|time|dollar|euro|pound|buck|rupee|user|request|item|unit)s)\b"
)
AMOUNT_PRECEDES = re.compile(
    r"\b(?:rent|price[sd]?|costs?|salary|budget|fees?|total|sum|limit|rating|rated|elo|scores?|ports?|timeout|size|"
    r"count|calories|rose|raised|increased?|decreased?|dropped|reduced|lowered|bumped|ranges?|up|down)\b[^,.;?!]*$"
)
RESCHEDULING_PRECEDES = re.compile(r"\b(?:moved?|push(?:ed)?|rescheduled?|postponed?|changed?|shifted)\b[^,.;?!]*$")
PERFECT_PRECEDES = re.compile(
    r"(?:(?:\bha(?:ve|s)(?:n't)?|'ve|\bive) (?:\w+ )?(?:\w+ed|been|had|known|kept|run|taught|held|done|\w+en)|\bbeen)"
    r"\b[^,.;?!]*$"
)


def number_of(text: str) -> float:
    """Read "3", "1.5", "twenty-one", "a couple of", "half a" or "two and a half"."""
    whole, and_a_half, _ = text.partition(" and a half")
    parts = [part for part in re.split("[ -]", whole) if part != "of"]
    if parts[0] == "half":
        return 0.5
    count = float(parts[0]) if parts[0][0].isdigit() else TENS.get(parts[0], 0) + NUMBERS.get(parts[-1], 0)
    return count + (0.5 if and_a_half else 0)


def ordinal_of(text: str) -> int:
    """Read "19", "19th", "nineteenth" or "twenty-first"."""
    if text[0].isdigit():
        return int(text.rstrip("stndrh"))
    parts = re.split("[ -]", text)
    return TENS.get(parts[0], 0) + ORDINALS[parts[-1]]
