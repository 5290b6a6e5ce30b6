"""An airline agent's recorded conversations from tau-bench, with labels on its tool calls and its replies."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, json_rows, locate, text_of
from rebut.evaluation.rows import Label, Row

SOURCE_ID = "tau_airline"
NOW = "2024-05-15T15:00"


class Chat(Record):
    trajectory: int
    task_id: int
    messages: list[dict[str, Any]]


class Turn(Record):
    trajectory: int
    message: int
    expected: Literal["confirmed", "defeated", "undecided", "routine"]
    why: str = ""
    tool: str | None = None
    basis: Literal["records", "words"] | None = None


def read_calls(path: Path) -> Iterator[Row]:
    """The answer is the whole message, with any text that came with the call."""
    return _rows(locate(path, "calls.jsonl"))


def read_replies(path: Path) -> Iterator[Row]:
    """A routine reply should be undecided, for want of claims."""
    return _rows(locate(path, "replies.jsonl"))


def _rows(file: Path) -> Iterator[Row]:
    chats = {each.trajectory: each for _, each in json_rows(locate(file.parent, "conversations.jsonl"), Chat)}
    source = text_of(locate(file.parent, "airline_policy.md"))
    for place, turn in json_rows(file, Turn):
        chat = chats.get(turn.trajectory)
        if chat is None or not 0 <= turn.message < len(chat.messages):
            raise InputError(f"{place}: trajectory {turn.trajectory} has no message {turn.message}")
        message, routine = chat.messages[turn.message], turn.expected == "routine"
        named = {"task": chat.task_id, "tool": turn.tool, "basis": turn.basis, "label": turn.expected}
        yield Row(
            f"{turn.trajectory}-{turn.message}",
            SOURCE_ID,
            source,
            chat.messages[: turn.message],
            message if message.get("tool_calls") else message.get("content") or "",
            Label.UNDECIDED if routine else Label(turn.expected),
            tuple(f"{name}={value}" for name, value in named.items() if value is not None),
            why=turn.why,
            as_of=NOW,
            reason="no_claims" if routine else None,
        )
