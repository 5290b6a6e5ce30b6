"""A discourse tree in dependency form: each unit has a head, a relation to it and a nuclearity."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rebut.discourse.relations import Relation
from rebut.documents.outline import Sentence
from rebut.documents.passage import Passage

#: A unit that is joined by one of these is as important as its head.
MULTINUCLEAR = frozenset({Relation.LIST, Relation.CONTRAST, Relation.ALTERNATIVE, Relation.OTHERWISE})


class Role(StrEnum):
    """The part that a unit plays in a rule."""

    OUTCOME = "outcome"
    CONDITION = "condition"
    OR_CONDITION = "or_condition"  #: an alternative to the condition before it
    EXCEPTION = "exception"  #: where it holds, the outcome does not


class Act(StrEnum):
    """The speech act of a unit of an answer."""

    DECISION = "decision"  #: about this user's case
    REMARK = "remark"  #: about the rules or the facts in general
    REPEAT = "repeat"  #: of what the case says
    ADVICE = "advice"
    REQUEST = "request"
    CHAT = "chat"
    ABSTENTION = "abstention"


@dataclass(frozen=True, eq=False)
class Unit:
    """The words from `start` to `end` of a sentence. `head` is an index into the tree, or None for a root."""

    sentence: Sentence
    start: int
    end: int
    role: Role = Role.OUTCOME
    head: int | None = None
    relation: Relation | None = None
    acts: tuple[float, ...] = ()  #: the probability of each `Act`

    @property
    def passage(self) -> Passage:
        return self.sentence.passage.cut(self.start, self.end)

    @property
    def text(self) -> str:
        return self.sentence.text[self.start : self.end]

    @property
    def is_nucleus(self) -> bool:
        return self.relation is None or self.relation in MULTINUCLEAR


#: The units in reading order. Every sentence has at least one, and no chain of heads is a circle.
Tree = tuple[Unit, ...]
