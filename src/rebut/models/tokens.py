"""Text to tokens, with nothing cut off and no control token read from the text."""

from __future__ import annotations

import math
from pathlib import Path

from tokenizers import Encoding, Tokenizer

from rebut.errors import InputError
from rebut.models.runtime import damaged

CLS, SEP = 1, 2  #: in DeBERTa's vocabulary


class Vocabulary:
    def __init__(self, path: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # the library raises nothing narrower
            raise damaged(path, error) from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True

    def ids(self, text: str) -> list[int]:
        return list(self._encode(text).ids)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each token stands in `text`. One that only marks a space has an empty span."""
        return [(end - len(text[start:end].lstrip()), end) for start, end in self._encode(text).offsets]

    def _encode(self, text: str) -> Encoding:
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(
                f"the text {text[:40]!r} is not valid Unicode: character {error.start} is a lone surrogate"
            ) from error
        return self._tokenizer.encode(text, add_special_tokens=False)


def parts(length: int, room: int, *, overlap: int) -> list[slice]:
    """The fewest equal slices of at most `room` that cover `length`, neighbours sharing `overlap` or more."""
    if length <= room:
        return [slice(0, length)]
    count = math.ceil((length - overlap) / (room - overlap))
    size = math.ceil((length - overlap) / count) + overlap
    starts = (index * (length - size) // (count - 1) for index in range(count))
    return [slice(start, start + size) for start in starts]
