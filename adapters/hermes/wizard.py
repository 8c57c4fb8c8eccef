"""`hermes memory setup memgraph`: a few optional questions, the downloads, a check, and only then the switch."""

import getpass
import importlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.hermes import host, status
from memgraph_engine.adapters.hermes.config import NAME, Home, load_config, save_config
from memgraph_engine.adapters.hermes.installing import packages, release
from memgraph_engine.adapters.hosting.wording import describe
from memgraph_engine.errors import MemoryEngineError

QUESTIONS: tuple[dict[str, Any], ...] = (
    {
        "key": "host_model",
        "description": "Let Hermes's model read conversations in the background (about 16,000 tokens for 100 messages)",
        "default": "yes",
        "choices": ["yes", "no"],
    },
    {
        "key": "neo4j_uri",
        "description": "Address of your own Neo4j (leave empty to run a local one)",
        "env_var": "MGE_NEO4J_URI",
    },
    {
        "key": "neo4j_password",
        "description": "Password of that Neo4j",
        "secret": True,
        "env_var": "MGE_NEO4J_PASSWORD",
    },
)


def set_up(home: Home, hermes_config: dict[str, Any]) -> None:
    """With no terminal it asks nothing, and the settings stay as they are."""
    from hermes_cli.config import save_config as save_hermes_config

    try:
        if release.unmet_requirements():
            print("  Installing the engine's dependencies beside Hermes...", flush=True)
            packages.add_requirements(Path(sys.executable), home.root)
            importlib.invalidate_caches()
        if sys.stdin and sys.stdin.isatty():
            _ask(home)
        print("  Downloading what is missing, and trying the memory...", flush=True)
        _try_memory(home)
        earlier = hermes_config["memory"].get("provider") or ""
        if earlier != NAME:
            home.ours.mkdir(mode=0o700, exist_ok=True)
            home.previous_provider.write_text(earlier, encoding="utf-8")
    except (MemoryEngineError, OSError) as error:
        raise SystemExit(f"error: {describe(error)} The memory provider was not changed.") from None
    hermes_config["memory"]["provider"] = NAME
    save_hermes_config(hermes_config)
    print(f"  Memory provider: {NAME}{f', in place of {earlier}' if earlier not in ('', NAME) else ''}.")


def save_answers(home: Home, answers: Mapping[str, Any]) -> None:
    """An answer that stands for a variable goes to Hermes's .env, and never into our own file."""
    from hermes_cli.config import save_env_value

    variables = {question["key"]: question["env_var"] for question in QUESTIONS if "env_var" in question}
    save_config(home, {key: value for key, value in answers.items() if key not in variables})
    for key, variable in variables.items():
        if answers.get(key):
            save_env_value(variable, answers[key])


def _ask(home: Home) -> None:
    from agent.secret_scope import get_secret

    model, address, password = QUESTIONS
    default = "yes" if load_config(home).host_model else "no"
    answer = input(f"  {model['description']} [{default}]: ").strip().lower() or default
    answers = {model["key"]: {"y": "yes", "n": "no"}.get(answer, answer)}
    known = get_secret(address["env_var"])
    question = "Address of your own Neo4j (leave empty to keep the present one)" if known else address["description"]
    if uri := input(f"  {question}: ").strip():
        answers |= {address["key"]: uri, password["key"]: getpass.getpass(f"  {password['description']}: ")}
    save_answers(home, answers)


def _try_memory(home: Home) -> None:
    """It also leaves the schema made and Python's modules compiled, so that the first turn pays for neither."""
    from memgraph_engine import Memory

    config = load_config(home)
    settings = host.current_settings(config)
    with Memory(settings) as memory:
        memory.server.install()
        memory.server.load_models()
        memory.recall("Where do I live?", user_id=status.local_user(home, config, settings))
