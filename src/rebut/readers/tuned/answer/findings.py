"""What the passages near a claim do to it, and the gate that says whether to trust that reading."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rebut.discourse.tree import Act
from rebut.models.runtime import Floats, sigmoid, softmax
from rebut.readers.tuned.answer.parts import Part
from rebut.readers.tuned.calibration import calibration
from rebut.readers.tuned.case.evidence import Evidence, Line
from rebut.readers.tuned.models import Models
from rebut.readers.tuned.questions import CASE, Effect, Outlook, of_passages
from rebut.readers.tuned.source.index import Index

_ALSO = 0.4  # the probability at which a passage shares an effect with the one that has it most
_TOPICS = 6


@dataclass(frozen=True, eq=False)
class Findings:
    part: Part
    shown: list[int]  #: places in the index. The next two have a row for each
    effects: Floats  #: the probability of each `Effect`
    against: Floats  #: that the passage, where its own conditions hold, argues against the claim
    outlook: Floats

    def strength(self, effect: Effect) -> float:
        return float(self.effects[:, effect].max(initial=0))

    @property
    def effect(self) -> Effect:
        """The strongest that any passage has, of those that decide a claim or hold it up."""
        return max((Effect.SUPPORTS, Effect.REFUTES, Effect.WAITS), key=self.strength)

    def having(self, effect: Effect) -> list[int]:
        """The passages with this effect, the surest first."""
        bar, chances = min(_ALSO, self.strength(effect)), self.effects[:, effect]
        return [self.shown[at] for at in (-chances).argsort(kind="stable") if chances[at] >= bar]

    def bearing(self, most: int) -> list[int]:
        """The passages that are likeliest to bear on the claim in any way."""
        beside = self.effects[:, Effect.BESIDE]
        ranked = (beside + self.effects[:, Effect.IDLE] / 2).argsort(kind="stable")[:most]
        return [self.shown[at] for place, at in enumerate(ranked) if not place or beside[at] < 1 - _ALSO]

    def opposes(self, at: int) -> bool:
        return bool(self.against[self.shown.index(at)] > 0.5)

    @property
    def features(self) -> Floats:
        """Log odds that bear on whether `effect` is read rightly, if it is to support or to refute."""
        supports = self.effect is Effect.SUPPORTS
        rival, verdict = (
            (Effect.REFUTES, Outlook.CONFIRMED) if supports else (Effect.SUPPORTS, Outlook.DEFEATED)
        )
        chances = np.array(
            [self.outlook[verdict], *map(self.strength, (self.effect, rival, Effect.WAITS, Effect.IDLE))]
        )
        chances = chances.clip(1e-4, 1 - 1e-4)
        return np.array([*np.log(chances / (1 - chances)), self.part.chance(Act.DECISION), 1], np.float32)

    @property
    def confidence(self) -> float:
        """The calibrated probability that the verdict which follows from `effect` is right."""
        if self.effect is Effect.WAITS:
            return 0.0
        weights = calibration().confirming if self.effect is Effect.SUPPORTS else calibration().defeating
        return float(sigmoid((self.features * weights).sum()))

    def is_sure(self, *, beside: bool) -> bool:
        """`beside` is for a remark among other claims, all of which must hold for the answer to."""
        bars = calibration()
        if self.effect is Effect.SUPPORTS:
            return self.confidence >= (bars.confirm_beside if beside else bars.confirm)
        return self.confidence >= (bars.defeat_beside if beside else bars.defeat)


def find(
    parts: Sequence[Part], index: Index, evidence: Evidence, typed: Sequence[Line], models: Models
) -> list[Findings]:
    """`typed` are the caller's facts in words, which the model is shown after the case."""
    if not index.passages:
        nothing = np.eye(len(Outlook), dtype=np.float32)[Outlook.NOT_COVERED]
        return [
            Findings(each, [], np.zeros((0, len(Effect)), np.float32), np.zeros(0, np.float32), nothing)
            for each in parts
        ]
    asked = []
    room = CASE - models.tokenizer.count(*(each.text for each in typed))
    for part in parts:
        said = " ".join(each.text for each in evidence.about([part.wording.text], CASE))
        wanted = index.ranked(part.wording.text, said, calibration().retrieval)
        lines = evidence.about([part.wording.text, *(index.texts[at] for at in wanted[:_TOPICS])], room)
        asked.append(
            of_passages(index, wanted, [*lines, *typed], part.wording, models.tokenizer, evidence.today)
        )
    found = []
    for part, (_, shown), scores in zip(parts, asked, models.read([each for each, _ in asked]), strict=True):
        effects, directions = (
            softmax(
                np.array([scores.tokens(head, 0, 2 * at + 1).mean(0) for at in range(len(shown))]).reshape(
                    -1, size
                )
            )
            for head, size in (("effect", len(Effect)), ("direction", 2))
        )
        found.append(Findings(part, shown, effects, directions[:, 1], scores.whole("verdict")))
    return found
