"""Text to rules and priorities. The grammar is in docs/logic.md."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from itertools import accumulate
from typing import NoReturn

from rebut.errors import ProgramError
from rebut.logic.syntax import WORD, Literal, Priority, Rule, canonical, is_name, is_variable

MAX_CHARACTERS = 10_000_000

# The closing quote is optional so that an unclosed string is one token, and scanning stays linear.
_TOKEN = re.compile(
    r"""([(),.]|-?[0-9]++(?:\.[0-9]++)?(?!\w)|\w+|-<|<-|<~|:-|%[^\n\r]*|"(?:[^"\\\n]|\\.)*+"?|[^\s\ufeff])"""
)
_ARROWS = ("-<", "<-", "<~", ":-")
_END = ""
_HINTS = {
    ";": "for alternatives, write one rule for each",
    "|": "for alternatives, write one rule for each",
    "or": "for alternatives, write one rule for each",
    "&": "join conditions with a comma",
    "and": "join conditions with a comma",
    "-": "negation is `~`, a defeasible rule uses `-<`, and names use `_`",
    "!": "negation is `~`",
    "¬": "negation is `~`",
    "\\": "default negation is `not`",
    "#": "a comment starts with `%`",
    "/": "a comment starts with `%`",
    "'": "text goes in double quotes",
    "not": "`not` may only start a condition; to deny something, use `~`",
    **dict.fromkeys("<>=+*", "comparisons and arithmetic need a policy file, and the arrows are `<-`, `-<`"),
}


def parse_statements(text: str) -> list[Rule | Priority]:
    """The statements of a program, each with its line and column."""
    return _Parser(text).statements()


def parse_literal(text: str, origin: str = "the query") -> Literal:
    """One literal, with or without a full stop. `origin` names it in an error."""
    try:
        parser = _Parser(text)
        literal = parser.literal()
        parser.accept(".")
        parser.expect(_END, "the end of the query")
    except ProgramError as error:
        line = error.line if "\n" in text else None
        raise ProgramError(error.problem, line, error.column, origin) from None
    return literal


