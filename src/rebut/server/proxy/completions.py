"""A chat completion as it came over the wire, whole or as server-sent events."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from rebut.errors import ModelError

Json: TypeAlias = dict[str, Any]

_DONE = "[DONE]"
_NEVER_SPLIT = ("role", "id", "type")  # some servers repeat these in every delta
_ENVELOPE = ("id", "created", "model")


@dataclass(frozen=True)
class Completion:
    """`parts` are a stream's events, or the one object of a reply that was not streamed."""

    parts: tuple[Json, ...]
    streamed: bool
    messages: tuple[Json, ...] = ()  #: one for each choice, and none if the server sent an error

    @staticmethod
    def parse(body: bytes) -> Completion:
        """Raises a `ModelError` unless all that a client would take for the reply can be checked."""
        try:
            text = body.decode("utf-8-sig")
            streamed = not text.lstrip().startswith("{")
            parts = tuple(map(json.loads, _events(text) if streamed else [text]))
            if errors := [{"error": each["error"]} for each in parts if each.get("error")]:
                return Completion((errors[0],), streamed)
            messages = _assembled(parts) if streamed else [each["message"] for each in parts[0]["choices"]]
            spoken = any(each.get("audio") for each in messages)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            messages, spoken = [], False
        if not messages:
            raise ModelError("the upstream's reply is not a whole chat completion")
        if spoken:
            raise ModelError("the upstream replied with audio, which cannot be checked")
        return Completion(parts, streamed, tuple({**each, "role": "assistant"} for each in messages))

    @property
    def usage(self) -> Json | None:
        return next((each["usage"] for each in reversed(self.parts) if each.get("usage")), None)

    def encode(self) -> bytes:
        if not self.streamed:
            return json.dumps(self.parts[0]).encode()
        return "".join(f"data: {each}\n\n" for each in (*map(json.dumps, self.parts), _DONE)).encode()

    def costing_also(self, earlier: Sequence[Completion]) -> Completion:
        """The same, with the tokens of the earlier attempts added to its usage."""
        total = self.usage
        for each in earlier:
            total = _added(total, each.usage)
        return replace(self, parts=tuple({**e, "usage": total} if e.get("usage") else e for e in self.parts))

    def replaced_by(self, text: str) -> Completion:
        """A completion that says only `text`, under this one's id and model."""
        known = {name: each[name] for each in self.parts for name in _ENVELOPE if each.get(name)}
        message, usage = {"role": "assistant", "content": text}, {"usage": self.usage} if self.usage else {}
        if not self.streamed:
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            return Completion(({**known, "object": "chat.completion", "choices": [choice], **usage},), False)
        known["object"] = "chat.completion.chunk"
        parts = [
            {**known, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
            {**known, "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
        ]
        return Completion((*parts, *([{**known, "choices": [], **usage}] if usage else ())), True)


def _events(stream: str) -> Iterator[str]:
    for event in re.sub(r"\r\n?", "\n", stream).split("\n\n"):
        data = "\n".join(line[5:] for line in event.split("\n") if line.startswith("data:")).strip()
        if data and data != _DONE:
            yield data


def _assembled(chunks: Sequence[Json]) -> list[Json]:
    """Each choice's message, or none if the stream broke off before every choice had finished."""
    messages: dict[int, Json] = {}
    finished = set()
    for choice in (choice for chunk in chunks for choice in chunk.get("choices") or ()):
        message, delta = messages.setdefault(choice.get("index", 0), {}), dict(choice.get("delta") or {})
        for call in delta.pop("tool_calls", None) or ():
            _merge(_call_of(message.setdefault("tool_calls", []), call), call)
        _merge(message, delta)
        if choice.get("finish_reason"):
            finished.add(choice.get("index", 0))
    for call in (call for message in messages.values() for call in message.get("tool_calls", ())):
        call.pop("index", None)
    return list(messages.values()) if finished == messages.keys() else []


def _call_of(calls: list[Json], delta: Json) -> Json:
    """The call that a delta continues. Some servers send no index, or give every call the same one."""
    for call in reversed(calls):
        if call.get("index") == delta.get("index") and delta.get("id") in (None, "", call.get("id")):
            return call
    calls.append({})
    return calls[-1]


def _merge(whole: Json, delta: Json) -> None:
    for name, value in delta.items():
        if isinstance(value, dict):
            _merge(whole.setdefault(name, {}), value)
        elif name in whole and name not in _NEVER_SPLIT and isinstance(value, str | list):
            whole[name] = whole[name] + value
        elif value is not None and not whole.get(name):
            whole[name] = value


def _added(one: Any, other: Any) -> Any:
    if isinstance(one, dict) and isinstance(other, dict):
        return {name: _added(value, other.get(name)) for name, value in one.items()}
    return one + other if {type(one), type(other)} <= {int, float} else one
