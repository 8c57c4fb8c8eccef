import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from memgraph_engine import AsyncMemory, Memory, Settings
from memgraph_engine.adapters.cli import app
from scripts import reference

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))
MGE = typer.main.get_command(app.build())

every_page = pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *PAGES], ids=lambda page: page.name)


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def examples(name):
    return re.findall(r"```python\n(.*?)```", read(name), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", re.sub(r"```.*?```", "", read(page), flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def public_names(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_the_reference_is_what_the_code_gives():
    assert read("docs/reference.md") == reference.render(), "Run `python scripts/reference.py`."


def test_every_setting_is_listed():
    listed = set(re.findall(r"`MGE_(\w+)[`=]", read("docs/reference.md")))
    assert listed >= {name.upper() for name in Settings.model_fields}


def test_every_call_is_described_and_has_an_async_form():
    names, page = public_names(Memory()), read("docs/reference.md") + read("docs/python.md")
    assert [name for name in names if not re.search(rf"[`.]{name}\b", page)] == []
    assert public_names(AsyncMemory()) == names


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in read("README.md")] == []


@every_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_pages_that_the_code_names_exist():
    folders = ("adapters", "benchmarks", "memgraph_engine", "scripts")
    files = [ROOT / "docker/compose.yaml", *(file for folder in folders for file in (ROOT / folder).rglob("*.py"))]
    assert {name for file in files for name in re.findall(r"docs/([\w-]+\.md)", read(file))} <= {p.name for p in PAGES}


@every_page
def test_the_commands_that_are_shown_exist_with_their_options(page):
    for line in re.findall(r"(?:`|^ *|uv run )mge ([a-z][^`#&\n]*)", read(page), re.MULTILINE):
        command, words = MGE, re.sub(r"\"[^\"]*\"|'[^']*'", "TEXT", line).split()
        while words and re.fullmatch(r"[a-z][\w-]*", words[0]) and hasattr(command, "commands"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        options = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
        assert set(re.findall(r"--[\w-]+", " ".join(words))) <= options | {"--help"}, line


def test_the_readmes_examples_print_what_they_say(neo4j_env, empty_store):
    script = "\n".join(examples("README.md"))
    promised = re.findall(r"^(?:\s*print.*  )?# (.*)$", script, re.MULTILINE)
    run = subprocess.run([sys.executable, "-c", script], env=neo4j_env, capture_output=True, text=True, check=True)
    assert promised
    assert run.stdout.splitlines() == promised


@pytest.fixture
def run_example(memory, neo4j_env, user, monkeypatch):
    """Runs an example of a page for a user of its own, and gives the values of its bare calls, or its output."""
    for name, value in neo4j_env.items():
        monkeypatch.setenv(name, value)

    def run(page, number=0):
        values = []
        script = re.sub(r'user_id="\w+"', f"user_id={user!r}", examples(f"docs/{page}")[number])
        script = re.sub(r"^(memory\..*\))(  # .*)?$", r"print(\1)", script, flags=re.MULTILINE)
        exec(script, {"memory": memory, "print": lambda *shown: values.append(shown[-1])})
        return values

    return run


def test_the_first_example_of_the_api(run_example):
    assert run_example("python.md") == ["Oslo"]


def test_the_example_of_the_two_clocks(run_example):
    held = [[row["claims"][0]["object"] for row in found["results"]] for found in run_example("ideas.md")[2:]]
    assert held == [[town] for town in re.findall(r"  # (\w+)", examples("docs/ideas.md")[0])]


def test_the_example_of_lanes(run_example):
    trips, ops = run_example("organising.md")[-2:]
    assert ([row["memory"] for row in trips["results"]], ops["results"]) == (["I avoid overnight flights"], [])


def test_the_example_of_knowledge(run_example):
    _, found = run_example("organising.md", 1)
    assert "27 days" in found
