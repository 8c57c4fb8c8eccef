import pytest


@pytest.fixture
def tell(memory, user):
    """States a fact of Ana for the test's user, and gives the one result."""

    def state(value, predicate="lives_in", subject="Ana", **more):
        (written,) = memory.add_fact(subject, predicate, value, **{"user_id": user, **more})["results"]
        return written

    return state


@pytest.fixture
def listed(memory, user):
    """The texts that get_all gives for the test's user."""
    return lambda **more: [row["memory"] for row in memory.get_all(**{"user_id": user, **more})["results"]]
