"""The case as turns, whether it came as plain text, chat messages or a pasted transcript."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeAlias

from rebut.documents.document import Quote
from rebut.documents.transcripts import Speaker as Speaker
from rebut.documents.transcripts import transcript
from rebut.errors import InputError

Case: TypeAlias = str | Sequence[Mapping[str, Any]]
_ROLES = {
    **{speaker.value: speaker for speaker in Speaker},
    "function": Speaker.TOOL,
    "developer": Speaker.SYSTEM,
}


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
    known: tuple[tuple[str, object], ...] = ()  #: the caller's typed facts, which an answer may refer to

    @classmethod
    def of(cls, case: Case | Conversation, *, as_of: date | None = None) -> Conversation:
        """Read text, a transcript with speaker names, or OpenAI-style messages."""
        if isinstance(case, Conversation):
            return cls(case.turns, as_of or case.as_of, case.known)
        if isinstance(case, str):
            spoken = transcript(case) or [(Speaker.USER, case, 0)]
            said = [(speaker, text, "case", start) for speaker, text, start in spoken]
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
