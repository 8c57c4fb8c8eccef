from tests.consolidation.reports import findings, ids, now


def state(memory, user, predicate, value, text=None, subject="user", **more):
    return memory.add_fact(subject, predicate, value, text=text, user_id=user, **more)["results"][0]["id"]


def two_tellings(memory, user):
    first = state(memory, user, "lives_in", "Oslo", "I'm living in Oslo", run_id="a", timestamp="2020")
    second = state(memory, user, "lives_in", "Oslo", "I am living in Oslo.", run_id="b", timestamp="2023")
    assert findings(memory.consolidate(user_id=user)) == [("merge", "duplicate")]
    return first, second


def test_a_duplicate_is_merged_with_its_source_and_scope(memory, user):
    first, second = two_tellings(memory, user)
    (row,) = memory.get_all(user_id=user)["results"]
    assert (row["id"], [source["run_id"] for source in row["sources"]]) == (first, ["a", "b"])
    assert ids(memory.search("Where do I live?", user_id=user, run_id="b")) == [first]
    assert ids(memory.get_all(user_id=user, run_id="b", reference_date="2024")) == [second]
    assert memory.get(second)["archived_at"]
    assert memory.decisions(user_id=user)["results"][0]["other_id"] == second


def test_deleting_a_merged_memory_deletes_both_tellings(memory, user, cypher):
    first, _ = two_tellings(memory, user)
    memory.delete(first)
    left = cypher("MATCH (n {owner: $owner}) RETURN n {.*} AS node", owner=f"user:{user}")
    assert left
    assert "oslo" not in str(left).lower()
    assert memory.get_all(user_id=user, show_expired=True)["results"] == []


def test_a_duplicate_stands_again_when_the_original_loses_its_own_source(memory, user):
    _, second = two_tellings(memory, user)
    memory.delete_all(user_id=user, run_id="a")
    assert ids(memory.search("Where do I live?", user_id=user)) == [second]


def test_a_duplicate_stands_again_when_something_turns_out_to_lie_between(memory, user):
    _, second = two_tellings(memory, user)
    state(memory, user, "lives_in", "Rome", timestamp="2021")
    assert ids(memory.get_all(user_id=user)) == [second]


def test_an_edit_of_a_merged_memory_corrects_both_tellings(memory, user):
    first, _ = two_tellings(memory, user)
    memory.update(first, "I'm living in Rome")
    (row,) = memory.get_all(user_id=user)["results"]
    assert (row["memory"], row["valid_to"], len(row["sources"])) == ("I'm living in Rome", None, 2)


def test_lookalikes_are_left_alone(memory, user, tell):
    state(memory, user, "likes", "Jon", "I like him")
    state(memory, user, "likes", "John", "I really like him")
    state(memory, user, "likes", "tea", "I like tea", valid_from="2020")
    state(memory, user, "likes", "tea", "I really like tea", valid_from="2021")
    tell({"role": "user", "name": "Ana", "content": "I'm a good swimmer"})
    tell({"role": "user", "name": "Rui", "content": "I am a good swimmer"})
    tell("I've run a lap", kind="episodic", timestamp="2024-01-01")
    tell("I have run a lap", kind="episodic", timestamp="2024-01-02")
    tell("The port is 80", metadata={"project": "shop"})
    tell("The port is 81", metadata={"project": "blog"})
    rows = [{"id": f"{user}-{n}", "memory": "Enjoys chess", "user_id": user} for n in range(2)]
    memory.transfer.import_rows(rows)
    assert findings(memory.consolidate(user_id=user)) == []
    assert len(memory.get_all(user_id=user)["results"]) == 12


def test_a_contradiction_is_flagged_and_can_be_settled(memory, user):
    old = state(memory, user, "note", "a", "The gate code is 4412", confidence=0.5)
    memory.consolidate(user_id=user)
    new = state(memory, user, "note", "b", "The gate code is 9981")
    before = now()
    report = memory.consolidate(user_id=user)
    assert (findings(report), report["examined"]) == ([("conflict", "contradiction")], 1)
    assert ids(memory.conflicts(user_id=user)) == [new, old]
    assert [row["conflicts"] for row in memory.get_all(user_id=user)["results"]] == [[new], [old]]
    assert [row["conflicts"] for row in memory.get_all(user_id=user, known_at=before)["results"]] == [[], []]
    memory.review.settle(new, keep_both=True)
    assert findings(memory.consolidate(user_id=user)) == []
    assert ids(memory.conflicts(user_id=user)) == []


def test_a_reported_change_ends_the_old_value_from_now(memory, user):
    old = state(memory, user, "note", "a", "The gate code is 4412", timestamp="2020")
    new = state(memory, user, "note", "b", "The gate code is now 9981", timestamp="2021")
    assert findings(memory.consolidate(user_id=user)) == [("supersession", "reported_change")]
    assert ids(memory.get_all(user_id=user)) == [new]
    assert ids(memory.get_all(user_id=user, reference_date="2022")) == [old, new]


def test_two_spellings_become_one_entity_from_now(memory, user):
    state(memory, user, "works_at", "Zentrix Inc", subject="Ana", object_type="organization")
    state(memory, user, "based_in", "Oslo", subject="Zentrix", subject_type="organization")
    before = now()
    assert findings(memory.consolidate(user_id=user)) == [("merge", "same_spelling")]
    assert len(memory.paths("Ana", "Oslo", user_id=user)["results"]) == 2
    assert len(memory.timeline("Zentrix", user_id=user)["results"]) == 2
    for past in ({"known_at": before}, {"reference_date": before}):
        assert memory.paths("Ana", "Oslo", user_id=user, **past)["results"] == []
        assert len(memory.paths("Zentrix", "Oslo", user_id=user, **past)["results"]) == 1
        for name in ("Zentrix", "Zentrix Inc"):
            assert len(memory.timeline(name, user_id=user, **past)["results"]) == 1
    memory.merge_entities("Zentrix Inc", "Zentrix", undo=True, user_id=user)
    state(memory, user, "makes", "drills", subject="Zentrix")
    assert findings(memory.consolidate(user_id=user)) == []


def test_names_stay_apart_without_evidence_or_if_the_past_would_change(memory, user):
    state(memory, user, "likes", "Apple")
    state(memory, user, "holds_shares_in", "Apple Inc")
    for name in ("Jo Ann", "Joann"):
        state(memory, user, "knows", "Rui", subject=name, subject_type="person")
    for name, year in (("Open Loom", "2020"), ("OpenLoom", "2022")):
        state(memory, user, "works_at", name, object_type="organization", timestamp=year)
    entities = memory.stats(user_id=user)["entities"]
    assert findings(memory.consolidate(user_id=user)) == [("suggest", "same_entity")]
    assert memory.stats(user_id=user)["entities"] == entities
