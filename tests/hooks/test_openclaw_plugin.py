"""What plugin/index.js registers, under Node.js. It runs inside OpenClaw in tests/programs."""

import shutil
import subprocess
from pathlib import Path

PLUGIN = Path(__file__).parents[2] / "adapters" / "openclaw" / "plugin"
REGISTER = """
import plugin from "./index.js";
const older = { on() {}, registerService() {}, registerCli() {} };
plugin.register(older);
plugin.register({ ...older, registerMemoryCapability: (given) => console.log(JSON.stringify(given.promptBuilder())) });
"""


def test_it_claims_the_memory_slot_where_openclaw_has_the_call(tmp_path):
    shutil.copytree(PLUGIN, tmp_path, dirs_exist_ok=True)
    (tmp_path / "engine.json").write_text('{"tools": []}')
    (tmp_path / "register.js").write_text(REGISTER)
    done = subprocess.run(["node", "register.js"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["[]"]
