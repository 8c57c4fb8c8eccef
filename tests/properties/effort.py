"""Seeded settings for property tests. MGE_TEST_EFFORT=20 runs twenty times as many examples."""

import os

from hypothesis import HealthCheck, settings


def seeded(examples, **more):
    return settings(
        max_examples=examples * int(os.environ.get("MGE_TEST_EFFORT", "1")),
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        **more,
    )
