"""Fixtures that the whole suite shares, beside the Neo4j of conftest.py."""
