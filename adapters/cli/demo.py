"""`mge demo`: plain sentences into the real engine, and its answers."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memgraph_engine.adapters.cli.demo_story import STORY, Asked, Scene
from memgraph_engine.adapters.cli.options import AsJson
from memgraph_engine.adapters.cli.output import Styled, bold, dim, note, print_json, say, warn
from memgraph_engine.adapters.cli.rows import path_in_words, period
from memgraph_engine.errors import MemoryEngineError

if TYPE_CHECKING:
    from memgraph_engine import Memory
    from memgraph_engine.results import Answer

app = typer.Typer()

_MARGIN = " " * 14


@app.command()
def demo(
    keep: Annotated[bool, typer.Option("--keep", help="Keep the demo's memories, to explore them.")] = False,
    as_json: AsJson = False,
) -> None:
    """Watch chat become a prompt's block and a graph.

    It uses no LLM, and a user of its own, who is erased afterwards.
    """
    from memgraph_engine import Memory, Settings

    user_id = f"demo-{os.urandom(4).hex()}"
    with Memory(Settings(llm_base_url=None, llm_model=None, llm_api_key=None)) as memory:
        note(dim("Starting Neo4j and the local models. The first run downloads them."))
        memory.stats(user_id=user_id)  # If Neo4j cannot be reached, there is nothing to erase either.
        try:
            scenes = [_play(memory, user_id, scene, quiet=as_json) for scene in STORY]
        finally:
            if not keep:
                _erase(memory, user_id)
    if as_json:
        print_json({"user_id": user_id, "kept": keep, "scenes": scenes})
    elif keep:
        say("\nThe memories are kept. Try ", bold(f"mge timeline user --user-id {user_id}"))
        say("and erase them with ", bold(f"mge delete-all --user-id {user_id}"))
    else:
        say("\nNow your own: ", bold('mge add "I live in Lisbon"'), ", then ", bold('mge ask "Where do I live?"'))


def _play(memory: "Memory", user_id: str, scene: Scene, *, quiet: bool) -> dict[str, Any]:
    told, asked = [], []
    if not quiet:
        say()
        say(bold(scene.title, "blue"))
    for line in scene.told:
        result = memory.add(line.text, user_id=user_id, timestamp=line.on)
        told.append({"text": line.text, "timestamp": line.on, **result})
        if not quiet:
            say(dim(f"  {line.on}  "), f'"{line.text}"')
    for line_asked in scene.asked:
        times: dict[str, Any] = {"reference_date": line_asked.as_of, "known_at": line_asked.known_at}
        answer = memory.chat(line_asked.question, user_id=user_id, **times)
        asked.append({"question": line_asked.question, **times, **answer})
        if not quiet:
            _describe(line_asked, answer)
    tasks = [{"task": task, **memory.recall(task, user_id=user_id)} for task in scene.tasks]
    for one in () if quiet else tasks:
        say(dim("  task".ljust(len(_MARGIN))), str(one["task"]))
        for text in str(one["text"]).splitlines():
            say(_MARGIN, Styled(text, "green"))
    return {"title": scene.title, "told": told, "asked": asked, "tasks": tasks}


def _describe(asked: Asked, answer: "Answer") -> None:
    when = f"  --as-of {asked.as_of}" if asked.as_of else f"  --known-at {asked.known_at}" if asked.known_at else ""
    say(dim("  ask".ljust(len(_MARGIN))), asked.question, Styled(when, "cyan"))
    if answer["abstained"]:
        say(_MARGIN, bold(answer["answer"], "yellow"))
        return
    best = answer["results"][0]
    say(_MARGIN, bold(answer["answer"], "yellow" if best["conflicts"] else "green"), dim(f"  ({period(best)})"))
    if len(best["path"]) > 1:
        say(_MARGIN, dim(path_in_words(best["path"])))


def _erase(memory: "Memory", user_id: str) -> None:
    try:
        memory.delete_all(user_id=user_id)
    except MemoryEngineError:
        warn(f"The demo's memories could not be erased. Run `mge delete-all --user-id {user_id}` later.")
        raise
