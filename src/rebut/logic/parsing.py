"""The one grammar of rules and priorities. docs/logic.md states it, and policy files extend it."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from rebut.errors import ProgramError
from rebut.logic.scanner import STRING, Scanner, shown
from rebut.logic.syntax import Literal, Priority, Rule, canonical

TERM = re.compile(rf"-?[0-9]++(?:\.[0-9]++)?(?!\w)|\w+|{STRING.pattern}")
_LABEL = re.compile(rf"\w+|{STRING.pattern}")
_COLON = re.compile(r":(?!-)")
_ARROW = re.compile(r"-<|<-|<~|:-")
_NOT_A_NAME = re.compile(r"[(.=\[]|-<|<-|<~|:-")
_COMPUTES = re.compile(r"(?!<[-~])[<>=+*]")
# Most statements of a large program are as simple as `r1: path(X, Y) -< edge(X, Y).`, which one match reads.
_SIMPLE_TERM = r"(?:[A-Za-z_]\w*+|[1-9][0-9]*+|0)"
_SIMPLE_LITERAL = re.compile(rf"~?(?!not\b)[a-z]\w*+(?:\({_SIMPLE_TERM}(?:, ?{_SIMPLE_TERM})*+\))?")
_SIMPLE_RULE = re.compile(
    r"\s*+(?P<start>)(?:(\w++): )?({0})(?: (-<|<-) ({0}(?:, {0})*+))?\.".format(_SIMPLE_LITERAL.pattern)  # noqa: UP032
)

_Item = TypeVar("_Item")
_Head = TypeVar("_Head")
_Condition = TypeVar("_Condition")


class Clause(NamedTuple, Generic[_Head, _Condition]):
    """`label: head -< body.` as it was written."""

    label: str
    head: _Head
    body: tuple[_Condition, ...]
    strict: bool


class Preference(NamedTuple, Generic[_Condition]):
    """`label: prefer stronger over weaker if body.` as it was written."""

    label: str
    stronger: str
    weaker: str
    body: tuple[_Condition, ...]


class RuleParser(Scanner, ABC, Generic[_Head, _Condition]):
    """Labels, arrows, priorities and atoms. A subclass says what a head and a condition may be."""

    @abstractmethod
    def head(self) -> _Head: ...

    @abstractmethod
    def condition(self) -> _Condition: ...

    def predicate(self) -> str:
        return self.name()

    def ranked(self) -> str:
        return self.label("a label or a predicate")

    def clause(self) -> Clause[_Head, _Condition] | Preference[_Condition]:
        label, resume = self._leading_label(), self.at
        if self.accept("prefer") and not self.peek(_NOT_A_NAME):
            return self._preference(label)
        self.at = resume
        head = self.head()
        if not (arrow := self.take(_ARROW)):
            self.expect(".", "a full stop, `<-` or `-<`")
            return Clause(label, head, (), True)
        body = () if self.accept(".") else self._body()
        return Clause(label, head, body, arrow[0] == "<-" or (arrow[0] == ":-" and not label))

    def atom(self) -> Literal:
        negated, name = self.accept("~"), self.predicate()
        if not self.accept("("):
            return Literal(name, (), negated)
        terms = self.several(self._term)
        self.expect(")", "a comma or `)`")
        return Literal(name, terms, negated)

    def conditions(self) -> tuple[_Condition, ...]:
        return self.several(self.condition)

    def several(self, item: Callable[[], _Item]) -> tuple[_Item, ...]:
        found = [item()]
        while self.accept(","):
            found.append(item())
        return tuple(found)

    def _leading_label(self) -> str:
        resume = self.at
        labelled = self.take(_LABEL) and self.peek(_COLON)
        self.at = resume
        if not labelled:
            return ""
        label = self.label()
        self.take(_COLON)
        return label

    def _preference(self, label: str) -> Preference[_Condition]:
        stronger = self.ranked()
        self.expect("over")
        weaker = self.ranked()
        if self.accept("."):
            return Preference(label, stronger, weaker, ())
        self.expect("if", "a full stop or `if`")
        return Preference(label, stronger, weaker, self._body())

    def _body(self) -> tuple[_Condition, ...]:
        body = self.conditions()
        self.expect(".", "a comma or a full stop")
        return body

    def _term(self) -> str:
        found = self.peek(TERM)
        if not found or not (term := canonical(found[0])):
            escaped = found and found[0].startswith('"')
            self.fail("a constant or a variable", "this text has a bad escape" if escaped else "")
        self.take(TERM)
        if self.text.startswith("(", self.ahead):
            problem = "is a function term; an argument must be a constant or a variable"
            self.refuse(f"{shown(term + '(…)')} {problem}", found.start())
        return term


class _Plain(RuleParser[Literal, tuple[Literal, bool]]):
    """A plain program. A condition is a literal, and whether `not` stands before it."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._literal = cache(_simple_literal)

    def head(self) -> Literal:
        literal = self.atom()
        if self.peek(_COMPUTES):
            self.fail("a comma or a full stop", "comparisons and arithmetic need a policy file")
        return literal

    def condition(self) -> tuple[Literal, bool]:
        assumed = self.accept("not")
        return self.head(), assumed

    def statement(self) -> Rule | Priority:
        if simple := _SIMPLE_RULE.match(self.text, self.at):
            return self._simple_rule(simple)
        line, column = self.place(self.ahead)
        found = self.clause()
        body = tuple([literal for literal, assumed in found.body if not assumed])
        absent = tuple([literal for literal, assumed in found.body if assumed])
        label = found.label or None
        if isinstance(found, Clause):
            return Rule(
                found.head,
                body,
                assumptions=absent,
                strict=found.strict,
                label=label,
                line=line,
                column=column,
            )
        return Priority(
            found.stronger, found.weaker, body, assumptions=absent, label=label, line=line, column=column
        )

    def _simple_rule(self, found: re.Match[str]) -> Rule:
        _, label, head, arrow, body = found.groups()
        line, column = self.place(found.start("start"))
        self.at = found.end()
        conditions = tuple(map(self._literal, _SIMPLE_LITERAL.findall(body))) if body else ()
        return Rule(
            self._literal(head), conditions, strict=arrow != "-<", label=label, line=line, column=column
        )


def _simple_literal(text: str) -> Literal:
    name, _, terms = text.partition("(")
    arguments = tuple(terms[:-1].replace(" ", "").split(",")) if terms else ()
    return Literal(name.removeprefix("~"), arguments, name[0] == "~")


def parse_statements(text: str) -> list[Rule | Priority]:
    """The statements of a plain program, each with its line and column."""
    parser, found = _Plain(text), []
    labels: dict[str, Rule | Priority] = {}
    while not parser.done:
        found.append(each := parser.statement())
        if each.label is not None and (first := labels.setdefault(each.label, each)) is not each:
            problem = f"the label {shown(each.label)} is already used on line {first.line}"
            raise ProgramError(problem, each.line, each.column)
    return found


def parse_literal(text: str, origin: str = "the query") -> Literal:
    """One literal, with or without a full stop. `origin` names it in an error."""
    try:
        parser = _Plain(text)
        literal = parser.atom()
        parser.accept(".")
        if not parser.done:
            parser.fail("the end of the query")
    except ProgramError as error:
        line = error.line if "\n" in text else None
        raise ProgramError(error.problem, line, error.column, origin) from None
    return literal
