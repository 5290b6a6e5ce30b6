"""The `@field` lines under a statement. One table for each record serves both reading and writing."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from rebut.discourse.relations import Relation
from rebut.documents.document import Quote
from rebut.errors import InputError
from rebut.logic.scanner import STRING
from rebut.policy import paths
from rebut.policy.case import Fact
from rebut.policy.formula_parser import FormulaParser
from rebut.policy.formulas import (
    Literal,
    Symbol,
    Value,
    quoted,
    spelled,
    spelled_value,
    write_values,
    written_unit,
)
from rebut.policy.records import NO_SPAN, Closing, Form, Link, Modality, Option, Role

_DECIMAL = re.compile(r"-?[0-9]++(?:\.[0-9]++)?(?:e-?[0-9]{1,3})?(?!\w)")
_FROM = re.compile(r"@from\b")


@dataclass(frozen=True)
class Field:
    attribute: str
    read: Callable[[FormulaParser], Any]  #: reads the rest of the line
    write: Callable[[Any], str]
    repeats: bool = False  #: the attribute is a tuple, with a line for each item


def read_fields(parser: FormulaParser, table: Mapping[str, Field]) -> dict[str, Any]:
    """The attributes that the next lines set."""
    found: dict[str, Any] = {}
    while parser.accept("@"):
        start = parser.at - 1
        if _FROM.match(parser.text, start):
            parser.refuse("`@from` must come straight after a quote", start)
        if not table:
            parser.refuse("a field must come under a statement that takes fields", start)
        with parser.rest_of_line():
            name = parser.choice("field", table)
            parser.accept(":")
            field = table[name]
            value = field.read(parser)
        if isinstance(value, Quote):
            value = read_place(parser, value.text)
        if field.repeats:
            found.setdefault(field.attribute, []).append(value)
        elif field.attribute in found:
            parser.refuse(f"`@{name}` is given twice", start)
        else:
            found[field.attribute] = value
    return {name: tuple(value) if isinstance(value, list) else value for name, value in found.items()}


def write_fields(record: object, table: Mapping[str, Field]) -> Iterator[str]:
    """A line for each attribute that is not at its default."""
    for name, field in table.items():
        value = getattr(record, field.attribute)
        if value != getattr(type(record), field.attribute):
            for item in value if field.repeats else (value,):
                yield f"  @{name} {field.write(item)}".rstrip()


def read_place(parser: FormulaParser, text: str) -> Quote:
    """A quote of `text`, placed by the `@from` line if one comes next."""
    if not parser.take(_FROM):
        return Quote("", NO_SPAN, text)
    with parser.rest_of_line():
        source = parser.string("the name of a source, in double quotes")
        span = read_span(parser) if parser.accept("at") else NO_SPAN
        page = parser.whole_number() if parser.accept("page") else None
        heading = parser.string() if parser.accept("under") else None
    return Quote(source, span, text, heading, page)


def write_quote(quote: Quote) -> str:
    place = quoted(quote.source)
    place += f" at {quote.span[0]}..{quote.span[1]}" if quote.span != NO_SPAN else ""
    place += f" page {quote.page}" if quote.page is not None else ""
    place += f" under {quoted(quote.heading)}" if quote.heading is not None else ""
    return quoted(quote.text) + ("" if place == '""' else f"\n  @from {place}")


def read_span(parser: FormulaParser) -> tuple[int, int]:
    at, start = parser.ahead, parser.whole_number()
    parser.expect("..", "a span, such as 20..57")
    end = parser.whole_number()
    if end < start:
        parser.refuse(f"the span {start}..{end} ends before it starts", at)
    return start, end


def text(attribute: str, *, repeats: bool = False) -> Field:
    return Field(attribute, FormulaParser.string, quoted, repeats)


def _flag(attribute: str) -> Field:
    return Field(attribute, lambda _: True, lambda _: "")


def _share(attribute: str) -> Field:
    def read(parser: FormulaParser) -> float:
        number = parser.take(_DECIMAL) or parser.fail("a number from 0 to 1")
        if not 0 <= float(number[0]) <= 1:
            parser.refuse(f"a {attribute} is a number from 0 to 1", number.start())
        return float(number[0])

    return Field(attribute, read, lambda value: repr(float(value)))


def _one_of(attribute: str, kind: type[StrEnum]) -> Field:
    return Field(attribute, lambda parser: kind(parser.choice(attribute, tuple(kind))), str)


def _quote(attribute: str, *, repeats: bool) -> Field:
    return Field(attribute, lambda parser: Quote("", NO_SPAN, parser.string()), write_quote, repeats)


def _relations(parser: FormulaParser) -> tuple[Relation, ...]:
    return parser.several(lambda: Relation(parser.choice("relation", tuple(Relation))))


def _model(parser: FormulaParser) -> tuple[str, str]:
    name = parser.string()
    parser.expect("revision")
    return name, parser.string()


def _path(parser: FormulaParser) -> str:
    start, path = parser.ahead, parser.string('a JSONPath in double quotes, such as "$.total"')
    try:
        paths.compiled(path)
    except InputError as error:
        parser.refuse(str(error), start)
    return path


def _links(attribute: str) -> Field:
    return Field(
        attribute,
        lambda parser: Link(parser.predicate(), _path(parser)),
        lambda link: f"{spelled(link.name)} {quoted(link.path)}",
        repeats=True,
    )


def _option(parser: FormulaParser) -> Option:
    name, words = parser.symbol().text, parser.string() if parser.peek(STRING) else ""
    parent = parser.symbol().text if parser.accept("is") else ""
    return Option(name, words, parent, parser.string() if parser.accept("like") else "")


def _write_option(option: Option) -> str:
    text = spelled_value(option.name) + (f" {quoted(option.words)}" if option.words else "")
    text += f" is {spelled_value(option.parent)}" if option.parent else ""
    return text + (f" like {quoted(option.like)}" if option.like else "")


def read_given(parser: FormulaParser) -> Fact:
    """`name`, `~name`, `name = value` or `name is value`."""
    about = parser.literal()
    value: bool | Value | tuple[Value, ...] | None = not about.negated
    if not about.negated and not about.arguments:
        if parser.accept("is"):
            value = parser.symbol()
        elif parser.accept("="):
            unsure = parser.accept("unsure")
            value = None if unsure else parser.values("a number or a date (for a no, write `~name`)")
    return Fact(about.predicate, value, arguments=about.arguments)


def write_given(fact: Fact) -> str:
    if isinstance(fact.value, bool):
        return str(Literal(fact.predicate, not fact.value, fact.arguments))
    if isinstance(fact.value, Symbol):
        return f"{spelled(fact.predicate)} is {spelled_value(fact.value.text)}"
    return f"{spelled(fact.predicate)} = {'unsure' if fact.value is None else write_values(fact.value)}"


_QUOTES, _MODALITY = _quote("quotes", repeats=True), _one_of("modality", Modality)

SOURCE = {"sha256": text("sha256")}
ORIGIN = {
    "model": Field("models", _model, lambda pair: " revision ".join(map(quoted, pair)), repeats=True),
    "from_model": _flag("from_model"),
}
PREDICATE = {
    "of": Field("of", FormulaParser.predicate, spelled),
    "value": Field("options", _option, _write_option, repeats=True),
    "also": text("also", repeats=True),
    "opposite": text("opposite"),
    "also_opposite": text("also_opposite", repeats=True),
    "question": text("question"),
    "unit": Field("unit", FormulaParser.unit, written_unit),
    "modality": _MODALITY,
    "closing": _one_of("closing", Closing),
    "ask": _flag("ask"),
    "draft": text("draft"),
    "path": Field("path", _path, quoted),
    "returned_by": Field(
        "returned_by",
        lambda parser: parser.several(parser.label),
        lambda names: ", ".join(map(spelled_value, names)),
    ),
    "in_call": _flag("in_call"),
    "id": Field("id", _path, quoted),
    "id_argument": Field("id_argument", _path, quoted),
    "about": _links("about"),
}
TOOL = {"about": _links("about"), "argument": _links("arguments")}
RULE = {
    "quote": _QUOTES,
    "relation": Field("relations", _relations, ", ".join),
    "modality": _MODALITY,
    "role": _one_of("role", Role),
    "weight": _share("weight"),
}
PRIORITY = {"quote": _QUOTES}
UNREAD = {
    "bears_on": Field(
        "outcomes",
        lambda parser: parser.several(parser.predicate),
        lambda names: ", ".join(map(spelled, names)),
    )
}
QUOTATION = {
    "reads": text("reads"),
    "form": _one_of("form", Form),
    "under": text("under"),
    "relation": _one_of("relation", Relation),
    "head": text("head"),
}
FACT = {
    "quote": _quote("quote", repeats=False),
    "confidence": _share("confidence"),
    "hedged": _flag("hedged"),
}
CLAIM = {
    "asserts": Field("literal", FormulaParser.statement_of_fact, str),
    "provided": Field("provided", FormulaParser.statement_of_fact, str, repeats=True),
    "modality": _MODALITY,
    "confidence": _share("confidence"),
    "given": Field("given", read_given, write_given, repeats=True),
    "unclear": _flag("unclear"),
    "quote": _QUOTES,
}
