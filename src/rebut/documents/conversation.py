"""The case as turns, whether it came as plain text, chat messages or a pasted transcript."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, TypeAlias

from rebut.documents.chat_shapes import chat_start, messages_in, require_prose, structure_of
from rebut.documents.document import Quote
from rebut.documents.messages import Said, ToolCall, read_messages
from rebut.documents.transcripts import Speaker as Speaker
from rebut.documents.transcripts import first_label, transcript
from rebut.errors import InputError

#: Text, a list of chat messages (dicts or an SDK's objects), or an object that holds such a list.
Case: TypeAlias = str | Sequence[Any] | Mapping[str, Any]


@dataclass(frozen=True)
class Turn:
    """What one speaker said. It starts at `start` in the text named `source`, as the user gave it."""

    speaker: Speaker
    text: str
    source: str = "case"
    start: int = 0
    asked: str = ""  #: what the assistant said since the user last spoke, which a bare "Yes." answers
    call: ToolCall | None = None  #: for a tool's result, the call that it answers
    bound: bool = False  #: code has read it as a record, so a reader takes no facts from it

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
        """Read text, a transcript or chat messages. Every way into Rebut reads its case here."""
        if isinstance(case, Conversation):
            return cls(case.turns, as_of or case.as_of, case.known)
        if case == "":
            return cls((), as_of)
        turns: list[Turn] = []
        asked = ""
        for speaker, text, source, start, call in _said(case):
            if text.strip():
                turns.append(
                    Turn(speaker, text, source, start, asked if speaker is Speaker.USER else "", call)
                )
                asked = {Speaker.ASSISTANT: text, Speaker.USER: ""}.get(speaker, asked)
        return cls(tuple(turns), as_of)

    @property
    def day(self) -> date | None:
        """`as_of` without its time of day, which dates in words are counted from."""
        return self.as_of.date() if isinstance(self.as_of, datetime) else self.as_of

    @property
    def evidence(self) -> tuple[Turn, ...]:
        """The turns that may give facts, oldest first. A bot's own words are never among them."""
        spoken = (turn for turn in self.turns if turn.speaker in (Speaker.USER, Speaker.TOOL))
        return tuple(turn for turn in spoken if not turn.bound)

    @property
    def text(self) -> str:
        """The evidence as one text. For a plain-text case, that is the case."""
        return "\n".join(turn.text for turn in self.evidence)


def _said(case: Case) -> Iterable[Said]:
    if isinstance(case, Sequence) and not isinstance(case, str | bytes):
        return _unpasted(read_messages(case))
    structure = structure_of(case) if isinstance(case, str) else case
    if (messages := messages_in(structure)) is not None:
        return _unpasted(read_messages(messages))
    if not isinstance(case, str):
        raise InputError(f"the case must be text or a list of chat messages, not {type(case).__name__}")
    if structure is not None:
        return [Said(Speaker.USER, case, "case")]
    spoken = transcript(case) or [(Speaker.USER, case, 0)]
    for speaker, text, _ in spoken:
        if speaker is Speaker.USER:
            require_prose(text)
    return [Said(speaker, text, "case", start) for speaker, text, start in spoken]


def _unpasted(messages: Iterable[Said]) -> Iterator[Said]:
    """A chat that the user pastes is split into its turns. Its tool results are only the user's word."""
    for message in messages:
        if message.speaker is not Speaker.USER:
            yield message
            continue
        for speaker, text, start in _pasted(message.text):
            yield Said(Speaker.USER if speaker is Speaker.TOOL else speaker, text, message.source, start)


def _pasted(text: str) -> Iterator[tuple[Speaker, str, int]]:
    """The turns inside one message. It is never an error: words that may be the bot's count as the bot's."""
    if (turns := _pasted_messages(text)) is None:
        try:
            turns = transcript(text) or [(Speaker.USER, text, 0)]
        except InputError:
            cut = first_label(text)
            turns = [(Speaker.USER, text[:cut], 0), (Speaker.ASSISTANT, text[cut:], cut)]
    for speaker, words, start in turns:
        if speaker is Speaker.USER and (mark := chat_start(words)) is not None:
            yield from ((speaker, words[:mark], start), (Speaker.ASSISTANT, words[mark:], start + mark))
        else:
            yield speaker, words, start


def _pasted_messages(text: str) -> list[tuple[Speaker, str, int]] | None:
    """The turns of a chat in JSON or Python's notation, if the bot speaks in it."""
    with suppress(InputError):
        if (structure := structure_of(text)) is not None:
            said = list(_unpasted(read_messages(messages_in(structure) or ())))
            if any(each.speaker is Speaker.ASSISTANT for each in said):
                return [(each.speaker, each.text, max(text.find(each.text), 0)) for each in said]
    return None
