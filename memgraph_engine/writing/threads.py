"""Many programs send the whole conversation with each add. Only its new messages are taken."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.reading.safety.guard import redact
from memgraph_engine.results import Written
from memgraph_engine.rules.block import split_recalled
from memgraph_engine.rules.keys import digest, session_uid
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing.submissions import PRIVATE, Submission

_REMEMBERED = 64
_EXCHANGE = 2


@dataclass(slots=True)
class Heard:
    """What a session knows of its last messages: short digests, and no text."""

    messages: list[str] = field(default_factory=list)
    threads: list[str] = field(default_factory=list)
    """Each stands for a message with all that came before it in its call."""
    last_call: str | None = None
    """The other arguments of the last add. An erasure clears it, so that what was deleted can be told again."""

    @classmethod
    def of(cls, session: dict[str, Any]) -> "Heard":
        return cls(session.get("heard") or [], session.get("threads") or [], session.get("last_call"))

    def as_properties(self) -> dict[str, Any]:
        return {"heard": self.messages, "threads": self.threads or None, "last_call": self.last_call}

    def note(self, submission: Submission) -> None:
        self.messages = [*self.messages, _mark(submission)][-_REMEMBERED:]
        self.threads = [*self.threads, submission.thread][-_REMEMBERED:] if submission.thread else self.threads
        self.last_call = _arguments(submission)

    def known(self, call: Sequence[Submission]) -> int:
        """How many leading messages go on from the session's end, or repeat the start of an earlier call."""
        marks = [_mark(submission) for submission in call]
        for count in range(len(call), 0, -1):
            shared = min(count, len(self.messages))
            goes_on = shared > 0 and marks[count - shared : count] == self.messages[-shared:]
            goes_on = goes_on and shared in (count, _REMEMBERED) and set(marks[:count]) != {PRIVATE}
            if count < len(call):
                if goes_on or (count >= _EXCHANGE and call[count - 1].thread in self.threads):
                    return count
            # A new key says that the same exchange took place again.
            elif goes_on and self.last_call == _arguments(call[0]) and not (call[0].keyed and count <= _EXCHANGE):
                return count
        return 0


def new_messages(engine: Engine, calls: Sequence[Sequence[Submission]]) -> list[tuple[list[Submission], list[Written]]]:
    """For each call, what is to be written; or, if it only repeats the last one, the memories that that one gave."""
    if all(len(call) == 1 for call in calls):
        return [(list(call), []) for call in calls]
    return engine.database.read(lambda tx: _new_messages(tx, calls))


def _new_messages(
    tx: Transaction, calls: Sequence[Sequence[Submission]]
) -> list[tuple[list[Submission], list[Written]]]:
    sessions = tx.each("heard_in_sessions", list({session_uid(call[0].scope) for call in calls}))
    heard = defaultdict(Heard, {session["uid"]: Heard.of(session) for (session,) in sessions})
    keyed = [submission.turn for call in calls for submission in call if submission.keyed]
    written = {uid for (uid,) in tx.each("turns_on_record", keyed)}
    found: list[tuple[list[Submission], list[Written]]] = []
    for call in calls:
        session = session_uid(call[0].scope)
        spoken = _threaded([submission for submission in call if submission.is_spoken])
        replayed = next((index for index, submission in enumerate(spoken) if submission.turn in written), None)
        known = heard[session].known(spoken) if replayed is None and len(spoken) > 1 else replayed or 0
        for submission in spoken[known:] if replayed is None else ():
            heard[session].note(submission)
        if spoken and known == len(spoken):
            rows = tx.run("memories_of_thread", session=session, count=known, texts=[one.text for one in spoken])
            found.append(([], [Written(id=memory_id, memory=text, event="NOOP") for memory_id, text in rows]))
        else:
            fresh = {submission.turn: submission for submission in spoken[known:]}
            start = 1 + next(
                (index for index, one in enumerate(call) if known and one.turn == spoken[known - 1].turn), -1
            )
            found.append(([fresh.get(submission.turn, submission) for submission in call[start:]], []))
    return found


def _threaded(call: list[Submission]) -> list[Submission]:
    threads = accumulate(map(_mark, call), lambda before, mark: digest(before, mark, size=6))
    return [replace(one, thread=thread) for one, thread in zip(call, threads, strict=True)] if len(call) > 1 else call


def _mark(submission: Submission) -> str:
    if submission.private:
        return PRIVATE
    words = redact(split_recalled(submission.text)[0]).text.split()
    return digest(submission.role, submission.speaker, submission.infer, words, size=6)


def _arguments(submission: Submission) -> str:
    told = submission.logged_arguments()
    return digest(
        [value for name, value in told.items() if name not in ("timestamp", "utc_offset")], submission.metadata, size=6
    )
