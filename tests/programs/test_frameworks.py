"""The adapters and the importer as a user gets them: from a wheel or a git URL of HEAD, outside the checkout."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.chats.exports import as_zip, branched_chatgpt
from tests.frameworks.test_adapters import EXAMPLES, system_text
from tests.scripted_llm import ScriptedLLM

ROOT = Path(__file__).parents[2]
EXTRAS = "langchain,pydantic-ai,openai-agents,google-adk"
NEVER_CLOSED = """
import sys
from pydantic_ai import Agent
from memgraph_engine import Memory
from memgraph_engine.adapters.pydantic_ai import MemoryCapability

agent = Agent("openai-chat:scripted", capabilities=[MemoryCapability(Memory(), sys.argv[1])])
agent.run_sync(" ".join(f"My cousin number {n} breeds goats." for n in range(40)))
"""


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs_folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)

    def run(*command):
        subprocess.run(command, cwd=folder, check=True)

    run("git", "clone", "--quiet", ROOT, "clone")
    source = f"git+{(folder / 'clone').as_uri()}"
    if request.param == "wheel":
        run("uv", "build", "--quiet", "--wheel", "--out-dir", ".", "clone")
        source = next(folder.glob("*.whl")).as_uri()
    run("uv", "venv", "--quiet")
    wanted = (f"memgraph-engine[{EXTRAS}] @ {source}", "langchain-openai", "--constraint", ROOT / "constraints.txt")
    run("uv", "pip", "install", "--quiet", "--python", ".venv", *wanted)
    shutil.rmtree(folder / "clone")
    return folder / ".venv" / "bin"


def test_it_works_outside_the_checkout(programs_folder, neo4j_env, memory, user, tmp_path):
    def run(program, *arguments):
        variables = {name: value for name, value in neo4j_env.items() if name.startswith(("MGE_", "PATH", "HOME"))}
        variables |= {"OPENAI_BASE_URL": server.base_url, "OPENAI_API_KEY": "none"}
        command = [programs_folder / program, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=variables, check=True, stdout=subprocess.PIPE).stdout

    with ScriptedLLM(default="Noted.") as server:
        for example, model in EXAMPLES.items():
            memory.delete_all(user_id="example")
            run("python", shutil.copy(ROOT / "examples" / example, tmp_path), model)
        assert ["peanuts" in system_text(body) for body in server.chat_bodies] == [False, True] * len(EXAMPLES)
        run("python", "-c", NEVER_CLOSED, user)
        assert len(memory.log.list(user_id=user)["results"]) == 2
        export = as_zip(tmp_path / "export.zip", {"conversations.json": [branched_chatgpt()]})
        assert json.loads(run("mge", "import-chats", export, "--user-id", user, "--json"))["added"] > 0
