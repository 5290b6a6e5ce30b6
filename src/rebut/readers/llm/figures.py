"""Details that an answer reads back from records. The model says where each stands, and code compares."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from string import ascii_lowercase

from rebut.documents.conversation import Conversation
from rebut.documents.document import Quote
from rebut.errors import InputError
from rebut.policy.computing import compute
from rebut.policy.formula_parser import parse_expression
from rebut.policy.paths import find
from rebut.policy.quantity import Quantity
from rebut.policy.records import NO_SPAN
from rebut.readers.llm.forms import CellForm, FigureForm
from rebut.readers.llm.prompting import line
from rebut.readers.llm.quoting import Span
from rebut.readers.reader import Skipped
from rebut.readers.records import Record

_DIGITS = r"\d{1,30}(?:,\d{3})*(?:\.\d{1,30})?"
_MONEY = re.compile(rf"[$£€¥₹] ?({_DIGITS})|({_DIGITS}) ?(?:USD|GBP|EUR|dollars|pounds|euros)\b")
_DAYS = ("", "%Y-%m-%dT", "%Y-%m-%d ")
_HALF_A_CENT = Fraction(1, 200)


@dataclass(frozen=True)
class Compared:
    agrees: bool
    recorded: str  #: the value that the records give
    quotes: tuple[Quote, ...]
    is_reversed: bool = False  #: only the sign differs, as when a refund is called a charge


def records_of(case: Conversation) -> list[Record]:
    return [record for record in map(Record.of, case.turns) if record and record.value is not None]


def record_lines(records: Sequence[Record]) -> list[str]:
    return [
        line(
            record=number,
            call=each.call and each.call.name and f"{each.call.name}({each.call.arguments})",
            value=json.loads(json.dumps(each.value, default=float)),
        )
        for number, each in enumerate(records, 1)
    ]


def compared(form: FigureForm, records: Sequence[Record]) -> Compared:
    """A formula's sign is ignored, since a difference can be taken either way round."""
    if not form.cells or (len(form.cells) > 1 and not form.formula):
        raise InputError("it needs one cell, or several and a formula")
    values, quotes = zip(*(_cell(each, records) for each in form.cells), strict=True)
    if not form.formula and _number(values[0]) is None:
        return Compared(_is_same(form.said, values[0]), values[0], quotes)
    said, written = _number(form.said), _numbers(form.quote)
    if said is None or (written and abs(said) not in written):
        raise InputError(f"`said` must be the quote's own number as bare digits, not {form.said!r}")
    right = _worked_out(form.formula or "a", values)
    alike = abs(abs(said) - abs(right)) <= _HALF_A_CENT
    is_reversed = alike and not form.formula and said * right < 0
    return Compared(alike and not is_reversed, f"{float(right):.12g}", quotes, is_reversed)


def unfounded_sums(skipped: Sequence[Skipped], checked: Sequence[Span], case: Conversation) -> Iterator[Span]:
    """Skipped sums of money that neither the person nor a tool gave, and that no claim or figure covers."""
    known = None
    for each in skipped:
        for found in _MONEY.finditer(each.text):
            start, end = (each.span[0] + at for at in found.span())
            if any(start < stop and begin < end for begin, stop in checked):
                continue
            if known is None:
                known = _numbers(" ".join(turn.text for turn in case.turns if turn.speaker != "assistant"))
            if _number(found[1] or found[2]) not in known:
                yield start, end


def _cell(cell: CellForm, records: Sequence[Record]) -> tuple[str, Quote]:
    if not 1 <= cell.record <= len(records):
        raise InputError(f"there is no record {cell.record}")
    record = records[cell.record - 1]
    found = find(cell.path, record.value)
    if len(found) != 1 or isinstance(found[0].value, dict | list):
        raise InputError(f"the path {cell.path!r} must match one number or text in record {cell.record}")
    value = found[0].value
    return str(value), Quote(record.source, NO_SPAN, f"${found[0].place}: {value}")


def _worked_out(formula: str, values: Sequence[str]) -> Fraction:
    numbers = {
        name: value
        for name, value in zip(ascii_lowercase, values, strict=False)
        if _number(value) is not None
    }
    if (
        not re.fullmatch(r"(?:\b[a-z]\b|[-+*/(). \d])+", formula)
        or set(re.findall("[a-z]", formula)) - numbers.keys()
    ):
        raise InputError(
            "a formula has only digits, + - * / and brackets, and the letters of cells that are numbers"
        )
    result = compute(parse_expression(re.sub("[a-z]", lambda name: f"({numbers[name[0]]})", formula)))
    if not isinstance(result, Quantity):
        raise InputError(f"the formula {formula!r} gives no number")
    return Fraction(result.magnitude)


def _number(text: str) -> Fraction | None:
    return Fraction(Decimal(text.replace(",", ""))) if re.fullmatch(f"-?{_DIGITS}", text) else None


def _numbers(text: str) -> set[Fraction]:
    """A comma may group thousands, part a list's items or mark decimals, so each reading counts."""
    texts = (text, text.replace(",", " "), text.replace(".", "").replace(",", "."))
    return {Fraction(each.replace(",", "")) for one in texts for each in re.findall(_DIGITS, one)}


def _is_same(said: str, recorded: str) -> bool:
    """A moment may be read back in part: its day alone, its time alone, or without its seconds."""
    forms = [recorded]
    with suppress(ValueError):
        moment = datetime.fromisoformat(recorded)
        forms.append(date.isoformat(moment))
        if ":" in recorded:
            forms += [f"{moment:{day}%H:%M{end}}" for day in _DAYS for end in ("", ":00", ":%S")]
    with suppress(ValueError):
        forms += [f"{time.fromisoformat(recorded):%H:%M{end}}" for end in ("", ":00", ":%S")]
    return _folded(said) in map(_folded, forms)


def _folded(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
