from tests.consolidation.reports import changes, findings, ids, now


def likes(memory, user, *calls):
    given = [{"subject": "user", "predicate": "likes", "user_id": user, **call} for call in calls]
    return [ids(result)[0] for result in memory.add_facts(given)]


def test_weights_follow_repeats_uses_and_protection(memory, memory_with, user):
    jazz, tea, chess = likes(
        memory, user, {"object": "jazz"}, {"object": "tea", "confidence": 0.5}, {"object": "chess", "timestamp": "2020"}
    )

    def weighed():
        found = memory.upkeep.weights(user_id=user)
        return [[(row["id"], row["weight"], row["uses"]) for row in found[part]] for part in ("strong", "fading")]

    assert weighed() == [[(jazz, 0.9, 0), (tea, 0.5, 0)], [(chess, 0.09, 0)]]
    host = memory_with()
    block = host.recall("Do I like tea?", user_id=user, top_k=1)
    host.search("Do I like jazz?", user_id=user)
    host.close()
    memory.add(block["text"], user_id=user)
    likes(memory, user, {"object": "jazz"})
    memory.upkeep.protect(chess)
    assert weighed() == [[(jazz, 0.93, 0), (chess, 0.9, 0), (tea, 0.55, 1)], []]


def test_weight_breaks_a_tie_and_does_not_beat_relevance(memory, user):
    def rumour(year, confidence):
        return {"object": "tea", "valid_from": year, "confidence": confidence, "timestamp": now()}

    sure, unsure, jazz = likes(memory, user, rumour("2020", 0.9), rumour("2021", 0.2), {"object": "jazz"})
    memory.upkeep.protect(jazz)
    found = memory.search("tea", user_id=user, threshold=0)
    assert found["results"][0]["score"] == found["results"][1]["score"]
    assert ids(found) == [sure, unsure, jazz]


def test_expiry_archives_from_now_and_spares_what_is_protected(memory, user, tell):
    stale = tell("Drafting the budget", kind="working", timestamp=now(hours=-25))
    fresh = tell("Reading the contract", kind="working")
    kept = tell("Fixing the boiler", kind="working", timestamp=now(hours=-25))
    voucher = tell("The voucher covers lunch", timestamp="2020", expiration_date="2021-01-01")
    memory.upkeep.protect(kept)
    before = now()
    report = memory.consolidate(user_id=user)
    assert findings(report) == [("expire", "working_memory"), ("expire", "expiration_date")]
    assert ids(memory.get_all(user_id=user)) == [fresh, kept]
    assert ids(memory.get_all(user_id=user, known_at=before)) == [stale, fresh, kept]
    memory.upkeep.protect(voucher)
    assert ids(memory.get_all(user_id=user)) == [fresh, kept, voucher]
    memory.upkeep.protect(voucher, undo=True)
    assert memory.get(voucher)["expiration_date"] == "2021-01-01"


def test_the_cap_archives_the_lightest_until_one_is_told_again(memory, memory_with, user):
    calls = [{"object": thing, "confidence": sure} for thing, sure in (("tea", 0.1), ("jazz", 0.2), ("chess", 0.9))]
    tea, jazz, chess = likes(memory, user, *calls)
    memory.upkeep.protect(tea)
    assert findings(memory_with(max_memories=2).consolidate(user_id=user)) == [("archive", "max_memories")]
    assert set(ids(memory.search("What do I like?", user_id=user))) == {tea, chess}
    assert "archived" in memory.review.why("user likes jazz", user_id=user)["answer"]
    assert likes(memory, user, {"object": "jazz"}) == [jazz]
    assert ids(memory.get_all(user_id=user)) == [tea, jazz, chess]


def test_links_are_made_followed_strengthened_and_pruned(memory, user, tell, cypher):
    def links():
        text = (
            "MATCH ()-[link:RELATED_TO {owner: $owner}]->() RETURN link.strength AS strength, link.derived AS derived"
        )
        return cypher(text, owner=f"user:{user}")

    proof, bake = tell("proof sourdough bread overnight"), tell("bake sourdough bread very hot")
    tell("renew passport soon")
    report = memory.consolidate(user_id=user)
    assert [set(one["memory_ids"]) for one in report["results"] if one["action"] == "link"] == [{proof, bake}]
    assert bake in ids(memory.think(proof, user_id=user))
    (made,) = links()
    assert set(ids(memory.recall("sourdough bread", user_id=user))) == {proof, bake}
    assert changes(memory.consolidate(user_id=user), "strengthen", "prune") == [("strengthen", "used_together")]
    assert made["derived"]
    assert links()[0]["strength"] > made["strength"]
    cypher("MATCH ()-[link:RELATED_TO {owner: $owner}]->() SET link.due_at = 1", owner=f"user:{user}")
    assert changes(memory.consolidate(user_id=user), "strengthen", "prune") == [("prune", "weak_link")]
    assert links() == []


def test_a_summary_shows_nothing_that_is_deleted_ended_or_out_of_scope(memory, user):
    memory.add_facts(
        {"subject": "Orbit", "predicate": "needs", "object": f"part {n}", "user_id": user} for n in range(12)
    )
    memory.add_fact("user", "lives_in", "Oslo", user_id=user)
    tea, _ = likes(memory, user, {"object": "tea", "run_id": "a"}, {"object": "jazz"})
    assert len(changes(memory.consolidate(user_id=user), "summarise")) == 2
    assert len(memory.upkeep.summary("orbit", user_id=user)["results"]) == 6
    assert memory.upkeep.summary(user_id=user)["summary"] == "user lives in Oslo. user likes jazz. user likes tea."
    assert memory.upkeep.summary(user_id=user, run_id="a")["summary"] == "user likes tea."
    memory.delete(tea)
    memory.add_fact("user", "lives_in", "Rome", user_id=user)
    assert memory.upkeep.summary(user_id=user)["summary"] == "user likes jazz."
    memory.consolidate(user_id=user)
    assert memory.upkeep.summary(user_id=user)["summary"] == "user lives in Rome. user likes jazz."
