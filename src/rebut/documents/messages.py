"""Who said what in a list of chat messages, in the shapes of the common SDKs and exports."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rebut.documents.echoes import Echoes, is_sentence
from rebut.documents.json_text import leaves
from rebut.documents.transcripts import Speaker
from rebut.errors import InputError

#: "Employee" and "member" are absent on purpose: in an export, either could be on the help's side.
_NAMES = {
    Speaker.USER: "user human customer client enduser visitor",
    Speaker.ASSISTANT: "assistant ai model gpt chatgpt bot chatbot agent support operator",
    Speaker.TOOL: "tool function observation functionresponse ipython",
    Speaker.SYSTEM: "system developer",
}
ROLES = {name: speaker for speaker, names in _NAMES.items() for name in names.split()}
SPEAKER_FIELDS = ("role", "from", "sender", "speaker", "author")
_CONTENT_FIELDS = ("content", "parts", "text", "value", "message", "body")

_TEXTS = {"text", "inputtext", "outputtext", "refusal"}
_CALLS = {"tooluse", "mcptooluse", "servertooluse", "toolcall", "functioncall"}
_RESULTS = {"toolresult", "mcptoolresult", "functionresponse"}
_PICTURES = {"image", "imageurl", "inputimage", "computerscreenshot"}
_BOOKKEEPING = {"reasoning", "mcplisttools", "mcpapprovalrequest", "mcpapprovalresponse", "cachepoint"}

_Fields = dict[str, Any]


class ToolCall(NamedTuple):
    name: str
    arguments: str  #: as JSON, unless the model wrote something else


class Said(NamedTuple):
    speaker: Speaker
    text: str
    source: str
    start: int = 0
    call: ToolCall | None = None  #: for a tool's result, the call that it answers


class _Call(NamedTuple):
    arguments: object
    name: str = ""
    id: str = ""

    @property
    def call(self) -> ToolCall:
        given = {} if self.arguments is None else self.arguments
        text = (
            given
            if isinstance(given, str)
            else json.dumps(given, ensure_ascii=False, default=str, skipkeys=True)
        )
        return ToolCall(self.name, text)


class _Answering(NamedTuple):
    """The next result is that of the call with this id, or else with this name."""

    name: str
    id: str


_Event = _Call | _Answering | tuple[Speaker, str]


def folded(name: object) -> str:
    """The same for "functionCall", "function_call" and "function-call"."""
    return re.sub(r"[\W_]+", "", name[:100]).lower() if isinstance(name, str) else ""


def fields_of(value: object) -> _Fields | None:
    """The fields that a dict or an SDK's object has set, by their folded names."""
    if hasattr(value, "model_dump"):
        value = value.model_dump(exclude_none=True, warnings=False)
    if not isinstance(value, Mapping):
        return None
    return {folded(name): each for name, each in value.items() if each is not None}


def is_message(value: object) -> bool:
    """Whether it has a speaker and words. A fare with a `from` and a `value` has neither."""
    fields = _unwrapped(value) or {}
    content = next((fields[name] for name in _CONTENT_FIELDS if name in fields), None)
    if content is not None and any(_role(fields.get(name)) for name in (*SPEAKER_FIELDS, "type")):
        return True
    if fields.keys() >= {"role", "content"} or (fields.keys() == {"parts"} and _has_words(content)):
        return True
    return any(name in fields for name in SPEAKER_FIELDS) and _has_words(content)


def _has_words(content: object) -> bool:
    return any(isinstance(each, str) and is_sentence(each) for each in leaves(content))


def read_messages(messages: Sequence[object]) -> Iterator[Said]:
    """The words of each speaker, in order. What a tool only repeats from the bot's call is left out."""
    echoes, waiting, answered = Echoes(), list[_Call](), None
    for number, message in enumerate(messages, 1):
        place = f"message {number}"
        for event in _events(message, f"{place} of the case", alone=len(messages) == 1):
            if isinstance(event, _Call):
                echoes.note(event.arguments)
                waiting.append(event)
            elif isinstance(event, _Answering):
                answered = _answered(event, waiting)
            elif event[0] is Speaker.TOOL:
                yield Said(Speaker.TOOL, echoes.remove(event[1]), place, call=answered)
            else:
                yield Said(*event, place)


