"""Tell a chat from a record or prose. A chat that passed for the user's words would let the bot testify."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from rebut.documents.echoes import is_sentence
from rebut.documents.json_text import json_values, leaves
from rebut.documents.messages import ROLES, SPEAKER_FIELDS, fields_of, folded, is_message
from rebut.documents.transcripts import Speaker
from rebut.errors import InputError

_HOLDER = re.compile(r"messages|chats?|conversations?|turns|transcript|dialog(ue)?|utterances|chathistory")
_BOTS_FIELD = re.compile(
    r"(assistant|(chat)?bot|ai|gpt|agent|reply|response|answer|completion|output|generat(ion|ed))\w*"
    r"|a|chosen|prediction"
)
_LATEST_TURN = {"question", "query", "input", "userinput", "prompt", "message", "case"}
_TALK = re.compile(r"\?|\b(?:I|my|me|we|you|your)\b", re.I)

_BOT, _USER = (
    "|".join(name for name, role in ROLES.items() if role is wanted)
    for wanted in (Speaker.ASSISTANT, Speaker.USER)
)
_FIELD = "|".join((*SPEAKER_FIELDS, "type"))
#: A bot's turn in broken JSON, YAML, XML, a printed Python object or a model's chat template.
_MARKED_UP = re.compile(
    rf"""\b(?:{_FIELD})\\?["']?\s?[:=]\s*\\?["'](?:{_BOT})\\?["']"""
    rf"|^[ \t-]*(?-i:(?:role|sender|speaker): (?:{_BOT}))[ \t\r]*$"
    r"|\bAIMessage\(|<\|im_start\|>|<\|start_header_id\|>|<start_of_turn>|\[/INST\]"
    rf"|</(?:{_BOT})>|^(?:ChatGPT|Claude|Gemini|Copilot) said:|^#+ Response:"
    # Questions of the user's, as against a form that asks them and has the user's answers.
    r"|^Q(?:uestion)?:(?=.{0,500}\b(?:I|my)\b).*+\s++A(?:nswer)?:.{0,500}\byour?\b",
    re.I | re.M,
)
_BOTS_LINE = re.compile(rf"(?:^|[.!?\]] )[ *]*(?!model)(?:{_BOT})\**:", re.I | re.M)
#: A speaker's name as a heading, a tag, a table's cell or a label that no transcript has.
_BEFORE_NAME = r"^[^\w\n]*(?:\d[\d:/ .TZ-]{0,30}[^\w\n]{1,4})?"
_AFTER_NAME = r"""(?: said)?["'*]*(?:[,;\t>\]]|[:：]\S| ?\|| [-–—] |:?\r?$)"""
_LABELS = [
    re.compile(
        rf"{_BEFORE_NAME}(?:{names}){_AFTER_NAME}|^[ \t]*[-*•] \**(?!model)(?:{names})\**:\** .*[.?!]",
        re.I | re.M,
    )
    for names in (_BOT, _USER)
]


def structure_of(text: str) -> object:
    """What a text in JSON, JSON Lines or Python's notation holds, or None for any other text."""
    if not text.lstrip("\ufeff \t\r\n").startswith(("[", "{")):
        return None
    try:
        values = list(json_values(text.lstrip("\ufeff"), "the case"))
    except InputError:
        try:
            values = [ast.literal_eval(text.strip())]
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
    return values[0] if len(values) == 1 else values


def messages_in(value: object) -> Sequence[object] | None:
    """A list of messages, one message, or the one list of them inside an object. None for a record."""
    chats = list(_chats(value))
    if len(chats) > 1:
        raise InputError(f"the case holds {len(chats)} lists of messages; give one chat")
    if chats:
        return chats[0]
    if any(map(_is_talk, _containers(value))):
        raise _unknown_shape()
    return [] if value == [] else None


def require_prose(text: str) -> None:
    """Refuse text that has the marks of a chat in a notation that Rebut does not read."""
    if chat_start(text) is not None:
        raise _unknown_shape()


def chat_start(text: str) -> int | None:
    """Where the bot's words may begin, if the text has the marks of a chat in such a notation."""
    marks = [_MARKED_UP.search(text), _LABELS[1].search(text) and _LABELS[0].search(text)]
    if not any(marks):
        return None
    # A closing tag, or a record's role, may come after the words that it marks.
    marks += [_LABELS[0].search(text), re.search(r"[{<]", text)]
    return min(mark.start() for mark in marks if mark)


def _unknown_shape() -> InputError:
    return InputError(
        "the case looks like a chat, in a shape that does not show Rebut which words are the user's; "
        'give it as [{"role": "user", "content": "…"}, {"role": "assistant", "content": "…"}]'
    )


def _chats(value: object) -> Iterator[Sequence[object]]:
    waiting = [value]
    while waiting:
        each = waiting.pop()
        if isinstance(each, list | tuple):
            if any(map(is_message, each)):
                yield each
            else:
                waiting += each
        elif fields := fields_of(each):
            lists = [one for one in fields.values() if isinstance(one, list) and any(map(is_message, one))]
            if lists and (beside := [name for name in _LATEST_TURN if isinstance(fields.get(name), str)]):
                raise InputError(f"the case has {min(beside)!r} beside its messages; make it one of them")
            if each is value and not lists and is_message(each):
                yield [each]
            else:
                waiting += fields.values()


def _containers(value: object) -> Iterator[object]:
    waiting = [value]
    while waiting:
        yield (each := waiting.pop())
        waiting += each if isinstance(each, list | tuple) else (fields_of(each) or {}).values()


def _is_talk(value: object) -> bool:
    """Whether this list or object holds turns of a chat, going by its names and by its sentences."""
    if isinstance(value, str):
        return bool(_MARKED_UP.search(value) or _BOTS_LINE.search(value))
    if isinstance(value, list | tuple):
        spoken = [sentences for each in value if (sentences := _sentences(each))]
        return len(spoken) > 1 and any(_TALK.search(text) for each in spoken for text in each)
    fields = fields_of(value) or {}
    if is_message(value):
        return True
    if any(_HOLDER.fullmatch(name) and each and not isinstance(each, int) for name, each in fields.items()):
        return True
    if any(_BOTS_FIELD.fullmatch(name) and _sentences(each) for name, each in fields.items()):
        return True
    by_bot = any(ROLES.get(folded(each)) is Speaker.ASSISTANT for each in fields.values())
    return by_bot and bool(_sentences(value))


def _sentences(value: object) -> list[str]:
    return [each for each in leaves(value) if isinstance(each, str) and is_sentence(each)]
