import json

from tests.hooks.harness import ClaudeSession

REPLY = "The migration failed because the orders table had no primary key, so I added one."


def user_row(prompt_id, content, **fields):
    return {"type": "user", "promptId": prompt_id, "message": {"role": "user", "content": content}, **fields}


def assistant_row(message_id, **block):
    return {"type": "assistant", "message": {"id": message_id, "role": "assistant", "content": [block]}}


def write_transcript(config, session, rows, ending="\n"):
    path = config / "projects" / "-work-gorse" / f"{session.id}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    common = {"sessionId": session.id, "cwd": str(session.folder)}
    dated = [{**common, "timestamp": f"2025-03-01T10:{minute:02}:00.000Z", **row} for minute, row in enumerate(rows)]
    path.write_bytes("".join(json.dumps(row) + ending for row in dated).encode())
    return path


def test_past_turns_are_stored_once_under_their_dates(mge, claude, home, memory, user, tmp_path, monkeypatch):
    monkeypatch.setenv("MGE_HOME", str(home))
    live = claude("gorse")
    live.say("I work at Acme.")
    rows = [
        {"type": "queue-operation", "content": "I live in Oslo."},
        user_row("p1", "The database is Postgres."),
        assistant_row("m1", type="text", text="First I will read the schema of the Bergen table."),
        assistant_row("m1", type="tool_use", name="Read", input={}),
        user_row("p1", [{"type": "tool_result", "content": "I live in Narvik."}]),
        user_row("p1", "I live in Alta.", isMeta=True),
        assistant_row("m2", type="thinking", thinking="Perhaps Bodø."),
        assistant_row("m2", type="text", text=REPLY),
        user_row("p2", "I live in Molde, but forget that."),
        assistant_row("m3", type="tool_use", name="mcp__plugin_memgraph_memory__memory_forget", input={}),
        user_row("p3", "I live in Hamar.", isCompactSummary=True),
        user_row("p4", "I live in Voss.", origin={"kind": "task-notification"}),
        user_row(live.prompt_id, [{"type": "text", "text": "I work at Acme."}]),
    ]
    path = write_transcript(tmp_path, live, rows, "\r\n")
    with path.open("ab") as file:
        file.write(b'{"type": "user", "mess')
    write_transcript(tmp_path, ClaudeSession(home, user, live.folder), rows[:8])

    counted = mge.json("backfill", "claude-code", "--config-dir", tmp_path, "--dry-run")
    assert (counted["turns"], counted["projects"], counted["added"]) == (2, {"gorse": 2}, None)
    assert counted["skipped"] == {"erasure": 1, "no_prompt": 1, "forked": 1}
    assert counted["warnings"] == [f"{path}: 1 unreadable line(s) left out, first at line 14."]
    assert "2 new memories" in mge.text("backfill", "claude-code", "--config-dir", tmp_path)
    assert "0 new memories" in mge.text("backfill", "claude-code", "--config-dir", tmp_path)
    stored = {row["memory"]: row for row in memory.get_all(user_id=user)["results"]}
    assert set(stored) == {"The database is Postgres.", REPLY, "I work at Acme."}
    assert stored["The database is Postgres."]["created_at"].startswith("2025-03-01T10:01")
    assert stored["The database is Postgres."]["claims"][0]["subject"] == "gorse"
    assert len(stored["I work at Acme."]["sources"]) == 1


def test_a_folder_without_transcripts_is_named(mge_alone, tmp_path):
    assert str(tmp_path / "projects") in mge_alone("backfill", "claude-code", "--config-dir", tmp_path).error
