"""An event that the shared process did not take: keep what was said, start that process, and let the host go on."""

import time
from pathlib import Path
from typing import Any

from memgraph_engine.adapters.hooks.client import Letter, NotRunningError, UnansweredError, post
from memgraph_engine.adapters.hooks.events import Answer, Event, host_named
from memgraph_engine.adapters.hooks.folder import Folder
from memgraph_engine.adapters.hooks.launching import Launch
from memgraph_engine.adapters.hosting.wording import describe
from memgraph_engine.errors import MemoryEngineError

# No start is quicker, so a hook with less time does not wait at all.
_QUICKEST_START_SECONDS = 4
_POLL_SECONDS = 0.1


def handle_alone(home: str, letter: Letter, failure: Exception) -> dict[str, Any]:
    host, folder = host_named(letter.host), Folder(Path(home))
    try:
        event = host.read(folder.home, letter)
        if event is None or event.kind in ("alive", "end"):
            return {}
        event.capture(folder)
        if isinstance(failure, NotRunningError):
            return _after_a_start(folder, letter, event)
        answer = folder.failure(letter, event, str(failure))
    except (NotRunningError, UnansweredError) as error:
        answer = folder.failure(letter, event, str(error))
    except (MemoryEngineError, OSError) as error:
        answer = folder.failure(letter, None, describe(error))
    return host.write(letter, answer)


def _after_a_start(folder: Folder, letter: Letter, event: Event) -> dict[str, Any]:
    launch = Launch(folder)
    if event.kind != "tool" and not (event.kind in ("start", "prompt") and event.config.recall):
        return host_named(letter.host).write(letter, Answer())
    waits = letter.seconds >= _QUICKEST_START_SECONDS
    while waits and letter.seconds_left():
        try:
            return post(str(folder.home), letter)
        except NotRunningError:
            if launch.has_failed():
                break
            time.sleep(_POLL_SECONDS)
    raise NotRunningError(launch.state())
