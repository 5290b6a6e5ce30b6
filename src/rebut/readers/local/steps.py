"""Put the steps of an answer's reasoning in a policy's words.

Embeddings say what a clause is about, so the large model is asked only which way round it is meant.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from rebut.documents.conversation import Conversation
from rebut.policy.case import Fact
from rebut.policy.computing import holds
from rebut.policy.formula_parser import parse_condition
from rebut.policy.formulas import Comparison, Literal, Value, names
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local import judges, wording
from rebut.readers.local.catalogue import Catalogue
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges
from rebut.readers.local.numbers.figures import OPPOSITE, figures
from rebut.readers.local.numbers.limits import candidates
from rebut.readers.local.numbers.quantities import in_unit_of, is_among, number, one_of
from rebut.readers.reader import Reading, Statement, Step
from rebut.readers.reasons import Clause, Move, stems

_ABOUT = 0.3  # the least likeness of a clause to a term that it speaks of
_ABOUT_WITHOUT_A_WORD = 0.45
_SURE = 0.55
_SUSPECTED = 0.4
_ALIKE, _RESTATED = 0.6, 0.8  # the likeness, and then the chance, at which one clause says another again
_GRANTED = 0.9  # the chance at which the case itself is taken to state an outcome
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
_STANDING = re.compile(
    r"\b(?:are|get) (?:\w+ ){0,2}(?:excluded|exempt|(?:in)?eligible|entitled|covered)\b", re.I
)
_GENERAL = re.compile(
    r"\b(?:only(?! [$£€]?\d)|all|any\w*|every\w*|requires?|required|must"
    r"|polic(?:y|ies)|rules?|applies|limit|threshold)\b",
    re.I,
)
_SENTENCE = re.compile(r"\w[^.!?]*\??")
_NEAR = 400  # characters on either side of a step
_FRAME = re.compile(r"^This is a case of ")
_ENTITLED = re.compile(r"\b(?:(?:in)?eligible|qualif\w+|entitled|allowed|permitted|able|due|non)\b", re.I)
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


def _texts(term: Predicate) -> list[str]:
    texts = (term.meaning, *term.also, term.opposite, *term.also_opposite)
    return [_FRAME.sub("", each.replace(BLANK, f"10 {term.unit}".strip())) for each in texts if each]


def _name(statement: Statement) -> str:
    return names([parse_condition(statement.literal or "")])[0]


def _is_outcome(term: Predicate) -> bool:
    return term.kind in (Kind.OUTCOME, Kind.AMOUNT)


def _is_verbatim(one: str, other: str) -> bool:
    return re.findall(r"\w+", one.lower()) == re.findall(r"\w+", other.lower())


def _told_apart(
    terms: Sequence[Predicate],
) -> tuple[dict[Predicate, list[str]], dict[Predicate, frozenset[str]]]:
    """Each term's wordings, and the words that mark it out.

    "Members get free shipping" may word an outcome, but "members" belongs to its condition.
    """
    wordings = {term: _texts(term) for term in terms}
    conditions = [term for term in terms if not _is_outcome(term)]
    scopes = [re.escape(wordings[term][0].rstrip(".")) for term in conditions if _FRAME.match(term.meaning)]
    scope = re.compile(
        rf"\b(?:{'|'.join(sorted(scopes, key=len, reverse=True))})(?!\w)" if scopes else "$^", re.I
    )
    wordings |= {
        term: [scope.sub("you", each) for each in wordings[term]] for term in terms if _is_outcome(term)
    }
    words = {term: stems(" ".join(texts)) - {"10"} for term, texts in wordings.items()}
    of_outcomes = [words[term] for term in terms if _is_outcome(term)]
    own = {term: words[term].difference(*of_outcomes) for term in conditions}
    return wordings, words | {term: each for term, each in own.items() if each or not term.kind.is_yes_no}


class _Steps:
    def __init__(
        self, reading: Reading, answer: str, catalogue: Catalogue, evidence: Evidence, judge: Judges
    ) -> None:
        self._reading, self._answer, self._catalogue = reading, answer, catalogue
        self._policy, self._evidence, self._judge = catalogue.policy, evidence, judge
        self.facts = Facts(self._policy, evidence, judge)  # the judge remembers what the claims had it read
        self._terms: list[Predicate] = []
        self._wordings, self._words = _told_apart([])

    def step(self, move: Move) -> Step | None:
        text = self._answer[slice(*move.span)]
        self._terms = self._terms_near(text, move, 4 if move.options else 2)
        self._wordings, self._words = _told_apart(self._terms)
        hedged = move.conclusion and any(each.search(move.conclusion.text) for each in (_OPEN, _QUALIFIED))
        if not self._terms or hedged:
            return None
        if move.conclusion is None:
            options = tuple(each for option in move.options for each in self._option(option))
            self._read_facts(options)
            return Step(text, move.span, options=options)
        conclusion = self._conclusion(move.conclusion, move.premises)
        if conclusion.literal is None and len(move.premises) > 1:
            return None
        concluded = self._policy.vocabulary[_name(conclusion)] if conclusion.literal else None
        backward = concluded if concluded and not _is_outcome(concluded) else None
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
        likeness = self._catalogue.wording_vectors @ self._judge.embed([text])[0]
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

    def _ranked(self, text: str) -> list[tuple[float, Predicate]]:
        """The terms that a clause may speak of, the likeliest first."""
        vector, words, found = self._judge.embed([text])[0], stems(text), []
        for term in self._terms:
            likeness = float((self._judge.embed(self._wordings[term]) @ vector).max())
            hit = bool(words & self._words[term]) or self._value(text, term) is not None
            if not hit and term.kind in (Kind.NUMBER, Kind.DATE):
                continue
            if likeness > (_ABOUT if hit else _ABOUT_WITHOUT_A_WORD) or (hit and not _is_outcome(term)):
                found.append((likeness + 0.15 * hit, term))
        return sorted(found, key=lambda pair: -pair[0])

    def _conditions_in(self, text: str) -> list[Predicate]:
        """The conditions that a clause names. Each takes its words with it."""
        words, found = set(stems(text)), []
        for _, term in self._ranked(text):
            if not _is_outcome(term) and (words & self._words[term] or self._value(text, term)):
                found.append(term)
                words -= self._words[term]
        return found

    def _conclusion(self, clause: Clause, premises: Sequence[Clause]) -> Statement:
        text = _EMPHASIS.sub("", clause.text)
        if text.lower() in ("yes", "no") and self._evidence.question:
            meant = wording.statement(self._evidence.question, affirmed=text.lower() == "yes")
            text = wording.as_addressed(meant)
        ranked = [term for _, term in self._ranked(text)]
        if ranked and not _is_outcome(ranked[0]):
            plain = _SURMISE.sub(lambda found: {"be": "are", "have been": "was"}.get(found[1], "have"), text)
            if not re.search(r"\b(?:or|should|needs? to|please)\b", plain) and (
                found := self._condition(plain, ranked[0])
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
        named = {term for each in premises for term in self._conditions_in(each.text)}
        fitting = list(dict.fromkeys(outcomes))[:2]
        for term in sorted(fitting, key=lambda each: named.isdisjoint(self._policy.inputs_for(each.name))):
            if found := self._outcome(text, term):
                return self._statement(clause, *found)
        if (
            fitting
            and self._words[fitting[0]] <= stems(text)
            and self._rewords(text, fitting[0], loosely=False)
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
        ranked, named = [term for _, term in self._ranked(text)], self._conditions_in(text)
        found = None
        outcomes = [term for term in ranked if term.kind is Kind.OUTCOME and stems(text) & self._words[term]]
        if backward and outcomes and backward not in named:
            ranked, named = outcomes, []
        if ranked and not _OPEN.search(text) and not _GENERAL.search(text):
            if ranked[0].kind is Kind.OUTCOME and not named:
                found = self._outcome(text, ranked[0])
                if not found and self._rewords(text, ranked[0], loosely=bool(backward)):
                    found = self._by_its_words(text, ranked[0])
            elif not _is_outcome(ranked[0]) and not self._cites_a_rule(text, ranked[0]):
                found = self._condition(text, ranked[0])
        if found:
            given = not backward and self._is_given(text, found[0])
            yield replace(self._statement(clause, *found), given=given)
        first = [term for term in ranked[:1] if not _is_outcome(term)]
        mentioned = [term for term in dict.fromkeys([*first, *named]) if not found or term != ranked[0]]
        yield from (self._mention(clause, term) for term in mentioned)
        if not found and not mentioned:
            yield self._statement(clause)

    def _option(self, clause: Clause) -> list[Statement]:
        ranked = [term for _, term in self._ranked(clause.text)]
        terms = dict.fromkeys([*ranked[:1], *self._conditions_in(clause.text)[:1]])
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
                yield from (self._mention(clause, term) for term in self._conditions_in(clause.text))

    def _rewords(self, text: str, outcome: Predicate, *, loosely: bool) -> bool:
        """Whether a clause has an outcome's words and, but for the case's own, no others."""
        words = stems(_ENTITLED.sub("", text))
        further = words - self._words[outcome]
        return further != words and (loosely or (len(further) < 2 and further <= stems(self._evidence.text)))

    def _cites_a_rule(self, text: str, condition: Predicate) -> bool:
        """Whether a clause speaks of a class ("to members"), or has an outcome's words as well."""
        if re.search(r"\b(?:to|for) (?:[\w-]+ ){0,2}[a-z]+(?:er|ent|ant|ee|or)s\b", text):
            return True
        words = stems(text) - stems(" ".join(_texts(condition)))
        personal = re.match(r"(?:you|your|yours|he|his|she|her)\b", text, re.I)
        granting = any(words & self._words[each] for each in self._terms if _is_outcome(each))
        return not personal and (granting or bool(_STANDING.search(text)))

    def _outcome(self, text: str, term: Predicate) -> tuple[Literal, float] | None:
        question = judges.outcome_question(term.meaning, wording.as_sentence(text))
        same, _, opposite = self._judge.outcomes([question])[0].tolist()
        chance = max(same, opposite)
        return (Literal(term.name, opposite > same), chance) if chance >= _SURE else None

    def _condition(self, text: str, term: Predicate) -> tuple[Literal | Comparison, float] | None:
        if not term.kind.is_yes_no:
            return (value, 1.0) if (value := self._value(text, term)) else None
        if any(_is_verbatim(text, each) for each in (term.meaning, *term.also)):
            return Literal(term.name), 1.0
        said = Facts(
            self._policy, Evidence(Conversation.of(wording.as_sentence(text)), self._judge), self._judge
        )
        said.read([term])
        fact = said.found[term.name]
        for literal in (Literal(term.name), ~Literal(term.name)):
            if said.bear_out(literal):
                return literal, fact.confidence if fact else 1.0
        return None

    def _value(self, text: str, term: Predicate) -> Comparison | None:
        """What a clause with one figure of the right kind says of a number."""
        if term.kind is not Kind.NUMBER:
            return None
        unit = one_of(term.unit)
        found = [each for each in candidates(text, unit) if not isinstance(each.value, date)]
        if len(found) != 1:
            return None
        denied = wording.is_negative(text[: found[0].start])
        sign = (OPPOSITE.get(found[0].bound, "!=") if denied else found[0].bound) or "="
        return Comparison(term.name, sign, Quantity(in_unit_of(found[0], unit), term.unit))

    def _is_given(self, text: str, said: Literal | Comparison) -> bool:
        """A second look at the case, in the answer's own words, for a premise that the facts do not show."""
        term = self._policy.vocabulary[said.predicate if isinstance(said, Literal) else str(said.left)]
        if term.kind is not Kind.OUTCOME:
            self.facts.read([term])
            fact: Fact | None = self.facts.found[term.name]
            if isinstance(said, Literal) and self.facts.bear_out(said):
                return False
            if isinstance(said, Comparison) and fact and isinstance(fact.value, Value):
                if holds(replace(said, left=fact.value)):
                    return False
                return all(is_among(each, self._evidence.text) for each in figures(text))
            if not fact and self._has_figure_within(text):
                return True
        claim = wording.as_sentence(text)
        if term.kind is Kind.OUTCOME:  # a case often asks for the outcome, which is not to state it
            about = [each.text for each in self._evidence.assertions if stems(each.text) & self._words[term]]
            questions, bar = [judges.fact_question(each, claim) for each in about[-2:]], _GRANTED
        else:
            questions = [judges.fact_question(piece.text, claim) for piece in self._evidence.about(claim)]
            bar = _SUSPECTED
        return any(chances[judges.YES] > bar for chances in self._judge.facts(questions))

    def _has_figure_within(self, text: str) -> bool:
        """Whether the case has a figure, tied to the term or not, that is as the premise says."""
        return any(
            holds(
                Comparison(
                    Quantity(in_unit_of(each, said), ""), said.bound or "=", Quantity(number(said), "")
                )
            )
            for said in figures(text)
            for each in candidates(self._evidence.text, said)
        )

    def _read_facts(self, statements: Sequence[Statement]) -> None:
        """Those that the outcomes in question depend on. Most were read for the claims."""
        named = {_name(each) for each in statements if each.literal}
        outcomes = [term.name for term in self._terms if _is_outcome(term) and term.name in named]
        outcomes = outcomes or [
            term.name
            for term in self._terms
            if _is_outcome(term) and named & set(self._policy.reach(term.name))
        ]
        self.facts.read(each for name in outcomes for each in self._policy.inputs_for(name))

    def _is_term(self, literal: Literal) -> bool:
        return any(term.name == literal.predicate and term.kind is Kind.OUTCOME for term in self._terms)

    def _mention(self, clause: Clause, term: Predicate) -> Statement:
        about = Literal(term.name)
        return replace(self._statement(clause, about, _UNCHECKED), asserted=False)

    def _statement(
        self, clause: Clause, said: Literal | Comparison | None = None, confidence: float = 1.0
    ) -> Statement:
        words = self._answer[slice(*clause.span)]
        return Statement(words, clause.span, str(said) if said else None, confidence=round(confidence, 3))
