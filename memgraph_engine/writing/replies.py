"""Takes out the secrets that show only beside the message before, which an earlier call may have brought."""

from collections.abc import Sequence
from dataclasses import replace

from memgraph_engine.engine import Engine
from memgraph_engine.reading.safety.guard import PLACEHOLDER, redact, redact_dialogue
from memgraph_engine.reading.safety.secrets.dialogue import possible_answers
from memgraph_engine.rules.keys import session_uid
from memgraph_engine.writing.submissions import Submission


def guarded(engine: Engine, calls: Sequence[Sequence[Submission]]) -> list[list[Submission]]:
    """Only a message that loses more this way is changed. The others are left to the guard."""
    spoken = [[submission for submission in call if submission.is_spoken] for call in calls]
    stored = _stored_before(engine, [call[0] for call in spoken if call and possible_answers(call[0].text)])
    latest: dict[str, tuple[str, str]] = {}
    changed: dict[int, Submission] = {}
    for call in filter(None, spoken):
        session = session_uid(call[0].scope)
        before = latest.get(session) or stored.get(call[0].turn) or ("user", "")
        latest[session] = (call[-1].role, call[-1].text)
        if len(call) == 1 and not before[1]:
            continue
        redactions = redact_dialogue([before, *((submission.role, submission.text) for submission in call)])
        for submission, redaction in zip(call, redactions[1:], strict=True):
            if PLACEHOLDER in redaction.text and redaction.text != redact(submission.text).text:
                changed[id(submission)] = replace(submission, text=redaction.text, redactions=redaction.rules)
    return [[changed.get(id(submission), submission) for submission in call] for call in calls]


def _stored_before(engine: Engine, firsts: Sequence[Submission]) -> dict[str, tuple[str, str]]:
    """By turn: the role and the text of the message that it follows."""
    rows = [{"turn": submission.turn, "session": session_uid(submission.scope)} for submission in firsts]
    found = engine.database.read(lambda tx: tx.each("turns_before", rows, placeholder=PLACEHOLDER)) if rows else []
    return {turn: (role, text) for turn, role, text in found}
