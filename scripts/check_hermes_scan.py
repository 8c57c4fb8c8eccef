"""Check that Hermes's scanner would not block `hermes plugins install` of this repository. It needs uv and git.

One critical finding blocks an install, even a forced one. The rules come from the last Hermes that is on PyPI. Later
releases apply them to a plugin with the allowances below (tools/plugin_guard.py).
"""

import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
HERMES = "hermes-agent==0.19.0"
CODE = (".py", ".js", ".ts", ".sh")
# A plugin's code may read its own keys and send them to its service, and any file may name CLAUDE.md.
ALLOWED_IN_CODE = ("env_exfil_", "python_environ_get_secret", "python_getenv_secret", "ruby_env_secret")
ALLOWED_ANYWHERE = ("agent_config_mod",)


def load_rules(folder: str) -> dict:
    install = ["uv", "pip", "install", "--quiet", "--no-deps", "--no-compile-bytecode", "--python", sys.executable]
    subprocess.run([*install, "--target", folder, HERMES], check=True)
    return runpy.run_path(str(Path(folder, "tools", "skills_guard.py")))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rules = load_rules(folder)
    rules["THREAT_PATTERNS"][:] = [rule for rule in rules["THREAT_PATTERNS"] if "critical" in rule]
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
    # No finding under tests/ is critical.
    names = [name for name in listed.stdout.split("\0") if (ROOT / name).is_file() and not name.startswith("tests/")]
    blocking = [
        f"{name}:{finding.line}: {finding.pattern_id}"
        for name in names
        for finding in rules["scan_file"](ROOT / name, name)
        if finding.severity == "critical"
        and not finding.pattern_id.startswith(ALLOWED_ANYWHERE + (ALLOWED_IN_CODE if name.endswith(CODE) else ()))
    ]
    if blocking:
        raise SystemExit("\n".join(["Hermes would refuse to install a clone, because of:", *blocking]))
    print(f"Hermes's scanner blocks none of {len(names)} files.")


if __name__ == "__main__":
    main()
