"""Keys and tokens that are known by their shape: by the rules of detect-secrets, and by those that it lacks."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from memgraph_engine.reading.safety.secrets.values import Secret

# Its rules, written for source code, pass over keys that are newer, longer or cut short.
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
    # People do not escape the "@" and "/" in a password, so it runs to the last "@". Digits and a slash are a port.
    "url_credentials": re.compile(r"://[^\s:/\[]{0,128}:(?!\d{1,5}[/?#])((?:(?!://)[^\s\"]){1,256})@(?=[\w\[])"),
    "bearer_token": re.compile(
        r"(?i)\b(?:authorization[\"']?\s?[:=]\s?[\"']?(?:bearer|basic|token) +(?=[\w.~+/=-]{8})"
        r"|bearer +(?=[a-z._-]{0,60}\d)(?=[\w.~+/=-]{12}))([\w~+/=-]+(?:\.[\w~+/=-]+)*)",
        re.ASCII,
    ),
    "secret_setting": re.compile(r"(?i)<(?:password|secret|api_?key)>([^<\n]{1,256})</"),
    "told_secret": re.compile(r"(?i)\buse [\"']?((?=\S{0,64}\d)[^\s\"']{4,64})[\"']? as (?:the|my|your) password\b"),
    "one_time_code": re.compile(r"(?<![\w-])G-(\d{6})(?![\w-])"),  # Google's text messages
    "command_password": re.compile(
        r"(?:\bcurl\b[^\n]{0,200}? (?:-u|--user) [\"']?[^\s:]{1,64}:|\bmysql(?:dump)? [^\n]{0,200}?(?<= )-p"
        r"|\bsshpass -p ?|\b(?:docker|podman) login [^\n]{0,200}?(?<= )-p )[\"']?([^\s\"']+)"
    ),
}
# The other detectors take public addresses, or only the first line of a key, or need an assignment around the value.
_DETECTORS = """artifactory aws azure_storage_key discord github_token gitlab_token mailchimp openai pypi_token sendgrid
    square_oauth stripe telegram_token twilio""".split()  # noqa: SIM905
_LONG_TOKEN = re.compile(r"(?<![\w+/=.:-])[\w+/=.:-]{20,512}+(?![\w+/=.:-])", re.ASCII)
_OPAQUE = re.compile(r"(?:\w+=)?((?=.*\d)(?=.*[a-z])(?=.*[A-Z])(?!sha\d+-|AAAA|/)[\w+/-]{24,200}={0,2})[.:]*")


def known_shapes(text: str) -> Iterator[Secret]:
    for rule, pattern in _SHAPES.items():
        for match in pattern.finditer(text):
            yield Secret(*match.span(match.lastindex or 0), rule)


def scanned_tokens(text: str) -> Iterator[Secret]:
    """From where a rule matches to the end of the token, since most of them stop at a fixed length."""
    for token in _LONG_TOKEN.finditer(text):
        word = token[0].rstrip(".:")
        if not any(map(str.isdigit, word)):
            continue
        matches = (match for pattern in _library_patterns() if (match := pattern.search(word)))
        if starts := [match.start() for match in matches if not word[: match.start()][-1:].isalnum()]:
            yield Secret(token.start() + min(starts), token.start() + len(word), "api_key")
        elif (opaque := _OPAQUE.fullmatch(word)) and _is_random(opaque[1]):
            yield Secret(token.start() + opaque.start(1), token.start() + opaque.end(1), "random_token")


@cache
def _library_patterns() -> list[re.Pattern[str]]:
    """Only the patterns are used: a detector's `verify` would send the key to its service."""
    from detect_secrets.plugins.base import RegexBasedDetector

    modules = [import_module(f"detect_secrets.plugins.{name}") for name in _DETECTORS]
    detectors = [kind for module in modules for kind in vars(module).values() if isinstance(kind, type)]
    return [pattern for kind in detectors if RegexBasedDetector in kind.__bases__ for pattern in kind().denylist]


def _is_random(word: str) -> bool:
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString

    detector = Base64HighEntropyString()
    # A long name in camel case has as many different letters, but they stand in words.
    in_words = sum(map(len, re.findall("[A-Z]?[a-z]{3,}", word)))
    return detector.calculate_shannon_entropy(word) > detector.entropy_limit and in_words < len(word) / 2
