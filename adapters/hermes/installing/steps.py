"""`mge install hermes` and `mge uninstall hermes`. Either may be interrupted and run again."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from memgraph_engine.adapters.hermes.config import NAME, Home
from memgraph_engine.adapters.hermes.installing import packages
from memgraph_engine.adapters.hermes.installing.program import Hermes
from memgraph_engine.adapters.hermes.installing.release import build_wheel, running_release
from memgraph_engine.errors import InvalidInputError, MemoryEngineError

_PLUGIN = Path("memgraph_engine", "adapters", "hermes", "plugin")


def install(hermes: Hermes, tell: Callable[[str], None]) -> dict[str, Any]:
    """Gives the provider's status, as Hermes itself reports it."""
    home = hermes.home
    _refuse_a_stranger(home)
    if (home.plugin / ".git").exists():
        raise InvalidInputError(
            f"{home.plugin} is a git clone. Use `hermes plugins update {NAME}`, or first run `mge uninstall hermes`."
        )
    active_provider(home)  # A config.yaml that cannot be read would be replaced by Hermes's defaults.
    with tempfile.TemporaryDirectory() as scratch:
        wheel = build_wheel(Path(scratch))
        tell("Installing the engine beside Hermes. Its own packages keep their versions.")
        packages.add_requirements(hermes.python, home.root, wheel)
        _write_plugin(home, wheel)
    if hermes.run("memory", "setup", NAME, capture=False).returncode or active_provider(home) != NAME:
        raise MemoryEngineError("Hermes did not switch to the provider, for the reason above.")
    checked = hermes.run(NAME, "status", "--json")
    try:
        report: dict[str, Any] = json.loads(checked.stdout[checked.stdout.index("{") :])
    except ValueError:
        report = {"problem": " ".join(checked.stderr.split())[-300:] or "It gave no status."}
    if "problem" in report:
        raise MemoryEngineError(f"The provider is installed, but does not work yet: {report['problem']}")
    return report


def uninstall(hermes: Hermes) -> dict[str, Any]:
    """The memories, the inbox and the settings stay."""
    home = hermes.home
    _refuse_a_stranger(home)
    provider = active_provider(home)
    if provider == NAME:
        provider = home.previous_provider.read_text(encoding="utf-8") if home.previous_provider.is_file() else ""
        switched = hermes.run("config", "set", "memory.provider", provider)
        if active_provider(home) == NAME:
            raise MemoryEngineError(f"Hermes did not switch the provider off: {switched.stderr.strip()[-300:]}")
    _remove_folder(home.plugin)
    return {"provider": provider, "removed": packages.remove_requirements(hermes.python, home.root)}


def active_provider(home: Home) -> str:
    config = _read_yaml(home.root / "config.yaml")
    memory = config.get("memory")
    return str(memory.get("provider") or "") if isinstance(memory, dict) else ""


def _write_plugin(home: Home, wheel: Path) -> None:
    """With a spare copy of the engine and a list of its needs, both for when Hermes rebuilds its environment."""
    draft = home.plugin.with_name(f".{NAME}.new")
    _remove_folder(draft)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(draft)
    shutil.copytree(draft / _PLUGIN, draft, dirs_exist_ok=True)
    # Not `pip_dependencies`, which Hermes 0.19 would install with no regard for its pins.
    manifest = {**_read_yaml(draft / "plugin.yaml"), "python_dependencies": list(running_release().requirements)}
    (draft / "plugin.yaml").write_text(yaml.safe_dump(manifest, sort_keys=False), encoding="utf-8")
    _remove_folder(home.plugin)
    draft.rename(home.plugin)


def _refuse_a_stranger(home: Home) -> None:
    if home.plugin.exists() and any(home.plugin.iterdir()) and not (home.plugin / "memgraph_engine").is_dir():
        raise InvalidInputError(f"{home.plugin} holds another plugin of the same name. Move it away first.")


def _remove_folder(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        for packed in folder.glob(".git/objects/*/*"):
            packed.chmod(0o600)  # Windows refuses to delete git's read-only files.
        shutil.rmtree(folder)


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes())
    except FileNotFoundError:
        return {}
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", None)
        place = "" if line is None else f" at line {line + 1}"
        raise InvalidInputError(f"{path} is not valid YAML{place}. Correct it first.") from None
    return content if isinstance(content, dict) else {}
