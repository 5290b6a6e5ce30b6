"""Which of a policy's outcomes a part of the answer claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rebut.discourse.parser import Genre, parse
from rebut.discourse.tree import Role, Unit
from rebut.documents.conversation import Conversation
from rebut.language.limits import bound
from rebut.language.quantities import figures
from rebut.policy.case import Claim
from rebut.policy.formulas import Comparison, Literal, Value
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Modality, Predicate
from rebut.readers.tuned.answer.parts import Part, sentences_of
from rebut.readers.tuned.calibration import calibration
from rebut.readers.tuned.case.evidence import Evidence
from rebut.readers.tuned.case.facts import Facts
from rebut.readers.tuned.case.values import value_of
from rebut.readers.tuned.models import Models
from rebut.readers.tuned.questions import FORCES, Match, Wording, of_match
from rebut.readers.tuned.source.catalogue import Catalogue

_CANDIDATES, _CONDITIONS = 5, 2
_QUESTION_SHARE = 0.4  # "Yes." is about whatever was asked
_NEED_NOT = 4  # the first of `FORCES` that is a denial


@dataclass(frozen=True)
class Matched:
    outcome: Predicate
    chances: list[float]  #: of each `Match`
    force: int

    @property
    def denies(self) -> bool:
        return self.chances[Match.DENIES] > self.chances[Match.ASSERTS] + self.chances[Match.EXCEEDS]

    @property
    def confidence(self) -> float:
        return max(self.chances[Match.DENIES], self.chances[Match.ASSERTS] + self.chances[Match.EXCEEDS])

    @property
    def exceeds(self) -> bool:
        return not self.denies and self.chances[Match.EXCEEDS] > self.chances[Match.ASSERTS]


class Outcomes:
    def __init__(self, catalogue: Catalogue, evidence: Evidence, models: Models) -> None:
        self._catalogue, self._evidence, self._models = catalogue, evidence, models

    def matches(self, said: Wording, among: Sequence[Predicate]) -> list[Matched]:
        """The outcomes that the words are likelier to speak of than not, the likeliest first."""
        question, tokenizer = self._evidence.question, self._models.tokenizer
        near = (
            self._catalogue.nearest(among, [said.text, question or said.text], [1, _QUESTION_SHARE])[
                :_CANDIDATES
            ]
            if among
            else []
        )
        asked = [of_match(question, said, self._catalogue.wording(each), tokenizer) for each in near]
        found = [
            Matched(outcome, scores.whole("match").tolist(), int(scores.whole("force").argmax()))
            for outcome, scores in zip(near, self._models.read(asked), strict=True)
        ]
        return sorted(
            (each for each in found if each.chances[Match.OTHER] < 0.5), key=lambda each: -each.confidence
        )

    def claims(self, claim: Claim, part: Part, found: Sequence[Matched]) -> list[Claim]:
        """One claim, or one for each outcome that it joins: "Get a scan and a blood test"."""
        said = [(each, literal) for each in found if (literal := self.literal(part.wording.text, each))]
        if said and said[0][0].exceeds:
            said = [said[0], *(each for each in said[1:] if each[0].confidence >= calibration().match)]
        else:
            said = said[:1]
        return [
            replace(
                claim,
                literal=literal,
                modality=self._modality(each),
                confidence=round(each.confidence, 3),
                unclear=each.confidence < calibration().match,
                provided=tuple(self._provisos(part.wording.text, each.outcome)),
            )
            for each, literal in said
        ]

    def literal(self, text: str, found: Matched) -> Literal | Comparison | None:
        """None for an amount that the words give no figure for."""
        outcome = found.outcome
        if outcome.kind.is_yes_no:
            return Literal(outcome.name, found.denies)
        own = self.reading(text)
        own.read([outcome])
        if (fact := own.found.get(outcome.name)) and isinstance(fact.value, Value) and not found.denies:
            return Comparison(outcome.name, "=", fact.value)
        fitting = [each for each in figures(text) if value_of(outcome, each, "", (), None)]
        if len(fitting) == 1 and (fitting[0].unit or not outcome.unit):
            exact, operator = value_of(outcome, fitting[0], "", (), None), bound(text, fitting[0])
            if exact and not (operator and found.denies):
                return Comparison(outcome.name, "!=" if found.denies else operator or "=", exact.last)
        nothing = Quantity(0, outcome.unit)
        if not fitting and own.shows(outcome.meaning.replace(BLANK, str(nothing))) >= calibration().fact:
            return Comparison(outcome.name, "=", nothing)
        return None

    def reading(self, words: str) -> Facts:
        """The answer's own words, read as if they were a case. Nothing found there is a fact of the case."""
        evidence = Evidence(
            Conversation.of([{"role": "user", "content": words}]), self._models.tokenizer, self._models.embed
        )
        return Facts(self._catalogue, evidence, self._models)

    def is_conditional(self, text: str) -> bool:
        return bool(self._conditions(text))

    def _conditions(self, text: str) -> list[Unit]:
        units = parse(sentences_of(text, self._models.tokenizer), Genre.RULES, self._models)
        return [each for each in units if each.role is not Role.OUTCOME]

    def _modality(self, found: Matched) -> Modality | None:
        """The claim's must, should or may, where the outcome has one to set it against."""
        rules = self._catalogue.policy.rules_for(found.outcome.name)
        graded = found.outcome.modality or any(rule.modality for rule in rules if not rule.denies)
        if not graded or graded is Modality.FORBIDDEN or found.denies != (found.force >= _NEED_NOT):
            return None
        return FORCES[found.force]

    def stated(self, words: str, among: Sequence[Predicate]) -> Iterator[tuple[Literal | Comparison, float]]:
        """What a clause says of the conditions and numbers that are most like it."""
        own, found = self.reading(words), figures(words)
        near = self._catalogue.nearest(among, [words], [1])[:_CONDITIONS]
        own.read(near)
        for name, fact in own.found.items():
            predicate = self._catalogue.policy.vocabulary[name]
            if fact and isinstance(fact.value, bool) and predicate.kind is Kind.CONDITION:
                yield Literal(name, not fact.value), fact.confidence
            elif fact and len(found) == 1 and (exact := value_of(predicate, found[0], "", (), None)):
                yield Comparison(name, bound(words, found[0]) or "=", exact.last), fact.confidence

    def _provisos(self, text: str, outcome: Predicate) -> Iterator[Literal | Comparison]:
        """What "if it is unworn" or "unless you are a member" says in the policy's terms."""
        inputs = [each for each in self._catalogue.policy.inputs_for(outcome.name) if each is not outcome]
        for unit in self._conditions(text):
            for said, _ in self.stated(unit.text, inputs):
                if unit.role is not Role.EXCEPTION:
                    yield said
                elif isinstance(said, Literal):
                    yield ~said
