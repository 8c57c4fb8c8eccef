from dataclasses import replace
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from memgraph_engine.rules.claims import Claim, Stance
from memgraph_engine.rules.instants import OPEN_END, UNKNOWN_START
from memgraph_engine.rules.statements import Edge, Statement
from memgraph_engine.rules.timeline import resolve
from tests.writing.model import EXCLUSIVE_IN_ONTOLOGY, random_slot, true_at

repeatable = settings(max_examples=100, deadline=None, derandomize=True, database=None)


def said(name, value, at, start=None, end=None, stance=Stance.HOLDS, relation="lives_in", exclusive=None, **more):
    claim = Claim("ana", relation, value, stance, exclusive=exclusive)
    edge = Edge(claim, "ana", relation, value, relation in EXCLUSIVE_IN_ONTOLOGY)
    told = {"told_from": start, "told_to": end, "key": f"{relation} {value} {stance}"}
    told["lapses_at"] = None if end is None else OPEN_END
    return Statement(name, name, ord(name), at, at, edges=(edge,), **told, **more)


def intervals(*statements, known_at=None):
    return {uid: tuple(belief.interval) for uid, belief in resolve(statements, known_at).items()}


@st.composite
def histories(draw):
    instants, names = st.integers(1, 8), "abcdefg"[: draw(st.integers(1, 7))]
    statements = []
    for name in names:
        stance, at = draw(st.sampled_from([Stance.HOLDS] * 3 + list(Stance))), draw(instants)
        start, length = draw(st.none() | instants), draw(st.none() | st.none() | instants)
        statement = said(
            name,
            draw(st.sampled_from(["x", "y", "z", *([None] if stance is Stance.NEGATED else [])])),
            at,
            start,
            length and (start or 0) + length,
            stance,
            draw(st.sampled_from(["lives_in", "lives_in", "likes"])),
            draw(st.sampled_from([None] * 4 + [True, False])),
            retracted_at=draw(st.sampled_from([OPEN_END] * 5 + [at + 2])),
            supersedes=draw(st.sampled_from([()] * 12 + [(other,) for other in names if other < name])),
        )
        statements.append(statement)
    return statements


@repeatable
@given(histories(), st.randoms(use_true_random=False))
def test_the_order_of_the_input_does_not_matter(statements, random):
    assert resolve(random.sample(statements, len(statements))) == resolve(statements)


@repeatable
@given(histories(), st.integers(0, 9))
def test_a_belief_depends_only_on_what_was_recorded_by_then(statements, known_at):
    as_it_was = [
        replace(statement, retracted_at=statement.retracted_at if statement.retracted_at <= known_at else OPEN_END)
        for statement in statements
        if statement.recorded_at <= known_at
    ]
    assert resolve(statements, known_at) == resolve(as_it_was)


@repeatable
@given(histories())
def test_exclusive_values_overlap_exactly_when_they_are_flagged(statements):
    values = [
        replace(s, edges=(replace(s.edges[0], claim=replace(s.edges[0].claim, exclusive=True)),)) for s in statements
    ]
    beliefs = resolve(values)
    affirming = (Stance.HOLDS, Stance.CHANGED, Stance.DOUBTFUL)
    for one, other in combinations([s for s in values if s.uid in beliefs and s.edges[0].claim.stance in affirming], 2):
        rivals = one.edges[0].slot == other.edges[0].slot and one.edges[0].key != other.edges[0].key
        overlap = rivals and any(all(beliefs[s.uid].holds_at(at) for s in (one, other)) for at in range(-1, 20))
        assert overlap == (other.id in beliefs[one.uid].conflicts) == (one.id in beliefs[other.uid].conflicts)
    assert all(belief.interval.start <= belief.interval.end for belief in beliefs.values())


@repeatable
@given(st.randoms(use_true_random=True))
def test_stated_facts_agree_with_the_model(random):
    told = random_slot(random, "ana", range(1, 9), 7)
    distinct = {}
    for one in sorted(told, key=lambda one: one.timestamp):  # The write path folds repeats that carry dates.
        distinct.setdefault((one.object, one.valid_from, one.valid_to) if one.valid_from else one, one)
    statements = [
        said(name, t.object, t.timestamp, t.valid_from, t.valid_to, relation=t.predicate, exclusive=t.exclusive)
        for name, t in zip("abcdefg", distinct.values(), strict=False)
    ]
    for known_at in range(9):
        beliefs = resolve(statements, known_at)
        for at in range(13):
            holding = [s.edges[0] for s in statements if s.uid in beliefs and beliefs[s.uid].holds_at(at)]
            assert {("ana", edge.relation, edge.object) for edge in holding} == true_at(told, at, known_at)


def test_a_back_dated_change_ends_a_value_whose_start_was_only_assumed():
    old, change = said("a", "x", 5), said("b", "y", 6, 2, stance=Stance.CHANGED)
    assert intervals(old, change) == {"a": (UNKNOWN_START, 2), "b": (2, OPEN_END)}
    assert intervals(old, change, known_at=5) == {"a": (5, OPEN_END)}
    assert intervals(old, said("b", "y", 6, 2)) == {"a": (5, OPEN_END), "b": (2, 5)}


def test_a_plan_a_doubt_and_a_remark_on_the_past_end_nothing():
    for stance in (Stance.PLANNED, Stance.DOUBTFUL, Stance.PAST):
        belief = resolve([said("a", "x", 1), said("b", "y", 2, stance=stance)])["a"]
        assert (belief.interval, belief.conflicts) == ((1, OPEN_END), ("b",) if stance is Stance.DOUBTFUL else ())


def test_a_negation_ends_its_own_value_or_with_no_object_all():
    tea, jazz = said("a", "tea", 1, relation="likes"), said("b", "jazz", 2, relation="likes")
    one, every = (said("c", value, 3, stance=Stance.NEGATED, relation="likes") for value in ("tea", None))
    assert intervals(tea, jazz, one) == {"a": (1, 3), "b": (2, OPEN_END), "c": (3, OPEN_END)}
    again = said("d", "tea", 4, relation="likes")
    assert intervals(tea, jazz, every, again) == {"a": (1, 3), "b": (2, 3), "c": (3, 4), "d": (4, OPEN_END)}


def test_of_two_values_with_only_an_end_neither_is_lost():
    assert intervals(said("a", "x", 8, end=5), said("b", "y", 9, end=3)) == {
        "a": (UNKNOWN_START, 5),
        "b": (UNKNOWN_START, 3),
    }


def test_other_words_for_one_side_of_a_conflict_decide_it_and_a_repeat_does_not():
    sides, again = [said("a", "x", 2, 1), said("b", "y", 3, 1)], said("c", "x", 4)
    assert intervals(*sides, again)["b"] == (1, OPEN_END)
    assert intervals(*sides, replace(again, key="other words"))["b"] == (1, 4)
