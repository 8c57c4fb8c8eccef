"""Which memories a project sees: its own, those of no project, and what is about the user."""

from typing import Any

from memgraph_engine.toolkit import SELF

_HERE = ("this project", "this repo", "this codebase", "this app", "this service", "this package")
_OF_REPLIES = ("answer", "reply", "replies", "respond", "response")
# "I use Django" and "my branch" are said of the project, whoever the subject is.
_OF_A_STACK = """uses depends_on deployed_on written_in database cache message_queue framework ci_system package_manager
    test_framework issue_tracker monitoring_tool branch version""".split()  # noqa: SIM905
FOLLOWS_THE_USER = {
    "OR": [
        {"subjects": SELF},
        {"label": "safety"},
        {"kind": "procedural", "role": "user", "OR": [{"keywords": w} for w in _OF_REPLIES]},
    ],
    "NOT": [*({"keywords": words} for words in _HERE), *({"predicates": {"contains": p}} for p in _OF_A_STACK)],
}


def in_view(project: str | None) -> dict[str, Any]:
    """Filters for a read."""
    return {} if project is None else {"OR": [{"project": {"in": [project, None]}}, FOLLOWS_THE_USER]}
