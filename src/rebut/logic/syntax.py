"""The records that a program is made of, and how each is written.

A term is a string, spelled as in a program: `tina`, `30`, `"New York"`, or a variable such as `X`.
"""

from __future__ import annotations

import json
import re
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

ANYTHING = "_"
NUMBER = re.compile(r"(-?)([0-9]+)(?:\.([0-9]+))?")
WORD = re.compile(r"\w+")


def is_variable(term: str) -> bool:
    return term[0].isupper() or term[0] == "_"


def is_name(word: str) -> bool:
    """Whether a word can stand unquoted as a predicate."""
    return word[:1].isalpha() and not word[0].isupper() and word != "not" and bool(WORD.fullmatch(word))


def quote(text: str) -> str:
    """The constant that stands for any text."""
    return json.dumps(text, ensure_ascii=False)


def canonical(term: str) -> str | None:
    """The one spelling of a term, so that `1.50` equals `1.5`; None if it is not a term."""
    if term[:1].isalpha() or term[:1] == "_":
        return term if WORD.fullmatch(term) else None
    if number := NUMBER.fullmatch(term):
        sign, whole, fraction = number.groups("")
        digits = f"{whole.lstrip('0') or '0'}.{fraction}".rstrip("0").rstrip(".")
        return digits if digits == "0" else sign + digits
    if term[:1] != '"':
        return None
    try:
        return quote(json.loads(term, strict=False))
    except ValueError:
        return None


class Literal(NamedTuple):
    """An atom or its strong negation: `~flies(tina)` is `Literal("flies", ("tina",), True)`."""

    predicate: str
    args: tuple[str, ...] = ()
    negated: bool = False

    def __invert__(self) -> Literal:
        """The complement."""
        return tuple.__new__(Literal, (self[0], self[1], not self[2]))

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(filter(is_variable, self.args))

    def __str__(self) -> str:
        name = self.predicate if is_name(self.predicate) else quote(self.predicate)
        return "~" * self.negated + name + (f"({', '.join(self.args)})" if self.args else "")


@dataclass(frozen=True, slots=True)
class Rule:
    """`head -< body, not assumptions`, or `head <- body` if strict.

    With no body, a strict rule is a fact and a defeasible one a presumption. Rules that share a label
    rank together, and count as one rule for strength.
    """

    head: Literal
    body: tuple[Literal, ...] = ()
    _: KW_ONLY
    assumptions: tuple[Literal, ...] = ()
    strict: bool = False
    label: str | None = None
    weight: float = 1.0
    line: int | None = field(default=None, compare=False, repr=False)
    column: int | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        conditions = _conditions(self)
        if self.strict and not conditions:
            return f"{_prefix(self)}{self.head}."
        return f"{_prefix(self)}{self.head} {'<-' if self.strict else '-<'} {conditions}."


@dataclass(frozen=True, slots=True)
class Priority:
    """`prefer stronger over weaker if body, not assumptions`.

    The two names are rule labels or, failing that, predicates, which then also exclude each other.
    """

    stronger: str
    weaker: str
    body: tuple[Literal, ...] = ()
    _: KW_ONLY
    assumptions: tuple[Literal, ...] = ()
    label: str | None = None
    line: int | None = field(default=None, compare=False, repr=False)
    column: int | None = field(default=None, compare=False, repr=False)

    @property
    def conditional(self) -> bool:
        return bool(self.body or self.assumptions)

    def __str__(self) -> str:
        condition = f" if {_conditions(self)}" if self.conditional else ""
        return f"{_prefix(self)}prefer {_label(self.stronger)} over {_label(self.weaker)}{condition}."


def cite(statements: list[Rule] | list[Priority], most: int = 12) -> str:
    """Statements as an error message names them."""
    named = [f"`{each}`" + (f" (line {each.line})" if each.line else "") for each in statements[:most]]
    return ", ".join(named) + (f" and {len(statements) - most} more" if len(statements) > most else "")


def _label(name: str) -> str:
    return name if WORD.fullmatch(name) else quote(name)


def _prefix(statement: Rule | Priority) -> str:
    return "" if statement.label is None else f"{_label(statement.label)}: "


def _conditions(statement: Rule | Priority) -> str:
    return ", ".join([*map(str, statement.body), *(f"not {each}" for each in statement.assumptions)])
