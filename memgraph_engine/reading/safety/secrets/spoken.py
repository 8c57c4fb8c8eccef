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
    r"pass ?(?:wor[dt]|phrase|code|wd)|pwd?|p/w|psk|kennwort|wachtwoord|contrase[nñ]a|senha|mot de passe|hasło|lösenord"
    r"|пароль"
)
KEY = r"token|secret|(?:api|access|secret|licen[cs]e|product|recovery|private|encryption|network|wi-?fi|wpa2?) key"

_TOLD = re.compile(
    rf"\b(?:(?P<password>{PASSWORD}|(?:seed|recovery) phrase|security answer|memorable word)|{KEY})"
    r"(?:(?: (?:for|to|on|of|at)(?: [\w'.@-]{1,40}){1,5}?)??"
    r"(?P<link>(?: ist?| est?| é| was|['’]s)(?: now| still| just| set to)?:?| (?:changed |set |reset )?to|:| =))?\s+",
    re.IGNORECASE,
)
_IN_GENERAL = re.compile(r"\b(?:an?|any|each|every|no|your|which|what|whose) (?:\w+ ){0,2}$", re.IGNORECASE)
_CHANGING = re.compile(r"\b(?:chang|set|reset|updat|switch)\w* (?:\S+ ){1,3}$", re.IGNORECASE)
_MENTION = re.compile(
    rf"\b(?:(?:{PASSWORD})s?|credentials|creds|(?:log|sign)(?:ged|ed|s)?[ -]?(?:in|on)s?"
    r"|unlocks?|wi-?fi|(?:api|secret) key)\b"
    r"|密码|密碼|パスワード|비밀번호",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.?])\s+|(?<![:\n])\n")
_ACCOUNT = re.compile(r"\b(?:user(?: ?name)?|ssid|network|account|named?|called|as)(?: is|:)? ['\"]?$", re.IGNORECASE)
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
            secret = end - start >= 4 and link not in ("", ":") and not _IN_GENERAL.search(before)
        if secret:
            yield Secret(start, end, "told_secret")


def logins(text: str) -> Iterator[Secret]:
    """The second half of "ana@example.com / ..." or "login: ana:..."."""
    for login in _LOGIN.finditer(text):
        start, end = value_span(login)
        value = text[start:end]
        is_address = re.search(r"/|\.[a-z]{2,}$", value) is not None
        if (looks_random(value) and not is_address) or any(password_like(text, start, end)):
            yield Secret(start, end, "login")


def near_a_mention(text: str) -> Iterator[Secret]:
    """Whatever looks like a password in a sentence that speaks of one, however that is worded."""
    ends = [*(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    for start, end, next_end in zip([0, *ends], ends, [*ends[1:], len(text)], strict=False):
        if not _MENTION.search(text, start, end):
            continue
        # "I changed my password. It's ... now."
        goes_on = len(text[end:next_end].split(maxsplit=8)) <= 8
        for first, last in password_like(text, start, next_end if goes_on else end):
            if not _ACCOUNT.search(text, max(0, first - 20), first):
                yield Secret(first, last, "told_secret")
