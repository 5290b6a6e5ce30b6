"""What is read at check time: the case's facts and the answer's claims."""

from __future__ import annotations

from dataclasses import dataclass

from rebut.documents.document import Quote
from rebut.policy.formulas import Comparison, Literal, Value
from rebut.policy.policy import Policy
from rebut.policy.records import Modality

ASSUMPTIONS = ("exceptions", "none")
CRITERIA = ("specificity", "priority", "weight", "none")
SEMANTICS = ("grounded", "preferred", "delp")


@dataclass(frozen=True)
class Fact:
    """What the case says of one predicate. Give no fact for what it does not mention.

    A `value` of None is an unsure reading: the case seems to speak of it, but the reader cannot tell
    what it says. A tuple holds the values of several items, for `sum`, `count`, `min` and `max`.
    An entity's value is the identifiers of its instances, and `weight[2]` is the weight of the one called 2.
    """

    predicate: str
    value: bool | Value | tuple[Value, ...] | None
    confidence: float = 1.0
    hedged: bool = False  #: "possibly": a weighted presumption, which rules outrank
    quote: Quote | None = None
    arguments: tuple[str, ...] = ()  #: only for plain DeLP programs


@dataclass(frozen=True)
class Claim:
    """One thing that the answer asserts.

    `literal` is None when the policy does not speak of it. An amount is claimed as
    `Comparison("fee", "=", Quantity(55, "GBP"))`. With a positive literal, `modality` is the answer's
    must, should or may. With a negative one, `required` is "need not" and any other is "must not" or
    "should not". Leave it None when the answer words it as the source does.
    """

    text: str
    span: tuple[int, int]
    literal: Literal | Comparison | None = None
    modality: Modality | None = None
    confidence: float = 1.0
    unclear: bool = False  #: the reader is unsure what is claimed, or of a sentence that bears on it
    quotes: tuple[Quote, ...] = ()  #: source sentences that bear on an unclear claim
    provided: tuple[Literal | Comparison, ...] = ()  #: "yes, if X": supposed unless the case says otherwise
    given: tuple[Fact, ...] = ()  #: facts that hold for this claim alone: a call's arguments, a changed case


@dataclass(frozen=True)
class CaseProgram:
    """A policy with one case's facts and claims: all that a verdict depends on, and a Report's `program`."""

    policy: Policy
    facts: tuple[Fact, ...] = ()
    claims: tuple[Claim, ...] = ()
    abstained: bool = False
    assume: str = "exceptions"
    criterion: str = "specificity"
    semantics: str = "grounded"  #: what must agree with warrant; "delp" is warrant alone
    require_complete: bool = False
    aside: tuple[str, ...] = ()  #: duties that are no omission here, such as those on other matters

    @classmethod
    def parse(cls, text: str, *, file: str | None = None) -> CaseProgram:
        """Read a Report's `program`. `CaseProgram.parse(program.to_text()) == program`."""
        from rebut.policy.parser import parse_program

        return parse_program(text, file=file)

    def to_text(self) -> str:
        """The policy's statements, without its comments, and then the case's."""
        from rebut.policy.writer import write_program

        return write_program(self)
