"""The case as turns, whether it came as plain text, chat messages or a pasted transcript."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import pairwise
from typing import Any, TypeAlias

from rebut.documents.document import Quote
from rebut.errors import InputError

Case: TypeAlias = str | Sequence[Mapping[str, Any]]


class Speaker(StrEnum):
    USER = "user"
    TOOL = "tool"
    ASSISTANT = "assistant"
    SYSTEM = "system"


_ROLES = {
    **{speaker.value: speaker for speaker in Speaker},
    "function": Speaker.TOOL,
    "developer": Speaker.SYSTEM,
}
_NAMES = {
    Speaker.USER: "user|customer|client|patient|caller|guest|passenger|member|employee|visitor|human|me",
    Speaker.ASSISTANT: "assistant|agent|bot|chatbot|ai|support|operator|advis[oe]r|rep|representative",
    Speaker.TOOL: "tool|function",
    Speaker.SYSTEM: "system",
}
_TIME = r"(?:[\[(]?\d[\d:/. -]{2,20}(?:[AaPp][Mm])?[\])]?[ \t]*)?"
_NAME = r"(?P<name>[^\W\d][\w.'-]*(?: [\w.'()-]+){0,2}?)"
_LABEL = re.compile(rf"^[ \t>]*{_TIME}\**{_NAME} ?{_TIME}\**:\**(?:[ \t]+|(?=\r?\n))", re.M)


@dataclass(frozen=True)
class Turn:
    """What one speaker said. It starts at `start` in the text named `source`, as the user gave it."""

    speaker: Speaker
    text: str
    source: str = "case"
    start: int = 0
    asked: str = ""  #: the assistant's turn just before this one, which a bare "Yes." answers

    def quote(self, start: int = 0, end: int | None = None) -> Quote:
        """The words at these positions of `text`."""
        words = self.text[start:end]
        return Quote(self.source, (self.start + start, self.start + start + len(words)), words)


@dataclass(frozen=True)
class Conversation:
    """The case. Plain text is one user turn, and an empty case has none."""

    turns: tuple[Turn, ...] = ()
    as_of: date | None = None  #: today's date, for reading "yesterday"

    @classmethod
    def of(cls, case: Case | Conversation, *, as_of: date | None = None) -> Conversation:
        """Read text, a transcript with speaker names, or OpenAI-style messages."""
        if isinstance(case, Conversation):
            return cls(case.turns, as_of or case.as_of)
        if isinstance(case, str):
            said = _transcript(case) or [(Speaker.USER, case, "case", 0)]
        elif isinstance(case, Sequence) and not isinstance(case, bytes):
            said = [_message(message, f"message {number}") for number, message in enumerate(case, 1)]
        else:
            raise InputError(f"the case must be text or a list of chat messages, not {type(case).__name__}")
        turns: list[Turn] = []
        for speaker, text, source, start in said:
            if text.strip():
                replies = speaker is Speaker.USER and turns and turns[-1].speaker is Speaker.ASSISTANT
                turns.append(Turn(speaker, text, source, start, turns[-1].text if replies else ""))
        return cls(tuple(turns), as_of)

    @property
    def evidence(self) -> tuple[Turn, ...]:
        """The turns that may give facts, oldest first. A bot's own words are never among them."""
        return tuple(turn for turn in self.turns if turn.speaker in (Speaker.USER, Speaker.TOOL))

    @property
    def text(self) -> str:
        """The evidence as one text. For a plain-text case, that is the case."""
        return "\n".join(turn.text for turn in self.evidence)


def _message(message: object, place: str) -> tuple[Speaker, str, str, int]:
    if not isinstance(message, Mapping):
        raise InputError(f"{place} of the case must have a role and content; it is {type(message).__name__}")
    role, content = message.get("role"), message.get("content")
    if not isinstance(role, str) or role.lower() not in _ROLES:
        raise InputError(f"{place} of the case has the unknown role {role!r}; use {', '.join(Speaker)}")
    speaker = _ROLES[role.lower()]
    if content is None and speaker is Speaker.ASSISTANT:
        content = ""  # it only called a tool
    if isinstance(content, list):
        content = "\n".join(_part(part, place) for part in content)
    if not isinstance(content, str):
        raise InputError(f"{place} of the case has no text as its content")
    return speaker, content, place, 0


def _part(part: object, place: str) -> str:
    text = part.get("text", part.get("refusal")) if isinstance(part, Mapping) else part
    if not isinstance(text, str):
        kind = part.get("type") if isinstance(part, Mapping) else type(part).__name__
        raise InputError(f"{place} of the case has a part of type {kind!r}; only text can be read")
    return text


def _role_of(name: str) -> Speaker | None:
    """The role in "Agent", "Agent Sam", "Sam (agent)" or "Customer support", but not in "Travel agent"."""
    aside = re.search(r"\((\w+)\)", name)
    words = [aside[1]] if aside else name.split()
    roles = [
        next((role for role, names in _NAMES.items() if re.fullmatch(names, word, re.I)), None)
        for word in words
    ]
    if re.fullmatch(r"customer (service|care)( \w+)?|virtual \w+", name, re.I):
        return Speaker.ASSISTANT
    if None in roles and any(word.islower() for word in words):
        return None
    return Speaker.ASSISTANT if Speaker.ASSISTANT in roles else next(filter(None, roles), None)


def _transcript(text: str) -> list[tuple[Speaker, str, str, int]]:
    """The turns of a pasted chat, or none if it is not one. A form's "Weight: 20 kg" stays in its turn."""
    labels = list(_LABEL.finditer(text))
    roles = {label["name"]: _role_of(label["name"]) for label in labels}
    if Speaker.USER in roles.values() and Speaker.ASSISTANT not in roles.values():
        for label, following in pairwise(labels):
            asks = text[label.end() : following.start()].rstrip().endswith("?")
            if asks and roles[label["name"]] is None and roles[following["name"]] is Speaker.USER:
                roles[label["name"]] = Speaker.ASSISTANT
    if Speaker.ASSISTANT not in roles.values():
        return []
    if Speaker.USER not in roles.values():
        stranger = next((name for name, role in roles.items() if role is None), None)
        if stranger is not None:
            roles[stranger] = Speaker.USER
    spoken = [(label, role) for label in labels if (role := roles[label["name"]])]
    ends = [label.start() for label, _ in spoken[1:]] + [len(text)]
    return [(Speaker.USER, text[: spoken[0][0].start()].rstrip(), "case", 0)] + [
        (role, text[label.end() : end].rstrip(), "case", label.end())
        for (label, role), end in zip(spoken, ends, strict=True)
    ]
