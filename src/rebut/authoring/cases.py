"""Saved cases, and the `.cases` file that holds them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from rebut.checking.report import ClaimReport, Reason, Verdict
from rebut.policy import fields
from rebut.policy.case import ASSUMPTIONS, CaseProgram, Claim, Fact
from rebut.policy.fields import Field, read_fields
from rebut.policy.formula_parser import FormulaParser
from rebut.policy.formulas import Comparison, Literal, Value, quoted
from rebut.policy.header import Header
from rebut.policy.policy import Policy
from rebut.policy.records import Modality

HEADER = Header("rebut-tests", 1)
RESULTS = (*Verdict, Reason.MISSING_FACT, Reason.CONFLICT, Reason.UNCLEAR, Reason.NOT_COVERED)

Given = bool | Value | tuple[Value, ...]
#: A case as the values of predicates.
Facts = Mapping[str, Given]


@dataclass(frozen=True)
class SavedCase:
    """Facts and claims, with the result that each claim should get: a verdict, or an undecided's reason."""

    name: str
    program: CaseProgram  #: its policy is replaced by the one under test
    expected: tuple[str, ...]
    file: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)
    from_report: bool = False  #: a reader made it, perhaps under another vocabulary

    def __str__(self) -> str:
        """Its entry in a `.cases` file."""
        facts, claims = self.program.facts, self.program.claims
        lines = [f"case {quoted(self.name)}", *([f"@given {write_facts(facts)}"] if facts else ())]
        lines += [f"@assume {self.program.assume}"] if self.program.assume != CaseProgram.assume else []
        lines += [f"@modality {each.modality}" for each in claims[:1] if each.modality]
        lines += [f"@expect {c.literal}: {result}" for c, result in zip(claims, self.expected, strict=True)]
        return "\n  ".join(lines)


def result_of(claim: ClaimReport) -> str:
    return str(claim.reason or claim.verdict)


def as_facts(facts: Facts) -> tuple[Fact, ...]:
    return tuple(Fact(name, value) for name, value in facts.items())


def as_claim(literal: Literal | Comparison, modality: Modality | None = None) -> Claim:
    return Claim(str(literal), (0, 0), literal, modality)


def write_facts(facts: tuple[Fact, ...]) -> str:
    return ", ".join(map(fields.write_given, facts))


def parse_given(text: str) -> Facts:
    """The reverse of `write_facts`."""
    found = _givens(FormulaParser(text)) if text else ()
    return {fact.predicate: fact.value for _, fact in found if fact.value is not None}


def parse_cases(text: str, file: str = "") -> list[SavedCase]:
    parser = FormulaParser(text, file or None)
    HEADER.read(parser)
    cases = []
    while not parser.done:
        start = parser.ahead
        parser.expect("case", '`case "its name"`, or a field that starts with `@`')
        with parser.rest_of_line():
            name = parser.string("the case's name, in double quotes")
        found = read_fields(parser, _FIELDS)
        if "expect" not in found:
            parser.refuse("this case tests nothing; add a line like `@expect refund: confirmed`", start)
        facts: dict[Literal, Fact] = {}
        for place, fact in (each for line in found.get("given", ()) for each in line):
            about = Literal(fact.predicate, False, fact.arguments)
            if facts.setdefault(about, fact) is not fact:
                parser.refuse(f"`{about}` is given twice; for several items, write `[12 kg, 20 kg]`", place)
        claims = tuple(as_claim(literal, found.get("modality")) for literal, _ in found["expect"])
        program = CaseProgram(
            Policy(), tuple(facts.values()), claims, assume=found.get("assume", "exceptions")
        )
        expected = tuple(result for _, result in found["expect"])
        cases.append(SavedCase(name, program, expected, file, parser.place(start)[0]))
    return cases


def _expectation(parser: FormulaParser) -> tuple[Literal | Comparison, str]:
    claim = parser.statement_of_fact()
    parser.expect(":", "a colon and a result, such as `: confirmed`")
    return claim, parser.choice("result", RESULTS)


def _givens(parser: FormulaParser) -> tuple[tuple[int, Fact], ...]:
    return parser.several(lambda: (parser.ahead, fields.read_given(parser)))


_FIELDS = {
    "given": Field("given", _givens, str, repeats=True),
    "expect": Field("expect", _expectation, str, repeats=True),
    "assume": Field("assume", lambda parser: parser.choice("setting", ASSUMPTIONS), str),
    "modality": fields.CLAIM["modality"],
}
