def test_reset_erases_lanes(memory, user, empty_store):
    memory.register_lane("ops", user_id=user, persona="on-call engineer")
    memory.reset()
    assert memory.lanes.list(user_id=user) == {"results": []}