def read_reply(message: object) -> tuple[str, list[ToolCall]]:
    """The text and the tool calls of one assistant message, or of the items that make up one."""
    texts, calls = [], []
    for item in message if isinstance(message, list) else [message]:
        for event in _events(item, "the answer", alone=False):
            if isinstance(event, _Call):
                calls.append(event.call)
            elif isinstance(event, _Answering) or event[0] is not Speaker.ASSISTANT:
                raise InputError("the answer must be text, or a message from the assistant")
            else:
                texts.append(event[1])
    return "\n".join(texts), calls


def _answered(result: _Answering, waiting: list[_Call]) -> ToolCall | None:
    """Where a chat's shape has neither ids nor names, results come in the order of their calls."""
    if result.id and any(each.id for each in waiting):
        found = [each for each in reversed(waiting) if each.id == result.id]
    else:
        found = [each for each in waiting if result.name in ("", each.name)]
    if not found:
        return ToolCall(result.name, "{}") if result.name else None
    waiting.remove(found[0])
    return found[0].call


def _unwrapped(message: object) -> _Fields | None:
    """LangChain takes a (role, text) pair, and stores a message's fields under `data` or `kwargs`."""
    if isinstance(message, list | tuple) and len(message) == 2 and _role(message[0]):
        return {"role": message[0], "content": message[1]}
    fields = fields_of(message)
    if fields and "lc" in fields and isinstance(path := fields.get("id"), list) and path:
        return {"type": path[-1], **(fields_of(fields.get("kwargs")) or {})}
    if fields and "type" in fields and "content" in (data := fields_of(fields.get("data")) or {}):
        return {"type": fields["type"], **data}
    return fields


def _role(name: object) -> Speaker | None:
    if inner := fields_of(name):
        name = inner.get("role", inner.get("type"))
    return ROLES.get(folded(name).removesuffix("chunk").removesuffix("message"))


def _events(message: object, place: str, *, alone: bool) -> Iterator[_Event]:
    if (fields := _unwrapped(message)) is None:
        raise InputError(f"{place} must have a role and content; it is {type(message).__name__}")
    kind = folded(fields.get("type"))
    if "role" not in fields and (kind in _BOOKKEEPING or kind.endswith(("call", "calloutput"))):
        yield from _responses_item(kind, fields, place)
        return
    content = next((fields[name] for name in _CONTENT_FIELDS if name in fields), None)
    if folded(fields.get("from")) == "functioncall":  # ShareGPT gives a call a speaker of its own
        yield _shared_call(content)
        return
    speaker = _speaker(fields, place, alone=alone)
    if speaker is Speaker.TOOL and "parts" not in fields:
        yield _answering(fields)
        yield from _result(content, place)
    elif content is not None:
        yield from _content(speaker, content, place)
    elif speaker is not Speaker.ASSISTANT:
        raise InputError(f"{place} has no text as its content")
    calls = fields.get("toolcalls")
    for call in [*(calls if isinstance(calls, list | tuple) else ()), fields.get("functioncall")]:
        if call:
            yield _call(call)


def _speaker(fields: _Fields, place: str, *, alone: bool) -> Speaker:
    names = [fields[name] for name in (*SPEAKER_FIELDS, "type") if name in fields]
    roles = [role for role in map(_role, names) if role]
    if Speaker.ASSISTANT in roles or fields.get("isbot") is True:
        return Speaker.ASSISTANT
    if roles and ("role" not in fields or _role(fields["role"])):
        return roles[0]
    if alone and not names and "parts" in fields:  # Gemini needs no role on a single turn
        return Speaker.USER
    problem = f"has the unknown role {names[0]!r:.60}" if names else "does not say who spoke"
    raise InputError(f"{place} {problem}; give it the role user, tool, assistant or system")


