from tests.store.other_tools import IS_THEIRS, check_left_alone


def test_nothing_of_graphiti_or_mem0_is_changed_found_or_exported(empty_store, neo4j_settings, cypher, user, tmp_path):
    try:
        check_left_alone(neo4j_settings, cypher, user, tmp_path / "copy.jsonl")
    finally:
        cypher(f"MATCH (node) WHERE {IS_THEIRS} DETACH DELETE node", user=user)
