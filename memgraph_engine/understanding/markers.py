"""The phrases by which people mark a change, an addition, a wish, a memory or a passing state."""

import re


def _phrases(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


ADDS = _phrases(
    r"also|as well|in addition|additionally|on the side|on top of|alongside|volunteer\w*|another|a second|too(?! \w)"
)
CHANGES = _phrases(
    r"now|rn|nowadays|these days|from (?:here|today|this)|as of|going forward|henceforth|with effect from|for good"
    r"|instead|in place of|in (?:his|her|its|their) (?:place|stead)|any ?more|no (?:more|longer)|officially"
    r"|this (?:year|term|semester|season)|(?:take[ns]?|taking|took) over|replace\w*|successor"
    r"|first (?:day|night|week|shift|\w+ with)"
)
WISHES = _phrases(r"dream\w*|daydream\w*|someday|one day|wish|(?:wanna|want to|love to) (?:live|move)")
REMINISCES = _phrases(
    r"back (?:in(?= (?:\d|the day|the \w+s|\w+ty|school|college|uni))|when|then)"
    r"|(?:years|decades|ages) (?:ago|back)|when (?:i|we) (?:was|were)|as a (?:kid|child|student|teen\w*)"
    r"|as a (?:young \w+|(?:little )?(?:boy|girl|lad))"
    r"|growing up|at the time|in those days|once upon|in my (?:youth|teens|\w+ties)"
)
SPOKEN_YEAR = _phrases(
    r"in (?:nineteen|two thousand|twenty[ -](?:oh|ten|eleven|twelve|\w+teen)"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty-\w+"
    r"|the (?:early |late |mid-?)?(?:\w+ties|'?\d0s))|in '\d\d"
)
FIRST_THING = _phrases(r"(?:my|our) (?:very )?(?:first|former|previous|old|childhood)")
SUPPOSES = _phrases(r"hypothetically|imagine|suppose|supposing|pretend|what if|let'?s say|in theory|jk|just kidding")
CORRECTS = re.compile(
    r"^\W*(?:(?:small |quick |a )?correction|(?:sorry|oops|no|wait|typo)\W+i mean[t]?|i meant|i misspoke|my mistake"
    r"|scratch that|i was wrong|i got that wrong)\b",
    re.IGNORECASE,
)
TEMPORARY = _phrases(
    r"(?<!from )(?<!as of )(?:today|tonight|this (?:morning|afternoon|evening|week|weekend))|temporarily|yesterday"
    r"|last (?:night|week|weekend)|for (?:now|(?:the|a|a few|two) (?:day|night|week|weekend|holiday)s?)"
    r"|on (?:holiday|vacation)|rental|loaner|borrowed"
)
AHEAD = _phrases(r"tomorrow|next \w+|soon|in (?:a|an|\w+|a few) (?:day|week|month|year)s?|someday|one day")
BEHIND = _phrases(r"yesterday|ago|last (?:week|month|year)")
HEDGES = _phrases(r"probably|apparently|supposedly|possibly|i think|i guess|i heard|not sure|sometimes|occasionally")
IF = re.compile(r"\W*(?:\w+ )?if\b", re.IGNORECASE)
DURATION = _phrases(r"since|for|always|now")
FOR_A_WHILE = _phrases(
    r"for (?:now|(?:the|a|a few|two) (?:day|night|week|weekend|fortnight|summer)s?)"
    r"|(?<!from )(?<!of )this week(?:end)?|while|until|till|temporar\w+|holiday|vacation|trip|visit\w*|staying"
    r"|covering|borrow\w*|rental|hired?|tri(?:al|ed)"
)
