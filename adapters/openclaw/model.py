"""One reply of OpenClaw's default model, through the command that plugin/model.js adds."""

import json

from memgraph_engine.adapters.hooks.own_model import SECONDS, OwnModel


class Model(OwnModel):
    def _reply(self, turns: list[dict[str, str]]) -> str:
        system, given = (turn["content"] for turn in turns)
        return self._run(["memgraph-complete"], json.dumps({"system": system, "text": given, "seconds": SECONDS}))
