import uuid

import pytest

from tests.cli.runner import mge  # noqa: F401
from tests.lanes.household import FACTS, PERSONAS


@pytest.fixture(scope="package")
def sam(memory):
    """A user with three agents. Tests only read it."""
    user = f"u-{uuid.uuid4().hex[:10]}"
    for name, persona in PERSONAS.items():
        memory.register_lane(name, user_id=user, persona=persona)
    memory.add_many({"messages": text, "infer": False, "user_id": user} for texts in FACTS.values() for text in texts)
    return user
