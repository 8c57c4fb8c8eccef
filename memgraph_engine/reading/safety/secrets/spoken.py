"""Passwords and keys as people tell them."""

import re
from collections.abc import Iterator

from memgraph_engine.reading.safety.secrets.values import (
    CODE,
    COUNTED,
    VALUE,
    Secret,
    end_of_odd_words,
    end_of_words,
    looks_random,
    password_like,
    value_span,
)

PASSWORD = (
    r"pass ?(?:wor[dt]|phrase|code|wd)|pwd?|p/w|psk|\w{0,20}(?:pass|kenn)wort|wachtwoord|contrase[nñ]a|senha"
    r"|mot de passe|hasło|lösenord|пароль"
)
KEY = r"token|secret|(?:api|access|secret|licen[cs]e|product|recovery|private|encryption|network|wi-?fi|wpa2?) key"

_TOLD = re.compile(
    rf"\b(?:(?P<password>{PASSWORD}|(?:seed|recovery) phrase|(?:security|secret) answer|(?:memorable|secret) word"
    rf"|(?:security|secret) question\b[^\n]{{0,80}}?\banswer)|{KEY}|clave)"
    r"(?:(?: (?:for|to|on|of|at|del?|para|du|für|vo[mn]|zu[mr])(?: [\w'.@-]{1,40}){1,5}?)??(?: \([^()\n]{1,40}\))?"
    r"(?P<link>(?: is| was|['’]s| (?:used to|will) be|(?P<foreign> ist| lautet| (?:c['’])?est| es| era| é))"
    r"(?: now| still| just| set to| jetzt| ahora)?:?| (?:changed |set |reset )?to|:| =| ->| →))?\s+",
    re.IGNORECASE,
)
_TOLD_IN_CHINESE = re.compile(
    r"(?:密[码碼]|口令|密钥|验证码|安全码|身份证号码?|护照号码?)(?:[\u4e00-\u9fff]{0,6}[是为成]了?)?[:： ]{0,2}"
    r"(?=[!-~]{0,64}\d|[!-~]{6,64}(?![!-~\u4e00-\u9fff]))([!-~]{4,128})"
)
# Two words run together are longer than most real ones, and lack the endings that make real ones long.
_RUN_TOGETHER = re.compile(r"[^\W\d_]{10,}+(?<!ion|ent|ity|ing|ure|nce|ble|ung|ada|ida|ere|day)(?<!ly|ed|en|er|or|.s)")
_IN_GENERAL = re.compile(r"\b(?:an?|any|each|every|no|your|which|what|whose) (?:\w+ ){0,2}$", re.IGNORECASE)
_CHANGING = re.compile(r"\b(?:chang|set|reset|updat|switch)\w* (?:\S+ ){1,3}$", re.IGNORECASE)
_LOGIN = re.compile(
    r"(?:\b(?:(?:log|sign)[ -]?in|credentials|creds|user(?:name)? ?/ ?pass(?:word)?)\b"
    r"(?:[^\n:]{0,40}?(?: is| are| with| as|:))?:?\s+[\w.+@-]{2,64}|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)"
    r"(?: / |[/:](?!/))(?P<bare>\S{4,128})",
    re.IGNORECASE,
)


def told(text: str) -> Iterator[Secret]:
    """As in "my password is ...", "the token for staging is ...", "changed the password to ..."."""
    reached = 0
    for phrase in _TOLD.finditer(text):
        if phrase.start() < reached or not (match := VALUE.match(text, phrase.end())):
            continue
        link, before = (phrase["link"] or "").lower(), text[max(0, phrase.start() - 50) : phrase.start()]
        if link == " to" and not _CHANGING.search(before):
            link = ""
        start, end = value_span(match)
        value, reached = text[start:end], end
        if not phrase["password"]:
            secret = len(value) >= (10 if link else 16) and looks_random(value) and not CODE.fullmatch(value)
        elif not match["bare"]:
            secret = bool(link) or looks_random(value)
        elif not value.isalpha():
            is_counted = COUNTED.fullmatch(value) and not (link and value.count("-") >= 2 and value[0].isalpha())
            secret = len(value) >= 4 and not is_counted and (bool(link) or looks_random(value))
            secret = secret and any(char.isalnum() for char in value) and not CODE.fullmatch(value)
            end = end_of_odd_words(text, end)
        else:
            end = end_of_words(text, start)
            if link in ("", ":") or phrase["foreign"]:  # The ordinary words that might follow are not listed.
                secret = _RUN_TOGETHER.fullmatch(text, start, end) is not None
            else:
                secret = end - start >= 4
            secret = secret and not _IN_GENERAL.search(before)
        if secret:
            yield Secret(start, end, "told_secret")
    yield from (Secret(*match.span(1), "told_secret") for match in _TOLD_IN_CHINESE.finditer(text))


def logins(text: str) -> Iterator[Secret]:
    """The second half of "ana@example.com / ..." or "login: ana:..."."""
    for login in _LOGIN.finditer(text):
        start, end = value_span(login)
        value = text[start:end]
        is_address = re.search(r"/|\.[a-z]{2,}$", value) is not None
        if (looks_random(value) and not is_address) or any(password_like(text, start, end)):
            yield Secret(start, end, "login")
