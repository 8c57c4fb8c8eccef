"""A Python environment for each peer, made on first use under the cache folder."""

import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from filelock import FileLock

from memgraph_engine import DownloadError, Settings

# The peer itself comes first.
REQUIREMENTS = {
    "graphiti": ("graphiti-core==0.31.2", "httpx"),
    "mem0": ("mem0ai==2.2.1", "fastembed", "spacy>=3.8,<3.9"),
    # Many builds of Python have an SQLite that loads no extensions.
    "engram-lite": ("engram-lite==0.2.0", "pysqlite3-binary; sys_platform == 'linux'"),
}
# At the versions that we run, so that embedding costs everyone the same.
_EMBEDDER_NEEDS = ("numpy", "onnxruntime", "tokenizers", "ctranslate2", "sentencepiece", "filelock")
_NO_TELEMETRY = {
    "GRAPHITI_TELEMETRY_ENABLED": "false",
    "MEM0_TELEMETRY": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}


def python_of(peer: str) -> Path:
    """The interpreter of a peer's environment. Several processes may call this at once."""
    folder = Settings().cache_dir / "peers" / peer
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted = [*REQUIREMENTS[peer], *(f"{name}=={metadata.version(name)}" for name in _EMBEDDER_NEEDS)]
    receipt = folder / "installed.txt"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (python.exists() and receipt.exists() and receipt.read_text(encoding="utf-8").splitlines() == wanted):
            print(f"Installing {wanted[0]} in {folder} (once)", file=sys.stderr)
            _uv("venv", "--clear", "--python", sys.executable, str(folder))
            _uv("pip", "install", "--python", str(python), *wanted)
            receipt.write_text("\n".join(wanted), encoding="utf-8")
    return python


def variables() -> dict[str, str]:
    """What a peer's process runs with: no telemetry, no way to a model, and this checkout importable."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "OPENROUTER_"))}
    return kept | _NO_TELEMETRY | {"HF_HUB_OFFLINE": "1", "PYTHONPATH": str(Path(__file__).parents[2])}


def _uv(*arguments: str) -> None:
    uv = shutil.which("uv", path=str(Path(sys.executable).parent)) or shutil.which("uv")
    if uv is None:
        raise DownloadError("The peers are installed with uv, which was not found. Run `pip install uv`.")
    done = subprocess.run([uv, "--quiet", *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise DownloadError(f"`uv {arguments[0]}` failed: {' '.join(done.stderr.split()):.500}")
