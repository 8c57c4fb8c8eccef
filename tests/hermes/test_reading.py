"""How the provider reads who is speaking, what they said, and its own settings."""

import pytest

from memgraph_engine import InvalidInputError
from memgraph_engine.adapters.hermes.config import Config, Home, engine_settings, load_config, save_config
from memgraph_engine.adapters.hermes.identity import Origin, user_of
from memgraph_engine.adapters.hermes.own_words import own_words


@pytest.mark.parametrize(
    ("origin", "config", "user_id"),
    [
        (Origin("tui", "s"), Config(), "me"),
        (Origin("cli", "s", "work"), Config(), "profile/work/me"),
        (Origin("cli", "s", "work"), Config(share_profile=True), "me"),
        (Origin("telegram", "s", account="7", chat_type="dm"), Config(), "telegram:7"),
        (Origin("telegram", "s", account="7"), Config(my_accounts=("telegram:7",)), "me"),
        (Origin("telegram", "s", account="8"), Config(my_accounts=("telegram:7", "telegram")), "telegram:8"),
        (Origin("slack", "s", "default", "7", "c:1", "group"), Config(my_accounts=("slack:7",)), "slack/group/c%3A1:7"),
        (Origin("api_server", "s", session_key="k"), Config(), "api_server/session:k"),
        (Origin("webhook", "s"), Config(), "webhook/session:s"),
    ],
)
def test_whose_memory(origin, config, user_id):
    assert user_of(origin, config, "me") == user_id


@pytest.mark.parametrize(
    ("message", "in_group", "kept"),
    [
        ("[draft] I live in Porto.", False, "[draft] I live in Porto."),
        ("[Bo] I keep bees.\n\n[New message]\n[Ana] I live in Porto.", True, "I live in Porto."),
        ('[Replying to: "I keep [many] bees."]\n\n[Ana] I live in Porto.', True, "I live in Porto."),
        ("[Note: model was just switched from a to b.]\n\n[1 image] I live in Porto.", False, "I live in Porto."),
        ("I live in Porto.\n\n--- Attached Context ---\n\nI keep bees.", False, "I live in Porto."),
        ("[IMPORTANT: Background process 7 completed. Output: I keep bees.]", False, ""),
        ('[IMPORTANT: The user has invoked the "x" skill.]\nI keep bees.', False, ""),
        (
            '[IMPORTANT: The user has invoked the "x" skill.]\nThe user has provided the following instruction'
            " alongside the skill invocation: I live in Porto.\n\n[Runtime note: none]",
            False,
            "I live in Porto.",
        ),
    ],
)
def test_only_the_users_own_words_are_kept(message, in_group, kept):
    assert own_words(message, in_group=in_group) == kept


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_are_read_as_people_and_the_panel_save_them(tmp_path, encoding):
    home = Home(tmp_path)
    home.ours.mkdir()
    home.config_file.write_text('{"recall": "No",\r\n "budget": "800", "floor": 0.6}', encoding=encoding)
    save_config(home, {"my_accounts": "telegram:7, cron"})
    config = load_config(home)
    assert config == Config(recall=False, budget=800, floor=0.6, my_accounts=("telegram:7", "cron"))
    assert engine_settings(config, {}.get).quality_floor == 0.6


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"recall": ', "is not JSON"),
        ("[]", "must hold a JSON object"),
        ('{"captur": false}', "no setting 'captur'"),
        ('{"capture": "maybe"}', "capture must be true or false"),
        ('{"budget": 50000}', "budget must be a number from 200 to 9000"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, content, cause):
    home = Home(tmp_path)
    home.ours.mkdir()
    home.config_file.write_text(content)
    with pytest.raises(InvalidInputError, match=cause):
        load_config(home)


def test_a_secret_comes_only_from_the_profile_and_no_other_model_is_used(monkeypatch):
    monkeypatch.setenv("MGE_NEO4J_PASSWORD", "another profile's")
    monkeypatch.setenv("MGE_LLM_BASE_URL", "http://models.invalid/v1")
    settings = engine_settings(Config(), {"MGE_USER_ID": "ana"}.get)
    assert (settings.user_id, settings.neo4j_password, settings.llm_base_url) == ("ana", None, None)
