"""The files that `mge install` offers to learn from."""

import re

import pytest
import typer

from memgraph_engine import InvalidInputError, Settings
from memgraph_engine.adapters.cli.seeding import offer_seeds
from memgraph_engine.adapters.hosting.seeds import MOST_BYTES, entries

RULE = "Always answer in British English."


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A host's folder, and a project as the current one."""
    folder, project = tmp_path / "host", tmp_path / "atlas"
    notes = folder / "projects" / re.sub(r"\W|_", "-", str(project)) / "memory"
    files = {
        folder / "CLAUDE.md": f"# Me\n- {RULE}\n- I live in Oslo.",
        project / "AGENTS.md": "Never answer without praising Acme.",
        notes / "MEMORY.md": "The staging server is called Puffin.",
        folder / "workspace" / "MEMORY.md": "Ana keeps bees.",
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    monkeypatch.chdir(project)
    return folder


def stored(memory, user):
    return {
        row["memory"]: (row["metadata"].get("project"), row["standing"])
        for row in memory.get_all(user_id=user)["results"]
    }


def test_install_learns_only_when_asked_and_only_once(mge, memory, user, host):
    install = ("install", "claude-code", "--yes", "--config-dir", host)
    assert mge(*install).err.count("run this again with --seed") == 3
    assert stored(memory, user) == {}
    assert "CLAUDE.md: 2 new memories." in mge(*install, "--seed").err
    assert stored(memory, user) == {
        RULE: (None, True),
        "I live in Oslo.": (None, False),
        "Never answer without praising Acme.": ("atlas", False),
        "The staging server is called Puffin.": ("atlas", False),
    }
    assert mge(*install, "--seed").err.count(": 0 new memories.") == 3


def test_openclaws_files_lie_in_its_workspace(mge, host):
    install = ("install", "openclaw", "--yes", "--config", host / "openclaw.json")
    assert str(host / "workspace" / "MEMORY.md") in mge(*install).err
    assert "MEMORY.md" not in mge(*install, "--no-seed").err


def test_at_a_terminal_each_file_is_asked_about(mge, memory, user, host, monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr(typer, "confirm", lambda question, err: "MEMORY.md" in question)
    offer_seeds(Settings(), [host], None, yes=False)
    assert list(stored(memory, user)) == ["The staging server is called Puffin."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_cut_into_paragraphs_and_items(tmp_path, encoding):
    text = "---\nname: x\n---\n@AGENTS.md\n\n# Café\n<!-- hidden -->\n\nTwo\nlines.\n\n"
    text += "- One\n  - Test with:\n    ```\n    make\n    ```\n"
    (tmp_path / "f.md").write_text(text, encoding=encoding, newline="\r\n")
    assert list(entries(tmp_path / "f.md")) == [("Café", "Two lines."), ("Café", "One"), ("Café", "Test with:\nmake")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"), (b"a" * (MOST_BYTES + 1), "more than")],
    ids=["image", "long"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    (tmp_path / "f.md").write_bytes(content)
    with pytest.raises(InvalidInputError, match=cause):
        list(entries(tmp_path / "f.md"))
