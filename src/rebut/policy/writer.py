"""A Policy, or a report's program, as text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from rebut.logic.syntax import WORD
from rebut.policy import fields
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import Condition, Literal, Value, quoted, spelled, write_values
from rebut.policy.header import POLICY, PROGRAM
from rebut.policy.layout import rewrite
from rebut.policy.policy import Policy
from rebut.policy.records import Origin, Predicate, Priority, Quotation, Rule, Source, Table, Tool, Unread
from rebut.policy.tables import drawn

_WIDTH = 100
_FIRST_VERSION = re.compile(r"^([ \t\ufeff]*format[ \t]+rebut-policy[ \t]+)1\b", re.M)


def write_policy(policy: Policy) -> str:
    if policy.layout:
        text = rewrite(policy.layout, _sections(policy), write_statement)
        return _FIRST_VERSION.sub(r"\g<1>2", text, 1) if POLICY.fitting(policy).version > 1 else text
    return _paragraphs([str(POLICY.fitting(policy)), policy.listing])


def write_program(program: CaseProgram) -> str:
    settings = f"assume {program.assume}\ncriterion {program.criterion}"
    settings += f"\nsemantics {program.semantics}" if program.semantics != "grounded" else ""
    settings += "\nrequire_complete yes" if program.require_complete else ""
    settings += "\nabstained yes" if program.abstained else ""
    settings += f"\naside {', '.join(map(spelled, program.aside))}" if program.aside else ""
    header = replace(PROGRAM, version=2) if program.aside else PROGRAM.fitting(program.policy)
    case = (_listed(program.facts), _listed(program.claims), settings)
    return _paragraphs([str(header), program.policy.listing, *case])


def list_statements(policy: Policy) -> str:
    return "\n\n".join(_listed(section) for section in _sections(policy) if section)


def write_statement(statement: object) -> str:
    first, table = _first_line(statement)
    return "\n".join([first, *fields.write_fields(statement, table)])


def written_label(label: str) -> str:
    return label if WORD.fullmatch(label) else quoted(label)


def _first_line(statement: object) -> tuple[str, Mapping[str, fields.Field]]:
    match statement:
        case Source(name):
            return f"source {quoted(name)}", fields.SOURCE
        case Origin(reader):
            return f"reader {quoted(reader)}", fields.ORIGIN
        case Predicate(name, meaning, kind):
            return f"{kind} {spelled(name)}: {quoted(meaning)}", fields.PREDICATE
        case Rule(label, head, (), strict=True):
            return f"{_prefix(label)}{head}.", fields.RULE
        case Rule(label, head, body, strict=strict):
            return _with_body(f"{_prefix(label)}{head} {'<-' if strict else '-<'}", body), fields.RULE
        case Priority(stronger, weaker, body, label):
            order = f"{_prefix(label)}prefer {written_label(stronger)} over {written_label(weaker)}"
            return _with_body(f"{order} if", body) if body else f"{order}.", fields.PRIORITY
        case Table(label, target, body, cells):
            first = f"table {written_label(label)}: {spelled(target)}"
            first += f" if {', '.join(map(str, body))}" if body else ""
            return "\n  ".join([first, *drawn(cells)]), fields.RULE
        case Tool(name, claim):
            return f"tool {written_label(name)}" + (f": {claim}" if claim else ""), fields.TOOL
        case Unread(quote):
            return f"unread {fields.write_quote(quote)}", fields.UNREAD
        case Quotation(label, quote):
            return f"quotation {written_label(label)}: {fields.write_quote(quote)}", fields.QUOTATION
        case Fact(name, value, arguments=arguments):
            return f"fact {Literal(name, False, arguments)}: {_reading(value)}", fields.FACT
        case Claim(text, (start, end)):
            return f"claim {quoted(text)} at {start}..{end}", fields.CLAIM
    raise TypeError(f"not a statement: {statement!r}")


def _reading(value: bool | Value | tuple[Value, ...] | None) -> str:
    if value is None:
        return "unsure"
    return ("yes" if value else "no") if isinstance(value, bool) else write_values(value)


def _prefix(label: str) -> str:
    return f"{written_label(label)}: " if label else ""


def _with_body(start: str, body: tuple[Condition, ...]) -> str:
    conditions = list(map(str, body))
    line = f"{start} {', '.join(conditions)}."
    if len(line) <= _WIDTH or len(body) < 2:
        return line
    return start + ",".join(f"\n    {condition}" for condition in conditions) + "."


def _sections(policy: Policy) -> list[tuple[object, ...]]:
    origin = (policy.origin,) if policy.origin else ()
    rules = set(policy.rules) if policy.tables else set()
    # Once a rule of a table has been edited in Python, the table is written as its rules.
    tables = tuple(each for each in policy.tables if rules.issuperset(each.rules))
    tabled = {rule for each in tables for rule in each.rules}
    return [
        policy.sources,
        origin,
        policy.predicates,
        tuple(rule for rule in policy.rules if rule not in tabled),
        tables,
        policy.priorities,
        policy.tools,
        policy.unread,
        policy.quotations,
    ]


def _listed(statements: Iterable[object]) -> str:
    """A statement of several lines has a blank line on either side."""
    pieces: list[str] = []
    for text in map(write_statement, statements):
        if pieces:
            pieces.append("\n\n" if "\n" in text or "\n" in pieces[-1] else "\n")
        pieces.append(text)
    return "".join(pieces)


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts)) + "\n"
