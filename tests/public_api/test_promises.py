import warnings

from tests.public_api.surface import RENEW, SNAPSHOT, missing, promised, surface


def test_nothing_public_has_gone_or_changed():
    now, before = surface(), promised()
    broken = "\n".join(missing(before, now))
    assert not broken, f"This would break users:\n{broken}\nKeep the old form beside the new one. See {SNAPSHOT}."
    if added := missing(now, before):
        warnings.warn(f"{len(added)} addition(s) to the public API are not pinned yet. Run `{RENEW}`.", stacklevel=1)


def test_a_removal_and_a_new_requirement_are_named_and_an_addition_is_not():
    before = {"add()": ["requires text", "infer=True"], "get()": ["requires id"], "list()": ["requires id"]}
    now = {
        "add()": ["requires kind, text", "infer=True", "kind"],
        "forget()": ["requires id"],
        "list()": ["requires nothing"],
    }
    assert missing(before, now) == ["get() is gone", "add() no longer has: requires text"]
