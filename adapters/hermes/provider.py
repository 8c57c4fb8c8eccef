"""Hermes's MemoryProvider contract, for 0.19 and later. Importing this loads no model, driver or dependency."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agent import memory_provider

from memgraph_engine.adapters.hermes import host
from memgraph_engine.adapters.hermes.config import NAME, Config, Home, load_config
from memgraph_engine.adapters.hermes.identity import Origin
from memgraph_engine.adapters.hosting.wording import describe
from memgraph_engine.errors import MemoryEngineError

if TYPE_CHECKING:
    from memgraph_engine.adapters.hermes.conversation import Conversation


class MemgraphProvider(memory_provider.MemoryProvider):  # type: ignore[misc]
    """Hermes calls every hook even after a failed `initialize`, so each works without a conversation."""

    def __init__(self) -> None:
        self._conversation: Conversation | None = None
        self._warnings = host.Warnings()
        self._fault = "The provider was not initialised."

    @property
    def name(self) -> str:
        return NAME

    def is_available(self) -> bool:
        if reason := self.unavailable_reason():
            self._warnings.tell("unavailable", f"memory is off. {reason}")
        return not reason

    def unavailable_reason(self) -> str:
        from memgraph_engine.adapters.hermes.status import unavailable_reason

        return unavailable_reason(host.current_home())

    def initialize(self, session_id: str, **kwargs: Any) -> None:
        self._warnings.callback = kwargs.get("warning_callback")
        try:
            from memgraph_engine.adapters.hermes.conversation import Conversation
            from memgraph_engine.adapters.hermes.store import shared_store

            home = Home(Path(kwargs["hermes_home"])) if kwargs.get("hermes_home") else host.current_home()
            config = load_config(home)
            store = shared_store(home, host.current_settings(config))
            automatic = (kwargs.get("agent_context") or "primary") != "primary"
            origin = _origin(session_id, home, kwargs)
            self._conversation = Conversation(store, config, origin, self._warnings, automatic=automatic)
            self._conversation.begin()
        except Exception as error:  # Hermes would log it and carry on as if memory worked.
            self._fault = describe(error)
            self._warnings.tell("recall", f"going on without memory. {self._fault}")

    def system_prompt_block(self) -> str:
        return self._conversation.summary() if self._conversation else ""

    def on_turn_start(self, turn_number: int, message: str, **kwargs: Any) -> None:
        if self._conversation:
            self._conversation.start_turn(message or "", _text(kwargs.get("author_id")))

    def prefetch(self, query: str, *, session_id: str = "", **kwargs: Any) -> str:
        return self._conversation.recall(query or "") if self._conversation else ""

    def recall_status(self) -> Any:
        """Only later releases of Hermes ask."""
        count = self._conversation.recalled_count if self._conversation else 0
        status = getattr(memory_provider, "RecallStatus", None)
        return status(provider_label=NAME, count=count) if status and count else None

    def sync_turn(self, user_content: str, assistant_content: str, *, session_id: str = "", **kwargs: Any) -> None:
        author = kwargs.get("turn_author") or {}
        if self._conversation and not author.get("is_bot"):
            self._conversation.capture(user_content or "", assistant_content or "", session_id, _text(author.get("id")))

    def get_tool_schemas(self) -> list[dict[str, Any]]:
        from memgraph_engine.adapters.tools import tool_schemas

        try:
            config = load_config(host.current_home())
        except (MemoryEngineError, OSError):
            config = Config()  # `is_available` has reported it.
        return [
            {"name": tool["name"], "description": tool["description"], "parameters": tool["parameters"]}
            for tool in tool_schemas(query_tool=config.query_tool, lane=config.lane)
        ]

    def handle_tool_call(self, tool_name: str, args: Mapping[str, Any], **kwargs: Any) -> str:
        try:
            result = self._conversation.call_tool(tool_name, args) if self._conversation else {"error": self._fault}
        except (MemoryEngineError, OSError) as error:
            result = {"error": describe(error)}
        return json.dumps(result, ensure_ascii=False)

    def on_memory_write(
        self, action: str, target: str, content: str, metadata: Mapping[str, Any] | None = None, **kwargs: Any
    ) -> None:
        if self._conversation:
            self._conversation.note_memory_write(content or "")

    def on_delegation(self, task: str, result: str, *, child_session_id: str = "", **kwargs: Any) -> None:
        if self._conversation:
            self._conversation.capture_delegation(task or "", result or "", child_session_id or "")

    def on_pre_compress(self, messages: list[dict[str, Any]], **kwargs: Any) -> str:
        """Each turn is on disk already, so the summary need not carry anything for us."""
        self.on_session_end(messages)
        return ""

    def on_session_end(self, messages: list[dict[str, Any]], **kwargs: Any) -> None:
        if self._conversation:
            self._conversation.end()

    def on_session_switch(self, new_session_id: str, *, parent_session_id: str = "", **kwargs: Any) -> None:
        if self._conversation:
            self._conversation.switch(new_session_id, parent_session_id, kwargs.get("reason") or "")

    def shutdown(self) -> None:
        if self._conversation:
            self._conversation.close()

    def backup_paths(self) -> list[str]:
        from memgraph_engine.adapters.hermes.backup import export_for_backup

        try:
            return [str(path) for path in export_for_backup(host.current_home())]
        except (MemoryEngineError, OSError) as error:
            # Hermes would only log it, and call the backup complete.
            print(f"{NAME}: the memories are NOT in this backup. {describe(error)}")
            raise

    def get_config_schema(self) -> list[dict[str, Any]]:
        from memgraph_engine.adapters.hermes.wizard import QUESTIONS

        return [dict(question) for question in QUESTIONS]

    def save_config(self, values: Mapping[str, Any], hermes_home: str) -> None:
        from memgraph_engine.adapters.hermes.wizard import save_answers

        save_answers(Home(Path(hermes_home)), values)

    def post_setup(self, hermes_home: str, config: dict[str, Any]) -> None:
        from memgraph_engine.adapters.hermes.wizard import set_up

        set_up(Home(Path(hermes_home)), config)

    def get_status_config(self, config: Mapping[str, Any] | None = None) -> dict[str, Any]:
        from memgraph_engine.adapters.hermes.status import report

        return report(host.current_home())


def _origin(session_id: str, home: Home, given: Mapping[str, Any]) -> Origin:
    named = given.get("agent_identity")
    return Origin(
        platform=given.get("platform") or "cli",
        session_id=session_id or "",
        profile=home.profile if named in (None, "", "custom") else named,
        account=_text(given.get("user_id")),
        chat_id=_text(given.get("chat_id")),
        chat_type=_text(given.get("chat_type")),
        session_key=_text(given.get("gateway_session_key")),
    )


def _text(value: object) -> str | None:
    return None if value in (None, "") else str(value)
