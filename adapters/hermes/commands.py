"""`hermes memgraph ...`: mge's own commands, on this profile's memory."""

import os
from collections.abc import Sequence

from memgraph_engine.adapters.hermes import host, status
from memgraph_engine.adapters.hermes.config import AGENT_ID, Home, load_config
from memgraph_engine.adapters.hosting.wording import describe, poor_reply
from memgraph_engine.errors import InvalidInputError, MemoryEngineError


def run(action: str, arguments: Sequence[str]) -> int:
    """Gives the exit code."""
    home = host.current_home()
    if reason := status.unavailable_reason(home):
        raise SystemExit(f"error: {reason}")
    from memgraph_engine.adapters.cli import app, output

    try:
        if action == "status":
            return _show_status(home, arguments)
        if not {"-h", "--help"} & set(arguments) and _prepare(home, retry=[action, *arguments] == ["review", "retry"]):
            return 0
    except (MemoryEngineError, OSError) as error:
        output.error(describe(error))
        return 1
    return app.run([action, *arguments])


def _show_status(home: Home, arguments: Sequence[str]) -> int:
    from memgraph_engine.adapters.cli import output

    if unknown := [argument for argument in arguments if argument != "--json"]:
        raise InvalidInputError(f"status takes only --json, not {unknown[0]!r:.40}.")
    report = status.report(home)
    if arguments:
        output.print_json(report)
    else:
        for name, value in report.items():
            output.say(output.dim(f"{name:<12}"), str(value))
    return int(status.PROBLEM in report)


def _prepare(home: Home, *, retry: bool) -> bool:
    """Drain the inbox and point mge at this profile. True if `retry` has done all that was asked."""
    from memgraph_engine import Memory
    from memgraph_engine.adapters.cli import output
    from memgraph_engine.adapters.inbox import Inbox, drain

    config = load_config(home)
    settings = host.current_settings(config)
    # mge reads the environment, which Hermes has filled from the profile's .env.
    os.environ["MGE_USER_ID"] = user_id = status.local_user(home, config, settings)
    with Memory(settings) as memory:
        drain(Inbox(home.inbox), memory)
    if not (retry and config.host_model and (model := host.HostModel.find())):
        return False
    with Memory(settings, llm=model) as memory:
        items = [item for item in memory.review.list(user_id=user_id)["results"] if item["reason"].endswith("_failed")]
        # In few calls. It leaves what has failed too often.
        if failure := poor_reply(memory.log.read(user_id=user_id, agent_id=AGENT_ID)):
            raise MemoryEngineError(failure)
        left = {item["id"] for item in memory.review.list(user_id=user_id)["results"]}
        for item in items:
            if item["id"] in left and (warnings := memory.review.accept(item["id"]).get("warnings")):
                raise MemoryEngineError(warnings[0])
    output.say(f"{len(items)} message(s) were read again.")
    return True
