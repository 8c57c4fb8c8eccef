"""The answer to an assistant's question for a secret is in no part of the store."""

import pytest

TALK = [
    {"role": "assistant", "content": "What's your wifi password?"},
    {"role": "user", "content": "It's Gecko!7743"},
    {"role": "assistant", "content": "Thanks, I will try Gecko!7743 now."},
]


@pytest.mark.parametrize("calls", [[TALK], [TALK[:1], TALK[1:]], [[one] for one in TALK], [TALK[:1], TALK[:2], TALK]])
def test_it_is_nowhere_however_the_calls_are_cut_or_repeated(memory, user, tmp_path, calls):
    for _ in range(2):
        for number, call in enumerate(calls):
            memory.add(call, user_id=user, idempotency_key=str(number))
    memory.transfer.export_file(tmp_path / "export", user_id=user)
    exported, decisions = (tmp_path / "export").read_text(), repr(memory.decisions(user_id=user))
    assert "It's [redacted]" in exported
    assert "redaction" in decisions
    assert "Gecko" not in exported + decisions


def test_a_plain_word_goes_only_because_it_was_asked_for(memory, user):
    memory.add(TALK[:1], user_id=user)
    memory.add("It's Geckotail", user_id=user)
    assert "asked_secret" in repr(memory.decisions(user_id=user))
    assert "Geckotail" not in repr(memory.log.list(user_id=user))


def test_a_question_in_another_run_takes_nothing(memory, user, tmp_path):
    memory.add(TALK[:1], user_id=user, run_id="one")
    memory.add("Lisbon", user_id=user, run_id="two")
    memory.transfer.export_file(tmp_path / "export", user_id=user)
    assert "Lisbon" in (tmp_path / "export").read_text()
