"""Our TypeScript client: compiled strictly, then run against the server."""

import json
import shutil
from pathlib import Path

from scripts import typescript_types
from tests.http.outside_programs import program, run_apart

CLIENT = Path(__file__).parents[2] / "adapters" / "typescript"


def test_its_types_are_those_of_the_server(description):
    stored = typescript_types.TARGET.read_text(encoding="utf-8")
    assert stored == typescript_types.render(description), "Run `python scripts/typescript_types.py`."


def test_it_calls_every_route_of_ours(programs, server, description, user, tmp_path):
    package = json.loads((CLIENT / "package.json").read_text())
    assert "dependencies" not in package
    modules = programs.node_modules_with(f"typescript@{package['devDependencies']['typescript'].lstrip('~')}")
    shutil.copytree(CLIENT / "src", tmp_path / "src" / "src")
    shutil.copy(Path(__file__).with_name("clients") / "ours.ts", tmp_path / "src")
    for name in ("package.json", "tsconfig.json"):
        shutil.copy(CLIENT / name, tmp_path)
    run_apart([program("node"), modules / "typescript" / "bin" / "tsc"], tmp_path)
    done = run_apart([program("node"), "dist/ours.js", server.url, server.main.key, user], tmp_path)
    described = {path for path in description["paths"] if path.startswith("/mge/v1/")}
    assert described - set(json.loads(done.stdout)) == set()
