from tests.cli.runner import mge  # noqa: F401


def test_consolidate_weights_and_protect(mge, memory, user):  # noqa: F811
    assert "Examined 0 memories: nothing to change." in mge.text("consolidate")
    for text in ("I like jazz", "I really like jazz"):
        memory.add_fact("user", "likes", "jazz", text=text, user_id=user, timestamp="2020")
    assert '"I like jazz" and "I really like jazz"' in mge.text("consolidate", "--dry-run")
    mge.text("consolidate", "pause")
    assert "paused, pending; 2 new memories; never run" in mge.text("consolidate", "status")
    kept = mge.json("consolidate")["results"][0]["memory_ids"][0]
    mge.text("consolidate", "resume")
    assert "  up to date; 0 new memories; last run" in mge.text("consolidate", "status")
    assert "Fading\n0.09  I like jazz" in mge.text("weights")
    mge.text("protect", kept)
    assert "Strong\n0.93" in mge.text("weights")
    assert "not found" in mge("protect", "no-such-id").error
    assert "--dry-run" in mge("consolidate", "pause", "--dry-run").error
