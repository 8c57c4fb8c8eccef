"""Secrets that stand under a name: in a variable, an option, a JSON key or a table's column."""

import re
from collections.abc import Iterator

from memgraph_engine.reading.safety.secrets.values import (
    CODE,
    HASH_OR_UUID,
    ORDINARY_WORDS,
    PLAIN_WORD,
    QUOTED,
    Secret,
    looks_random,
    stands_for_secret,
    value_span,
)

_SETTING = re.compile(r"(?<![\w.-])(?P<name>[\w.-]{1,80}+)(?:[\"']?[ \t]{0,8}(?P<sign>=>|:=|[:=](?!=))[ \t]{0,8}| )")
_SETTING_VALUE = re.compile(rf"{QUOTED}|(?P<bare>[^\s\"'`]+(?:[\"'`]\w[^\s\"'`]*)*)")
_QUERY_GOES_ON = re.compile(r"[&;,]\w{1,40}=")
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PASSWORD_NAME = re.compile(
    r"(?:password|passwort|kennwort|contrasena|passwd|passphrase|passcode|_pwd|_pass|_pw|_psk)$"
)
_CREDENTIAL_NAME = re.compile(
    r"(?:api_?key|(?:secret|access|private|signing|encryption|master|account|license|auth)_?key|_secret|"
    r"(?:access|auth|api|refresh|bot|bearer|session)_?token)$"
)
_MAYBE_CREDENTIAL_NAME = re.compile(r"(?:token|secret|_key|^pwd|^pass|^pw)$")
# These name a method or a switch as often as a secret.
_LOOSE_NAME = re.compile(r"(?:^|_)(?:auth|credentials?|creds|salt|pat|cookie|sessionid)$")
_NUMBER_NAME = re.compile(r"(?:^|_)(?:pin|cvv|cvc|ssn|otp)$")
_NOT_SECRET_NAME = re.compile(
    r"(?:public|pub|primary|foreign|sort|partition|cache|idempotency|session|object|issue|project|ssh)_key$"
)
_SEPARATORS = "|\t;,"


def is_secret_setting(name: str, value: str) -> bool:
    """Whether a variable, option or JSON key of this name holds a secret when it has this value."""
    snake = _snake_case(name)
    if not value or stands_for_secret(value) or not _may_name_secret(snake):
        return False
    if _PASSWORD_NAME.search(snake) or _CREDENTIAL_NAME.search(snake):
        return True
    if _NUMBER_NAME.search(snake):  # A bare "PIN" of six digits may be a postcode, which numbers.py tells.
        return re.fullmatch(r"\d[\d -]{2,}", value) is not None and not (snake == "pin" and len(value) in (3, 6, 7))
    if _LOOSE_NAME.search(snake):
        return len(value) >= 8 and looks_random(value) and not re.search(r"@.*\.|\.[a-z]+$|^[A-Z]+-", value)
    if snake.endswith("key"):  # Most keys are identifiers.
        return len(value) >= 16 and looks_random(value) and (name.isupper() or not HASH_OR_UUID.fullmatch(value))
    return len(value) >= 6 and (looks_random(value) or (name.isupper() and not value.isdigit()))


def _snake_case(name: str) -> str:
    return "_".join(_NAME_PARTS.findall(name)).lower()


def _may_name_secret(snake: str) -> bool:
    names = (_PASSWORD_NAME, _CREDENTIAL_NAME, _MAYBE_CREDENTIAL_NAME, _LOOSE_NAME, _NUMBER_NAME)
    return any(pattern.search(snake) for pattern in names) and not _NOT_SECRET_NAME.search(snake)


def settings(text: str) -> Iterator[Secret]:
    """NAME=value, "name": "value" and --name value."""
    reached = 0
    for setting in _SETTING.finditer(text):
        name, sign = setting["name"], setting["sign"]
        if setting.start() < reached or not (sign or name.startswith("--")):
            continue
        if not (_may_name_secret(_snake_case(name)) and (match := _SETTING_VALUE.match(text, setting.end()))):
            continue
        start, end = value_span(match)
        if match["bare"] and (goes_on := _QUERY_GOES_ON.search(text, start, end)):
            end = goes_on.start()
        value, reached = text[start:end], end
        if match["bare"] and (CODE.fullmatch(value) or value.startswith("-") or value.lower() == name.lower()):
            continue
        prose = sign != "=" and match["bare"] and value.isalpha() and not looks_random(value)
        if prose and (value.lower() in ORDINARY_WORDS or (sign and PLAIN_WORD.match(text, end))):
            continue
        if is_secret_setting(name, value):
            yield Secret(start, end, "secret_setting")


def table_cells(text: str) -> Iterator[Secret]:
    """In Markdown, or pasted from a spreadsheet: what stands under a heading such as "Password"."""
    separator, width, columns = "", 0, dict[int, str]()
    for line in re.finditer(r"^[^\r\n]*", text, re.MULTILINE):
        cells = _cells(line, separator) if columns else []
        if columns and len(cells) >= width:
            for column, heading in columns.items():
                # A separator inside the secret makes more cells than there are headings.
                start, end = cells[column][0], cells[column + len(cells) - width][1]
                if _holds_secret(heading, text[start:end]) and (separator == "|" or len(cells) == width):
                    yield Secret(start, end, "secret_in_table")
        elif separator := next((one for one in _SEPARATORS if one in line[0]), ""):
            headings = [text[start:end] for start, end in _cells(line, separator)]
            are_names = all(len(heading.split()) <= 3 for heading in headings)
            width = len(headings)
            columns = {
                at: name for at, name in enumerate(headings) if are_names and _may_name_secret(_snake_case(name))
            }
        else:
            columns = {}


def _cells(line: re.Match[str], separator: str) -> list[tuple[int, int]]:
    spans, start = [], line.start()
    for cell in line[0].split(separator):
        first = start + len(cell) - len(cell.lstrip(' "`'))
        spans.append((first, first + len(cell.strip(' "`'))))
        start += len(cell) + 1
    return spans


def _holds_secret(heading: str, value: str) -> bool:
    is_remark = len(value) < 4 or not any(map(str.isalnum, value)) or value.split()[0].lower() in ORDINARY_WORDS
    return not is_remark and is_secret_setting(heading, value)
