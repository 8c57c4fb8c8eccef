"""Finds secrets in text, by their shape or by the words that introduce them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

PLACEHOLDER = "[redacted]"


class Secret(NamedTuple):
    start: int
    end: int
    rule: str


_KEY_SHAPES = (
    r"sk-(?=[\w-]{0,60}[A-Z0-9])(?:[\w-]{0,30}[A-Za-z0-9]{16}|(?:proj|ant|or|svcacct|admin)-[\w-]{16})[\w-]*",
    r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}",  # Stripe
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}|glpat-[\w-]{20,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",  # AWS
    r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}",  # Google
    r"(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}",  # Slack
    r"(?:hf|npm|gsk|r8|ntn|shpat|shpss|lin_api|do[opr]_v1|sbp|pplx|xai|m0|tvly)[_-][A-Za-z0-9]{28,}",
    r"pypi-AgE[\w-]{30,}|dckr_pat_[\w-]{20,}|hvs\.[\w-]{24,}|dapi[0-9a-f]{32}|AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    r"SG\.[\w-]{16,32}\.[\w-]{30,}",  # SendGrid
    r"(?:bot)?\d{8,10}:AA[\w-]{30,}",  # Telegram
)
# Where a pattern has a group, only the group is secret. Each begins at a boundary, which keeps the search linear.
_SHAPES = {
    "private_key": re.compile(
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:(?!-----).)*+-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\n)++[A-Za-z0-9+/=]{16,})+)",
        re.DOTALL,
    ),
    "jwt": re.compile(r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*", re.ASCII),
    "api_key": re.compile(rf"(?<![\w-])(?:{'|'.join(_KEY_SHAPES)})", re.ASCII),
    "webhook_url": re.compile(r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})"),
    "url_credentials": re.compile(r"://[^\s:/@]{0,128}:([^\s/]{1,256})@(?=[\w\[])"),
    "bearer_token": re.compile(
        r"(?i)\b(?:authorization[\"']?\s?[:=]\s?[\"']?(?:bearer|basic|token) +(?=[\w.~+/=-]{8})"
        r"|bearer +(?=[a-z._-]{0,60}\d)(?=[\w.~+/=-]{12}))([\w~+/=-]+(?:\.[\w~+/=-]+)*)",
        re.ASCII,
    ),
    "secret_setting": re.compile(r"(?i)<(?:password|secret|api_?key)>([^<\n]{1,256})</"),
    "told_secret": re.compile(r"(?i)\buse [\"']?((?=\S{0,64}\d)[^\s\"']{4,64})[\"']? as (?:the|my|your) password\b"),
    "command_password": re.compile(
        r"(?:\bcurl\b[^\n]{0,200}? (?:-u|--user) [\"']?[^\s:]{1,64}:|\bmysql(?:dump)? [^\n]{0,200}?(?<= )-p"
        r"|\bsshpass -p ?|\b(?:docker|podman) login [^\n]{0,200}?(?<= )-p )[\"']?([^\s\"']+)"
    ),
}

_QUOTED = r"\"(?P<double>(?:[^\"\\\n]|\\.){1,512}+)\"|['`“‘](?P<single>[^'`”’\n]{1,512}+)['`”’]"
_SETTING = re.compile(r"(?<![\w.-])(?P<name>[\w.-]{1,80}+)(?:[\"']?[ \t]{0,8}(?P<sign>=>|:=|[:=](?!=))[ \t]{0,8}| )")
_SETTING_VALUE = re.compile(rf"{_QUOTED}|(?P<bare>[^\s\"'`]+)")
_QUERY_GOES_ON = re.compile(r"[&;,]\w{1,40}=")
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PASSWORD_NAME = re.compile(r"(?:password|passwd|passphrase|passcode|_pwd|_pass|_pw)$")
_CREDENTIAL_NAME = re.compile(
    r"(?:api_?key|(?:secret|access|private|signing|encryption|master|account|license|auth)_?key|_secret|"
    r"(?:access|auth|api|refresh|bot|bearer|session)_?token)$"
)
_MAYBE_CREDENTIAL_NAME = re.compile(r"(?:token|secret|_key|^pwd|^pass)$")
_NOT_SECRET_NAME = re.compile(
    r"(?:public|pub|primary|foreign|sort|partition|cache|idempotency|session|object|issue|project|ssh)_key$"
)
_REFERENCE = re.compile(
    r"\$\{.*|\$\(.*|\$[A-Z_a-z]+|%\w+%|<.*|\{.*\}|[*x•.]{3,}|(?i:your[_ -].*|true|false|none|null|nil|str|string)"
)
_CODE = re.compile(r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]+)+|[~.]?/[a-z._/-]+")
_HASH_OR_UUID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

_TOLD = re.compile(
    r"\b(?P<noun>pass(?:wor[dt]|phrase|code|wd)|pwd?|pin(?: code| number)?|token|secret|"
    r"(?:api|access|secret|license|licence|recovery) key|(?:seed|recovery) phrase)"
    r"(?:(?: (?:for|to|on|of|at)(?: [\w'.@-]{1,40}){1,5}?)??"
    r"(?P<link>(?: ist?| was|['’]s)(?: now| still| just| set to)?:?| (?:changed |set |reset )?to|:| =))? +",
    re.IGNORECASE,
)
_TOLD_VALUE = re.compile(rf"{_QUOTED}|(?P<bare>\S+)")
_PLAIN_WORD = re.compile(r" ?([^\W\d_]+)(?![\w'’-])")
_IN_GENERAL = re.compile(r"\b(?:an?|any|each|every|no|your|which|what|whose) (?:\w+ ){0,2}$", re.IGNORECASE)
_CHANGING = re.compile(r"\b(?:chang|set|reset|updat|switch)\w* (?:\S+ ){1,3}$", re.IGNORECASE)
_COUNTED = re.compile(r"\d{1,3}\+?(?:-\w+)?|\d+-\d+|[A-Za-z]+(?:[-'’/][a-z]+)+|(?i:1password|2fa|sha-?\d+|base64)")
_ORDINARY_WORDS = frozenset(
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


def find_secrets(text: str) -> list[Secret]:
    """They may overlap. Of two that cover the same characters, the more specific rule comes first."""
    found = [
        Secret(*match.span(match.lastindex or 0), rule)
        for rule, pattern in _SHAPES.items()
        for match in pattern.finditer(text)
    ]
    found += _settings(text)
    found += _told(text)
    return [secret for secret in found if not _stands_for_secret(text[secret.start : secret.end])]


def is_secret_setting(name: str, value: str) -> bool:
    """Whether a variable, option or JSON key of this name holds a secret when it has this value."""
    snake = _snake_case(name)
    if not value or _stands_for_secret(value) or not _may_name_secret(snake):
        return False
    if _PASSWORD_NAME.search(snake) or _CREDENTIAL_NAME.search(snake):
        return True
    if snake.endswith("key"):  # Most keys are identifiers.
        return len(value) >= 16 and _looks_random(value) and (name.isupper() or not _HASH_OR_UUID.fullmatch(value))
    return len(value) >= 6 and (_looks_random(value) or (name.isupper() and not value.isdigit()))


def _snake_case(name: str) -> str:
    return "_".join(_NAME_PARTS.findall(name)).lower()


def _may_name_secret(snake: str) -> bool:
    named = any(pattern.search(snake) for pattern in (_PASSWORD_NAME, _CREDENTIAL_NAME, _MAYBE_CREDENTIAL_NAME))
    return named and not _NOT_SECRET_NAME.search(snake)


def _stands_for_secret(value: str) -> bool:
    return value.startswith(PLACEHOLDER[:-1]) or _REFERENCE.fullmatch(value) is not None


def _looks_random(value: str) -> bool:
    if " " in value or not value.isascii():
        return False
    inner_capitals = sum(char.isupper() for char in value[1:])
    mixed_case = inner_capitals >= 3 and not value.isupper()
    return mixed_case or (any(char.isdigit() for char in value) and any(char.isalpha() for char in value))


def _value_span(match: re.Match[str]) -> tuple[int, int]:
    """Without its quotes, or the punctuation of the sentence around it."""
    start, end = match.span(match.lastgroup or 0)
    return (start, start + len(match["bare"].rstrip(".,;:?)}]"))) if match["bare"] else (start, end)


def _settings(text: str) -> Iterator[Secret]:
    """NAME=value, "name": "value" and --name value."""
    reached = 0
    for setting in _SETTING.finditer(text):
        name, sign = setting["name"], setting["sign"]
        if setting.start() < reached or not (sign or name.startswith("--")):
            continue
        if not (_may_name_secret(_snake_case(name)) and (match := _SETTING_VALUE.match(text, setting.end()))):
            continue
        start, end = _value_span(match)
        if match["bare"] and (goes_on := _QUERY_GOES_ON.search(text, start, end)):
            end = goes_on.start()
        value, reached = text[start:end], end
        if match["bare"] and (_CODE.fullmatch(value) or value.startswith("-") or value.lower() == name.lower()):
            continue
        prose = sign != "=" and match["bare"] and value.isalpha() and not _looks_random(value)
        if prose and (value.lower() in _ORDINARY_WORDS or (sign and _PLAIN_WORD.match(text, end))):
            continue
        if is_secret_setting(name, value):
            yield Secret(start, end, "secret_setting")


def _told(text: str) -> Iterator[Secret]:
    """As in "my password is ...", "the PIN for my card is ...", "changed the password to ..."."""
    reached = 0
    for told in _TOLD.finditer(text):
        if told.start() < reached or not (match := _TOLD_VALUE.match(text, told.end())):
            continue
        noun, link = told["noun"].lower(), (told["link"] or "").lower()
        before = text[max(0, told.start() - 50) : told.start()]
        if link == " to" and not _CHANGING.search(before):
            link = ""
        start, end = _value_span(match)
        value, reached = text[start:end], end
        if noun.startswith("pin"):
            secret = value.isdigit() and 4 <= len(value) <= 12
        elif not noun.startswith(("p", "seed", "recovery phrase")):
            secret = len(value) >= (10 if link else 16) and _looks_random(value) and not _CODE.fullmatch(value)
        elif not match["bare"]:
            secret = bool(link) or _looks_random(value)
        elif not value.isalpha():
            secret = len(value) >= 4 and not _COUNTED.fullmatch(value) and (bool(link) or _looks_random(value))
            secret = secret and any(char.isalnum() for char in value) and not _CODE.fullmatch(value)
        else:
            end = _end_of_plain_words(text, start)
            secret = end - start >= 4 and link not in ("", ":") and not _IN_GENERAL.search(before)
        if secret:
            yield Secret(start, end, "told_secret")


def _end_of_plain_words(text: str, start: int) -> int:
    """A password made of words runs to the first word that ordinary talk would use."""
    end = start
    for _ in range(24):
        word = _PLAIN_WORD.match(text, end)
        if not word or word[1].lower() in _ORDINARY_WORDS:
            break
        if (
            end == start and word[1].islower() and word[1].endswith(("ed", "ing", "ly", "able", "ous"))
        ):  # "expired", "missing"
            break
        end = word.end()
    return start if text[start:end].lower() == "correct" else end
