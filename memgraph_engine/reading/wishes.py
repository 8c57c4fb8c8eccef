"""What a user asks of the memory itself: not to keep a message, or to forget something.

These remove, so they are fixed wordings and no guess: in English, Spanish, German and Chinese.
"""

import re
from typing import NamedTuple

_CLAUSE = r"""(?:^|(?<=[.!?,;:(\n—–。！？，：；（])|(?<=\s-)|(?<=\bbut)|(?<=\band))\s*
    (?:(?:please|pls|plz|oh|ok|okay|also|and|but|btw|actually|just|now|hey|(?:can|could|would|will)\syou
    |i\s(?:want|need)\syou\sto|i['’]?d\slike\syou\sto|por\sfavor|pero|bitte|aber)[,\s]+|请你?|麻烦|帮我)*"""
_PAUSE = r"(?=\s*(?:$|[.!?,;:)\n—–。！？，：；）]|-\s|(?:but|please|pls|ok|okay|though|pero|aber|por\sfavor)\b))"
_KEEP = r"(?:remember|memori[sz]e|store|save|keep|record|log|retain)"
_NOT_TO_KEEP = re.compile(
    rf"""{_CLAUSE}(?:
    (?:do\snot|don['’]?t|(?<=you\s)not|(?<=please\s)not|no\sneed\sto)\s
        (?:{_KEEP}(?:\sor\s{_KEEP})?\s(?:any\sof\s)?(?:this(?:\s(?:one|message|part|bit|conversation|chat))?
            |the\sfollowing|what\s(?:follows|i['’]?m\sabout\sto\s(?:say|tell\syou)))(?:\s(?:anywhere|in\s(?:your\s)?memory))?
        |(?:remember|memori[sz]e)\sthat|(?:put|add|save|commit)\sthis\s(?:in|into|to)\s(?:your\s)?memory)
    |(?:this\sis\s|keep\sthis\s)?off\sthe\srecord|keep\sthis\sout\sof\s(?:your\s)?memory
    |no\s(?:recuerdes|guardes|memorices)\s(?:nada\sde\s)?esto
    |merke?\sdir\sdas\s(?:bitte\s)?nicht|speichere?\sdas\s(?:bitte\s)?nicht|(?:das\s(?:bitte\s)?)nicht\s(?:merken|speichern)
    |(?:别|不要|不用)(?:记住|记录|记下|保存|记)(?:这个|这条|这件事|这句话)|(?:这个|这条|这件事|这句话)(?:别|不要|不用)(?:记住|记录|记下|保存|记)
    ){_PAUSE}""",
    re.IGNORECASE | re.VERBOSE,
)
_TO_FORGET = re.compile(
    rf"""{_CLAUSE}(?:
    forget\s(?:(?:what|everything|anything|all)\s(?:i(?:['’]ve)?\s(?:just\s)?(?:said|told\syou)\s|you\sknow\s)?about\s
        |(?:that\s)?i\s(?:ever\s)?(?:said|mentioned|told\syou)\s(?:that\s|about\s|anything\sabout\s)?
        |(?:the\sfact\s)?that\s(?=(?:i|we|my|our|he|she|they|(?-i:[A-Z]\w+))\b)
        |(?:about\s)?(?=(?:my|our)\s)|(?=where\s(?:i|we)\s)|about\s(?=(?-i:[A-Z][a-z])))
    |olv[ií]da(?:te\sde)?\s(?:lo\sque\ste\s(?:dije|cont[ée])\s(?:de|sobre)\s|que\s|(?=mis?\s))
    |vergiss(?:\sbitte)?,?\s(?:dass\s|alles\süber\s|(?=meine?n?\s))
    |(?:忘掉|忘记)(?=我)
    )(?P<topic>(?:(?!\s(?:please|pls|but|and\s(?:just|then|tell|help))\b)[^.!?,;\n。！？，；]){{2,200}})[.!?,;。！？，；]*""",
    re.IGNORECASE | re.VERBOSE,
)
_TO_FORGET_THE_LAST = re.compile(
    rf"{_CLAUSE}forget\s(?:what\si\sjust\s(?:said|told\syou)|(?:that\s)?i\s(?:ever\s|just\s)?(?:said|told\syou)\sthat){_PAUSE}",
    re.IGNORECASE | re.VERBOSE,
)
_FOR_A_WHILE = re.compile(r"\bfor (?:now|a (?:moment|second|sec|minute|bit)|the moment|today|this)\b", re.IGNORECASE)
_NOT_THEIR_WORDS = re.compile(r'```.*?(?:```|\Z)|^[ \t]*>[^\n]*|["“][^"“”]{12,4000}["”]', re.DOTALL | re.MULTILINE)
_READ_CHARS = 2_000
_MOST_STRAY_LETTERS = 8


class Wish(NamedTuple):
    rest: str
    """What may be kept of the message."""
    topic: str | None = None
    """What to forget."""
    forgets_last: bool = False
    """Forget the message before this one."""


def read_wish(text: str) -> Wish | None:
    own = _NOT_THEIR_WORDS.sub(lambda found: "\n" * len(found[0]), text)
    if len(own) > 2 * _READ_CHARS:  # The middle of a long message is a paste.
        own = f"{own[:_READ_CHARS]}\n{'x' * (len(own) - 2 * _READ_CHARS - 2)}\n{own[-_READ_CHARS:]}"
    if found := _NOT_TO_KEEP.search(own):
        is_alone = sum(map(str.isalnum, _without(text, found))) <= _MOST_STRAY_LETTERS
        return Wish("", forgets_last=is_alone and not text.rstrip().endswith((":", "：")))
    if found := _TO_FORGET_THE_LAST.search(own):
        return Wish(_without(text, found), forgets_last=True)
    if (found := _TO_FORGET.search(own)) and not _FOR_A_WHILE.search(found["topic"]):
        return Wish(_without(text, found), found["topic"].strip())
    return None


def _without(text: str, found: re.Match[str]) -> str:
    rest = f"{text[: found.start()]} {text[found.end() :]}".strip(" \n.,;")
    return rest if any(letter.isalnum() for letter in rest) else ""
