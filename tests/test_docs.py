import re
import subprocess
import sys
from pathlib import Path

import pytest

from memgraph_engine import AsyncMemory, Memory, Settings

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def public_names(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_every_setting_is_listed():
    listed = set(re.findall(r"`MGE_(\w+)`", read("docs/settings.md")))
    assert listed >= {name.upper() for name in Settings.model_fields}


def test_every_call_is_described_and_has_an_async_form():
    names, page = public_names(Memory()), read("docs/python.md")
    assert [name for name in names if not re.search(rf"[`.]{name}\b", page)] == []
    assert public_names(AsyncMemory()) == names


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in read("README.md")] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_example_prints_what_it_says(neo4j_env):
    (example,) = re.findall(r"```python\n(.*?)```", read("README.md"), re.DOTALL)
    run = subprocess.run([sys.executable, "-c", example], env=neo4j_env, capture_output=True, text=True, check=True)
    assert run.stdout.splitlines() == re.findall(r"^\s*print.*  # (.*)$", example, re.MULTILINE)
