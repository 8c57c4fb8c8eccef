"""Every failure is answered as `{"detail": one line, "code": a name}`. The detail is what mem0's clients read."""

import json
from collections.abc import Mapping
from typing import NotRequired

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

from memgraph_engine import errors

_STATUSES = {
    errors.NotFoundError: 404,
    errors.InvalidInputError: 400,
    errors.ModelError: 502,
    errors.StoreError: 502,
    errors.MemoryEngineError: 503,
}


class Refusal(TypedDict):
    detail: str
    code: NotRequired[str]
    """For the engine's own errors."""


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None, code: str | None = None) -> Response:
    # Escaped to ASCII, because the detail may quote input that is not valid Unicode.
    return Response(
        json.dumps({"detail": detail} | ({"code": code} if code else {})), status, headers, "application/json"
    )


def answer_failures(app: FastAPI) -> None:
    for kind in (errors.MemoryEngineError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and isinstance(error.__cause__, RecursionError):
        return refusal(400, "The body is nested too deeply.")
    if isinstance(error, HTTPException) and isinstance(error.__cause__, UnicodeError):
        return refusal(400, "The body is not text in UTF-8.")
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return refusal(422, _first_problem(error))
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return refusal(status, str(error), {"Retry-After": "5"} if status == 503 else None, error.code)
    return refusal(500, f"Unexpected {type(error).__name__}. The server's log says where.")


def _first_problem(error: RequestValidationError) -> str:
    """It never repeats the input, which may be large or secret."""
    # Of a union, the branch that got furthest.
    problem = max(error.errors()[:20], key=lambda one: (not one["type"].endswith("_type"), len(one["loc"])))
    if problem["type"] == "json_invalid":
        return f"The body is not JSON: {problem['ctx']['error']} at character {problem['loc'][-1]}."
    if len(problem["loc"]) == 1:
        return "The body must be a JSON object, sent with `Content-Type: application/json`."
    place = ".".join(str(step)[:60] for step in problem["loc"][1:] if "[" not in str(step))
    return f"{place}: {problem['msg'].removeprefix('Value error, ').rstrip('.')}."
