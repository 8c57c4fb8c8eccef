"""Short ways to read a report."""

from datetime import UTC, datetime, timedelta


def changes(report, *actions):
    return [(one["action"], one["rule"]) for one in report["results"] if one["action"] in actions]


def findings(report):
    return changes(report, "merge", "conflict", "supersession", "suggest", "expire", "archive")


def ids(result):
    return [row["id"] for row in result["results"]]


def now(**shift):
    return datetime.now(UTC) + timedelta(**shift)
