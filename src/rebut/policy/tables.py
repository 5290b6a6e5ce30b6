"""Reading a table, and the rule that each of its cells stands for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from rebut.errors import InputError
from rebut.logic.scanner import shown
from rebut.policy import fields
from rebut.policy.computing import holds
from rebut.policy.formula_parser import FormulaParser
from rebut.policy.formulas import (
    Assignment,
    AtLeast,
    Comparison,
    Condition,
    Expression,
    Head,
    Literal,
    Symbol,
    quoted,
    spelled,
    written,
)
from rebut.policy.quantity import UnitError
from rebut.policy.records import Kind, Predicate, Rule, Table

MAX_CELLS = 20_000

_RULER = re.compile(r"\|(?:[ \t]*+:?-{3,}+:?[ \t]*+\|)++")
_ANYTHING = re.compile(r"(?:-|any)(?=[ \t]*\|)")
_EMPTY = re.compile(r"-(?=[ \t]*\|)")
_TRUTH = re.compile(r"(?:yes|no)(?=[ \t]*\|)")
_UP_TO = re.compile(r"up[ \t]+to\b")
_OVER = re.compile(r"over(?=[ \t]+[^\s|,])")
_COMPARES = re.compile(r"[<>=!≤≥≠]")
_WORD = re.compile(r'[^\W\d]|"')

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class _Key:
    """A cell that says when its row or column applies. `limit` is that of an `up to`."""

    conditions: tuple[Condition, ...]
    limit: Comparison | None
    start: int


class TableReader:
    """Reads what follows the word `table`. `starts` then says where each rule's row begins."""

    def __init__(self, parser: FormulaParser) -> None:
        self._parser = parser
        self._cells: list[list[str]] = []
        self._tiers: dict[object, Expression] = {}
        self.starts: dict[str, int] = {}

    def table(self) -> Table:
        parser = self._parser
        with parser.rest_of_line():
            label = parser.label()
            parser.expect(":", "a colon and the name that the table decides")
            target = parser.predicate()
            body = parser.conditions() if parser.accept("if") else ()
        rules = list(self._rules(label, target))
        if not rules:
            parser.refuse("this table gives no result; add a row below its header", parser.at)
        shared = fields.read_fields(parser, fields.RULE)
        rules = [replace(rule, body=(*body, *rule.body), **shared) for rule in rules]
        return Table(label, target, body, tuple(map(tuple, self._cells)), tuple(rules), **shared)

    def _rules(self, label: str, target: str) -> Iterator[Rule]:
        parser = self._parser
        parser.expect("|", "the table's header, such as `| weight | fee |`")
        with parser.line():
            columns, across = self._header(target)
        parser.take(_RULER)
        while parser.accept("|"):
            start, number = parser.at - 1, len(self._cells)
            self._cells.append([])
            if number * len(self._cells[0]) > MAX_CELLS:
                parser.refuse(f"the table is over the limit of {MAX_CELLS:,} cells", start)
            with parser.line():
                keys = [self._cell(partial(self._key, each)) for each in columns]
                heads = [self._cell(lambda: self._result(target)) for _ in across or [()]]
                if not parser.finish_line():
                    parser.refuse(f"this row has more than the header's {len(self._cells[0])} cells", start)
            alike = [key.conditions for key in keys]
            body = [
                c
                for at, key in enumerate(keys)
                for c in self._tiered(key, (at, *alike[:at], *alike[at + 1 :]))
            ]
            for at, (head, more) in enumerate(zip(heads, across or [()], strict=True), 1):
                name = f"{label}_{number}_{at}" if across else f"{label}_{number}"
                self.starts[name] = start
                yield from [Rule(name, head, (*body, *more))] if head else ()

    def _header(self, target: str) -> tuple[list[Expression], list[tuple[Condition, ...]]]:
        """What each key column is about and, in a grid, the conditions of each column of results."""
        parser, columns = self._parser, list[Expression]()
        self._cells.append([])
        while not parser.finish_line():
            start = parser.ahead
            column, other = self._cell(self._heading)
            columns.append(column)
            if other is not None:
                across: list[tuple[Condition, ...]] = []
                while not across or not parser.finish_line():
                    across.append(self._tiered(self._cell(partial(self._key, other)), "across"))
                return columns, across
        if len(columns) < 2 or columns[-1] != target:
            problem = f"the header must end with {shown(target)}, or have a corner like `tier \\ cabin`"
            parser.refuse(problem, start if columns else parser.at)
        return columns[:-1], []

    def _heading(self) -> tuple[Expression, Expression | None]:
        parser = self._parser
        return parser.fresh_expression(), parser.fresh_expression() if parser.accept("\\") else None

    def _cell(self, read: Callable[[], _Item]) -> _Item:
        parser = self._parser
        start = parser.ahead
        if parser.finish_line():
            parser.refuse("this row has too few cells; write `-` in one that is empty", start)
        found = read()
        self._cells[-1].append(parser.text[start : parser.at])
        parser.expect("|", "`|` at the end of the cell")
        return found

    def _key(self, column: Expression) -> _Key:
        parser, start = self._parser, self._parser.ahead
        if parser.take(_ANYTHING):
            return _Key((), None, start)
        if isinstance(column, str) and (truth := parser.take(_TRUTH)):
            return _Key((Literal(column, truth[0] == "no"),), None, start)
        if parser.take(_UP_TO):
            limit = Comparison(column, "<=", parser.fresh_expression())
            return _Key((limit,), limit, start)
        tests = parser.several(lambda: self._test(column))
        either = len(tests) > 1 and all(each.operator == "=" for each in tests)
        return _Key((AtLeast(1, tests),) if either else tests, None, start)

    def _test(self, column: Expression) -> Comparison:
        parser = self._parser
        if parser.take(_OVER):
            return Comparison(column, ">", parser.fresh_expression())
        if parser.peek(_COMPARES):
            return Comparison(column, parser.comparator(), parser.fresh_expression())
        if parser.peek(_WORD):
            return Comparison(column, "!=" if parser.accept("not") else "=", parser.symbol())
        return Comparison(column, "=", parser.value("a value, a comparison, `up to …`, `yes`, `no` or `-`"))

    def _tiered(self, key: _Key, ladder: object) -> tuple[Condition, ...]:
        """An `up to` starts where the last one ended, among rows that are otherwise alike."""
        if key.limit is None:
            return key.conditions
        below, self._tiers[ladder] = self._tiers.get(ladder), key.limit.right
        if below is None:
            return key.conditions
        try:
            falls = holds(Comparison(key.limit.right, "<=", below))
        except UnitError as error:
            self._parser.refuse(str(error), key.start)
        if falls:
            self._parser.refuse(
                f"tiers must rise, and the one before ends at {shown(written(below))}", key.start
            )
        return Comparison(key.limit.left, ">", below), key.limit

    def _result(self, target: str) -> Head | None:
        if self._parser.take(_EMPTY):
            return None
        if truth := self._parser.take(_TRUTH):
            return Literal(target, truth[0] == "no")
        return Assignment(target, self._parser.fresh_expression())


