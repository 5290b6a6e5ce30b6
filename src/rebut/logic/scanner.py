"""A cursor over the text of a program or a policy file, which knows its place and words its errors."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cached_property
from typing import NoReturn

from rebut.errors import ProgramError
from rebut.logic.syntax import WORD, is_name

MAX_CHARACTERS = 10_000_000

_SPACE = re.compile(r"(?:[\s\ufeff]++|%[^\r\n]*+)*+")
_SPACE_IN_LINE = re.compile(r"(?:[^\S\r\n]++|\ufeff|%[^\r\n]*+)*+")
_COMMENT = re.compile(r"%[^\r\n]*")
LINE_END = re.compile(r"\r\n?|\n")
STRING = re.compile(r'"(?:[^"\\\r\n]|\\[^\r\n])*+"')
_WHOLE_NUMBER = re.compile(r"[0-9]{1,12}(?!\w)")
_ANYTHING = re.compile(rf"{STRING.pattern}|\w+|-<|<-|.", re.S)
_HINTS = {
    **dict.fromkeys(("or", ";", "|"), "for alternatives, write one rule for each, or `at least 1 of (a, b)`"),
    **dict.fromkeys(("and", "&"), "join conditions with a comma"),
    **dict.fromkeys(("unless", "except"), "write an exception as a rule of its own, or as `not name`"),
    **dict.fromkeys("!¬", "negation is `~`"),
    **dict.fromkeys("#/", "a comment starts with `%`"),
    **dict.fromkeys("'‘’“”", 'text goes in straight double quotes: "…"'),
    "\\": "default negation is `not`",
    "-": "negation is `~`, a defeasible rule uses `-<`, and names use `_`",
    "if": "a rule is written `outcome -< condition.`",
    "not": "`not` may only start a condition; to deny something, use `~`",
    '"': "this text is not closed on its line",
}


class Scanner:
    """Words are cut as the parser asks for them, since `%`, `-` and `/` each have two senses."""

    def __init__(self, text: str, file: str | None = None) -> None:
        self.text, self.file = text, file
        self.at = 0  #: the end of what has been read
        self.comments: dict[int, str] = {}  #: those passed so far, by where they start
        self._space = _SPACE
        if len(text) > MAX_CHARACTERS:
            self.refuse(f"the file is over the limit of {MAX_CHARACTERS:,} characters", MAX_CHARACTERS)

    @property
    def ahead(self) -> int:
        """Where the next word starts."""
        if (first := self.text[self.at : self.at + 1]) not in "%\ufeff" and not first.isspace():
            return self.at
        space = self._space.match(self.text, self.at)
        return space.end() if space else self.at

    @property
    def done(self) -> bool:
        return self.ahead == len(self.text)

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.ahead)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self._pass(found.start(), found.end())
        return found

    def accept(self, mark: str) -> bool:
        """Pass a punctuation mark or a whole word, if it comes next."""
        start = self.ahead
        if not self.text.startswith(mark, start):
            return False
        if mark[-1].isalpha() and WORD.match(self.text, start + len(mark)):
            return False
        self._pass(start, start + len(mark))
        return True

    def expect(self, mark: str, wanted: str = "") -> None:
        if not self.accept(mark):
            self.fail(wanted or f"`{mark}`")

    def string(self, wanted: str = "text in double quotes") -> str:
        found = self.take(STRING) or self.fail(wanted)
        try:
            return str(json.loads(found[0], strict=False))
        except json.JSONDecodeError as error:
            self.refuse("a backslash in text must be doubled: `\\\\`", found.start() + error.pos)

    def name(self, wanted: str = "a predicate") -> str:
        word = self.peek(WORD)
        if word and not is_name(word[0]):
            self.fail(wanted, _HINTS.get(word[0], "a name starts with a small letter"))
        return self.label(wanted)

    def label(self, wanted: str = "a label") -> str:
        if word := self.take(WORD):
            return word[0]
        return self.string(wanted) or self.refuse(f"{wanted} cannot be empty", self.at - 2)

    def whole_number(self) -> int:
        return int((self.take(_WHOLE_NUMBER) or self.fail("a whole number"))[0])

    def choice(self, what: str, choices: Collection[str]) -> str:
        word = self.take(WORD) or self.fail(f"one of {', '.join(choices)}")
        if word[0] not in choices:
            problem = f"unknown {what} {shown(word[0])}{suggestion(word[0], choices)}"
            self.refuse(f"{problem} (the choices are {', '.join(choices)})", word.start())
        return word[0]

    @contextmanager
    def line(self) -> Iterator[None]:
        """What is read inside this block must all be on the current line."""
        outer, self._space = self._space, _SPACE_IN_LINE
        try:
            yield
        finally:
            self._space = outer

    def finish_line(self) -> bool:
        """Pass the rest of the line, if it holds no more than a comment."""
        with self.line():
            end = self.ahead
        if ended := end == len(self.text) or self.text[end] in "\r\n":
            self._pass(end, end)
        return ended

    @contextmanager
    def rest_of_line(self) -> Iterator[None]:
        """What is read inside this block must fill the current line, but for an optional full stop."""
        with self.line():
            yield
            self.accept(".")
            if not self.finish_line():
                inside = self.text[self.at - 1 : self.at] == '"' and self.ahead == self.at
                self.fail(
                    "the end of the line", 'inside text, write a quotation mark as \\"' if inside else ""
                )

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def fail(self, wanted: str, hint: str = "") -> NoReturn:
        found = self.peek(_ANYTHING)
        if not found or found[0] in "\r\n":
            ending = "line" if found else "file"
            self.refuse(f"expected {wanted}, found the end of the {ending}", self.at)
        line = self.place(self.at)[0]
        if not hint and "full stop" in wanted and line < self.place(found.start())[0]:
            hint = f"does line {line} lack its full stop?"
        hint = hint or _HINTS.get(found[0], "")
        self.refuse(f"expected {wanted}, found {shown(found[0])}{hint and f': {hint}'}", found.start())

    def refuse(self, problem: str, offset: int) -> NoReturn:
        raise ProgramError(problem, *self.place(offset), self.file) from None

    def _pass(self, start: int, end: int) -> None:
        if start - self.at > 1 or self.text[self.at : start] == "%":
            self.comments.update(
                (each.start(), each[0]) for each in _COMMENT.finditer(self.text, self.at, start)
            )
        self.at = end

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in LINE_END.finditer(self.text))]


def printable(text: str) -> str:
    """With control characters spelled out, so that text from a file cannot command a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def shown(part: object) -> str:
    """A piece of the file as an error message cites it: short, and safe to print."""
    text = str(part)
    return f"`{printable(text[:80])}{'…' * (len(text) > 80)}`"


def suggestion(word: str, choices: Collection[str]) -> str:
    folded = {each.lower(): each for each in choices}
    close = get_close_matches(word[:80].lower(), folded, n=1)
    return f"; did you mean {shown(folded[close[0]])}?" if close else ""
