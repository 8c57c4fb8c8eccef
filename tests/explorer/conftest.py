"""One server and one Chromium for all tests of the page."""

import queue
import shutil
import threading
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from memgraph_engine.adapters.http import running
from memgraph_engine.adapters.http.service import Service
from memgraph_engine.downloads import page_libraries

expect.set_options(timeout=30_000)

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def service(neo4j_settings, tmp_path_factory):
    settings = neo4j_settings.model_copy(update={"home": tmp_path_factory.mktemp("explorer")})
    page_libraries.install(settings)
    return Service(settings)


@pytest.fixture(scope="package")
def url(service):
    listening, stop = queue.Queue(), threading.Event()
    options = {"port": 0, "on_listening": listening.put, "stop": stop}
    server = threading.Thread(target=running.serve, args=[service], kwargs=options, daemon=True)
    server.start()
    yield listening.get(timeout=60).url
    stop.set()
    server.join()


# Not for the session: Playwright keeps an event loop running in this thread, which other folders' tests would meet.
@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, (*names, playwright.chromium.executable_path))), None)
        if program is None:
            pytest.fail("The explorer's tests need Chromium or Chrome. `scripts/test` gets one.")
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, url):
    """It fails the test if a script throws, the policy is broken, or a request goes elsewhere."""
    context = browser.new_context(viewport={"width": 1200, "height": 760}, reduced_motion="reduce")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    context.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def visit(page, url, service):
    def visit(user_id, ticket=None):
        page.goto(f"{url}/explorer/#{urlencode({'ticket': ticket or service.keys.ticket(), 'user_id': user_id})}")
        return page

    return visit
