"""Ask a chat model, validate its reply, send faults back to it, and cache what is valid."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from rebut.errors import InputError, ModelError
from rebut.models.chat.cache import CachedReply, Entry
from rebut.models.chat.replies import Form, InvalidReply, content_of, filled_form, outline, strict_schema
from rebut.models.chat.server import Server
from rebut.models.chat.truncation import CutPrompts, Messages

T = TypeVar("T")
Item = TypeVar("Item")

_SAMPLING_TEMPERATURE = 0.7
_THREADS = 8
_RECOUNT_TOKENS = 16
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


class _Unusable(ModelError):
    """The model replied, but never usably."""

    usage = Usage()


def wasted(error: ModelError) -> Usage:
    """What the replies that ended in this error cost."""
    return error.usage if isinstance(error, _Unusable) else Usage()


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
        self._max_tokens, self._cache = max_tokens or _limit_from_environment(), cache
        self._cuts = CutPrompts()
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
        brief: bool = False,
    ) -> Reply[T]:
        """What `accept` makes of the form that the model fills in.

        If `accept` raises `InvalidReply`, the model sees the message and tries again. Sample 0 is the
        model's likeliest reply; any other number draws one with that seed. With `brief`, the prompt shows
        only an outline of the schema.
        """
        schema = strict_schema(form)
        shown = outline(schema) if brief else json.dumps(schema, separators=(",", ":"))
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
            CachedReply.of([self._server.address, self.model, key]).save(Entry(text))

    def remembered(self, key: str) -> str | None:
        entry = CachedReply.of([self._server.address, self.model, key]).load() if self._cache else None
        return entry.text if entry else None

    def _request(self, messages: Sequence[Message]) -> dict[str, Any]:
        limit = {"max_tokens": self._max_tokens} if self._max_tokens else {}
        return {"model": self.model, "messages": [m._asdict() for m in messages], "temperature": 0, **limit}

    def _converse(self, request: dict[str, Any], accept: Callable[[str], T], attempts: int) -> Reply[T]:
        cached = CachedReply.of([self._server.address, request])
        if self._cache and (entry := cached.load()):
            self._cuts.note(request["messages"], entry.prompt_tokens)
            with suppress(InvalidReply):
                return Reply(accept(entry.text), Usage())
        usage, problem, sent = Usage(), "", request
        for _ in range(attempts):
            text, cost = self._call(sent, 0 if sent is request else self._cuts.count(request["messages"]))
            usage += cost
            if not text:
                problem = "the reply is empty, or holds only the model's thinking"
                continue
            try:
                value = accept(text)
            except InvalidReply as error:
                problem = str(error)
                sent = _with_complaint(request, text, problem)
                continue
            if self._cache:
                cached.save(Entry(text, self._cuts.count(request["messages"])))
            return Reply(value, usage)
        failure = _Unusable(
            *self._failure(f"no usable reply in {attempts} attempts; the last time, {problem}").args
        )
        failure.usage = usage
        raise failure

    def _call(self, request: dict[str, Any], earlier: int = 0) -> tuple[str, Usage]:
        """`earlier` is the server's count of a prompt that this one extends."""
        costs: list[Usage] = []

        def send(request: dict[str, Any]) -> object:
            completion = self._server.complete(request)
            costs.append(_usage(completion))
            with self._lock:
                self.spent += costs[-1]
            return completion

        def recount(messages: Messages) -> int:
            with suppress(ModelError):  # a server that refuses a long prompt does not cut one
                return _usage(send(request | {"messages": messages, "max_tokens": _RECOUNT_TOKENS})).prompt
            return 0

        try:
            text = content_of(send(request))
        except ModelError as error:
            raise self._failure(str(error)) from None
        read = costs[0].prompt
        if self._cuts.was_cut(request["messages"], read, recount, earlier=earlier):
            size = sum(len(message["content"]) for message in request["messages"])
            raise self._failure(
                f"the server read only {read} tokens of a prompt of {size} characters, "
                "so it cut the prompt short; raise its context length"
            )
        self._cuts.note(request["messages"], read)
        is_secret = len(self._server.key) >= _SHORTEST_SECRET
        return self._server.redact(text) if is_secret else text, sum(costs, Usage())

    def _failure(self, problem: str) -> ModelError:
        return ModelError(f"{self.model} at {self._server.address}: {self._server.redact(problem)}")


def _with_complaint(request: dict[str, Any], reply: str, problem: str) -> dict[str, Any]:
    """The complaint joins the last message. As a turn of its own, it would let Ollama drop the material."""
    *earlier, last = request["messages"]
    content = (
        f"{last['content']}\n\n# Your last reply\n{json.dumps(reply, ensure_ascii=False)}\n\n"
        f"That reply cannot be used: {problem}\n\nSend the whole reply again, corrected."
    )
    return request | {"messages": [*earlier, last | {"content": content}]}


def _limit_from_environment() -> int | None:
    given = os.environ.get("REBUT_LLM_MAX_TOKENS", "").strip()
    if given and not (given.isdecimal() and int(given) > 0):
        raise InputError(f"REBUT_LLM_MAX_TOKENS must be a whole number above 0, not {given!r}")
    return int(given) if given else None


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