def table_from(label: str, target: str, body: Sequence[Condition], cells: Sequence[Sequence[str]]) -> Table:
    """A table from the text of its cells. No cell can reach outside itself."""
    if not cells or len(set(map(len, cells))) > 1:
        raise InputError("every row must have as many cells as the header")
    if wrong := [each for row in cells for each in row if "|" in each or not each.isprintable()]:
        raise InputError(f"the cell {shown(wrong[0])} holds a `|` or a line break")
    first = f"{quoted(label)}: {spelled(target)}" + (f" if {', '.join(map(str, body))}" if body else "")
    return TableReader(FormulaParser("\n".join([first, *drawn(cells)]))).table()


def typed(table: Table, declared: Mapping[str, Predicate]) -> Table:
    """A word in a cell is a value where the table is about a choice, which may be declared further down."""

    def is_choice(name: str) -> bool:
        return name in declared and declared[name].kind is Kind.CHOICE

    def test(condition: Condition) -> Condition:
        if isinstance(condition, Literal) and is_choice(condition.predicate):
            return Comparison(condition.predicate, "=", Symbol("no" if condition.negated else "yes"))
        return condition

    def result(head: Head) -> Head:
        if not is_choice(head.predicate):
            return head
        if isinstance(head, Literal):
            return Assignment(head.predicate, Symbol("no" if head.negated else "yes"))
        return replace(head, value=Symbol(head.value)) if isinstance(head.value, str) else head

    rules = (replace(rule, head=result(rule.head), body=tuple(map(test, rule.body))) for rule in table.rules)
    return replace(table, rules=tuple(rules))


def drawn(cells: Sequence[Sequence[str]]) -> list[str]:
    """The rows, with their columns lined up."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=False)]
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells]
