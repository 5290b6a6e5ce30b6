"""Where each sentence stands, and how far the reviewers agree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from rebut.lfud.review.marks import Mark
from rebut.lfud.review.sentences import Sentence

Status = Literal["failed_checks", "waiting", "disputed", "accepted", "rejected"]


@dataclass(frozen=True)
class Agreement:
    """Between two reviewers, on accepting or rejecting, before any third one is asked."""

    reviewers: tuple[str, str]
    sentences: int
    agreed: float
    kappa: float | None  #: Cohen's; null if both gave every sentence the same mark


@dataclass(frozen=True)
class Standing:
    sentences: int
    statuses: dict[str, int]
    settled_by_third: int
    marks_by: dict[str, int]  #: "person" and "model"
    agreement: list[Agreement]
    faults: dict[str, list[str]]  #: of the sentences that failed the automatic checks
    rejections: dict[str, list[str]]


class Review:
    def __init__(self, sentences: Sequence[Sentence], marks: Iterable[Mark]) -> None:
        self.sentences = sentences
        self._marks: dict[str, dict[str, Mark]] = defaultdict(dict)
        for mark in marks:
            self._marks[mark.digest].setdefault(_person(mark.reviewer), mark)

    def counted(self, sentence: Sentence) -> list[Mark]:
        """The first two reviewers' marks, and the third's only if those differ."""
        marks = [] if sentence.faults else list(self._marks[sentence.digest].values())
        return marks[: 2 if len({mark.accepts for mark in marks[:2]}) == 1 else 3]

    def status(self, sentence: Sentence) -> Status:
        votes = Counter(mark.accepts for mark in self.counted(sentence))
        if sentence.faults:
            return "failed_checks"
        if max(votes[True], votes[False]) == 2:
            return "accepted" if votes[True] == 2 else "rejected"
        return "disputed" if len(votes) == 2 else "waiting"

    def needs(self, sentence: Sentence, reviewer: str) -> bool:
        unsettled = self.status(sentence) in ("waiting", "disputed")
        return unsettled and _person(reviewer) not in self._marks[sentence.digest]

    def standing(self) -> Standing:
        counted = [self.counted(each) for each in self.sentences]
        statuses = Counter[str](map(self.status, self.sentences))
        makers = Counter[str](mark.by for marks in counted for mark in marks)
        pairs, names = defaultdict(list), dict[str, str]()
        for marks in (each[:2] for each in counted if len(each) > 1):
            named = sorted((names.setdefault(_person(m.reviewer), _label(m)), m.accepts) for m in marks)
            pairs[named[0][0], named[1][0]].append((named[0][1], named[1][1]))
        return Standing(
            sentences=len(self.sentences),
            statuses={
                n: statuses[n] for n in ("accepted", "rejected", "failed_checks", "waiting", "disputed")
            },
            settled_by_third=sum(len(marks) == 3 for marks in counted),
            marks_by={maker: makers[maker] for maker in ("person", "model")},
            agreement=[
                Agreement(pair, len(votes), sum(a == b for a, b in votes) / len(votes), kappa(votes))
                for pair, votes in pairs.items()
            ],
            faults={each.id: list(each.faults) for each in self.sentences if each.faults},
            rejections={
                each.id: [f"{_label(m)}: {m.verdict}. {m.reason}".strip() for m in marks if not m.accepts]
                for each, marks in zip(self.sentences, counted, strict=True)
                if self.status(each) == "rejected"
            },
        )


def kappa(votes: Sequence[tuple[bool, bool]]) -> float | None:
    """Cohen's: the agreement beyond chance, as a share of the most that there could be."""
    first, second = (sum(side) / len(votes) for side in zip(*votes, strict=True))
    chance = first * second + (1 - first) * (1 - second)
    observed = sum(a == b for a, b in votes) / len(votes)
    return None if chance == 1 else (observed - chance) / (1 - chance)


def _person(reviewer: str) -> str:
    return " ".join(reviewer.casefold().split())


def _label(mark: Mark) -> str:
    return f"{mark.reviewer} ({mark.by})"
