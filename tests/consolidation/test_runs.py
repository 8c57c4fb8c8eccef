import random
import socket
import subprocess
import sys
import time

import pytest

from memgraph_engine import StoreUnavailableError
from memgraph_engine.consolidation import running
from memgraph_engine.consolidation.steps import Run
from memgraph_engine.rules.scope import Scope
from tests.consolidation.reports import findings, ids, now

QUESTIONS = ("Where does Ana live?", "What is the gate code?", "Where is the firm that Rui works at based?")
SENTENCES = [
    ("Ana", "lives_in", "Oslo", ["Ana lives in Oslo", "Ana actually lives in Oslo", "BTW, Ana lives in Oslo"]),
    ("Ana", "lives_in", "Rome", ["Ana lives in Rome", "Ana really lives in Rome"]),
    ("user", "likes", "jazz", ["I like jazz", "I really like jazz", "I also like jazz"]),
    ("gate", "code", "4412", ["The gate code is 4412"]),
    ("gate", "code", "9981", ["The gate code is 9981", "The gate code is now 9981"]),
    ("Rui", "works_at", "Zentrix Inc", ["Rui works at Zentrix Inc"]),
    ("Zentrix", "based_in", "Bergen", ["Zentrix is based in Bergen"]),
]


def fill(memory, user, seed):
    chance = random.Random(seed)
    calls = [
        {
            "subject": subject,
            "predicate": predicate,
            "object": value,
            "text": text,
            "user_id": user,
            "subject_type": "organization" if "Zentrix" in subject else None,
            "object_type": "organization" if "Zentrix" in value else None,
            "run_id": chance.choice("ab"),
            "timestamp": f"{chance.randint(2019, 2023)}-{chance.randint(1, 12):02}",
            "expiration_date": chance.choice([None] * 8 + ["2024-06-01"]),
        }
        for subject, predicate, value, texts in SENTENCES
        for text in texts
    ]
    chance.shuffle(calls)
    memory.add_facts(calls)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_past_is_the_same_afterwards_and_a_second_run_changes_nothing(memory, memory_with, user, graph, seed):
    fill(memory, user, seed)
    just_before = now()

    def past():
        answers = []
        for at in ("2022", just_before):
            for scope in ({"user_id": user}, {"user_id": user, "run_id": "a"}):
                answers.append(memory.get_all(known_at=at, **scope))
                held = memory.get_all(reference_date=at, **scope)["results"]
                answers.append([(row["id"], row["valid_from"], row["sources"], row["conflicts"]) for row in held])
            answers += [memory.search(question, known_at=at, user_id=user) for question in QUESTIONS]
        return [*answers, ids(memory.search(QUESTIONS[2], reference_date=just_before, user_id=user, top_k=2))]

    before, capped = past(), memory_with(max_memories=4)
    assert ("merge", "duplicate") in findings(capped.consolidate(user_id=user))
    assert len(memory.get_all(user_id=user)["results"]) == 4
    assert past() == before
    stored = graph()
    assert capped.consolidate(user_id=user) == {"results": [], "examined": 0, "dry_run": False}
    assert graph() == stored


def test_a_dry_run_reports_what_a_real_one_does_and_writes_nothing(memory, user, graph, monkeypatch):
    monkeypatch.setattr(running, "_FACTS_PER_TRANSACTION", 5)
    fill(memory, user, 1)
    stored = graph()
    dry = findings(memory.consolidate(user_id=user, dry_run=True))
    assert graph() == stored
    assert dry == findings(memory.consolidate(user_id=user)) != []


