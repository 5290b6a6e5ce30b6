"""Discourse units: the stretches of a sentence, each with the part it plays in a rule."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rebut.discourse.relations import Relation
from rebut.documents.outline import Sentence


class Role(StrEnum):
    """The values are the tags of training/reader/MARKUP.md, which defines each one with examples."""

    OUTCOME = "O"
    CONDITION = "C"
    SCOPE = "S"
    EXCEPTION = "X"
    REQUIREMENT = "Q"
    OTHERWISE = "ELSE"
    SAME_CONDITIONS = "SAME"
    SAME_OUTCOME = "ON"
    OPPOSITE_OUTCOME = "OPP"
    SWITCH_OFF = "OFF"
    WAIVER = "WAIVE"
    NEW_LIMIT = "LIMIT"
    LEFT_OPEN = "OPEN"
    CONCESSION = "EVEN"
    CAUSE = "WHY"
    PURPOSE = "FOR"
    EXAMPLE = "EG"
    PLEASANTRY = "CHAT"


SATELLITES = {
    Role.CONDITION: Relation.CONDITION,
    Role.SCOPE: Relation.CONDITION,
    Role.REQUIREMENT: Relation.CONDITION,
    Role.SAME_CONDITIONS: Relation.CONDITION,
    Role.OTHERWISE: Relation.CONTRAST,
    Role.EXCEPTION: Relation.EXCEPTION,
    Role.CONCESSION: Relation.CONCESSION,
    Role.CAUSE: Relation.CAUSE,
    Role.PURPOSE: Relation.PURPOSE,
    Role.EXAMPLE: Relation.ELABORATION,
}


@dataclass(frozen=True)
class Unit:
    """`start` and `end` are places in the sentence. `alternative` is the chance that "or" joins it on."""

    sentence: Sentence
    role: Role
    start: int
    end: int
    alternative: float = 0.0

    @property
    def text(self) -> str:
        return self.sentence.text[self.start : self.end]

    @property
    def relation(self) -> Relation | None:
        """The relation in which this unit is a satellite; None for a nucleus."""
        return SATELLITES.get(self.role)


@dataclass(frozen=True)
class Segment:
    """One rule's worth of a sentence: a nucleus with its satellites.

    `relation` joins the segment, as a satellite, to the text around it, and is None where the segment is a
    nucleus there too. `plain` is the chance that it merely states something and lays down no rule.
    """

    sentence: Sentence
    start: int
    end: int
    units: tuple[Unit, ...]
    relation: Relation | None = None
    plain: float = 0.0
    confidence: float = 1.0

    @property
    def text(self) -> str:
        return self.sentence.text[self.start : self.end]

    def having(self, *roles: Role) -> list[Unit]:
        return [unit for unit in self.units if unit.role in roles]

    def before(self, unit: Unit) -> str:
        """The joining words between a unit and the one before it."""
        start = max((other.end for other in self.units if other.end <= unit.start), default=self.start)
        return self.sentence.text[start : unit.start]

    @property
    def relations(self) -> tuple[Relation, ...]:
        found = [unit.relation for unit in self.units] + [self.relation]
        return tuple(dict.fromkeys(relation for relation in found if relation))
