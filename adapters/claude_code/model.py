"""One reply of Claude Code's model, on the user's login: with no tool, hook or CLAUDE.md, and not saved."""

from memgraph_engine.adapters.hooks.own_model import OwnModel
from memgraph_engine.private_files import write_private

# `--bare` would also leave out the login of a subscription.
_OPTIONS = (
    "--print",
    "--safe-mode",
    "--tools=",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--setting-sources=user",
    "--no-session-persistence",
    "--output-format=json",
)
# They describe the session whose hook started the shared process.
_OF_A_SESSION = ("CLAUDECODE", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT")


class Model(OwnModel):
    def _reply(self, turns: list[dict[str, str]]) -> str:
        system, given = (turn["content"] for turn in turns)
        write_private(instructions := self.file.with_name("instructions.txt"), system)
        # Claude Code would attach the file that an "@path" names. The text is JSON, so the escape means the same.
        return self._run([*_OPTIONS, "--system-prompt-file", str(instructions)], given.replace("@", "\\u0040"))

    def _inherited(self) -> dict[str, str]:
        return {name: value for name, value in super()._inherited().items() if name not in _OF_A_SESSION}