def _responses_item(kind: str, fields: _Fields, place: str) -> Iterator[_Event]:
    """An item of OpenAI's Responses API that is no message. An MCP call holds its own output."""
    if kind.endswith("call"):
        yield _call(fields)
    if kind in ("functioncalloutput", "customtoolcalloutput", "mcpcall") or kind.endswith("shellcalloutput"):
        yield _answering(fields)
        yield from _result(fields.get("output"), place)


def _call(call: object) -> _Call:
    outer = fields_of(call) or {}
    fields = fields_of(outer.get("function")) or fields_of(outer.get("custom")) or outer
    arguments = next(
        (fields[name] for name in ("arguments", "args", "input", "action") if name in fields), None
    )
    return _Call(arguments, _answering(fields).name, _answering(outer).id)


def _shared_call(content: object) -> _Call:
    """ShareGPT writes a call's name and arguments as JSON text."""
    with suppress(ValueError, RecursionError):
        if (call := _call(json.loads(content) if isinstance(content, str) else content)).name:
            return call
    return _Call(content)


def _answering(fields: _Fields) -> _Answering:
    found = (fields[name] for name in ("toolcallid", "tooluseid", "callid", "id") if name in fields)
    return _Answering(str(fields.get("name", fields.get("toolname", ""))), str(next(found, "")))


def _content(speaker: Speaker, content: object, place: str) -> Iterator[_Event]:
    if not isinstance(content, str | list | tuple) and fields_of(content) is None:
        raise InputError(f"{place} has no text as its content")
    texts = []
    for part in content if isinstance(content, list | tuple) else [content]:
        kind, fields = _part(part)
        text = part if isinstance(part, str) else fields.get("text", fields.get("refusal"))
        if kind in _TEXTS and isinstance(text, str):
            texts += [] if fields.get("thought") else [text]
        elif kind in _CALLS:
            yield _call(fields)
        elif kind in _RESULTS:
            found = (fields[name] for name in ("content", "response", "output", "result") if name in fields)
            yield _answering(fields)
            yield from _result(next(found, None), place)
        elif kind not in _PICTURES | _BOOKKEEPING and speaker in (Speaker.USER, Speaker.TOOL):
            raise InputError(f"{place} has a part of type {kind!r}, which cannot be read; send its text")
    yield speaker, "\n".join(texts)


def _part(part: object) -> tuple[str, _Fields]:
    """A part's kind and fields. Gemini and Bedrock give no `type`, and name the kind by the field."""
    if isinstance(part, str):
        return "text", {}
    fields = fields_of(part) or {}
    kind = folded(fields.get("type"))
    if not kind:
        known = _TEXTS | _CALLS | _RESULTS | _PICTURES | _BOOKKEEPING | {"inlinedata", "filedata"}
        kind = next((name for name in fields if name in known), next(iter(fields), type(part).__name__))
        fields = fields_of(fields.get(kind)) or fields
    if str(fields.get("mimetype", fields.get("mediatype"))).startswith("image/"):
        return "image", fields
    source = fields_of(fields.get("source")) or {}
    if kind == "document" and source.get("type") == "text":
        return "text", {"text": source.get("data")}
    return kind, fields


def _result(content: object, place: str) -> Iterator[_Event]:
    """What a tool returned: text, a list of parts, or a record, which is read as its JSON."""
    if isinstance(content, str) or (isinstance(content, list) and all(map(_is_part, content))):
        yield from _content(Speaker.TOOL, content, place)
    elif content is not None:
        yield Speaker.TOOL, json.dumps(content, ensure_ascii=False, default=str, skipkeys=True)


def _is_part(value: object) -> bool:
    kind, fields = _part(value)
    typed = isinstance(value, str) or "type" in fields or len(fields_of(value) or ()) == 1
    return typed and kind in _TEXTS | _PICTURES | _RESULTS