def test_runs_that_are_cut_off_end_where_a_whole_one_does(memory, user, monkeypatch):
    def outcome(who):
        rows = memory.get_all(user_id=who)["results"]
        return [(row["memory"], len(row["sources"]), len(row["conflicts"])) for row in rows]

    def fails_at_third_step(run, work):
        steps.append(work)
        step(run, work if len(steps) < 3 else lambda inside: (work(inside), 1 / 0))

    monkeypatch.setattr(running, "_FACTS_PER_TRANSACTION", 4)
    for who in (user, f"{user}-whole"):
        fill(memory, who, 2)
    memory.consolidate(user_id=f"{user}-whole")
    step = Run.step
    with monkeypatch.context() as faulty:
        faulty.setattr(Run, "step", fails_at_third_step)
        for _ in range(2):
            steps = []
            with pytest.raises(ZeroDivisionError):
                memory.consolidate(user_id=user)
    memory.consolidate(user_id=user)
    assert outcome(user) == outcome(f"{user}-whole")


def test_what_is_derived_is_exported_and_erased(memory, user, graph, cypher, tmp_path):
    fill(memory, user, 3)
    memory.consolidate(user_id=user)
    stored, rows = graph(without="MemCommunity"), memory.get_all(user_id=user)
    memory.transfer.export_file(tmp_path / "all.jsonl", user_id=user)
    cypher("MATCH (n {owner: $owner}) DETACH DELETE n", owner=f"user:{user}")
    memory.transfer.import_file(tmp_path / "all.jsonl")
    assert (graph(), memory.get_all(user_id=user)) == (stored, rows)
    memory.delete_all(user_id=user)
    assert cypher("MATCH (n {owner: $owner}) RETURN labels(n)", owner=f"user:{user}") == []


def test_a_live_lease_keeps_others_out_and_a_dead_one_does_not(memory, user, cypher):
    def lease(host, pid, seconds):
        text = "MATCH (o:MemOwner {owner: $owner}) SET o.lease = $lease, o.lease_until = timestamp() + 1000 * $seconds"
        cypher(text, owner=f"user:{user}", lease=f"{host} {pid} x", seconds=seconds)

    def runs():
        memory.add_fact("user", "likes", f"song {random.random()}", user_id=user)
        running.consolidate_if_free(memory._engine, f"user:{user}", lambda: False)
        return not memory.upkeep.status(user_id=user)["results"][0]["pending"]

    assert runs()
    lease("elsewhere", 1, 60)
    assert not runs()
    assert memory.upkeep.status(user_id=user)["results"][0]["running"] == "process 1 on elsewhere"
    lease("elsewhere", 1, -1)
    assert runs()
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        pass
    lease(socket.gethostname(), ended.pid, 60)
    assert runs()


def test_a_lease_that_an_outage_left_does_not_keep_its_own_process_out(memory, user, monkeypatch):
    def unreachable(work):
        raise StoreUnavailableError("Neo4j cannot be reached.")

    memory.add_fact("user", "likes", "tea", user_id=user)
    first, second = (running.Lease(memory._engine.database, f"user:{user}") for _ in range(2))
    assert (first.take(), second.take()) == (True, False)
    with monkeypatch.context() as outage:
        outage.setattr(memory._engine.database, "write", unreachable)
        with pytest.raises(StoreUnavailableError):
            first.release()
    assert second.take()


def test_it_runs_after_enough_new_memories_unless_paused(memory, memory_with, user):
    def new_after(*things):
        memory.add_facts({"subject": "user", "predicate": "likes", "object": one, "user_id": user} for one in things)
        host.upkeep._scheduler.tick(frozenset({Scope(user)}))
        return memory.upkeep.status(user_id=user)["results"][0]["new_memories"]

    host = memory_with(consolidate_after_memories=3)
    assert [new_after("tea", "jazz"), new_after("chess")] == [2, 0]
    memory.upkeep.pause(user_id=user)
    assert new_after("rain", "snow", "sun") == 3
    memory.upkeep.resume(user_id=user)
    assert new_after() == 0


def test_it_runs_by_itself_when_idle(memory, memory_with, user):
    memory.add_fact("user", "likes", "tea", user_id=user)
    memory_with(consolidate_idle_seconds=0.1).upkeep.start(user_id=user)
    for _ in range(600):
        if memory.upkeep.status(user_id=user)["results"][0]["last_run_at"]:
            return
        time.sleep(0.1)
    pytest.fail("No run came.")
