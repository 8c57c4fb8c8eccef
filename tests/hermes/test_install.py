"""`mge install hermes` from another environment, its undoing, and `hermes plugins install`."""

import json
import os
import shutil
import zipfile

import pytest

from memgraph_engine import InvalidInputError
from memgraph_engine.adapters.hermes.config import Home
from memgraph_engine.adapters.hermes.installing import packages, steps
from memgraph_engine.adapters.hermes.installing.program import Hermes, find_hermes, find_home
from memgraph_engine.adapters.hermes.installing.release import build_wheel
from tests.hermes.harness import REPOSITORY, run

ENTRY_POINT = """
from importlib.metadata import entry_points
from types import SimpleNamespace
(point,) = entry_points(group="hermes_agent.memory_providers")
point.load()(SimpleNamespace(register_memory_provider=lambda provider: print(point.name, provider.name)))
"""
IN_A_CLONE = ("__init__.py", "cli.py", "config_schema.py", "plugin.yaml", "pyproject.toml", "LICENSE")


def test_the_install_activates_the_provider_and_changes_none_of_hermes_pins(installed):
    after = installed.environment.versions()
    assert {name: after[name] for name in installed.before} == installed.before
    assert {"memgraph-engine", "neo4j", "spacy"} <= after.keys() - installed.before.keys()
    assert "mcp" not in after
    assert after["numpy"] == "2.4.3", "Hermes's voice extra will want this one"
    assert installed.hermes.provider == "memgraph"
    assert "Hermes now remembers" in installed.output


def test_the_entry_point_gives_the_provider(installed):
    hermes = installed.hermes
    loaded = run([installed.environment.python, "-c", ENTRY_POINT], hermes.env(), hermes.folder)
    assert loaded.stdout.split() == ["memgraph", "memgraph"]


def test_an_installed_copy_packs_the_same_wheel_as_the_checkout(installed, tmp_path):
    """So mge can install itself from a wheel whose file is gone."""
    packing = "from memgraph_engine.adapters.hermes.installing.release import *; print(build_wheel(Path.cwd()))"
    repacked = run([installed.environment.python, "-c", packing], installed.hermes.env(), tmp_path).stdout.strip()
    (tmp_path / "ours").mkdir()
    with zipfile.ZipFile(repacked) as theirs, zipfile.ZipFile(build_wheel(tmp_path / "ours")) as ours:
        assert "memgraph_engine/cypher/schema/001_graph.cypher" in theirs.namelist()
        for name in ours.namelist():
            if name.endswith(("METADATA", "LICENSE", "plugin.yaml")):
                assert theirs.read(name) == ours.read(name)


def test_the_wheel_has_the_other_hosts_plugins_and_nothing_of_npms(tmp_path):
    with zipfile.ZipFile(build_wheel(tmp_path)) as wheel:
        assert "memgraph_engine/adapters/claude_code/plugin/.claude-plugin/plugin.json" in wheel.namelist()
        assert [name for name in wheel.namelist() if "/typescript/" in name] == []


def test_uninstall_restores_hermes_and_a_git_clone_installs_in_its_place(installed, hermes, memory, user, tmp_path):
    environment = installed.environment
    memory.add("I live in Porto.", user_id=user)
    (installed.hermes.home / "memgraph" / "config.json").write_text('{"budget": 900}')
    try:
        installed.hermes.mge("uninstall", "hermes", "--hermes", environment.python, online=True)
        assert environment.versions() == installed.before
        assert installed.hermes.provider == "holographic"
        assert not (installed.hermes.home / "plugins" / "memgraph").exists()
        assert (installed.hermes.home / "memgraph" / "config.json").exists()

        shutil.rmtree(hermes.home / "plugins")
        hermes.write_home(hermes.home)
        hermes.run("plugins", "install", repository_of_the_source(tmp_path / "source").as_uri(), "--no-enable")
        hermes.run("memory", "setup", "memgraph", online=True)
        assert hermes.provider == "memgraph"
        after = environment.versions()
        assert {name: after[name] for name in installed.before} == installed.before
        assert "memgraph-engine" not in after
        assert "I live in Porto." in hermes.say("Where do I live?").recalled

        # As after an update that rebuilt Hermes's environment: the package is gone, and the spare copy runs.
        shutil.rmtree(hermes.home / "plugins", ignore_errors=True)
        shutil.copytree(installed.plugin, hermes.home / "plugins" / "memgraph", dirs_exist_ok=True)
        assert json.loads(hermes.run("memgraph", "status", "--json").stdout)["memories"].startswith("1 current")
    finally:
        packages.add_requirements(environment.python, installed.hermes.home, build_wheel(tmp_path))


def repository_of_the_source(folder):
    """With files in place of the two links, as git checks them out on Windows."""
    for name in ("memgraph_engine", "adapters", "cypher"):
        left_out = ["__pycache__", *(["adapters", "cypher"] if name == "memgraph_engine" else [])]
        shutil.copytree(REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns(*left_out))
    for name in ("adapters", "cypher"):
        (folder / "memgraph_engine" / name).write_text(f"../{name}")
    for name in IN_A_CLONE:
        shutil.copy(REPOSITORY / name, folder)
    git = ["git", "-c", "user.name=tests", "-c", "user.email=tests@example.invalid", "-c", "commit.gpgsign=false"]
    outside_any_repository = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    for command in (["init"], ["add", "."], ["commit", "-m", "source"]):
        run([*git, *command], outside_any_repository, folder)
    return folder


def test_both_manifests_agree_with_the_package():
    manifest = (REPOSITORY / "plugin.yaml").read_text()
    assert manifest == (REPOSITORY / "adapters/hermes/plugin/plugin.yaml").read_text()
    version = manifest.partition("version: ")[2].split()[0]
    assert f'version = "{version}"' in (REPOSITORY / "pyproject.toml").read_text()


def test_hermes_is_found_behind_the_script_that_its_installer_writes(installed, tmp_path):
    wrapper = tmp_path / "hermes"
    wrapper.write_text(f'#!/usr/bin/env bash\nexec "{installed.environment.program("hermes")}" "$@"\n')
    assert find_hermes(Home(tmp_path), wrapper).python == installed.environment.python
    with pytest.raises(InvalidInputError, match="leads to no Python that has Hermes"):
        find_hermes(Home(tmp_path), tmp_path / "missing")


def test_the_active_profile_is_followed(tmp_path, monkeypatch):
    (tmp_path / "profiles" / "work").mkdir(parents=True)
    (tmp_path / "active_profile").write_text("work\n")
    monkeypatch.setenv("HERMES_HOME", str(tmp_path))
    assert find_home(None).profile == "work"
    assert find_home(None, "default").root == tmp_path
    with pytest.raises(InvalidInputError, match="no profile 'play'"):
        find_home(None, "play")


def test_nothing_is_changed_beside_a_strangers_plugin_or_a_broken_config(tmp_path):
    hermes = Hermes(tmp_path / "never-run", Home(tmp_path))
    (tmp_path / "config.yaml").write_text("memory: [\n")
    with pytest.raises(InvalidInputError, match="not valid YAML"):
        steps.install(hermes, print)

    hermes.home.plugin.mkdir(parents=True)
    (hermes.home.plugin / "__init__.py").write_text("# A MemoryProvider for the Memgraph database")
    for step in (lambda: steps.install(hermes, print), lambda: steps.uninstall(hermes)):
        with pytest.raises(InvalidInputError, match="another plugin"):
            step()
    assert (hermes.home.plugin / "__init__.py").exists()
