"""What `hermes memory status` and `hermes memgraph status` say. Asking starts and downloads nothing."""

from concurrent import futures
from typing import TYPE_CHECKING, Any

from memgraph_engine.adapters.hermes import host
from memgraph_engine.adapters.hermes.config import Config, Home, load_config
from memgraph_engine.adapters.hermes.identity import Origin, user_of
from memgraph_engine.adapters.hermes.installing.release import unmet_requirements
from memgraph_engine.adapters.hosting.patience import in_background
from memgraph_engine.adapters.hosting.wording import describe
from memgraph_engine.adapters.inbox import Inbox
from memgraph_engine.errors import MemoryEngineError

if TYPE_CHECKING:
    from memgraph_engine import Memory, Settings

PROBLEM = "problem"
_CHECK_SECONDS = 15


def unavailable_reason(home: Home) -> str:
    """Empty if the provider can work. It does not ask Neo4j: turns are kept through an outage."""
    if unmet := unmet_requirements():
        return f"Hermes's Python lacks {', '.join(unmet)}. Run `hermes memory setup memgraph`."
    try:
        load_config(home)
    except (MemoryEngineError, OSError) as error:
        return describe(error)
    return ""


def local_user(home: Home, config: Config, settings: "Settings") -> str:
    return user_of(Origin("cli", "", home.profile), config, settings.user_id)


def report(home: Home) -> dict[str, Any]:
    """It has the key PROBLEM only if something needs attention."""
    if reason := unavailable_reason(home):
        return {PROBLEM: reason}
    from memgraph_engine import Memory

    config, inbox = load_config(home), Inbox(home.inbox)
    try:
        settings = host.current_settings(config)
        memory = Memory(settings)
    except MemoryEngineError as error:
        return {PROBLEM: str(error)}
    user_id = local_user(home, config, settings)
    reads = config.host_model and host.HostModel.find() is not None
    found: dict[str, Any] = {
        "user": user_id,
        "recall": f"on, up to {config.budget} characters a turn" if config.recall else "off",
        **({"lane": config.lane} if config.lane else {}),
        "capture": "on" if config.capture else "off",
        "extraction": "local, then Hermes's model" if reads else "local only",
        "settings": str(home.config_file),
        "inbox": f"{len(inbox.waiting())} waiting",
    }
    job = in_background(lambda: _engine_report(memory, user_id))
    answered = futures.wait([job], _CHECK_SECONDS).done
    found |= job.result() if answered else {PROBLEM: f"Neo4j did not answer within {_CHECK_SECONDS} s."}
    if failed := inbox.failed():
        problem = f"{len(failed)} turn(s) in {inbox.failed_folder} were refused, and are tried again at each start."
        found[PROBLEM] = f"{found.get(PROBLEM, '')} {problem} Hermes's logs/errors.log has the cause.".strip()
    return found


def _engine_report(memory: "Memory", user_id: str) -> dict[str, Any]:
    try:
        server, checks = memory.server.status(), memory.server.checks()["results"]
        state = server["state"]
        place = server["uri"] if state == "external" else f"local, {state}, in {server['home']}"
        found: dict[str, Any] = {"database": f"{place}{'; it starts with Hermes' if state == 'stopped' else ''}"}
        found |= {check["name"]: check["detail"] for check in checks if check["name"] == "models"}
        if faults := [f"{check['detail']} {check['remedy']}" for check in checks if not check["ok"]]:
            return found | {PROBLEM: " ".join(faults)}
        if state in ("running", "external"):
            counts = memory.stats(user_id=user_id)
            found["memories"] = f"{counts['current']} current, {counts['conflicts']} in conflict, {counts['held']} held"
        return found
    except MemoryEngineError as error:
        return {PROBLEM: str(error)}
    finally:
        memory.close()
