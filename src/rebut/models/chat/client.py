"""Ask a chat model, validate its reply, send faults back to it, and cache what is valid."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from rebut.errors import InputError, ModelError
from rebut.models.chat.cache import CachedReply
from rebut.models.chat.replies import Form, InvalidReply, content_of, filled_form, strict_schema
from rebut.models.chat.server import Server

T = TypeVar("T")
Item = TypeVar("Item")

_SAMPLING_TEMPERATURE = 0.7
_THREADS = 8
# Some servers cut a prompt to their context, 2,048 tokens or more, and still answer 200.
_SMALLEST_CONTEXT = 1000
_MOST_CHARACTERS_A_TOKEN = 7
# A shorter key is a placeholder such as "ollama", which a reply may well contain.
_SHORTEST_SECRET = 16


class Message(NamedTuple):
    role: str
    content: str


@dataclass(frozen=True)
class Usage:
    """Tokens as the server counted them, and calls. A cached reply costs nothing."""

    prompt: int = 0
    completion: int = 0
    calls: int = 0

    def __add__(self, other: Usage) -> Usage:
        return Usage(self.prompt + other.prompt, self.completion + other.completion, self.calls + other.calls)


@dataclass(frozen=True)
class Reply(Generic[T]):
    value: T
    usage: Usage


class Chat:
    """One model on one server. It connects on first use, and may be shared between threads.

    `retries` bounds the SDK's repeats after a rate limit, a time-out or a server's fault.
    """

    def __init__(
        self,
        model: str,
        *,
        url: str | None = None,
        timeout: float | None = None,
        retries: int = 2,
        max_tokens: int | None = None,
        cache: bool = True,
    ) -> None:
        if not model.strip():
            raise InputError("the LLM's name is empty")
        self.model = model
        self.spent = Usage()  #: all that this object has used, failed requests included
        self._server = Server(url, timeout=timeout, retries=retries)
        self._max_tokens, self._cache = max_tokens, cache
        self._lock = threading.Lock()

    def say(self, messages: Sequence[Message], *, attempts: int = 2) -> Reply[str]:
        """A reply in prose."""
        return self._converse(self._request(messages), str, attempts)

    def fill(
        self,
        instructions: str,
        material: str,
        form: type[Form],
        accept: Callable[[Form], T],
        *,
        attempts: int = 3,
        sample: int = 0,
    ) -> Reply[T]:
        """What `accept` makes of the form that the model fills in.

        If `accept` raises `InvalidReply`, the model sees the message and tries again. Sample 0 is the
        model's likeliest reply; any other number draws one with that seed.
        """
        schema = strict_schema(form)
        shown = json.dumps(schema, separators=(",", ":"))
        system = f"{instructions.strip()}\n\nReply with one JSON object that fits this schema:\n{shown}"
        request = self._request([Message("system", system), Message("user", material)])
        request["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": form.__name__, "strict": True, "schema": schema},
        }
        if sample:
            request |= {"seed": sample, "temperature": _SAMPLING_TEMPERATURE}
        return self._converse(request, lambda text: accept(filled_form(text, form)), attempts)

    def remember(self, key: str, text: str) -> None:
        """Keep something that was made of this model's replies, beside them in the cache."""
        if self._cache:
            CachedReply.of([self._server.address, self.model, key]).save(text)

    def remembered(self, key: str) -> str | None:
        return CachedReply.of([self._server.address, self.model, key]).load() if self._cache else None

    def _request(self, messages: Sequence[Message]) -> dict[str, Any]:
        limit = {"max_tokens": self._max_tokens} if self._max_tokens else {}
        return {"model": self.model, "messages": [m._asdict() for m in messages], "temperature": 0, **limit}

    def _converse(self, request: dict[str, Any], accept: Callable[[str], T], attempts: int) -> Reply[T]:
        cached = CachedReply.of([self._server.address, request])
        if self._cache and (text := cached.load()):
            with suppress(InvalidReply):
                return Reply(accept(text), Usage())
        usage, problem, sent = Usage(), "", request
        for _ in range(attempts):
            text, cost = self._call(sent)
            usage += cost
            if not text:
                problem = "the reply is empty"
                continue
            try:
                value = accept(text)
            except InvalidReply as error:
                problem = str(error)
                complaint = f"That reply cannot be used: {problem}\n\nSend the whole reply again, corrected."
                turns = [Message("assistant", text)._asdict(), Message("user", complaint)._asdict()]
                sent = request | {"messages": [*request["messages"], *turns]}
                continue
            if self._cache:
                cached.save(text)
            return Reply(value, usage)
        raise self._failure(f"no usable reply in {attempts} attempts; the last time, {problem}")

    def _call(self, request: dict[str, Any]) -> tuple[str, Usage]:
        try:
            completion = self._server.complete(request)
            usage = _usage(completion)
            with self._lock:
                self.spent += usage
            text = content_of(completion)
        except ModelError as error:
            raise self._failure(str(error)) from None
        size = sum(len(" ".join(message["content"].split())) for message in request["messages"])
        if _SMALLEST_CONTEXT <= usage.prompt < size / _MOST_CHARACTERS_A_TOKEN:
            raise self._failure(
                f"the server read only {usage.prompt} tokens of a prompt of {size} characters, "
                "so it cut the prompt short; raise its context length"
            )
        return self._server.redact(text) if len(self._server.key) >= _SHORTEST_SECRET else text, usage

    def _failure(self, problem: str) -> ModelError:
        return ModelError(f"{self.model} at {self._server.address}: {self._server.redact(problem)}")


def _usage(completion: object) -> Usage:
    usage = getattr(completion, "usage", None)
    counts = (getattr(usage, name, 0) for name in ("prompt_tokens", "completion_tokens"))
    prompt, written = (count if isinstance(count, int) else 0 for count in counts)
    return Usage(prompt, written, 1)


def concurrently(call: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
    """`call` on each item, several at a time, in the items' order. The first failure is raised."""
    waiting = list(items)
    if len(waiting) < 2:
        return [call(item) for item in waiting]
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(call, waiting))
