"""How smooth the explorer is on a large memory, in Chromium: python -m benchmarks.explorer HOME USER_ID [--fill N]

The store is HOME's local Neo4j, or the one at MGE_NEO4J_URI. `--fill` first writes that many facts for the user. With
`--cheap-embedder` their vectors come from hashing, which needs a store that has no vectors of another embedder.
`--only-expand` times nothing but a click on the busiest entity, in the page and in the engine.
"""

import argparse
import queue
import shutil
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright

from benchmarks.hashed_words import HashedWords
from benchmarks.town import Town, made_up_name
from memgraph_engine import Memory, Settings
from memgraph_engine.adapters.http import running
from memgraph_engine.adapters.http.service import Service
from memgraph_engine.downloads import page_libraries

GRAPH = "document.getElementById('graph')._cyreg?.cy"
STEPS = 10
WARM_UP = 20
HEADING = """| Action | Start to shown, median / worst (ms) | Frame gap, median / p95 / worst (ms) | Entities drawn |
|---|---|---|---|"""
# The gaps between frames, which show for how long the page did not respond.
WATCH_FRAMES = """
window.gaps = [];
requestAnimationFrame(function frame(at) {
  if (window.lastFrame) gaps.push(at - lastFrame);
  window.lastFrame = at;
  requestAnimationFrame(frame);
});
"""
SETTLED = f"""() => new Promise(function check(done) {{
  const busy = document.querySelector('[aria-busy=true]') || !{GRAPH};
  busy ? setTimeout(check, 10, done) : done();
}})"""


