"""Finds the engine for a plugin folder. The folder is never put on sys.path, where it would hide Hermes's `cli`."""

import sys
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

_PACKAGE = "memgraph_engine"


def load_engine() -> None:
    """A git clone runs its own source. Otherwise the installed package runs, or else the spare copy beside us."""
    if _PACKAGE in sys.modules:
        return
    folder = Path(__file__).resolve().parent
    if folder.parent.name == "hermes" and (folder.parents[2] / "pyproject.toml").is_file():
        _import_from(folder.parents[2])
    elif find_spec(_PACKAGE) is None:  # An update of Hermes may rebuild its environment.
        _import_from(folder)


def _import_from(root: Path) -> None:
    # In a clone, `adapters` and `cypher` lie beside the package, and Windows does not check out the links to them.
    locations = [str(root / _PACKAGE), str(root)]
    spec = spec_from_file_location(_PACKAGE, root / _PACKAGE / "__init__.py", submodule_search_locations=locations)
    assert spec
    assert spec.loader
    module = sys.modules[_PACKAGE] = module_from_spec(spec)
    spec.loader.exec_module(module)
