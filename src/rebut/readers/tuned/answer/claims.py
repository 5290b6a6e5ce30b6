"""Every part of an answer as a claim, or as words that assert nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rebut.discourse.tree import Act
from rebut.documents.document import Quote
from rebut.policy.case import Claim
from rebut.policy.formulas import names
from rebut.policy.records import BLANK, NO_SPAN
from rebut.readers.reader import Skipped
from rebut.readers.tuned.answer.arguments import Arguments
from rebut.readers.tuned.answer.findings import Findings, find
from rebut.readers.tuned.answer.outcomes import Outcomes
from rebut.readers.tuned.answer.parts import Part
from rebut.readers.tuned.calibration import calibration
from rebut.readers.tuned.case.evidence import Evidence, Line
from rebut.readers.tuned.case.facts import Facts
from rebut.readers.tuned.models import Models
from rebut.readers.tuned.questions import CASE, Outlook
from rebut.readers.tuned.source.catalogue import Catalogue

_UNASSERTIVE = (Act.CHAT, Act.REQUEST, Act.ABSTENTION)


class Claims:
    """A claim goes to the reviewed rules for the outcome that it names, and otherwise to the passages."""

    def __init__(self, answer: str, catalogue: Catalogue, evidence: Evidence, models: Models) -> None:
        self.answer, self.catalogue, self._evidence, self._models = answer, catalogue, evidence, models
        self.facts = Facts(catalogue, evidence, models)
        self.outcomes = Outcomes(catalogue, evidence, models)
        self.arguments = Arguments(catalogue, self.facts)
        self.found: list[Claim] = []
        self.skipped: list[Skipped] = []

    def read(self, parts: Sequence[Part]) -> None:
        asserting = [each for each in parts if self._asserts(each)]
        named = {part: self._named(part) for part in asserting}
        wanted = names(claim.literal for own, _ in named.values() for claim in own if claim.literal)
        self.facts.read(each for name in wanted for each in self.catalogue.policy.inputs_for(name))
        unsettled = [
            part for part, (_, whole) in named.items() if not whole or self.catalogue.policy.quotations
        ]
        read = find(unsettled, self.catalogue.index, self._evidence, self._typed(), self._models)
        findings = {each.part: each for each in read}
        for part in parts:
            claims, whole = named.get(part, ([], True))
            if found := findings.get(part):
                claims = (
                    [self.arguments.limit(each, found) for each in claims]
                    if self.catalogue.policy.quotations
                    else claims
                )
                claims += [] if whole else self._argued(found, beside=len(asserting) > 1)
            self.found += claims
            self.skipped += [] if claims else [Skipped(self.answer[slice(*part.span)], part.span)]

    def _asserts(self, part: Part) -> bool:
        harmless = calibration().harmless
        if part.chance(*_UNASSERTIVE) >= harmless:
            return False
        repeats = part.act is Act.REPEAT or part.chance(Act.REPEAT, *_UNASSERTIVE) >= harmless
        return not (repeats and self.facts.shows(part.wording.text) >= harmless)

    def _claim(self, part: Part) -> Claim:
        return Claim(self.answer[slice(*part.span)], part.span)

    def _named(self, part: Part) -> tuple[list[Claim], bool]:
        """The part's claims on reviewed outcomes, and whether they are all that it says."""
        matches = self.outcomes.matches(part.wording, self.catalogue.outcomes)
        claims = self.outcomes.claims(self._claim(part), part, matches)
        if not claims:
            return [], False
        # "Sale items are not refunded" states a rule, and is true though this item is not on sale.
        if (
            part.act is Act.REMARK
            and self.catalogue.index.passages
            and self.outcomes.is_conditional(part.wording.text)
        ):
            return [], False
        return claims, len(claims) > 1 or not matches[0].exceeds

    def _argued(self, found: Findings, *, beside: bool) -> list[Claim]:
        part = found.part
        sure = found.is_sure(beside=beside and part.act is not Act.DECISION)
        harmless = calibration().harmless
        advice = (
            part.chance(Act.ADVICE, *_UNASSERTIVE) >= harmless
            and found.outlook[Outlook.DEFEATED] < 1 - harmless
        )
        claim = replace(self._claim(part), confidence=round(float(found.outlook.max()), 3))
        return [] if advice and not sure else [self.arguments.argue(claim, found, sure=sure)]

    def _typed(self) -> list[Line]:
        lines, room = [], CASE // 2
        for name, value in self._evidence.known.items():
            if predicate := self.catalogue.policy.vocabulary.get(name):
                if isinstance(value, bool):
                    words = (
                        predicate.meaning if value else predicate.opposite or f"Not so: {predicate.meaning}"
                    )
                else:
                    words = predicate.meaning.replace(
                        BLANK, ", ".join(map(str, value if isinstance(value, tuple) else [value]))
                    )
                room -= self._models.tokenizer.count(words)
                lines += [Line(words, Quote("facts", NO_SPAN, words))] if room >= 0 else []
        return lines
