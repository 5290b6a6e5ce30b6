"""Put a figure into each condition that only names its limit, or words it so that it would be misread."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rebut.documents.outline import Sentence
from rebut.readers.local import wording
from rebut.readers.local.adjustments import replaced
from rebut.readers.local.lexicon import cue, lexicon
from rebut.readers.local.norms import Exemption, Fails, Formula, Norm, Test, all_of, any_of, tests
from rebut.readers.local.numbers.figures import OPPOSITE, Figure, figures
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.pricing.prices import stems
from rebut.readers.local.tables import Table, tables

_NAMED = re.compile(
    r"\b(?:the|its|your|their|that) (?:[\w'-]+ ){0,3}?"
    r"(?P<noun>minimum|maximum|limit|cap|allowance|quota|threshold|period|window|hours"
    r"|\w+(?= (?:shown|listed)))\b",
    re.I,
)
_PASSED = re.compile(r"\b(?:exceed\w*|over|up|passed|expire[sd]?|end(?:s|ed)|elapsed|r[au]ns? out|used up)\b")
_WORDS = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_KINDS = {
    "time": "period|window|time|age|old",
    "money": "income|earns?|spend|price|value",
    "mass": "weigh\\w*|heav\\w+",
    "data": "data|size|storage",
}
_LEADS = {"from": ">=", "on or after": ">=", "after": ">", "by": "<=", "until": "<=", "before": "<"}
_UNDONE = re.compile(r"\b(?:cancel|chang|amend|modif|refund|withdr|reschedul|rebook|transfer|swap)", re.I)


@dataclass(frozen=True)
class _Column:
    """A column with a figure for each row. `side` is ">=" for a least value, "<=" for a most, else empty."""

    table: Table
    at: int
    kind: str
    side: str

    @property
    def header(self) -> str:
        return self.table.headers[self.at]

    @property
    def measure(self) -> str:
        """What it limits: "Maximum load" limits the load."""
        if self.kind == "clock":
            return "the time"
        if self.kind == "money" and self.side == "<=" and cue("repayment").search(self.header):
            return "the value"
        words = cue("least").sub("", cue("most").sub("", self.header)).lower().split()
        if self.kind == "time" and not cue("age").search(self.header) and (not self.side or not words):
            return "the time that has passed"
        words = [each for at, each in enumerate(words) if not (at and each.endswith("ed"))]
        counted = not self.kind and words and words[-1].endswith("s") and "number" not in words
        noun = " ".join(words) or lexicon()["nouns"].get(self.kind, "number")
        return f"the number of {noun}" if counted else f"the {noun}"


def _columns(sentences: Sequence[Sentence]) -> Iterator[_Column]:
    for table in tables(sentences):
        for at in (each for each in table.outcomes if each not in table.grid):
            found = [figures(cell) for cell in table.columns[at]]
            kinds = {cell[0].kind for cell in found if len(cell) == 1}
            if {each.kind for cell in found for each in cell} == {"clock"} and not kinds:
                yield _Column(table, at, "clock", "")
            elif len(kinds) == 1 and all(len(cell) <= 1 for cell in found):
                header = table.headers[at]
                side = ">=" if cue("least").search(header) else "<=" if cue("most").search(header) else ""
                yield _Column(table, at, kinds.pop(), side)


def _fit(column: _Column, named: re.Match[str], test: Test) -> float:
    """How well a column answers to the name of a limit. Under 1, it does not."""
    side = ">=" if cue("least").search(named.group()) else "<=" if cue("most").search(named.group()) else ""
    if (side and column.side and side != column.side) or (
        not column.side and cue("price").search(column.header)
    ):
        return 0
    hinted = re.search(rf"\b(?:{_KINDS.get(column.kind, '$^')})\b", test.text, re.I)
    shared = stems(column.header) & stems(test.text)
    near = stems(column.header) & stems(test.sentence.text)
    same = re.search(rf"\b{re.escape(named['noun'])}\b", column.header, re.I)
    return bool(side and side == column.side) + bool(hinted) + bool(same) + len(shared) + 0.5 * bool(near)


def _sign(test: Test, named: re.Match[str], column: _Column) -> str:
    """How a case's value must compare with the limit for the test to hold."""
    before, after = test.text[: named.start()], test.text[named.end() :]
    probe = figures(re.sub(r"\bduring $", "within ", before) + "987")[-1]
    within = column.side or "<="
    sign = probe.bound or (OPPOSITE[within] if _PASSED.search(after) else within)
    rest = before[: probe.start] + ("" if probe.bound else after)
    return OPPOSITE[sign] if wording.is_negative(rest) else sign


