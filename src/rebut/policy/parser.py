"""Text to a Policy, or to a report's program. docs/policy-files.md describes both."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from rebut.errors import ProgramError
from rebut.logic.parsing import Clause
from rebut.logic.scanner import printable, shown, suggestion
from rebut.policy import fields
from rebut.policy.case import ASSUMPTIONS, CRITERIA, SEMANTICS, CaseProgram, Claim, Fact
from rebut.policy.fields import read_fields, read_place, read_span
from rebut.policy.formula_parser import FormulaParser
from rebut.policy.formulas import Value
from rebut.policy.header import POLICY, PROGRAM, Header
from rebut.policy.policy import Passage, Policy
from rebut.policy.records import (
    Kind,
    Origin,
    Predicate,
    Priority,
    Quotation,
    Rule,
    Source,
    Table,
    Tool,
    Unread,
)
from rebut.policy.tables import TableReader, typed
from rebut.policy.validation import validate

_Record = TypeVar("_Record")
# No DeLP statement starts with two words, bar `prefer`, so these keywords are still free as predicates.
_KEYWORD = re.compile(r'(?!(?:prefer|not)\b)\w++(?=[^\S\r\n]++(?!is[^\S\r\n]++[\w"])[\w"~])')
_VERSION_ONE = re.compile(r"format\s+\S+\s+1\b")
_TRUTHS = {"yes": True, "no": False, "unsure": None}


def parse_policy(text: str, *, file: str | None = None) -> Policy:
    parser = _Parser(text, file)
    policy = replace(parser.policy(POLICY), layout=tuple(parser.layout))
    try:
        validate(policy, parser.locate)
    except ProgramError as error:
        raise ProgramError(printable(error.problem), error.line or 1, error.column or 1, file) from None
    return policy


def parse_program(text: str, *, file: str | None = None) -> CaseProgram:
    """Only the syntax is checked, so whatever gave a verdict can be read back and give it again."""
    parser = _Parser(text, file)
    parser.keywords |= {
        "fact": parser.fact,
        "claim": parser.claim,
        "assume": partial(parser.setting, "assume", {each: each for each in ASSUMPTIONS}),
        "criterion": partial(parser.setting, "criterion", {each: each for each in CRITERIA}),
        "semantics": partial(parser.setting, "semantics", {each: each for each in SEMANTICS}),
        "require_complete": partial(parser.setting, "require_complete", {"yes": True, "no": False}),
        "abstained": partial(parser.setting, "abstained", {"yes": True, "no": False}),
        "aside": parser.aside,
    }
    program = CaseProgram(parser.policy(PROGRAM), parser.all(Fact), parser.all(Claim))
    for setting in parser.all(_Setting):
        program = replace(program, **{setting.name: setting.value})  # type: ignore[arg-type]
    return program


@dataclass(frozen=True)
class _Setting:
    name: str
    value: object


class _Parser(FormulaParser):
    def __init__(self, text: str, file: str | None) -> None:
        super().__init__(text, file)
        self.layout: list[Passage] = []
        self.keywords: dict[str, Callable[[], object]] = {
            **{kind.value: partial(self.declaration, kind) for kind in Kind},
            "source": self.source,
            "reader": self.origin,
            "unread": self.unread,
            "quotation": self.quotation,
            "table": self.table,
            "tool": self.tool,
        }
        self._places: dict[int, dict[object, int]] = {}
        self._rows: dict[str, int] = {}
        self._given: set[str] = set()

    def policy(self, header: Header) -> Policy:
        self._passage(lambda: header if header.read(self) else None)
        while not self.done:
            self._passage(self.statement)
        self.layout.append(Passage(self.text[self.at :], "", None))
        self._type_tables()
        policy = Policy(
            self.all(Predicate),
            (*self.all(Rule), *(rule for table in self.all(Table) for rule in table.rules)),
            self.all(Priority),
            self.all(Source),
            self.all(Unread),
            next(iter(self.all(Origin)), None),
            quotations=self.all(Quotation),
            tables=self.all(Table),
            tools=self.all(Tool),
        )
        first = self.layout[0]
        if (
            first.statement == header
            and _VERSION_ONE.match(first.text)
            and (policy.needs_grounding or policy.tables)
        ):
            problem = "choices, texts, entities, tables and bindings need"
            self.refuse(f"{problem} `{header.fitting(policy)}`", len(first.before))
        return policy

    def _type_tables(self) -> None:
        declared = {each.name: each for each in self.all(Predicate)}
        for at, passage in enumerate(self.layout):
            if isinstance(passage.statement, Table):
                table = typed(passage.statement, declared)
                self._places[id(table)] = self._places[id(passage.statement)]
                self._places |= {id(rule): {None: self._rows[rule.label]} for rule in table.rules}
                self.layout[at] = replace(passage, statement=table)

    def all(self, kind: type[_Record]) -> tuple[_Record, ...]:
        return tuple(each.statement for each in self.layout if isinstance(each.statement, kind))

    def locate(self, statement: object, part: object) -> tuple[int, int]:
        marks = self._places[id(statement)]
        return self.place(marks.get(part, marks[None]))

    def statement(self) -> object:
        if self.text.startswith("@", self.ahead):
            read_fields(self, {})
        if not (keyword := self.peek(_KEYWORD)):
            return self._rule_or_priority()
        if keyword[0] in self.keywords:
            self.take(_KEYWORD)
            return self.keywords[keyword[0]]()
        if keyword[0] == "format":
            self.refuse("the `format` line must come first, and once", keyword.start())
        if keyword[0] in fields.RULE or keyword[0] in fields.PREDICATE:
            self.refuse(f"a field starts with `@`: `@{keyword[0]}`", keyword.start())
        if close := suggestion(keyword[0], (*self.keywords, "prefer")):
            self.refuse(f"no statement starts with {shown(keyword[0])} and a word{close}", keyword.start())
        return self._rule_or_priority()

    def declaration(self, kind: Kind) -> Predicate:
        with self.rest_of_line():
            name = self.predicate()
            self.expect(":", "a colon and the meaning")
            meaning = self.string("the meaning, in double quotes")
        return Predicate(name, meaning, kind, **read_fields(self, fields.PREDICATE))

    def source(self) -> Source:
        return Source(self._text_line(), **read_fields(self, fields.SOURCE))

    def origin(self) -> Origin:
        self._once("reader")
        return Origin(self._text_line(), **read_fields(self, fields.ORIGIN))

    def unread(self) -> Unread:
        return Unread(read_place(self, self._text_line()), **read_fields(self, fields.UNREAD))

    def quotation(self) -> Quotation:
        with self.rest_of_line():
            label = self.label()
            self.expect(":", "a colon and the source's words")
            words = self.string("the source's words, in double quotes")
        return Quotation(label, read_place(self, words), **read_fields(self, fields.QUOTATION))

    def table(self) -> Table:
        reader = TableReader(self)
        table = reader.table()
        self._rows |= reader.starts
        return table

    def tool(self) -> Tool:
        with self.rest_of_line():
            name = self.label("the tool's name")
            claim = self.statement_of_fact() if self.accept(":") else None
        return Tool(name, claim, **read_fields(self, fields.TOOL))

    def fact(self) -> Fact:
        with self.rest_of_line():
            start, about = self.ahead, self.literal()
            if about.negated:
                self.refuse(f"deny a fact with `no`: `fact {~about}: no`", start)
            self.expect(":")
            value = self._reading()
        return Fact(about.predicate, value, arguments=about.arguments, **read_fields(self, fields.FACT))

    def claim(self) -> Claim:
        with self.rest_of_line():
            text = self.string()
            self.expect("at")
            span = read_span(self)
        return Claim(text, span, **read_fields(self, fields.CLAIM))

    def setting(self, name: str, choices: dict[str, object]) -> _Setting:
        self._once(name)
        with self.rest_of_line():
            return _Setting(name, choices[self.choice("setting", choices)])

    def aside(self) -> _Setting:
        self._once("aside")
        with self.rest_of_line():
            return _Setting("aside", self.several(self.predicate))

    def _passage(self, read: Callable[[], object]) -> None:
        end_of_last, start = self.at, self.ahead
        self.marks, self.comments = {None: start}, {}
        if (statement := read()) is None:
            return
        self.finish_line()
        self._places[id(statement)] = self.marks
        inside = tuple(comment for at, comment in sorted(self.comments.items()) if at > start)
        self.layout.append(
            Passage(self.text[end_of_last:start], self.text[start : self.at], statement, inside)
        )

    def _rule_or_priority(self) -> Rule | Priority:
        found = self.clause()
        if isinstance(found, Clause):
            return Rule(
                found.label, found.head, found.body, strict=found.strict, **read_fields(self, fields.RULE)
            )
        return Priority(
            found.stronger, found.weaker, found.body, found.label, **read_fields(self, fields.PRIORITY)
        )

    def _reading(self) -> bool | Value | tuple[Value, ...] | None:
        for word, truth in _TRUTHS.items():
            if self.accept(word):
                return truth
        return self.values("yes, no, unsure, a number or a date")

    def _text_line(self) -> str:
        with self.rest_of_line():
            return self.string()

    def _once(self, keyword: str) -> None:
        if keyword in self._given:
            self.refuse(f"`{keyword}` is given twice", self.at - len(keyword))
        self._given.add(keyword)
