from tests.hooks.harness import wait_for_inbox


def test_what_is_told_to_one_agent_reaches_the_models_of_the_others(hermes, claude, openclaw, home, memory, user):
    claude.mge("install", "claude-code", "--yes")
    openclaw.mge("install", "openclaw", "--yes")

    # The dentist is in no snapshot, so only a recall can bring it.
    hermes.say("My dentist is Dr Farrell.")
    memory.recall("Who is my dentist?", user_id=user)  # A new Neo4j's first recall outlasts a hook's wait.
    assert "My dentist is Dr Farrell." in claude.say("Who is my dentist? I drive a Volvo V60.")
    wait_for_inbox(home)
    asked = openclaw.say("Who is my dentist, and what car do I drive? I am allergic to walnuts.")
    assert "My dentist is Dr Farrell." in asked
    assert "I drive a Volvo V60." in asked
    wait_for_inbox(home)

    hermes.model.default = "Okay."
    assert "Volvo V60" in hermes.say("What car do I drive?").recalled
    assert "walnuts" in hermes.say("What am I allergic to?").system, "an allergy is standing"
    assert "walnuts" in claude.say("What am I allergic to?", project="birch")
