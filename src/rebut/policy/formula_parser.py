"""Text to heads, conditions and expressions."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, datetime
from fractions import Fraction
from typing import TypeVar

from rebut.logic.parsing import TERM, RuleParser
from rebut.logic.scanner import STRING, shown
from rebut.policy import units
from rebut.policy.formulas import (
    BARE_INDEX,
    BARE_UNIT,
    FUNCTIONS,
    Aggregate,
    Arithmetic,
    Assignment,
    AtLeast,
    Comparison,
    Condition,
    Expression,
    Head,
    Literal,
    Not,
    Quantified,
    Symbol,
    Total,
    Value,
    indexed,
)
from rebut.policy.quantity import Quantity, UnitError

MAX_NESTING = 20
MAX_OPERATIONS = 100
MAX_DIGITS = 400

_Item = TypeVar("_Item")
_AT_LEAST = re.compile(r"at\s+least\b")
_RANGE = re.compile(rf"(?=\(\s*+(?:\w++(?:\[[^\]\s]*+\])?|{STRING.pattern})\s*+(?::(?!-)|if\b))")
_QUANTIFIER = re.compile(rf"(any|all|no)\s*+{_RANGE.pattern}")
_IS = re.compile(r'is(?=\s+[\w"])|in(?=\s*\()')
_NAME_START = re.compile(r'[^\W\d]|"')
_ARROW = r"-<|<-|<~"
_COMPARATOR = re.compile(rf"(?!{_ARROW})(?:[<>!]=|[<=>≤≥≠])")
_PLAIN_COMPARATORS = {"≤": "<=", "≥": ">=", "≠": "!="}
_SUM, _PRODUCT = re.compile(r"\+|-(?!<)"), re.compile(r"[*/]")
_COMPUTES = re.compile(rf"(?!{_ARROW})(?:!=|[-+*/<=>≤≥≠])")
_DATE = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    r"(?P<time>[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?(?:Z|[-+][0-9]{2}:[0-9]{2})?)?(?!\w)"
)
_OTHER_DATE = re.compile(r"[0-9]{1,2}([-/.])[0-9]{1,2}\1[0-9]{4}\b|[0-9]{4}([-/.])[0-9]{1,2}\2[0-9]{1,2}\b")
_NUMBER = re.compile(
    r"(?P<sign>-?)(?P<symbol>[$£€¥₹]?)"
    r"(?:(?P<decimal>[0-9]++(?:\.[0-9]++)?)(?P<grouped>,[0-9])?|\((?P<ratio>-?[0-9]++/0*+[1-9][0-9]*+)\))"
    r"(?P<percent>%?)"
)
_LOOSE_PERCENT = re.compile(r"[^\S\r\n]%")
_RATE = re.compile(rf"(?<!\s)/{BARE_UNIT.pattern}")


def parse_condition(text: str) -> Condition:
    return _whole(text, FormulaParser.condition)


def parse_head(text: str) -> Head:
    return _whole(text, FormulaParser.head)


def parse_expression(text: str) -> Expression:
    return _whole(text, FormulaParser.expression)


def _whole(text: str, read: Callable[[FormulaParser], _Item]) -> _Item:
    parser = FormulaParser(text)
    found = read(parser)
    if rest := text[parser.at :].lstrip():
        parser.refuse(f"expected the end, found {shown(rest)}", len(text) - len(rest))
    return found


class FormulaParser(RuleParser[Head, Condition]):
    def __init__(self, text: str, file: str | None = None) -> None:
        super().__init__(text, file)
        #: Where each name and condition of the current statement first stands, for later errors.
        self.marks: dict[object, int] = {}
        self._nesting = self._operations = 0

    def head(self) -> Head:
        start, literal = self.ahead, self.literal()
        if literal.negated or literal.arguments:
            return literal
        if self.accept("is"):
            return self._marked(Assignment(literal.predicate, self.symbol()), start)
        if not self.accept("="):
            return literal
        self._operations = 0
        return self._marked(Assignment(literal.predicate, self.expression()), start)

    def condition(self) -> Condition:
        if self.accept("not"):
            negated = Not(self.literal())
            if self.peek(_COMPUTES) or self.peek(_IS):
                self.refuse("`not` takes a yes/no predicate; turn the comparison round instead", self.ahead)
            return negated
        start = self.ahead
        if quantifier := self.take(_QUANTIFIER):
            return self._marked(self._bracketed(lambda: self._quantified(quantifier[1])), start)
        if not self.take(_AT_LEAST):
            return self._test()
        count = self.whole_number()
        self.expect("of")
        return self._marked(AtLeast(count, self._bracketed(self.conditions)), start)

    def statement_of_fact(self) -> Literal | Comparison:
        start, found = self.ahead, self._test()
        if isinstance(found, AtLeast):
            self.refuse("name one value here, as in `cabin is economy`", start)
        return found

    def symbol(self) -> Symbol:
        start = self.ahead
        if self.peek(STRING):
            return self._marked(Symbol(self.string()), start)
        if self.accept("not"):
            self.refuse("`is not` can only be a condition", start)
        return self._marked(Symbol(self.label("a value")), start)

    def comparator(self) -> str:
        operator = (self.take(_COMPARATOR) or self.fail("a comparison, such as `<=`"))[0]
        if self.peek(_COMPARATOR):
            self.refuse("the comparisons are `<`, `<=`, `=`, `!=`, `>=` and `>`", self.at - len(operator))
        return _PLAIN_COMPARATORS.get(operator, operator)

    def _quantified(self, quantifier: str) -> Quantified:
        entity, where = self._range()
        self.expect(":", "a colon, and what must hold")
        return Quantified(quantifier, entity, where, self.conditions())

    def _total(self, function: str) -> Total:
        entity, where = self._range()
        if function == "count":
            return Total(function, entity, where)
        self.expect(":", "a colon, and the value of each")
        return Total(function, entity, where, self.expression())

    def _range(self) -> tuple[str, tuple[Condition, ...]]:
        return self.predicate(), self.conditions() if self.accept("if") else ()

    def _chosen(self, name: Expression, start: int) -> Comparison | AtLeast:
        if self.accept("is"):
            return self._marked(Comparison(name, "!=" if self.accept("not") else "=", self.symbol()), start)
        self.expect("in")
        values = self._bracketed(lambda: self.several(self.symbol))
        return AtLeast(1, tuple(self._marked(Comparison(name, "=", each), start) for each in values))

    def _test(self) -> Literal | Comparison | AtLeast:
        start = self.ahead
        if self.text.startswith("~", start):
            return self.literal()
        if self.peek(_NAME_START) and self._is_literal():
            return self.literal()
        self._operations = 0
        if not (self.peek(_NAME_START) or self.peek(_NUMBER) or self.text.startswith("(", start)):
            self.fail("a condition")
        left = self.expression()
        if self.peek(_IS):
            return self._chosen(left, start)
        comparison = Comparison(left, self.comparator(), self.expression())
        if self.peek(_COMPARATOR):
            self.refuse("write a range as two conditions: `age >= 18, age < 65`", self.ahead)
        return self._marked(comparison, start)

    def literal(self) -> Literal:
        atom = self.atom()
        return Literal(atom.predicate, atom.negated, atom.args)

    def ranked(self) -> str:
        start = self.ahead
        return self._marked(super().ranked(), start)

    def predicate(self) -> str:
        start = self.ahead
        name = self.name()
        if index := BARE_INDEX.match(self.text, self.at):
            name, self.at = indexed(name, index[1]), index.end()
        return self._marked(name, start)

    def value(self, wanted: str = "a number or a date") -> Value:
        if self.peek(STRING):
            return Symbol(self.string())
        if day := self.take(_DATE):
            try:
                return datetime.fromisoformat(day[0]) if day["time"] else date.fromisoformat(day[0])
            except ValueError:
                self.refuse(f"{day[0]} is not a date; write year-month-day", day.start())
        if day := self.peek(_OTHER_DATE):
            self.refuse(f"write the date {day[0]} as year-month-day, like 2026-04-03", day.start())
        return self._quantity(self.take(_NUMBER) or self.fail(wanted))

    def values(self, wanted: str) -> Value | tuple[Value, ...]:
        """One value, or those of several items: `[12 kg, 20 kg]`."""
        if not self.accept("["):
            return self.value(wanted)
        if self.accept("]"):
            return ()
        items = self.several(self.value)
        self.expect("]", "a comma or `]`")
        return items

    def unit(self) -> str:
        """As it is written, once it is known to be readable."""
        start = self.ahead
        unit = bare[0] if (bare := self.take(BARE_UNIT)) else self.string("a unit, such as days or GBP")
        try:
            units.powers(units.spell(units.powers(unit)))
        except UnitError as error:
            self.refuse(str(error), start)
        return unit

    def _is_literal(self) -> bool:
        """`count(a)` is a literal of a plain program, unless a comparison or an operator follows."""
        resume = self.at
        name = self.label()
        if index := BARE_INDEX.match(self.text, self.at):
            self.at = index.end()
        if self.accept("("):
            while self.take(TERM) and self.accept(","):
                pass
            plain = not self.peek(_COMPUTES) if self.accept(")") else name not in FUNCTIONS
        else:
            plain = not (self.peek(_COMPUTES) or self.peek(_IS))
        self.at = resume
        return plain

    def fresh_expression(self) -> Expression:
        """One that stands by itself, with the whole allowance of operations."""
        self._operations = 0
        return self.expression()

    def expression(self) -> Expression:
        return self._chain(_SUM, lambda: self._chain(_PRODUCT, self._operand))

    def _chain(self, operators: re.Pattern[str], operand: Callable[[], Expression]) -> Expression:
        left = operand()
        while operator := self.take(operators):
            self._operations += 1
            if self._operations > MAX_OPERATIONS:
                self.refuse(f"over the limit of {MAX_OPERATIONS} operations; use `sum(…)`", operator.start())
            left = Arithmetic(left, operator[0], operand())
        return left

    def _operand(self) -> Expression:
        start = self.ahead
        if self.text.startswith("(", start) and not self.peek(_NUMBER):
            return self._bracketed(self.expression)
        if not self.peek(_NAME_START):
            return self.value("a number, a date or the name of one")
        name = self.predicate()
        if not self.text.startswith("(", self.ahead):
            return name
        if name == "position":
            return self._marked(Total(name, self._bracketed(self.predicate)), start)
        if name not in FUNCTIONS:
            known = ", ".join((*FUNCTIONS, "position"))
            self.refuse(f"unknown function {shown(name)} (the choices are {known})", start)
        if self.peek(_RANGE):
            return self._marked(self._bracketed(lambda: self._total(name)), start)
        return Aggregate(name, self._bracketed(lambda: self.several(self.expression)))

    def _quantity(self, number: re.Match[str]) -> Quantity:
        digits, start = number["decimal"] or number["ratio"], number.start()
        if number["grouped"]:
            self.refuse("write a number as 1500 or 1.5, and put a space after the comma of a list", start)
        if len(digits) > MAX_DIGITS:
            self.refuse(f"this number is over the limit of {MAX_DIGITS} digits", start)
        unit = number["symbol"] + number["percent"]
        if not unit and (loose := _LOOSE_PERCENT.match(self.text, self.at)):
            problem = "write a percentage with no space, like 20%, or move this comment to a line of its own"
            self.refuse(problem, loose.end() - 1)
        with self.line():
            if unit and (rate := self.take(_RATE)):
                unit += rate[0]
            elif not unit and (self.peek(BARE_UNIT) or self.peek(STRING)):
                unit = self.unit()
            if self.peek(BARE_UNIT):
                self.fail("one unit", 'put a unit of several words in quotes: 5 "working days"')
        try:
            return Quantity(Fraction(digits) * (-1 if number["sign"] else 1), unit)
        except UnitError as error:
            self.refuse(str(error), start)

    def _bracketed(self, inside: Callable[[], _Item]) -> _Item:
        self.expect("(")
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            self.refuse(f"brackets are nested past the limit of {MAX_NESTING}", self.at - 1)
        found = inside()
        self._nesting -= 1
        self.expect(")")
        return found

    def _marked(self, part: _Item, start: int) -> _Item:
        self.marks.setdefault(part, start)
        return part
