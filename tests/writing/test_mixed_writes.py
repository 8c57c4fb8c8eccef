"""Every kind of write in random order. Each updates only a part of the graph, which must equal a fresh working."""

from contextlib import suppress
from random import Random

import pytest

from memgraph_engine import InvalidInputError
from tests.writing.checks import check_graph

PEOPLE = ["Ana", "Annie", "Bo"]
VALUES = {"lives_in": ["Oslo", "Lima", "Pune"], "likes": ["Oslo", "tea"]}


class Writes:
    def __init__(self, memory, user, seed):
        self.memory, self.scope, self.random = memory, {"user_id": user}, Random(seed)

    def step(self):
        rows = self.memory.get_all(include_history=True, **self.scope)["results"]
        actions = [self.tell] * 5 + [self.tell_batch]
        if rows:
            actions += [self.update, self.repeat, self.supersede, self.delete, self.delete_run, self.merge, self.settle]
        self.random.choice(actions)([row for row in rows if not row["retracted_at"]] or rows)

    def call(self):
        choose = self.random.choice
        predicate, start = choose(["lives_in", *VALUES]), choose([None, None, 2002, 2004])
        return {
            "subject": choose(PEOPLE),
            "predicate": predicate,
            "object": choose(VALUES[predicate]),
            "timestamp": choose([None, "2001", "2003", "2005"]),
            "valid_from": start and str(start),
            "valid_to": start and choose([None, None, "2006"]),
            "exclusive": choose([None] * 6 + [True, False]),
            "run_id": choose(["r1", "r2", "r3"]),
            **self.scope,
        }

    def tell(self, rows):
        self.memory.add_fact(**self.call())

    def tell_batch(self, rows):
        self.memory.add_facts([self.call() for _ in range(6)])

    def repeat(self, rows):
        claim = self.random.choice(rows)["claims"][0]
        stated = {name: claim[name] for name in ("subject", "predicate", "object")}
        self.memory.add_fact(**self.call() | stated | {"valid_from": None, "valid_to": None})

    def supersede(self, rows):
        self.memory.add_fact(**self.call(), supersedes=self.random.choice(rows)["id"])

    def update(self, rows):
        row = self.random.choice(rows)
        claim = row["claims"][0]
        text = row["memory"].removesuffix(claim["object"]) + self.random.choice(VALUES[claim["predicate"]])
        if not row["retracted_at"]:
            self.memory.update(row["id"], **self.random.choice([{"text": text}, {"metadata": {"n": len(rows)}}]))

    def delete(self, rows):
        memory_id = self.random.choice(rows)["id"]
        self.memory.delete(memory_id)
        assert (self.memory.get(memory_id), self.memory.history(memory_id)) == (None, [])

    def delete_run(self, rows):
        self.memory.delete_all(run_id="r3", **self.scope)
        assert self.memory.get_all(include_history=True, run_id="r3", **self.scope)["results"] == []

    def merge(self, rows):
        names = self.random.sample(self.random.choice([PEOPLE, PEOPLE, VALUES["lives_in"]]), 2)
        with suppress(InvalidInputError):  # They may be unknown, or not merged.
            self.memory.merge_entities(*names, undo=self.random.random() < 0.4, **self.scope)

    def settle(self, rows):
        if disputed := [row for row in rows if row["conflicts"]]:
            winner = self.random.choice(disputed)
            self.memory.review.settle(winner["id"], keep_both=self.random.random() < 0.3)
            assert not set(self.memory.get(winner["id"])["conflicts"]) & set(winner["conflicts"])
        assert self.memory.history(self.random.choice(rows)["id"])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_stored_graph_equals_one_worked_out_from_scratch(memory, cypher, user, seed):
    neighbour = f"{user}-neighbour"
    memory.add_fact("Ana", "lives_in", "Oslo", user_id=neighbour, run_id="r3")
    before = memory.get_all(user_id=neighbour)
    writes = Writes(memory, user, seed)
    for _ in range(45):
        writes.step()
        check_graph(cypher, user)
    memory.delete_all(user_id=user)
    assert cypher("MATCH (n {owner: $owner}) RETURN labels(n)", owner=f"user:{user}") == []
    assert memory.get_all(user_id=neighbour) == before
    check_graph(cypher, neighbour)
