"""The interface between reading, which takes a model, and deciding, which does not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from rebut.documents.conversation import Conversation
from rebut.documents.document import Document, Quote
from rebut.policy.case import Claim, Fact
from rebut.policy.policy import Policy

__all__ = [
    "Claim",
    "Conversation",
    "Fact",
    "Reader",
    "Reading",
    "Recaller",
    "Reviser",
    "Skipped",
    "Statement",
    "Step",
    "StepReader",
    "Tokens",
]


@dataclass(frozen=True)
class Skipped:
    """A part of the answer that claims nothing, such as a greeting."""

    text: str
    span: tuple[int, int]


@dataclass(frozen=True)
class Tokens:
    """What calls to an LLM cost."""

    prompt: int = 0
    completion: int = 0
    calls: int = 0

    def __add__(self, other: Tokens) -> Tokens:
        return Tokens(
            self.prompt + other.prompt, self.completion + other.completion, self.calls + other.calls
        )


@dataclass(frozen=True)
class Statement:
    """Words of the answer that take part in a step of reasoning, and what they say in the policy's terms."""

    text: str
    span: tuple[int, int]
    #: `member`, `~member` or `total > 50 USD`; a number's bare name if not asserted
    literal: str | None = None
    asserted: bool = True  #: False if the words only bring the matter up, as a cited rule or an option does
    given: bool = False  #: the case says as much, though the program's facts may not show it
    confidence: float = 1.0


@dataclass(frozen=True)
class Step:
    """Reasons and what is concluded from them, or else the options of an either-or."""

    text: str
    span: tuple[int, int]
    premises: tuple[Statement, ...] = ()
    conclusion: Statement | None = None
    options: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Reading:
    """A case and an answer, in the vocabulary of a policy."""

    facts: tuple[Fact, ...] = ()
    claims: tuple[Claim, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    abstained: bool = False  #: the answer says that it does not know
    #: Predicates, rules and priorities found at check time, such as "this claim follows from that
    #: statement". They may use the policy's names; their own names and labels must be new.
    extra: Policy | None = None
    models: tuple[tuple[str, str], ...] = ()  #: (name, revision) pairs
    tokens: Tokens | None = None
    steps: tuple[Step, ...] = ()
    step_facts: tuple[Fact, ...] = ()  #: facts that only the steps need. No verdict may rest on them
    aside: tuple[str, ...] = ()  #: duties that the answer need not mention, such as those on other matters
    steps_failure: str | None = None  #: why `steps` could not be read


class Reader(Protocol):
    """Turns text into rules, facts and claims. It is never asked for a verdict."""

    @property
    def name(self) -> str:
        """Which reader this is: "local" or "llm"."""

    @property
    def revision(self) -> str | None:
        """Changes whenever `compile` could give other rules, and loads no model.

        Compiled policies are cached on disk under it. None turns that cache off.
        """

    def compile(self, documents: Sequence[Document]) -> Policy:
        """The rules of all the documents, under one vocabulary."""

    def read(self, policy: Policy, case: Conversation, answer: str) -> Reading:
        """The facts of the case and the claims of the answer. The case may be empty.

        Facts come only from `case.evidence`, oldest first: the last fact about a predicate stands.
        `policy` has no choices or entities (see `rebut.readers.plain`), unless the reader has a true
        `reads_entities`. An empty answer asks for the facts alone.
        """


@runtime_checkable
class Recaller(Protocol):
    """A reader that can do without a source."""

    def recall(self, case: Conversation) -> Policy:
        """Its own knowledge of the matter, as rules. It does not see the answer."""


@runtime_checkable
class Reviser(Protocol):
    """A reader that can add to a policy in that policy's own terms."""

    def revise(self, policy: Policy, documents: Sequence[Document], due: Sequence[Quote]) -> Policy:
        """Rules for the `due` sentences, beside the policy's labelled ones, which they may lift or beat."""


@runtime_checkable
class StepReader(Protocol):
    """A reader that can also follow an answer's reasoning."""

    def read_with_steps(self, policy: Policy, case: Conversation, answer: str) -> Reading:
        """What `read` gives, with `steps`, `step_facts`, and in `extra` any rules that only they use."""
