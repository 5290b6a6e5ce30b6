"""One request to a chat server, through the openai SDK, with every fault put in plain words."""

from __future__ import annotations

import math
import os
import re
import threading
import time
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from rebut.errors import InputError, ModelError
from rebut.models.chat.replies import error_in

if TYPE_CHECKING:
    import openai

_OPENAI_URL = "https://api.openai.com/v1"
_TIMEOUT = 300.0
_CONNECT_TIMEOUT = 10.0
_IN_FLIGHT = 8
_PAUSE = 0.5
_PASSING = re.compile(r"408|429|5\d\d")
#: For each optional parameter, the words by which a 400 says that the server does not take it.
_OPTIONAL = {
    "temperature": ("temperature",),
    "seed": ("seed",),
    "max_tokens": ("max_completion_tokens",),
    "response_format": ("response_format", "json_schema"),
}


class Server:
    """The address and key come from `url` or `OPENAI_BASE_URL`, and `OPENAI_API_KEY`."""

    def __init__(self, url: str | None = None, *, timeout: float | None = None, retries: int = 2) -> None:
        self.key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("OPENAI_API_KEY holds a character that no key has")
        url = url or os.environ.get("OPENAI_BASE_URL")
        if not url and not self.key:
            raise InputError(
                "no LLM server is named: pass --llm-url, or set OPENAI_BASE_URL or OPENAI_API_KEY"
            )
        self._url = url or _OPENAI_URL
        self.address = _without_credentials(self._url)
        self._timeout, self._retries = timeout or _timeout_from_environment(), retries
        self._refused: set[str] = set()
        self._slots, self._lock = threading.Semaphore(_IN_FLIGHT), threading.Lock()
        self._sdk: openai.OpenAI | None = None

    def complete(self, request: dict[str, Any]) -> object:
        """Whatever the SDK makes of the server's answer, which need not be a completion."""
        import openai

        while True:
            sent = {name: value for name, value in request.items() if name not in self._refused}
            if "max_tokens" in request and "max_tokens" not in sent:
                sent["max_completion_tokens"] = request["max_tokens"]
            try:
                return self._send(sent)
            except (openai.OpenAIError, ValueError) as error:
                if not (refused := _refused_parameters(error, sent)):
                    # Not chained: the SDK's error can repeat the key, and tracebacks end up in logs.
                    raise ModelError(self.redact(self._explain(error))) from None
                self._refused |= refused

    def _send(self, request: dict[str, Any]) -> object:
        """The SDK retries by status, and so misses a passing fault that a gateway sends with status 200."""
        for attempt in range(self._retries + 1):
            time.sleep(_PAUSE * attempt)
            with self._slots:
                completion = self._client().chat.completions.create(**request)
            error = error_in(completion)
            if not (isinstance(error, dict) and _PASSING.fullmatch(str(error.get("code")))):
                break
        return completion

    def redact(self, text: str) -> str:
        """`text` without the key, or the password in the URL."""
        for secret in (self.key, urlsplit(self._url).password or ""):
            if len(secret) >= 4:
                text = text.replace(secret, "[key]")
        return text

    def _client(self) -> openai.OpenAI:
        import openai

        with self._lock:
            self._sdk = self._sdk or openai.OpenAI(
                base_url=self._url.partition("?")[0],
                default_query=dict(parse_qsl(urlsplit(self._url).query)),  # Azure's api-version
                api_key=self.key or "none",  # the SDK insists on one, and local servers ignore it
                timeout=openai.Timeout(self._timeout, connect=min(self._timeout, _CONNECT_TIMEOUT)),
                max_retries=self._retries,
            )
            return self._sdk

    def _explain(self, error: Exception) -> str:
        import openai

        if isinstance(error, openai.APITimeoutError):
            return f"timed out after {self._timeout:g} s; set REBUT_LLM_TIMEOUT to wait longer"
        if isinstance(error, openai.APIConnectionError):
            return f"cannot reach the server ({error.__cause__ or error}); is it running?"
        if not isinstance(error, openai.APIStatusError):
            return "the server sent something that is not a chat completion"
        status, body = error.status_code, error.body
        if status == 401:
            return f"the server rejected the key (HTTP {status}); check OPENAI_API_KEY"
        detail = self.redact(str(body.get("message", body) if isinstance(body, dict) else body or ""))
        problem = {
            403: "the server forbade the request",
            404: "no such model or address",
            429: "the rate limit or quota is used up",
        }
        return f"{problem.get(status, 'the server failed')} (HTTP {status}): {' '.join(detail.split())[:300]}"


def _refused_parameters(error: Exception, sent: dict[str, Any]) -> set[str]:
    if getattr(error, "status_code", None) not in (400, 422):
        return set()
    return {name for name, words in _OPTIONAL.items() if name in sent and any(w in str(error) for w in words)}


def _without_credentials(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise InputError("the LLM server's URL must look like http://localhost:8000/v1")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def _timeout_from_environment() -> float:
    given = os.environ.get("REBUT_LLM_TIMEOUT") or str(_TIMEOUT)
    try:
        seconds = float(given)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise InputError(f"REBUT_LLM_TIMEOUT must be a number of seconds above 0, not {given!r}")
    return seconds
