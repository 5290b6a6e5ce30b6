"""From what a server sent to the text, or the JSON object, that the model meant."""

from __future__ import annotations

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from rebut.errors import ModelError

Form = TypeVar("Form", bound=BaseModel)

#: Servers keep inventing names for a reply that broke off, so the names of a whole one are listed.
_FINISHED = {"stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete", "completed", "tool_calls"}
_TOO_LONG = {"length", "max_tokens", "model_length"}
_THINKING = re.compile(r"\s*(?:<(think|thinking|thought|reasoning)>|\[THINK\])")
_LONE_END = re.compile(r"(?:</(?:think|thinking|thought)>|\[/THINK\])[ \t]*(?=\r?\n|\{|`|$)")
_OBJECT = re.compile(r'\{\s*"')
_SHOWN_PROBLEMS = 10


class InvalidReply(ModelError):
    """The model could mend this. The message goes back to it, so it must not vary between runs."""


def content_of(completion: object) -> str:
    """The text of a finished reply, without the model's thinking."""
    if isinstance(completion, str):
        raise ModelError(
            "the server sent a web page or plain text, not a chat completion; "
            "check the URL, which usually ends in /v1"
        )
    choices = getattr(completion, "choices", None)
    if not choices or not isinstance(choices, list):
        error = getattr(completion, "error", None)
        raise ModelError(f"the server sent no chat completion{f': {error}' if error else ''}")
    if error := error_in(completion):
        raise ModelError(f"the reply broke off with an error: {error}")
    finish = str(getattr(choices[0], "finish_reason", None) or "stop").lower()
    message = getattr(choices[0], "message", None)
    if finish in _TOO_LONG:
        raise ModelError(
            "the reply was cut off at the token limit; raise the server's context, or REBUT_LLM_MAX_TOKENS"
        )
    if finish == "content_filter":
        raise ModelError("the server's content filter stopped the reply")
    if finish not in _FINISHED:
        raise ModelError(f"the reply broke off: the server ended it with {finish!r:.60}")
    if refusal := getattr(message, "refusal", None):
        raise ModelError(f"the model refused: {refusal}")
    content = getattr(message, "content", None)
    if isinstance(content, list):
        parts = (part.get("text") for part in content if isinstance(part, dict))
        content = "".join(part for part in parts if isinstance(part, str))
    return _without_thinking(content).strip() if isinstance(content, str) else ""


def error_in(completion: object) -> object:
    """The error that a gateway put in an answer with status 200, or None."""
    choices = getattr(completion, "choices", None)
    first = choices[0] if choices and isinstance(choices, list) else None
    return getattr(completion, "error", None) or getattr(first, "error", None)


def _without_thinking(text: str) -> str:
    if opened := _THINKING.match(text):
        return text.partition(f"</{opened[1]}>" if opened[1] else "[/THINK]")[2]
    # Some chat templates put the opening tag in the prompt. Inside JSON, a closing tag is quoted text.
    for end in _LONE_END.finditer(text):
        if not any(start < end.start() < stop for _, start, stop in _objects(text)):
            return text[end.end() :]
    return text


def _objects(text: str) -> list[tuple[dict[str, Any], int, int]]:
    """The outermost JSON objects in `text`, with where each starts and stops."""
    found, at, decoder = [], 0, json.JSONDecoder(strict=False)
    while start := _OBJECT.search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
            found.append((value, start.start(), at))
        except json.JSONDecodeError as error:
            at = max(error.pos, start.end())
        except (RecursionError, ValueError):
            break
    return found


def filled_form(text: str, form: type[Form]) -> Form:
    """The one object in `text` that fits `form`, be it bare, fenced or after a sentence."""
    objects = sorted(_objects(text), key=lambda found: found[1] - found[2])
    if not objects:
        raise InvalidReply(f"the reply holds no complete JSON object; it begins {text[:80]!r}")
    filled: list[Form] = []
    problems: list[str] = []
    for value, _, _ in objects:
        try:
            filled.append(form.model_validate(value))
        except ValidationError as error:
            problems = problems or [
                f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()
            ]
    if not filled:
        raise InvalidReply(
            "the reply is not valid JSON that fits the schema: " + "; ".join(problems[:_SHOWN_PROBLEMS])
        )
    if any(other != filled[0] for other in filled):
        raise InvalidReply("the reply holds several different JSON objects; send one")
    return filled[0]


def outline(schema: dict[str, Any]) -> str:
    """A strict schema in a third of the characters: `{quote:string,tags:["a"|"b"]}`."""

    def shape(node: dict[str, Any]) -> str:
        if "$ref" in node:
            return shape(schema["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            return "|".join(map(shape, node["anyOf"]))
        if "enum" in node:
            return "|".join(map(json.dumps, node["enum"]))
        if "properties" in node:
            return "{" + ",".join(f"{name}:{shape(each)}" for name, each in node["properties"].items()) + "}"
        return f"[{shape(node['items'])}]" if "items" in node else str(node["type"])

    return shape(schema)


def strict_schema(form: type[BaseModel]) -> dict[str, Any]:
    """The form's JSON Schema, in the subset that OpenAI's strict mode takes."""

    def tighten(node: Any) -> Any:
        if isinstance(node, list):
            return [tighten(each) for each in node]
        if not isinstance(node, dict):
            return node
        kept = {
            key: {name: tighten(each) for name, each in value.items()}
            if key in ("properties", "$defs")
            else tighten(value)
            for key, value in node.items()
            if key not in ("title", "description", "default")
        }
        if "properties" in kept:
            kept |= {"required": list(kept["properties"]), "additionalProperties": False}
        return kept

    return dict(tighten(form.model_json_schema()))
