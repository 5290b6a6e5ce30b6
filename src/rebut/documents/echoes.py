"""The bot's own words, where a tool such as `submit` or `save_note` hands them back."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from rebut.documents.json_text import leaves

_VERB = re.compile(r"\b(?:is|are|was|were|am|has|have|had|will|can|may|must|should)\b|n't\b", re.I)


def is_sentence(text: str) -> bool:
    """True of "the tent is faulty", and not of a name, an id or a search for "sale items"."""
    return len(text.split(None, 3)) > 2 and bool(text.rstrip()[-1] in ".!?" or _VERB.search(text))


class Echoes:
    """Follows one chat: `note` each call's arguments, and `remove` them from each result."""

    def __init__(self) -> None:
        self._latest: list[object] = []  # the arguments of the calls that are being answered
        self._answered = False
        self._sentences: dict[str, None] = {}

    def note(self, arguments: object) -> None:
        if self._answered:
            self._latest, self._answered = [], False
        self._latest.append(parsed := _parsed(arguments))
        for text in _texts(parsed):
            for piece in (text, *re.split(r"(?<=[.!?])\s+|\n", text)):
                if is_sentence(piece):
                    self._sentences[piece.strip().rstrip(".!?")] = None

    def remove(self, result: str) -> str:
        """Nothing, if the result only repeats its call. Otherwise the bot's sentences become spaces.

        The rest keeps its positions, and a record stays valid JSON. Names and ids are never removed.
        """
        self._answered = True
        parsed = _parsed(result)
        given = {text.strip() for arguments in self._latest for text in _texts(arguments)}
        returned = [isinstance(each, str) and each.strip() in given for each in leaves(parsed)]
        if returned and (all(returned) or result.strip() in given or parsed in self._latest):
            return ""
        for sentence in self._sentences:
            for form in {
                sentence,
                *(json.dumps(sentence, ensure_ascii=each)[1:-1] for each in (True, False)),
            }:
                if form.lower() in result.lower():
                    result = re.sub(f"(?i){re.escape(form)}[.!?]*", lambda echo: " " * len(echo[0]), result)
        return result


def _parsed(value: object) -> object:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def _texts(value: object) -> Iterator[str]:
    return (each for each in leaves(value) if isinstance(each, str))
