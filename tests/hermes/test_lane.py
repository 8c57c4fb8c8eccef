def test_a_lane_fences_recall_the_system_prompt_and_the_tools(driver, memory, user):
    memory.register_lane("trips", user_id=user, persona="travel agent")
    for text in ("My name is Samira.", "My dog is called Pickle.", "I always fly from Gatwick."):
        memory.add(text, user_id=user)
    driver.hermes.configure(lane="trips", capture=False)
    driver("agent", "chat", user, platform="cli")

    outside = driver.say("chat", "What is my dog called?")
    assert "Samira" in outside.system
    assert "Pickle" not in outside.whole
    assert "Gatwick" in driver.say("chat", "Which airport do I use?").recalled
    found = driver("hook", "chat", "handle_tool_call", "memory_search", {"query": "dog"})
    assert "Gatwick" in found
    assert "Pickle" not in found
    driver("close", "chat")
