"""The statements that a Policy is made of."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rebut.discourse.relations import Relation
from rebut.documents.document import Quote
from rebut.policy.formulas import Assignment, Condition, Head, Literal, names

BLANK = "___"
#: The span of a quote that someone typed into a policy file without saying where it stands.
NO_SPAN = (0, 0)


class Kind(StrEnum):
    """The type of a predicate."""

    CONDITION = "condition"  #: yes or no; the case states it, or rules derive it
    OUTCOME = "outcome"  #: yes or no; rules decide it, and it is never asked for
    NUMBER = "number"  #: a quantity that the case states, or rules compute
    AMOUNT = "amount"  #: a quantity that rules decide (a fee, a limit); it is never asked for
    DATE = "date"  #: a date that the case states, or rules compute
    SWITCH = "switch"  #: holds when a rule is switched off; readers neither judge nor claim it

    @property
    def is_yes_no(self) -> bool:
        return self in (Kind.CONDITION, Kind.OUTCOME, Kind.SWITCH)


class Modality(StrEnum):
    REQUIRED = "required"
    RECOMMENDED = "recommended"
    PERMITTED = "permitted"
    FORBIDDEN = "forbidden"


class Role(StrEnum):
    """Whether a rule is the main point of its passage, or only supports or qualifies that point."""

    NUCLEUS = "nucleus"
    SATELLITE = "satellite"


class Closing(StrEnum):
    """What follows when every route to a predicate fails."""

    OPEN = "open"  #: nothing: the source leaves the matter open
    CLOSED = "closed"  #: it does not hold; for a duty or a recommendation, only that there is none
    COMPLETE = "complete"  #: the source says "only if", so "should" even becomes "should not"


@dataclass(frozen=True)
class Predicate:
    """A word of the policy's vocabulary.

    A yes/no `meaning` is a whole sentence. That of a number, amount or date is a sentence with a
    `BLANK`: "The item is returned ___ after delivery."
    """

    name: str
    meaning: str
    kind: Kind = Kind.CONDITION
    also: tuple[str, ...] = ()  #: further wordings of the meaning
    unit: str = ""
    modality: Modality | None = None
    ask: bool = False  #: never presume it: ask
    closing: Closing = Closing.CLOSED
    opposite: str = ""  #: the wording of `~name`, if "It is not true that …" will not do
    question: str = ""  #: how to ask for it, if the question made from the meaning will not do
    also_opposite: tuple[str, ...] = ()  #: further wordings of the opposite
    draft: str = ""  #: a checksum of its rules as a parser drafted them; see `rebut.policy.drafts`


@dataclass(frozen=True)
class Rule:
    """`label: head -< body.` With no body it is a presumption, or a fact if it is `strict`.

    A rule whose relations include `exception` outranks its ordinary rivals, and its conditions are
    presumed not to hold. `modality` overrides the predicate's. On a negative head, `forbidden` means
    "must not" and `required` means "need not".
    """

    label: str
    head: Head
    body: tuple[Condition, ...] = ()
    quotes: tuple[Quote, ...] = ()
    relations: tuple[Relation, ...] = ()
    weight: float = 1.0
    strict: bool = False
    modality: Modality | None = None
    role: Role | None = None  #: set by a reader, whose `weight` follows from it and the relations

    @property
    def is_exception(self) -> bool:
        return Relation.EXCEPTION in self.relations

    @property
    def denies(self) -> bool:
        return isinstance(self.head, Literal) and self.head.negated

    @property
    def reads(self) -> tuple[str, ...]:
        """The predicates that this rule depends on."""
        return names((*self.body, self.head) if isinstance(self.head, Assignment) else self.body)


@dataclass(frozen=True)
class Priority:
    """`prefer stronger over weaker if body.`, on the labels of two rules or the names of two predicates."""

    stronger: str
    weaker: str
    body: tuple[Condition, ...] = ()
    label: str = ""
    quotes: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class Source:
    """A text that the policy was compiled from."""

    name: str
    sha256: str = ""


@dataclass(frozen=True)
class Unread:
    """A source sentence that gave no rule. Claims that depend on one of `outcomes` are `unclear`."""

    quote: Quote
    outcomes: tuple[str, ...] = ()


class Form(StrEnum):
    """How a quotation is set on its page."""

    OPENING = "opening"  #: the first sentence of a paragraph
    SENTENCE = "sentence"
    HEADING = "heading"
    ITEM = "item"
    ROW = "row"


@dataclass(frozen=True)
class Quotation:
    """A sentence of the source, with its place in the outline and in the discourse tree.

    No verdict follows from one by itself. A reader asks what it does to a claim, and writes that as a rule.
    """

    label: str
    quote: Quote
    reads: str = ""  #: its words without markup, where the quote has any
    form: Form = Form.SENTENCE
    under: str = ""  #: the label of its heading, its list's lead-in or its table's first row
    relation: Relation | None = None  #: what it is to `head`
    head: str = ""

    @property
    def text(self) -> str:
        return self.reads or " ".join(self.quote.text.split())


@dataclass(frozen=True)
class Origin:
    """Who wrote the rules."""

    reader: str
    models: tuple[tuple[str, str], ...] = ()  #: (name, revision) pairs
    from_model: bool = False  #: the rules are a model's own knowledge, with no source


def rivals(one: Head | None, other: Head | None) -> bool:
    """Whether two heads can contradict each other."""
    if one is None or other is None or one.predicate != other.predicate:
        return False
    if isinstance(one, Literal) and isinstance(other, Literal):
        return one.negated != other.negated
    return one != other