def _looked_up(test: Test, columns: Sequence[_Column]) -> Formula | None:
    named = _NAMED.search(test.text)
    if not named or not columns or limits(test.text):
        return None
    *others, best = sorted(columns, key=lambda each: _fit(each, named, test))
    fit = _fit(best, named, test)
    keyed = stems(best.table.headers[0]) & stems(test.sentence.text) or "shown" in test.sentence.text
    near = best.table.header.section == test.sentence.section and " in your " not in test.text
    if fit < 1 or (others and _fit(others[-1], named, test) == fit) or not (keyed or near):
        return None
    sign, rows = _sign(test, named, best), []
    for at, cell in enumerate(best.table.columns[best.at]):
        if found := figures(cell):
            value = re.sub(r"^\D*?(?=[$£€]?\d)", "", cell[: found[0].end], count=1)
            limit = f"from {cell}" if best.kind == "clock" else f"{_WORDS[sign]} {value}"
            kept: Formula = Test(wording.as_sentence(f"{best.measure} is {limit}"), best.table.rows[at])
            outside = best.kind == "clock" and sign[0] == ">"
            rows.append(all_of([*best.table.tests(at), Fails(kept) if outside else kept]))
        elif sign[0] == (best.side or "<")[0]:  # "unlimited" and "none" are always kept to
            rows.append(all_of(best.table.tests(at)))
    return any_of(rows)


def _from_a_day(test: Test) -> str | None:
    """Make "from the tenth day after the sale" into "at least 10 days after the sale"."""
    ordinals = lexicon()["numbers"]["ordinals"].split()
    day = rf"the ({'|'.join(ordinals)}|\d+(?:st|nd|rd|th)) (day|week|month) (?:after|following) "
    found = re.search(rf"{day}(.+)", test.text)
    lead = re.search(rf"\b({'|'.join(_LEADS)}) {day}", test.sentence.text, re.I)
    if not (found and lead):
        return None
    count = ordinals.index(found[1]) + 1 if found[1] in ordinals else found[1][:-2]
    return f"It is {_WORDS[_LEADS[lead[1].lower()]]} {count} {found[2]}s after {found[3]}"


def _reworded(test: Test) -> str | None:
    """A limit whose direction only its sentence gives: "once it is four years old"."""

    def as_least(figure: Figure, dropped: str = "") -> str:
        return f"{text[: figure.start]}at least {text[figure.start :].removeprefix(dropped)}"

    text, sentence = test.text, test.sentence.text
    for each in (each for each in figures(text) if each.kind == "time"):
        words = text[each.start : each.end]
        closes = re.match(r"up to |until ", words)
        if closes and text[each.end :].startswith(" before") and _UNDONE.search(sentence):
            return as_least(each, closes.group())
        reached = re.search(rf"\b(?:once|when|after) (?:\S+ ){{0,4}}{re.escape(words)} old", sentence, re.I)
        if reached and not each.bound:
            return as_least(each)
    return _from_a_day(test)


def _from_a_time(test: Test, sentences: Sequence[Sentence]) -> str | None:
    """Make "ten minutes after that" into "ten minutes after 6 pm", where the sentence before names it."""
    pointer = re.search(r"\b(?:after|before) (that|this|then)(?: time)?\b(?! \w)", test.text)
    if not pointer or [each.unit for each in limits(test.text)] not in (["minute"], ["hour"]):
        return None
    before = sentences[max(0, sentences.index(test.sentence) - 1)].text
    times = [
        before[each.start : each.end] for each in figures(before) if each.kind == "clock" and not each.bound
    ]
    return (
        f"{test.text[: pointer.start(1)]}{times[0]}{test.text[pointer.end() :]}" if len(times) == 1 else None
    )


def _exemptions(found: Iterable[Exemption]) -> Iterator[Exemption]:
    for each in found:
        yield each
        yield from _exemptions(each.exemptions)


def look_up_limits(norms: Sequence[Norm], sentences: Sequence[Sentence]) -> None:
    """Rewrite the conditions of one document's norms in place."""
    columns, changes = list(_columns(sentences)), dict[Test, Formula]()
    prose = [norm for norm in norms if not norm.is_cell]
    exemptions = list(_exemptions(each for norm in prose for each in norm.exemptions))
    formulas = [each for norm in prose for each in (*norm.conditions, *norm.requirements)]
    for test in tests([*formulas, *(each.condition for each in exemptions)]):
        if text := _reworded(test) or _from_a_time(test, sentences):
            changes[test] = Test(text, test.sentence, test.is_scope)
        elif formula := _looked_up(test, columns):
            changes[test] = formula
    for norm in prose if changes else ():
        norm.conditions, norm.necessary = (
            replaced(norm.conditions, changes),
            replaced(norm.necessary, changes),
        )
        norm.requirements = replaced(norm.requirements, changes)
    for exemption in exemptions:
        [exemption.condition] = replaced([exemption.condition], changes)
