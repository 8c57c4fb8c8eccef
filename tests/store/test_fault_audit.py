"""The fault run's audit can fail."""

import pytest

from benchmarks.faults.ledger import Edited, Ledger, Write
from tests.writing.checks import one


@pytest.mark.parametrize("found", [None, "lost", "doubled", "torn", "out of order", "edits lost or doubled"])
def test_the_audit_names_what_went_wrong(memory, user, found):
    def tell(thing, mark):
        return one(memory.add_fact("Ana", "likes", thing, user_id=user, metadata={"mark": mark}))["id"]

    tea, jazz = tell("tea", "1"), tell("jazz", "2")
    writes = [Write("w", user, ["1"], [tea]), Write("w", user, ["2"], [jazz]), Write("w", user, ["3", "4"])]
    ledger = Ledger(writes, {"2": Edited(jazz, ["Ana likes jazz"], unanswered_wording="Ana likes soul")})
    {
        None: lambda: memory.update(jazz, "Ana likes soul"),
        "lost": lambda: memory.delete(tea),
        "doubled": lambda: tell("tea", "1"),
        "torn": lambda: tell("rain", "3"),
        "out of order": writes.reverse,
        "edits lost or doubled": lambda: ledger.edited["2"].wordings.append("Ana likes funk"),
    }[found]()
    assert [problem.partition(":")[0] for problem in ledger.audit(memory)] == ([found] if found else [])
