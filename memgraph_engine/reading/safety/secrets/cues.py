"""Secrets that no name points at. The more a value looks like one, the less its sentence has to say."""

import re
from collections.abc import Iterator

from memgraph_engine.reading.safety.secrets import numbers, spoken
from memgraph_engine.reading.safety.secrets.values import Secret, odd_words, password_like

PASSWORD_CUE = re.compile(
    rf"\b(?:(?:{spoken.PASSWORD})s?|credentials|creds|(?:log|sign)(?:ged|ed|s)?[ -]?(?:in|on)s?"
    r"|unlocks?|wi-?fi|(?:api|secret) key|credenciales|zugangsdaten)\b"
    r"|密码|密碼|口令|密钥|パスワード|비밀번호",
    re.IGNORECASE,
)
_KEY_CUE = re.compile(
    r"\b(?:keys?|tokens?|secrets?|licen[cs]e|activation|authenticator|totp|2fa|recovery|claves?|licencia)\b"
    r"|schlüssel|密钥|令牌|激活码",
    re.IGNORECASE,
)
_ACCESS_CUE = re.compile(
    r"\b(?:(?:log|sign|get|got|let)(?:s|[gt]?ed|[gt]?ing)? (?:\w+ )?in(?:to)?|access|auth|authenticat\w+|pass"
    r"|admin|root|sudo|ssh|vpn|hotspot|(?:un)?lock(?:s|ed)?|(?:en|de)crypt\w*"
    r"|acce(?:so|der)|entra[rs]?|sesi[oó]n|desbloque\w+"
    r"|an(?:ge)?meld\w+|ein(?:ge)?logg\w+|zugang|wlan|entsperr\w+)\b"
    # A user's name alone is no secret, but what is paired with it may be.
    r"|(?:\b(?:user(?:name)?|account|usuario|benutzer(?:name)?|konto)(?: is|:)? \S{1,64}|@[\w.-]{1,64})"
    r"(?:,| /| and| with| y| con| und| mit) \S{1,64}\d"
    r"|登录|登陆|解锁|(?-i: -[apPw] )",
    re.IGNORECASE,
)
NUMBER_CUE = re.compile(
    rf"\b(?:(?!pin\b){numbers.PIN}|(?-i:PINs?)|(?:my|the|new|her|his|card|sim) pin|{spoken.PASSWORD}"
    r"|unlock\w*|2fa|mfa|two[- ]factor|authenticator|desbloque\w+|entsperr\w+"
    r"|(?:code|c[oó]digo)\b[^.?\n]{0,40}\b(?:sent|text(?:ed)?|sms|e-?mailed|lleg\w+|geschickt)"
    r"|(?:sent|text(?:ed)?|sms|e-?mailed|lleg\w+)\b[^.?\n]{0,40}\b(?:code|c[oó]digo))\b|密码|验证码|解锁",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.?])\s+|(?<![:\n])\n|。")
