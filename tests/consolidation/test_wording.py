import pytest

from memgraph_engine.consolidation.wording import wording_of


@pytest.mark.parametrize(
    ("one", "other"),
    [("I'm vegetarian.", "i am vegetarian"), ("I really can’t swim!", "I cannot swim"), ("BTW, it is 5.", "It is 5")],
)
def test_the_same_words(one, other):
    assert wording_of(one).words == wording_of(other).words


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The dose is 1.5 mg", "The dose is 15 mg"),
        ("It was -5 outside", "It was 5 outside"),
        ("Rent is $900", "Rent is €900"),
        ("I write C++", "I write C"),
        ("I like jazz", "I don't like jazz"),
        ("Ana owes Rui", "Rui owes Ana"),
        ("Ana is here", "Ana is here?"),
        ("My blood type is A", "My blood type is B"),
        ("我住在北京", "我住在南京"),
    ],
)
def test_different_words(one, other):
    assert wording_of(one).words != wording_of(other).words


@pytest.mark.parametrize(
    ("one", "other", "contradicts"),
    [
        ("The code is 4412", "The code is now 9981", True),
        ("The lift works", "The lift no longer works", True),
        ("The code is 4412", "The code is not 9981", False),
        ("The code is 4412", "The code is now 4412", False),
        ("Room 1 is free", "Room 2 is free", False),
    ],
)
def test_contradiction(one, other, contradicts):
    one, other = wording_of(one), wording_of(other)
    assert (one.frame == other.frame and one.contradicts(other)) is contradicts
