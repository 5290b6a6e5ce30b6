"""Every failure as a status and its cause."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from rebut.errors import InputError, LimitError, ModelError, RebutError
from rebut.server.bodies import Problem
from rebut.server.work import Busy, Overdue

HANDLED = (RebutError, RequestValidationError, HTTPException)
_STATUSES = {InputError: 422, LimitError: 422, Busy: 429, ModelError: 502, Overdue: 504}
_MOST_FAULTS = 5

#: For the OpenAPI description.
RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        401: "The server has a token, and the request does not carry it.",
        403: "The request came from another site's page.",
        408: "The body did not arrive in time.",
        413: "The body is over the server's limit.",
        422: "Bad input, or a program past the reasoner's budget.",
        429: "The queue is full. `Retry-After` says when to try again.",
        502: "A model failed.",
        504: "There was no result by the deadline.",
    }.items()
}


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, line: int | None = None
) -> Response:
    return Response(json.dumps({"detail": detail, "line": line}), status, headers, "application/json")


async def explain(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):
            return problem(422, "the body must be JSON, sent with Content-Type: application/json")
        return problem(422, _faults(error.errors()))
    if isinstance(error, HTTPException):
        if error.status_code == 400:
            return problem(422, "the body is not JSON in UTF-8, or is nested too deeply")
        return problem(error.status_code, error.detail, error.headers)
    headers = {"Retry-After": str(error.retry_after)} if isinstance(error, Busy) else None
    return problem(status_of(error), str(error), headers, getattr(error, "line", None))


def status_of(error: Exception) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503)


def _faults(errors: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's findings by field, without the names that it gives to the branches of a union."""
    by_field: dict[str, list[str]] = {}
    for error in errors:
        if error["type"] == "json_invalid":
            return f"the body is not JSON: {error['ctx']['error']} at character {error['loc'][-1]}"
        steps = [str(step)[:80] for step in error["loc"][1:]]
        field = ".".join(step for step in steps if step not in ("str", "Text") and "[" not in step)
        cause = "unknown field" if error["type"] == "extra_forbidden" else error["msg"]
        by_field.setdefault(field or "the body", []).append(cause[:1].lower() + cause[1:])
    faults = [f"{field}: {', or '.join(dict.fromkeys(causes))}" for field, causes in by_field.items()]
    return "; ".join(faults[:_MOST_FAULTS])
