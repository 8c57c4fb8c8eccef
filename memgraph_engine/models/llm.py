"""A language model behind an OpenAI-compatible server."""

import json
import logging
import re
from collections.abc import Mapping, Sequence
from typing import Any

from memgraph_engine.errors import ModelError
from memgraph_engine.models.endpoint import Endpoint, RefusedError
from memgraph_engine.models.protocols import LLM
from memgraph_engine.observing import LLM_FAILURES, observed
from memgraph_engine.settings import Settings

_log = logging.getLogger(__name__)
_FORMATS = ("json_schema", "json_object", "text")
# Some chat templates put the opening tag in the prompt. A reply that begins as JSON only quotes the closing one.
_THINKING = re.compile(r"\A(?!\s*\{\s*\").*?</think>", re.DOTALL)


def load_llm(settings: Settings) -> LLM | None:
    """None unless the settings name a server. Nothing is sent until the first call."""
    if not settings.llm_base_url:
        return None
    endpoint = Endpoint("MGE_LLM", settings.llm_base_url, settings.llm_api_key, settings.llm_timeout_seconds)
    return EndpointLLM(endpoint, settings.llm_model, settings.llm_reasoning_effort)


@observed("llm", LLM_FAILURES)
def complete_checked(llm: LLM, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any] | None = None) -> str:
    """The reply of any LLM, the host's included: text that is not empty, or ModelError."""
    try:
        reply = llm.complete(messages, schema=schema)
    except ModelError:
        raise
    except Exception as error:  # Its message is left out: a host's client may put its key there.
        raise ModelError(f"The language model failed with {type(error).__name__}.") from error
    if not isinstance(reply, str) or not (text := _THINKING.sub("", reply).strip()):
        raise ModelError("The language model answered with no text.")
    return text


class EndpointLLM:
    """Thread-safe. It learns what the server accepts, and keeps to that."""

    def __init__(self, endpoint: Endpoint, model: str | None, reasoning_effort: str | None = None) -> None:
        self._endpoint = endpoint
        self._model = model
        self._format = _FORMATS[0]
        self._effort = {"reasoning_effort": reasoning_effort} if reasoning_effort else {}
        self._wishes: dict[str, Any] = {"temperature": 0, "stream": True}

    def complete(self, messages: Sequence[Mapping[str, str]], *, schema: Mapping[str, Any] | None = None) -> str:
        turns = [{key: value.encode(errors="replace").decode() for key, value in turn.items()} for turn in messages]
        self._model = self._model or self._only_model()
        return self._text_of(self._send({"messages": turns}) if schema is None else self._send_for(turns, schema))

    def _send_for(self, turns: list[dict[str, str]], schema: Mapping[str, Any]) -> Any:
        formats = list(_FORMATS[_FORMATS.index(self._format) :])
        while True:
            reply_format = formats.pop(0)
            try:
                reply = self._send(_asking_for(reply_format, turns, schema))
            except RefusedError as error:
                if formats and (error.status in (400, 422, 501) or "response_format" in str(error)):
                    continue
                raise
            # Only now is it clear that the format, and not something else in the request, was refused.
            if reply_format != self._format:
                _log.info("%s refuses %s replies; asking for %s.", self._endpoint.label, self._format, reply_format)
                self._format = reply_format
            return reply

    def _send(self, body: Mapping[str, Any]) -> Any:
        wishes = self._wishes
        try:
            reply = self._endpoint.stream("/chat/completions", {"model": self._model, **self._effort, **wishes, **body})
        except RefusedError as error:
            # Reasoning models take only their own temperature, and some servers stream no structured reply.
            kept = {name: value for name, value in wishes.items() if not re.search(rf"\b{name}", str(error), re.I)}
            if error.status != 400 or kept == wishes:
                raise
            self._wishes = kept
            return self._send(body)
        return _joined(reply) if isinstance(reply, list) else reply

    def _only_model(self) -> str:
        try:
            listing = self._endpoint.request("/models")
        except RefusedError as error:
            if error.status not in (404, 405):
                raise
            listing = None
        match listing:
            case {"data": [{"id": str(model)}]}:
                return model
        raise ModelError(f"Set MGE_LLM_MODEL: {self._endpoint.label} does not list exactly one model.")

    def _text_of(self, reply: Any) -> str:
        match reply:
            case {"choices": [{"finish_reason": "length" | "content_filter" | "unfinished" as reason}, *_]}:
                raise ModelError(f"The reply of {self._endpoint.label} was cut off ({reason}).")
            case {"choices": [{"message": {"content": content}}, *_]} if (text := _text(content)).strip():
                return text
            case {"choices": [{"message": {"refusal": str()}}, *_]}:
                raise ModelError(f"The model at {self._endpoint.label} declined to answer.")
        raise ModelError(f"{self._endpoint.label} did not answer with a chat message.")


def _joined(events: list[Any]) -> dict[str, Any]:
    """A streamed reply in the form of a whole one. Without a reason for its end, it was cut off."""
    pieces, refusal, reason = [], None, None
    for event in events:
        match event:
            case {"choices": [dict(choice), *_]}:
                delta = choice["delta"] if isinstance(choice.get("delta"), dict) else {}
                pieces.append(_text(delta.get("content")))
                refusal, reason = delta.get("refusal") or refusal, choice.get("finish_reason") or reason
    message = {"content": "".join(pieces), "refusal": refusal}
    return {"choices": [{"message": message, "finish_reason": reason or "unfinished"}]}


def _text(content: Any) -> str:
    """Of a list of parts, those that are not reasoning."""
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
        case list():
            return "".join(map(_text, content))
    return ""


def _asking_for(reply_format: str, turns: list[dict[str, str]], schema: Mapping[str, Any]) -> dict[str, Any]:
    if reply_format == "json_schema":
        described = {"name": "reply", "strict": True, "schema": schema}
        return {"messages": turns, "response_format": {"type": reply_format, "json_schema": described}}
    request = f"Reply with only JSON that fits this schema: {json.dumps(schema)}"
    if turns and turns[0]["role"] == "system":  # Some chat templates allow only one system message.
        request, turns = f"{turns[0]['content']}\n\n{request}", turns[1:]
    body = {"messages": [{"role": "system", "content": request}, *turns]}
    return body if reply_format == "text" else {**body, "response_format": {"type": reply_format}}
