"""The statements that a Policy is made of."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from rebut.discourse.relations import Relation
from rebut.documents.document import Quote
from rebut.policy.formulas import Assignment, Comparison, Condition, Head, Literal, names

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
    CHOICE = "choice"  #: one of its `options`, which the case states or rules derive
    TEXT = "text"  #: an identifier or other text, which can only be compared for being the same
    ENTITY = "entity"  #: a kind of thing, of which a case may have several. Its meaning is a noun

    @cached_property
    def is_symbolic(self) -> bool:
        return self in _SYMBOLIC

    @cached_property
    def is_yes_no(self) -> bool:
        return self in _YES_NO


_SYMBOLIC = (Kind.CHOICE, Kind.TEXT, Kind.ENTITY)
_YES_NO = (Kind.CONDITION, Kind.OUTCOME, Kind.SWITCH)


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
class Option:
    """One value of a choice."""

    name: str
    words: str = ""  #: what goes in the choice's blank, if the name will not do
    parent: str = ""  #: the value that this is a kind of: a sofa is furniture
    like: str = ""  #: how a record spells it, where `*` stands for any text

    @property
    def wording(self) -> str:
        return self.words or self.name.replace("_", " ")


@dataclass(frozen=True)
class Link:
    """A predicate or an entity, and the JSONPath at which it stands."""

    name: str
    path: str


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
    of: str = ""  #: the entity that has it, each instance with a value of its own
    options: tuple[Option, ...] = ()
    path: str = ""  #: where it stands in a record, or within the instance that it is `of`
    returned_by: tuple[str, ...] = ()  #: the tools whose results `path` reads; all, if there are none
    id: str = ""  #: for an entity: where an instance has its identifier
    id_argument: str = ""  #: or else, where that stands in the call that fetched the record
    about: tuple[Link, ...] = ()  #: for an entity: where an instance names an instance of another
    in_call: bool = False  #: `path` starts at the arguments of the call, not at its result

    @cached_property
    def option(self) -> dict[str, Option]:
        return {each.name: each for each in self.options}

    @cached_property
    def families(self) -> dict[str, frozenset[str]]:
        """Each value of a choice, with all that are kinds of it."""
        found = {name: {name} for name in self.option}
        for name in self.option:
            for parent in self.above(name):
                found[parent].add(name)
        return {name: frozenset(family) for name, family in found.items()}

    def above(self, value: str) -> list[str]:
        """What a value is a kind of, nearest first."""
        found: list[str] = []
        while (
            value in self.option
            and (value := self.option[value].parent) in self.option
            and value not in found
        ):
            found.append(value)
        return found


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
    ground_from: Rule | None = field(default=None, compare=False, repr=False)

    @property
    def as_written(self) -> Rule:
        """The policy's own rule, of which this may be one instance's copy."""
        return self.ground_from or self

    @property
    def is_exception(self) -> bool:
        return Relation.EXCEPTION in self.relations

    @property
    def denies(self) -> bool:
        return isinstance(self.head, Literal) and self.head.negated

    @cached_property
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
class Table:
    """Rules written as a table. `Policy.rules` holds its `rules`, one for each cell that gives a result."""

    label: str
    target: str
    body: tuple[Condition, ...] = ()  #: conditions that every row shares
    cells: tuple[tuple[str, ...], ...] = ()  #: as they were written, the header first
    rules: tuple[Rule, ...] = field(default=(), compare=False, repr=False)
    quotes: tuple[Quote, ...] = ()
    relations: tuple[Relation, ...] = ()
    weight: float = 1.0
    modality: Modality | None = None
    role: Role | None = None


@dataclass(frozen=True)
class Tool:
    """What a call to a tool claims. With no `claim`, the tool needs no check."""

    name: str
    claim: Literal | Comparison | None = None
    about: tuple[Link, ...] = ()  #: the arguments that name an entity's instance
    arguments: tuple[Link, ...] = ()  #: the arguments that are facts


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
