"""Runs in Hermes's Python. Each line of input names a function below; each line of output is its result."""

import json
import os
import sys
import traceback
from contextlib import contextmanager

AGENTS = {}
TERMINALS = {}
HOMES = {}
WARNINGS = []


def terminal(name, user, resume=None):
    """The object behind `hermes chat`, which also takes slash commands."""
    from cli import HermesCLI

    os.environ["MGE_USER_ID"] = user
    session = TERMINALS[name] = HermesCLI(resume=resume)
    assert session._ensure_runtime_credentials()
    assert session._init_agent()
    AGENTS[name] = session.agent
    return session.session_id


def agent(name, user, home=None, **origin):
    """An agent as the gateway builds one. With `home`, under that profile's scope, as when profiles are multiplexed."""
    from hermes_cli.config import load_config
    from hermes_state import SessionDB
    from run_agent import AIAgent

    os.environ["MGE_USER_ID"] = user
    HOMES[name] = home
    TERMINALS.pop(name, None)
    with profile(home):
        model = load_config()["model"]
        AGENTS[name] = AIAgent(
            base_url=model["base_url"],
            api_key="dummy",
            model=model["default"],
            provider="custom",
            quiet_mode=True,
            enabled_toolsets=["memory"],
            session_db=SessionDB(),
            status_callback=lambda kind, text: WARNINGS.append(text) if kind == "warn" else None,
            **origin,
        )
    return AGENTS[name].session_id


@contextmanager
def profile(home):
    from agent import secret_scope
    from hermes_constants import reset_hermes_home_override, set_hermes_home_override

    if home is None:
        yield
        return
    tokens = (
        set_hermes_home_override(home),
        secret_scope.set_secret_scope(secret_scope.build_profile_secret_scope(home)),
    )
    try:
        yield
    finally:
        reset_hermes_home_override(tokens[0])
        secret_scope.reset_secret_scope(tokens[1])


def say(name, text):
    """Returns straight after `sync_turn`."""
    if name in TERMINALS:
        TERMINALS[name].chat(text)
        AGENTS[name] = TERMINALS[name].agent
    else:
        with profile(HOMES[name]):
            AGENTS[name].run_conversation(text)
    assert AGENTS[name]._memory_manager.flush_pending(60)


def slash(name, command):
    TERMINALS[name].process_command(command)
    assert AGENTS[name]._memory_manager.flush_pending(60)
    return TERMINALS[name].session_id


def hook(name, method, *arguments, **options):
    return getattr(AGENTS[name]._memory_manager.get_provider("memgraph"), method)(*arguments, **options)


def close(name):
    """An exit waits only so long for the inbox, which on a busy machine is not enough. A tool call drains it."""
    hook(name, "handle_tool_call", "memory_status", {})
    AGENTS.pop(name).shutdown_memory_provider([])


def warnings():
    found, WARNINGS[:] = list(WARNINGS), []
    return found


def panel():
    from plugins.memory.config_schema import get_provider_config_schema

    return {field.key: field.default for field in get_provider_config_schema("memgraph").fields if not field.is_secret}


def main():
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for line in requests:
        command, arguments, options = json.loads(line)
        try:
            reply = {"result": globals()[command](*arguments, **options)}
        except Exception:
            reply = {"error": traceback.format_exc()}
        sys.stdout.flush()
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
