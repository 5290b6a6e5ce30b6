"""The predicates of a draft. Each is worded in the source's own words."""

from __future__ import annotations

from dataclasses import replace
from datetime import date

from rebut.documents.outline import Sentence
from rebut.language.limits import limits
from rebut.language.words import DENIAL, WORD, function_words, lists
from rebut.policy.drafting import Provision
from rebut.policy.formulas import Comparison, Literal
from rebut.policy.records import BLANK, Kind, Modality, Predicate
from rebut.readers.tuned.comparing import quantity

_WORDS_IN_A_NAME = 3


class Vocabulary:
    def __init__(self) -> None:
        self.predicates: list[Predicate] = []
        self.limits: list[Provision] = []  #: for each condition that sets a limit, the rule that tests it
        self._names = {"today", "not", "prefer"}
        self._conditions: dict[tuple[str, Sentence], Literal] = {}

    def outcome(self, words: str) -> Literal:
        return Literal(
            self._add(words, Predicate("", words.replace(BLANK, "…"), Kind.OUTCOME, modality=_duty(words)))
        )

    def condition(self, words: str, sentence: Sentence) -> Literal:
        """The same words in another sentence are another condition."""
        if (words, sentence) not in self._conditions:
            meaning = words.replace(BLANK, "…")
            worded = Predicate(
                "", meaning, opposite=f"Not so: {meaning}", question=f"Does “{meaning}” apply?"
            )
            self._conditions[words, sentence] = literal = Literal(self._add(words, worded))
            self._limit(literal, meaning)
        return self._conditions[words, sentence]

    def _limit(self, condition: Literal, words: str) -> None:
        if not (found := limits(words)):
            return
        values = [
            each.figure.value if isinstance(each.figure.value, date) else quantity(each.figure)
            for each in found
        ]
        first = values[0]
        kind, unit = (Kind.DATE, "") if isinstance(first, date) else (Kind.NUMBER, first.unit)
        if any(
            isinstance(each, date) != (kind is Kind.DATE) or not (isinstance(each, date) or each.fits(unit))
            for each in values
        ):
            return
        meaning, question = f"For “{words}”, the case has {BLANK}.", f"What is the figure for “{words}”?"
        name = self._add(
            f"{condition.predicate} value", Predicate("", meaning, kind, unit=unit, question=question), 9
        )
        tests = (Comparison(name, each.operator, value) for each, value in zip(found, values, strict=True))
        self.limits.append(Provision(condition, tuple(tests), label=f"{condition.predicate}_limit"))

    def _add(self, words: str, predicate: Predicate, length: int = _WORDS_IN_A_NAME) -> str:
        plain = [
            each
            for each in WORD.findall(words.lower())
            if each.isascii() and each.isalpha() and len(each) > 1
        ]
        stem = (
            "_".join([each for each in plain if each not in function_words()][:length])
            or predicate.kind.value
        )
        name, number = stem, 1
        while name in self._names:
            number += 1
            name = f"{stem}_{number}"
        self._names.add(name)
        self.predicates.append(replace(predicate, name=name))
        return name


def _duty(words: str) -> Modality | None:
    said = WORD.findall(words.lower())
    if DENIAL.search(words):
        return None
    return next(
        (Modality(name) for name, verbs in lists()["duties"].items() if set(verbs).intersection(said)), None
    )