class _Parser:
    """A cursor over the tokens. The grammar has no nesting, so nothing here recurses."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            problem = (
                f"the text has {len(text):,} characters, and passes the limit of {MAX_CHARACTERS:,} here"
            )
            above = text.count("\n", 0, MAX_CHARACTERS)
            raise ProgramError(problem, above + 1, MAX_CHARACTERS - text.rfind("\n", 0, MAX_CHARACTERS))
        pieces = _TOKEN.split(text)
        tokens, starts = pieces[1::2], list(accumulate(map(len, pieces)))[:-1:2]
        if "%" in text:
            starts = [start for start, token in zip(starts, tokens, strict=True) if token[0] != "%"]
            tokens = [token for token in tokens if token[0] != "%"]
        self.starts = [*starts, starts[-1] + len(tokens[-1]) if tokens else 0]
        self.tokens = [*tokens, _END, _END]
        self.line_starts = [
            0,
            *(newline.end() for newline in re.finditer("\r\n?|\n" if "\r" in text else "\n", text)),
        ]
        self.at = 0
        # Each distinct token is checked once, and its one copy is shared.
        self.predicates: dict[str, str] = {}
        self.terms: dict[str, str] = {}
        self.propositions: dict[Literal, Literal] = {}

    def statements(self) -> list[Rule | Priority]:
        found = []
        labels: dict[str, int | None] = {}
        while self.tokens[self.at]:
            start = self.at
            statement = self.statement()
            if statement.label is not None:
                if statement.label in labels:
                    taken = f"is already used on line {labels[statement.label]}"
                    raise ProgramError(f"the label {_show(statement.label)} {taken}", *self.place(start))
                labels[statement.label] = statement.line
            found.append(statement)
        return found

    def statement(self) -> Rule | Priority:
        tokens = self.tokens
        line, column = self.place(self.at)
        label = None
        if tokens[self.at + 1] == ":":
            label = self.label()
            self.at += 1
        if tokens[self.at] == "prefer" and tokens[self.at + 1] not in ("(", ".", *_ARROWS):
            return self.priority(label, line, column)
        head = self.literal()
        arrow = tokens[self.at]
        if arrow != "." and arrow not in _ARROWS:
            self.fail("a full stop, `<-` or `-<`")
        self.at += 1
        if arrow == ".":
            return Rule(head, strict=True, label=label, line=line, column=column)
        body, assumed = ((), ()) if self.accept(".") else self.conditions()
        strict = arrow == "<-" or (arrow == ":-" and label is None)
        return Rule(head, body, assumptions=assumed, strict=strict, label=label, line=line, column=column)

    def priority(self, label: str | None, line: int, column: int) -> Priority:
        self.at += 1
        stronger = self.label()
        self.expect("over", "`over`")
        weaker = self.label()
        if self.accept("."):
            return Priority(stronger, weaker, label=label, line=line, column=column)
        self.expect("if", "a full stop or `if`")
        body, assumed = self.conditions()
        return Priority(stronger, weaker, body, assumptions=assumed, label=label, line=line, column=column)

    def conditions(self) -> tuple[tuple[Literal, ...], tuple[Literal, ...]]:
        body, assumptions = [], []
        while True:
            if self.tokens[self.at] == "not":
                self.at += 1
                assumptions.append(self.literal())
            else:
                body.append(self.literal())
            mark = self.tokens[self.at]
            if mark != "." and mark != ",":
                self.fail("a comma or a full stop")
            self.at += 1
            if mark == ".":
                return tuple(body), tuple(assumptions)

    def literal(self) -> Literal:
        tokens = self.tokens
        negated = tokens[self.at] == "~"
        self.at += negated
        predicate = self.predicates.get(tokens[self.at]) or self.predicate()
        self.at += 1
        if tokens[self.at] == "(":
            return tuple.__new__(Literal, (predicate, self.args(), negated))
        literal = tuple.__new__(Literal, (predicate, (), negated))
        return self.propositions.setdefault(literal, literal)

    def args(self) -> tuple[str, ...]:
        tokens, args = self.tokens, []
        while True:
            self.at += 1
            args.append(self.terms.get(tokens[self.at]) or self.term())
            self.at += 1
            mark = tokens[self.at]
            if mark == ")":
                self.at += 1
                return tuple(args)
            if mark == "(":
                problem = f"{_show(args[-1] + '(…)')} is a function term; an argument must be a constant"
                raise ProgramError(f"{problem} or a variable", *self.place(self.at - 1))
            if mark != ",":
                self.fail("a comma or `)`")

    def predicate(self) -> str:
        token = self.tokens[self.at]
        if token and is_variable(token):
            self.fail("a predicate", "a predicate starts with a small letter")
        name = self.predicates[token] = token if is_name(token) else self.quoted("a predicate")
        return name

    def term(self) -> str:
        token = self.tokens[self.at]
        term = self.terms[token] = canonical(token) or self.fail("a constant or a variable")
        return term

    def label(self) -> str:
        token = self.tokens[self.at]
        name = token if WORD.fullmatch(token) else self.quoted("a label")
        self.at += 1
        return name

    def quoted(self, wanted: str) -> str:
        token = self.tokens[self.at]
        if token[:1] != '"' or token == '""' or canonical(token) is None:
            self.fail(wanted)
        return str(json.loads(token, strict=False))

    def accept(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def expect(self, token: str, wanted: str) -> None:
        if not self.accept(token):
            self.fail(wanted)

    def place(self, at: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, self.starts[at])
        return line, self.starts[at] - self.line_starts[line - 1] + 1

    def fail(self, wanted: str, hint: str | None = None) -> NoReturn:
        token = self.tokens[self.at]
        line, column = self.place(self.at)
        hint = hint or _HINTS.get(token)
        if token[:1] == '"' and canonical(token) is None:
            hint = "this string is not closed on its line, or has a bad escape"
        elif not hint and "full stop" in wanted and (before := self.place(self.at - 1)[0]) < line:
            hint = f"does line {before} lack its full stop?"
        problem = f"expected {wanted}, found {_show(token) if token else 'the end of the text'}"
        raise ProgramError(f"{problem}: {hint}" if hint else problem, line, column)


def _show(token: str) -> str:
    short = token if len(token) <= 40 else token[:40] + "…"
    return f"`{short}`" if short.isprintable() else ascii(short)
