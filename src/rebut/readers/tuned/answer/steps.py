"""The steps of an answer's reasoning, in a policy's terms, so that formal faults can be proved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rebut.policy.formulas import Comparison, Literal, names
from rebut.policy.records import Kind, Predicate
from rebut.readers.reader import Reading, Statement, Step
from rebut.readers.reasons import Clause, Move, moves
from rebut.readers.tuned.answer.claims import Claims
from rebut.readers.tuned.calibration import calibration
from rebut.readers.tuned.questions import Wording

_MOST_STEPS = 8
_SUSPECTED = 0.3  # a fact that the reader may have missed is not blamed on the answer
Said = tuple[Literal | Comparison, float]


def with_steps(reading: Reading, claims: Claims) -> Reading:
    reader = _Steps(claims)
    steps = tuple(step for move in moves(claims.answer)[:_MOST_STEPS] if (step := reader.step(move)))
    read = {each.predicate for each in reading.facts}
    facts = (fact for name, fact in claims.facts.found.items() if fact and name not in read)
    return (
        replace(reading, steps=steps, step_facts=tuple(facts), extra=claims.arguments.extra)
        if steps
        else reading
    )


class _Steps:
    def __init__(self, claims: Claims) -> None:
        self._claims, self._catalogue, self._outcomes = claims, claims.catalogue, claims.outcomes
        vocabulary = self._catalogue.policy.vocabulary
        self._drafts = [each for each in vocabulary.values() if each.name in self._catalogue.drafts]

    def step(self, move: Move) -> Step | None:
        text = self._claims.answer[slice(*move.span)]
        if move.conclusion is None:
            return Step(text, move.span, options=self._options(move.options, text))
        concluded = self._outcome(move.conclusion.text)
        outcomes = [self._outcome(each.text) for each in move.premises]
        if not (topics := [each[0] for each in (concluded, *outcomes) if each]):
            return None
        if concluded and self._outcomes.is_conditional(move.conclusion.text):
            return None  # it leaves the outcome open
        inputs = self._inputs(topics)
        concluded = concluded or next(self._outcomes.stated(move.conclusion.text, inputs), None)
        premises = (
            self._premise(clause, own, inputs) for clause, own in zip(move.premises, outcomes, strict=True)
        )
        return Step(text, move.span, sum(premises, ()), self._statement(move.conclusion, concluded))

    def _outcome(self, words: str) -> Said | None:
        said, bar = Wording(words), calibration().match
        for found in self._outcomes.matches(said, self._catalogue.outcomes)[:1]:
            if found.confidence >= bar and (literal := self._outcomes.literal(words, found)):
                return literal, found.confidence
        drafts = self._outcomes.matches(said, self._drafts)
        if not drafts or drafts[0].confidence < bar:
            return None
        matter = self._claims.arguments.matter([Literal(each.outcome.name, each.denies) for each in drafts])
        return matter, drafts[0].confidence

    def _inputs(self, outcomes: Sequence[Literal | Comparison]) -> list[Predicate]:
        found = [each for name in names(outcomes) for each in self._claims.arguments.inputs_for(name)]
        self._claims.facts.read(found)
        return [
            each for each in dict.fromkeys(found) if each.kind is not Kind.OUTCOME and each.name != "today"
        ]

    def _premise(
        self, clause: Clause, outcome: Said | None, inputs: Sequence[Predicate]
    ) -> tuple[Statement, ...]:
        if outcome and not self._outcomes.is_conditional(clause.text):
            return (self._statement(clause, outcome),)
        stated = list(self._outcomes.stated(clause.text, inputs))
        if outcome or not stated:  # it cites a rule, or says something that no condition does
            return self._mentions(clause, inputs)
        facts = self._claims.facts
        given = not facts.truth(stated[0][0]) and facts.shows(clause.text) > _SUSPECTED
        return (replace(self._statement(clause, stated[0]), given=given),)

    def _options(self, clauses: Sequence[Clause], text: str) -> tuple[Statement, ...]:
        outcomes = [self._outcome(each.text) for each in clauses]
        near = self._catalogue.nearest([*self._catalogue.outcomes, *self._drafts], [text], [1])[:1]
        topics = [each[0] for each in outcomes if each] or [
            s[0] for each in near if (s := self._outcome(each.meaning))
        ]
        inputs = self._inputs(topics)
        self._claims.arguments.restate(self._catalogue.index.ranked(text, "", calibration().retrieval)[:2])
        options = (
            (replace(self._statement(clause, own), asserted=False),)
            if own
            else self._mentions(clause, inputs)
            for clause, own in zip(clauses, outcomes, strict=True)
        )
        return sum(options, ())

    def _mentions(self, clause: Clause, inputs: Sequence[Predicate]) -> tuple[Statement, ...]:
        """The conditions that a clause brings up, without saying whether they hold."""
        named: list[Said | None] = [
            (Literal(each.name), 1.0) for each in self._catalogue.named_in(clause.text, inputs)
        ]
        return tuple(replace(self._statement(clause, each), asserted=False) for each in named or [None])

    def _statement(self, clause: Clause, said: Said | None) -> Statement:
        words = self._claims.answer[slice(*clause.span)]
        return (
            Statement(words, clause.span, str(said[0]), confidence=round(said[1], 3))
            if said
            else Statement(words, clause.span)
        )
