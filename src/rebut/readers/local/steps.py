"""Put the steps of an answer's reasoning in a policy's words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rebut.policy.formula_parser import parse_condition
from rebut.policy.formulas import Comparison, Literal, names
from rebut.policy.records import Kind, Predicate
from rebut.readers.local import judges, wording
from rebut.readers.local.catalogue import Catalogue
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.step_premises import is_given
from rebut.readers.local.step_terms import Terms, is_outcome
from rebut.readers.reader import Reading, Statement, Step
from rebut.readers.reasons import Clause, Move, stems

_ALIKE, _RESTATED = 0.6, 0.8  # the likeness, and then the chance, at which one clause says another again
_UNCHECKED = 0.7  # the confidence of a reading by likeness alone
_OPEN = re.compile(
    r"\b(?:if|unless|whether|provided|long as|depends?|either|might|perhaps|maybe|possibl[ey]|(?:woul)?d need"
    r"|(?:may|could) (?:well )?(?:be|have)(?! \w+ed\b)|mention\w*|said|say|stated?|tell|told|know|sure)\b",
    re.I,
)
#: A conclusion about one rule, or about the usual case, leaves the outcome open.
_QUALIFIED = re.compile(
    r"\b(?:normally|usually|ordinarily|automatically|necessarily|alone|by itself|in principle|grounds? of"
    r"|(?:on|under|by|through|via|for) (?:that|this|those) (?:basis|grounds?|rule|clause|route|reason)"
    r"|that way)\b",
    re.I,
)
_PROVISO = re.compile(r"\b(?:if|unless|provided|long as|whether)\b|\?", re.I)
_GENERAL = re.compile(
    r"\b(?:only(?! [$£€]?\d)|all|any\w*|every\w*|requires?|required|must"
    r"|polic(?:y|ies)|rules?|applies|limit|threshold)\b",
    re.I,
)
_SENTENCE = re.compile(r"\w[^.!?]*\??")
_NEAR = 400  # characters on either side of a step
_ONLY_ENTITLED = re.compile(
    r"(?:you|s?he|it|they|(?:your|the|his|her) \w+)(?:'re|'s| are| is| do| does)?(?:n't| not)? "
    r"(?:(?:in)?eligible|qualif(?:y|ies|ied)|entitled)(?: (?:for|to) (?:it|one|this|that|them))?",
    re.I,
)
_SURMISE = re.compile(r"\b(?:must|has to|have to) (be|have been|have)\b", re.I)
_EMPHASIS = re.compile(r"\b(?:obviously|clearly|evidently|surely|certainly|definitely|I'm afraid),? ", re.I)


def with_steps(
    reading: Reading,
    answer: str,
    moves: Sequence[Move],
    catalogue: Catalogue,
    evidence: Evidence,
    judge: Judges,
) -> Reading:
    reader = _Steps(reading, answer, catalogue, evidence, judge)
    steps = tuple(step for move in moves if (step := reader.step(move)))
    read = {each.predicate for each in reading.facts}
    facts = (fact for name, fact in reader.facts.found.items() if fact and name not in read)
    return replace(reading, steps=steps, step_facts=tuple(facts))


def _name(statement: Statement) -> str:
    return names([parse_condition(statement.literal or "")])[0]


class _Steps:
    def __init__(
        self, reading: Reading, answer: str, catalogue: Catalogue, evidence: Evidence, judge: Judges
    ) -> None:
        self._reading, self._answer, self._catalogue = reading, answer, catalogue
        self._policy, self._evidence, self._judge = catalogue.policy, evidence, judge
        self.facts = Facts(self._policy, evidence, judge)  # the judge remembers what the claims had it read
        self._terms = Terms((), self._policy, judge)

    def step(self, move: Move) -> Step | None:
        text = self._answer[slice(*move.span)]
        self._terms = Terms(self._terms_near(text, move, 4 if move.options else 2), self._policy, self._judge)
        hedged = move.conclusion and any(each.search(move.conclusion.text) for each in (_OPEN, _QUALIFIED))
        if not self._terms.all or hedged:
            return None
        if move.conclusion is None:
            options = tuple(each for option in move.options for each in self._option(option))
            self._read_facts(options)
            return Step(text, move.span, options=options)
        conclusion = self._conclusion(move.conclusion, move.premises)
        if conclusion.literal is None and len(move.premises) > 1:
            return None
        concluded = self._policy.vocabulary[_name(conclusion)] if conclusion.literal else None
        backward = concluded if concluded and not is_outcome(concluded) else None
        premises = [each for clause in move.premises for each in self._premise(clause, backward)]
        if not any(each.literal for each in (*premises, conclusion)):
            return None
        if concluded and not backward and len(premises) == 1 and self._restates(premises[0], conclusion):
            premises = [
                replace(premises[0], literal=conclusion.literal, asserted=True, confidence=_UNCHECKED)
            ]
        premises += self._elsewhere(
            move, circular=any(each.literal == conclusion.literal for each in premises)
        )
        self._read_facts([*premises, conclusion])
        return Step(text, move.span, tuple(premises), conclusion)

    def _terms_near(self, text: str, move: Move, count: int) -> list[Predicate]:
        """The outcomes that the step may be about, and all that they depend on."""
        wordings, vocabulary = self._catalogue.wordings, self._policy.vocabulary
        likeness = self._catalogue.topics.vectors @ self._judge.embed([text])[0]
        nearest = (wordings[at].predicate.name for at in (-likeness).argsort(kind="stable")[: 8 * count])
        claimed = [each.predicate for each in self._claimed(move.span) if each.predicate in vocabulary]
        outcomes = dict.fromkeys([*claimed, *list(dict.fromkeys(nearest))[:count]])
        outcomes |= dict.fromkeys(self._stated_near(text) if move.options else ())
        found = (each for name in outcomes for each in (vocabulary[name], *self._policy.inputs_for(name)))
        return [each for each in dict.fromkeys(found) if each.name != "today"]

    def _stated_near(self, text: str) -> list[str]:
        """The outcomes of the source's nearest sentences. An option may be one that nothing disputes."""
        statements = self._catalogue.statements
        likeness = self._catalogue.statement_vectors @ self._judge.embed([text])[0]
        quotes = {statements[at].quote for at in (-likeness).argsort(kind="stable")[:3]}
        heads = (rule.head.predicate for rule in self._policy.rules if quotes.intersection(rule.quotes))
        return [name for name in heads if self._policy.vocabulary[name].kind is Kind.OUTCOME]

    def _claimed(self, span: tuple[int, int]) -> list[Literal]:
        return [
            claim.literal
            for claim in self._reading.claims
            if isinstance(claim.literal, Literal) and claim.span[0] < span[1] and span[0] < claim.span[1]
        ]

    def _conclusion(self, clause: Clause, premises: Sequence[Clause]) -> Statement:
        text = _EMPHASIS.sub("", clause.text)
        if text.lower() in ("yes", "no") and self._evidence.question:
            meant = wording.statement(self._evidence.question, affirmed=text.lower() == "yes")
            text = wording.as_addressed(meant)
        ranked = [term for _, term in self._terms.ranked(text)]
        if ranked and not is_outcome(ranked[0]):
            plain = _SURMISE.sub(lambda found: {"be": "are", "have been": "was"}.get(found[1], "have"), text)
            if not re.search(r"\b(?:or|should|needs? to|please)\b", plain) and (
                found := self._terms.condition(plain, ranked[0])
            ):
                return self._statement(clause, *found)
        for claim in self._reading.claims:
            inside = claim.span[0] < clause.span[1] and clause.span[0] < claim.span[1]
            if inside and isinstance(claim.literal, Comparison) and figures(text):
                return self._statement(clause, claim.literal, claim.confidence)
        outcomes = [term for term in ranked if term.kind is Kind.OUTCOME]
        outcomes += [
            self._policy.vocabulary[each.predicate]
            for each in self._claimed(clause.span)
            if self._is_term(each)
        ]
        # Of two outcomes that fit, the one that the premises bear on is meant.
        named = {term for each in premises for term in self._terms.conditions_in(each.text)}
        fitting = list(dict.fromkeys(outcomes))[:2]
        for term in sorted(fitting, key=lambda each: named.isdisjoint(self._policy.inputs_for(each.name))):
            if found := self._terms.outcome(text, term):
                return self._statement(clause, *found)
        if (
            fitting
            and self._terms.words[fitting[0]] <= stems(text)
            and self._terms.rewords(text, fitting[0], self._evidence.text, loosely=False)
        ):
            return self._statement(clause, *self._by_its_words(text, fitting[0]))
        return self._statement(clause)

    def _restates(self, premise: Statement, conclusion: Statement) -> bool:
        """Whether a reason only says "you qualify", or the conclusion in other words."""
        if (premise.literal and premise.asserted) or _OPEN.search(premise.text) or figures(premise.text):
            return False
        if bare := _ONLY_ENTITLED.fullmatch(premise.text):
            return (wording.is_negative(bare[0]) or "inelig" in bare[0]) == wording.is_negative(
                conclusion.text
            )
        if premise.literal or _GENERAL.search(premise.text):
            return False
        one, other = (wording.as_sentence(each.text) for each in (conclusion, premise))
        if self._judge.embed([one])[0] @ self._judge.embed([other])[0] < _ALIKE:
            return False
        return bool(self._judge.outcomes([judges.outcome_question(one, other)])[0][judges.SAME] >= _RESTATED)

    def _by_its_words(self, text: str, outcome: Predicate) -> tuple[Literal, float]:
        return Literal(
            outcome.name, wording.is_negative(text) != wording.is_negative(outcome.meaning)
        ), _UNCHECKED

    def _premise(self, clause: Clause, backward: Predicate | None) -> Iterator[Statement]:
        """`backward` is the condition that the step concludes, if any: it then argues from an outcome."""
        text = _EMPHASIS.sub("", clause.text)
        ranked, named = [term for _, term in self._terms.ranked(text)], self._terms.conditions_in(text)
        found: tuple[Literal | Comparison, float] | None = None
        outcomes = [
            term for term in ranked if term.kind is Kind.OUTCOME and stems(text) & self._terms.words[term]
        ]
        if backward and outcomes and backward not in named:
            ranked, named = outcomes, []
        if ranked and not _OPEN.search(text) and not _GENERAL.search(text):
            if ranked[0].kind is Kind.OUTCOME and not named:
                found = self._terms.outcome(text, ranked[0])
                if not found and self._terms.rewords(
                    text, ranked[0], self._evidence.text, loosely=bool(backward)
                ):
                    found = self._by_its_words(text, ranked[0])
            elif not is_outcome(ranked[0]) and not self._terms.cites_a_rule(text, ranked[0]):
                found = self._terms.condition(text, ranked[0])
        if found:
            given = not backward and is_given(
                text, found[0], self._terms, self.facts, self._evidence, self._judge
            )
            yield replace(self._statement(clause, *found), given=given)
        first = [term for term in ranked[:1] if not is_outcome(term)]
        mentioned = [term for term in dict.fromkeys([*first, *named]) if not found or term != ranked[0]]
        yield from (self._mention(clause, term) for term in mentioned)
        if not found and not mentioned:
            yield self._statement(clause)

    def _option(self, clause: Clause) -> list[Statement]:
        ranked = [term for _, term in self._terms.ranked(clause.text)]
        terms = dict.fromkeys([*ranked[:1], *self._terms.conditions_in(clause.text)[:1]])
        return [self._mention(clause, term) for term in terms] or [
            replace(self._statement(clause), asserted=False)
        ]

    def _elsewhere(self, move: Move, *, circular: bool) -> Iterator[Statement]:
        """The conditions that the next sentences allow for: "If you are staff, though, you can."

        A conclusion is not its own only reason if a sentence near it gives another, with no connective.
        """
        start, end = move.span
        before = list(_SENTENCE.finditer(self._answer, max(0, start - _NEAR), start)) if circular else []
        for found in (*before, *_SENTENCE.finditer(self._answer, end, end + _NEAR)):
            if circular or _PROVISO.search(found[0]):
                clause = Clause(found[0], found.span())
                yield from (self._mention(clause, term) for term in self._terms.conditions_in(clause.text))

    def _read_facts(self, statements: Sequence[Statement]) -> None:
        """Those that the outcomes in question depend on. Most were read for the claims."""
        named = {_name(each) for each in statements if each.literal}
        outcomes = [term.name for term in self._terms.all if is_outcome(term) and term.name in named]
        outcomes = outcomes or [
            term.name
            for term in self._terms.all
            if is_outcome(term) and named & set(self._policy.reach(term.name))
        ]
        self.facts.read(each for name in outcomes for each in self._policy.inputs_for(name))

    def _is_term(self, literal: Literal) -> bool:
        return any(term.name == literal.predicate and term.kind is Kind.OUTCOME for term in self._terms.all)

    def _mention(self, clause: Clause, term: Predicate) -> Statement:
        about = Literal(term.name)
        return replace(self._statement(clause, about, _UNCHECKED), asserted=False)

    def _statement(
        self, clause: Clause, said: Literal | Comparison | None = None, confidence: float = 1.0
    ) -> Statement:
        words = self._answer[slice(*clause.span)]
        return Statement(words, clause.span, str(said) if said else None, confidence=round(confidence, 3))