# What follows these is a place, a product or an identifier.
_LABEL = re.compile(
    r"(?:(?<![\w-])(?:on|in|via|since|at|by|for|an?|the|my|our|auf|bei|seit|en|account|host|server)"
    r"|(?<!password )(?<!it )\bfrom"
    r"|\b(?:user(?: ?name)?|ssid|network|named?|called|as|id|handle|branch|commit|version|model"
    r"|serial|order|ticket|ref(?:erence)?|case|invoice|error|status|port|room|ext(?:ension)?|ending|zip|post(?:al)?"
    r"|promo|discount|coupon|voucher|booking|tracking|door|gate|usuario|pedido|benutzer(?:name)?|fehler)"
    r"(?: ?(?:code|number|no\.?))?(?: is| was| es| ist|:)?) ['\"#]?$|(?:账号|用户名|型号|订单号?|单号)[是为:：]? ?$",
    re.IGNORECASE,
)
_SYMBOL = re.compile(r"[!#$%^&*@?~]\w|\d[#$%^&*@~]$")
_NUMBERED = re.compile(r"[\w-]+[#@]v?[\d.]+")  # "Issue#12", "React@18"
_WORDS_AND_DIGITS = re.compile(r"(?=.*[a-z]{3}).*(?:\d[!#$%^&*@?~]*|\d[-_.]?[A-Za-z]{3,}!?)")
_LOWER_CASE_NAME = re.compile(r"[a-z\d]+(?:[-_.:][a-z\d]+)+")
_GROUPS = re.compile(
    r"(?<![\w-])[A-Za-z\d]{4,6}+(?:-[A-Za-z\d]{4,6}+){3,}+(?![\w-])|\b[A-Z\d]{4}(?: [A-Z\d]{4}\b){3,}+"
)
_SHORT_NUMBER = re.compile(
    r"(?<![\w.,/$£€+-])(?<!\d |\w:)(?!(?:19|20)\d\d\b)(?:\d{4,8}|\d{3}[ -]\d{3})"
    r"(?![\w%]|[ .,:/-]\d| (?:ms|times|[a-z]{2,}[^\Waisu]s|euros|people)\b)",
    re.ASCII,
)
_SHORTEST = 8
_SHORTEST_KEY = 16


def cued(text: str) -> Iterator[Secret]:
    ends = [*(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    for start, end, next_end in zip([0, *ends], ends, [*ends[1:], len(text)], strict=False):
        # "I changed my password. It's ... now."
        goes_on = len(text[end:next_end].split(maxsplit=8)) <= 8
        yield from hinted_at(text, start, next_end if goes_on else end, text[start:end], "told_secret")
    for start, end in odd_words(text, 0, len(text)):
        if _has_every_class(text[start:end]):
            yield Secret(start, end, "password_shape")


def hinted_at(text: str, start: int, end: int, hint: str, rule: str) -> Iterator[Secret]:
    """The values there that look secret enough for what `hint` speaks of."""
    spans: list[tuple[int, int]] = []
    if words := list(odd_words(text, start, end)):
        is_password, is_key = PASSWORD_CUE.search(hint), _KEY_CUE.search(hint)
        if is_password:
            spans += password_like(text, start, end)
        if is_password or is_key or _ACCESS_CUE.search(hint):
            spans += (span for span in words if _is_made_up(text[slice(*span)]))
        if is_key:
            spans += (span for span in words if _is_key(text[slice(*span)]))
    groups = [match.span() for match in _GROUPS.finditer(text, start, end) if re.search(r"\d", match[0])]
    if groups and _KEY_CUE.search(hint):
        spans += groups
    digits = [match.span() for match in _SHORT_NUMBER.finditer(text, start, end)]
    if digits and NUMBER_CUE.search(hint):
        spans += (span for span in digits if not numbers.may_be_postcode(text, *span, hint))
    for first, last in spans:
        if not _LABEL.search(text, max(0, first - 30), first):
            yield Secret(first, last, rule)


def _has_every_class(word: str) -> bool:
    classes = (_SYMBOL.pattern, r"\d", "[A-Z]", "[a-z]")
    return len(word) >= _SHORTEST and all(re.search(one, word) for one in classes) and not _NUMBERED.fullmatch(word)


def _is_made_up(word: str) -> bool:
    """Words with digits or symbols added. A product code has no word in it, and a host's name no capital."""
    is_mixed = _WORDS_AND_DIGITS.fullmatch(word) or (_SYMBOL.search(word) and re.search("[a-z]{3}", word))
    return len(word) >= _SHORTEST and bool(is_mixed) and not _LOWER_CASE_NAME.fullmatch(word)


def _is_key(word: str) -> bool:
    """A name may end in a number, but letters and digits do not take turns in it."""
    return len(word) >= _SHORTEST_KEY and len(re.findall(r"\d[-_]?[A-Za-z]|[A-Za-z]\d", word)) >= 2
