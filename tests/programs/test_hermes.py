from tests.hermes.harness import Driver
from tests.programs.harness import FIFTY_PROMPTS, IN_PASSING


def test_a_rule_told_in_passing_reaches_the_model_fifty_prompts_and_a_restart_later(hermes, user):
    with Driver(hermes) as driver:
        driver("terminal", "chat", user)
        for text in (IN_PASSING, *FIFTY_PROMPTS):
            driver("say", "chat", text)
    assert "never push straight to main" in hermes.say("The fix looks good, ship it.").system
