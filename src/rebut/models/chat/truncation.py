"""Notice that a server cut a prompt to fit its context. Ollama and some gateways do so and answer 200."""

from __future__ import annotations

import hashlib
import json
import re
import threading
from collections.abc import Callable, Mapping, Sequence

Messages = Sequence[Mapping[str, str]]

#: Under this, a count is more likely a proxy's placeholder than a context's size.
_SMALLEST_CONTEXT = 1000
#: The pieces that tokenisers split a text into before they merge letters. Two CJK characters make one.
_PIECE = re.compile(r"[\u2e80-\ud7af]{1,2}|[^\w\s]?[^\W\d\u2e80-\ud7af]{1,12}|\d{1,3}|[^\w\s]{1,8}")
_SURELY_CUT, _PERHAPS_CUT = 0.6, 0.85  # tokens for each piece
_CONTEXT_STEP, _SLACK = 1024, 8  # a cut prompt is within a few tokens of the context, or of half of it
_PADDING = "\n" + " ".join(["one two three four"] * 16)
_REMEMBERED = 1000


class CutPrompts:
    """Judges a server's counts of prompt tokens. It needs no tokeniser, and threads may share it."""

    def __init__(self) -> None:
        self._counts: dict[bytes, int] = {}
        self._lock = threading.Lock()

    def note(self, messages: Messages, tokens: int) -> None:
        """Remember the count of a whole prompt, to compare those that go on from it."""
        with self._lock:
            self._counts[_key(messages)] = tokens
            if len(self._counts) > _REMEMBERED:
                del self._counts[next(iter(self._counts))]

    def count(self, messages: Messages) -> int:
        return self._counts.get(_key(messages), 0)

    def was_cut(
        self, messages: Messages, tokens: int, recount: Callable[[Messages], int], *, earlier: int = 0
    ) -> bool:
        """`earlier` is the count of a prompt that this one extends, if it is not the last turn's.

        In doubt, `recount` sends the prompt with more words. A server at its limit counts no more for it.
        """
        earlier = earlier or self.count(messages[:-2])
        if 0 < tokens < earlier:
            return True
        if tokens < _SMALLEST_CONTEXT:
            return False
        pieces = sum(len(_PIECE.findall(message["content"])) for message in messages)
        if tokens == earlier or tokens < _SURELY_CUT * pieces:
            return True
        if tokens >= _PERHAPS_CUT * pieces and (tokens + _SLACK) % _CONTEXT_STEP > 2 * _SLACK:
            return False
        longer = [*messages[:-1], {**messages[-1], "content": messages[-1]["content"] + _PADDING}]
        return 0 < recount(longer) <= tokens + _SLACK


def _key(messages: Messages) -> bytes:
    return hashlib.sha256(json.dumps(messages).encode()).digest()
