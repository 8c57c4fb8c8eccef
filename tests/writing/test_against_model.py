"""Random dated statements, told in random order, against tests/writing/model.py."""

from itertools import product
from random import Random

import pytest

from tests.writing.checks import check_graph
from tests.writing.model import as_call, random_slot, true_at

YEARS = range(2001, 2007)
POINTS = list(product(range(2000, 2009), [*YEARS[:-1], 2000, None]))


def claims(result):
    return {(c["subject"], c["predicate"], c["object"]) for row in result["results"] for c in row["claims"]}


def times(reference, known_at):
    return {"reference_date": str(reference), "known_at": known_at and str(known_at)}


def check_every_point(memory, cypher, user, statements):
    check_graph(cypher, user)
    for point in POINTS:
        assert claims(memory.get_all(user_id=user, **times(*point))) == true_at(statements, *point), point


@pytest.mark.parametrize("seed", [1, 2])
def test_told_one_by_one(memory, cypher, user, seed):
    random = Random(seed)
    subjects = ["Ana", "Bo", "Cy"]
    slots = [random_slot(random, subject, YEARS, 5) for subject in subjects * 2]
    statements = [told for slot in {(s[0].subject, s[0].predicate): s for s in slots}.values() for told in slot]
    random.shuffle(statements)
    for told in statements:
        memory.add_fact(**as_call(told, user_id=user))
    check_every_point(memory, cypher, user, statements)

    for point in random.sample(POINTS, 12):
        truth, asked = true_at(statements, *point), random.choice(statements)
        assert claims(memory.search(asked.subject, user_id=user, top_k=100, **times(*point))) == truth, point
        hops = memory.paths(asked.subject, asked.object, max_hops=1, user_id=user, **times(*point))
        assert claims(hops) == {claim for claim in truth if claim[::2] == (asked.subject, asked.object)}, point


@pytest.mark.parametrize(("seed", "batch"), [(3, 20), (4, 1000)])
def test_told_in_batches(memory, cypher, user, seed, batch):
    random = Random(seed)
    statements = [told for n in range(20) for told in random_slot(random, f"Person {n}", YEARS, 5)]
    random.shuffle(statements)
    for start in range(0, len(statements), batch):
        memory.add_facts([as_call(told, user_id=user) for told in statements[start : start + batch]])
    check_every_point(memory, cypher, user, statements)