def fill(memory: Memory, user_id: str, facts: int) -> None:
    """A town, and a fifth of the facts on one hub, the user; told over five years."""
    town = Town(facts - facts // 5)
    own = [("likes", f"{made_up_name(number)} tea") for number in range(facts // 5)]
    own[:: len(own) // 4 + 1] = [("lives in", city) for city in ("Lisbon", "Berlin", "Oslo", "Lima")]
    calls = [{"subject": "me", "predicate": "sister", "object": town.ask(1).path[0][0], "user_id": user_id}]
    for number, call in enumerate(town.calls(user_id)):
        calls.append(call)
        if number % 4 == 0 and number // 4 < len(own):
            predicate, value = own[number // 4]
            calls.append({"subject": "me", "predicate": predicate, "object": value, "user_id": user_id})
    start, step = datetime(2020, 1, 1, tzinfo=UTC), timedelta(days=5 * 365) / len(calls)
    memory.add_facts({**call, "timestamp": start + number * step} for number, call in enumerate(calls))


@contextmanager
def serving(service: Service) -> Iterator[str]:
    listening, stop = queue.Queue(), threading.Event()
    options = {"port": 0, "on_listening": listening.put, "stop": stop}
    server = threading.Thread(target=running.serve, args=[service], kwargs=options)
    server.start()
    try:
        yield listening.get(timeout=60).url
    finally:
        stop.set()
        server.join()


def check_no_problem(page: Page, name: str) -> None:
    if problem := page.locator("#toast").text_content() or "".join(page.locator(".problem").all_text_contents()):
        raise SystemExit(f"{name}: the page says: {problem}")


def measure(page: Page, name: str, action: Callable[[], object], times: int) -> None:
    page.evaluate("window.gaps = []")
    waits = []
    for _ in range(times):
        started = time.perf_counter()
        action()
        page.evaluate(SETTLED)
        waits.append(1000 * (time.perf_counter() - started))
        page.wait_for_timeout(300)  # Its animation counts among the frames.
    check_no_problem(page, name)
    gaps, nodes = sorted(page.evaluate("gaps")), page.evaluate(f"{GRAPH}.nodes().length")
    frames = f"{statistics.median(gaps):.0f} / {gaps[int(0.95 * len(gaps))]:.0f} / {gaps[-1]:.0f}"
    print(f"| {name} | {statistics.median(waits):.0f} / {max(waits):.0f} | {frames} | {nodes} |", flush=True)


def explore(page: Page, link: str, question: str) -> None:
    def drag(selector: str, start: float, end: float, height: float) -> None:
        box = page.locator(selector).bounding_box()
        page.mouse.move(box["x"] + start * box["width"], box["y"] + height * box["height"])
        page.mouse.down()
        page.mouse.move(box["x"] + end * box["width"], box["y"] + height * box["height"], steps=40)
        page.mouse.up()

    def ask() -> None:
        page.locator("#question").fill(question)
        page.keyboard.press("Enter")

    valid, record = page.locator("#validAt"), page.locator("#knownAt")
    print(HEADING)
    measure(page, "Open the page, first time", lambda: page.goto(link), 1)
    measure(page, "Open the page", page.reload, 3)
    measure(page, "Step the valid time", lambda: valid.press("ArrowLeft"), STEPS)
    measure(page, "Drag the valid time, in 40 moves", lambda: drag("#validAt", 0.1, 0.999, 0.5), 2)
    measure(page, "Step the record time", lambda: record.press("ArrowLeft"), STEPS)
    measure(page, "Drag the record time, in 40 moves", lambda: drag("#knownAt", 0.1, 0.999, 0.5), 2)
    measure(page, "Pan, in 40 moves", lambda: drag("#graph", 0.02, 0.1, 0.1), 2)
    measure(page, "Ask", ask, 3)
    measure(page, "Expand the busiest entity", lambda: expand(page), 3)


def expand(page: Page) -> None:
    page.evaluate(f"{GRAPH}.nodes('[?hasMore]').max(node => node.degree()).ele.emit('tap') && null")


def only_expand(page: Page, link: str, memory: Memory, user_id: str) -> None:
    """Each click is the first after the page has opened, so that all draw as much."""
    engine, shown = [], []
    for _ in range(WARM_UP + STEPS):
        started = time.perf_counter()
        memory.explore.graph(user_id=user_id, around=["me"])
        memory.explore.entity("me", user_id=user_id)
        engine.append(1000 * (time.perf_counter() - started))
    page.goto(link)
    for _ in range(STEPS):
        page.evaluate(SETTLED)
        page.wait_for_timeout(300)
        started = time.perf_counter()
        expand(page)
        page.evaluate(SETTLED)
        shown.append(1000 * (time.perf_counter() - started))
        check_no_problem(page, "Expand")
        page.reload()
    print("| Expand the busiest entity | Median / worst (ms) |\n|---|---|")
    for name, waits in (("The engine's two reads", engine[WARM_UP:]), ("From the click until shown", shown)):
        print(f"| {name} | {statistics.median(waits):.0f} / {max(waits):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("user_id")
    parser.add_argument("--fill", type=int, default=0, metavar="N", help="at least 100")
    parser.add_argument("--cheap-embedder", action="store_true")
    parser.add_argument("--only-expand", action="store_true")
    parser.add_argument("--question", default="Where does my sister live?")
    parser.add_argument("--screenshot", type=Path)
    arguments = parser.parse_args()
    program = shutil.which("chromium") or shutil.which("google-chrome") or parser.error("Chromium is not on PATH.")
    settings = Settings(home=arguments.home, llm_base_url=None)
    page_libraries.install(settings)
    memory = Memory(settings, embedder=HashedWords() if arguments.cheap_embedder else None)
    if arguments.fill:
        fill(memory, arguments.user_id, max(arguments.fill, 100))
    memory.server.load_models()
    print(f"{memory.stats(user_id=arguments.user_id)['memories']:,} memories\n")
    service = Service(settings, memory)
    with serving(service) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(WATCH_FRAMES)
        fragment = urlencode({"ticket": service.keys.ticket(), "user_id": arguments.user_id})
        link = f"{url}/explorer/#{fragment}"
        if arguments.only_expand:
            only_expand(page, link, memory, arguments.user_id)
        else:
            explore(page, link, arguments.question)
        if arguments.screenshot:
            page.screenshot(path=arguments.screenshot)


if __name__ == "__main__":
    main()
