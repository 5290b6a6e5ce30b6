"""Put an answer's assertions in a policy's words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rebut.discourse.relations import Relation
from rebut.policy.case import Claim, Fact
from rebut.policy.formulas import Condition, Literal, Not, parts
from rebut.policy.policy import Policy
from rebut.policy.records import Closing, Kind, Predicate, Rule
from rebut.readers.local import passages, wording
from rebut.readers.local.additions import Additions
from rebut.readers.local.assertions import Assertion
from rebut.readers.local.catalogue import Catalogue, Statement
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges, fact_question
from rebut.readers.local.lexicon import cue
from rebut.readers.local.matching import SURE, Match, matches
from rebut.readers.local.modality import force, side
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.quantities import is_among
from rebut.readers.local.pricing.comparisons import Comparisons

_LEAVE = re.compile(r"\w+ (?:can|may) (?!only|skip|stop|leave|avoid)")
_BAN = re.compile(r"^(?:Do not|Don't|Never) |\b(?:may not|must not|must never|cannot|can't)\b")
_RIVAL = 0.6  # a second outcome this likely is the same matter, which the source words in two places
_BEARS = 0.55
_ENTAILED = 0.8  # a statement must be surer to settle a particular case than to be restated


class Claims:
    """Reads the claims of one answer, and with them the facts that they depend on."""

    def __init__(self, answer: str, catalogue: Catalogue, evidence: Evidence, judge: Judges) -> None:
        self._answer, self._catalogue, self._evidence, self._judge = answer, catalogue, evidence, judge
        self._policy = catalogue.policy
        self.additions = Additions(self._policy)
        self.facts = Facts(self._policy, evidence, judge)
        self.added_facts: list[Fact] = []
        self._comparisons = Comparisons(
            answer, catalogue, evidence, self.facts, self.additions, self.added_facts, judge
        )

    def read(self, assertion: Assertion) -> list[Claim]:
        """No claim at all means that the assertion only repeats the case, or another assertion."""
        claim = Claim(self._answer[slice(*assertion.span)], assertion.span)
        if not assertion.outcome:
            return [] if assertion.is_echo else [replace(claim, unclear=True)]
        if assertion.is_reason and self._repeats_case(assertion):
            return []
        nearest = passages.retrieve(assertion.whole, self._catalogue, self._evidence, self._judge)
        if self._may_restate(assertion, nearest):
            finding = passages.weigh(assertion, assertion.whole, nearest, "", self._judge)
            if finding.supporting or (finding.opposing and not self._evidence.assertions):
                return [self._stated(claim, assertion.whole, finding)]
            if not self._evidence.assertions and self._evidence.said and self._catalogue.is_local:
                return [claim]
        found = matches(
            assertion.outcome,
            assertion.sentence or assertion.whole,
            self._catalogue,
            self._evidence,
            self._judge,
        )
        if billed := self._comparisons.billed(assertion.outcome, found):
            total, compared = billed
            if compared is None:
                return [replace(claim, unclear=True, quotes=self._catalogue.quotes(total.name)[:3])]
            return [
                replace(claim, literal=each, provided=self._provided(assertion, total)) for each in compared
            ]
        if found and max(match.chance for match in found) >= SURE:
            ruled = self._ruled(claim, assertion, [match for match in found if match.chance >= SURE])
            return [self._held_to_source(each, assertion, nearest) for each in ruled]
        return [] if assertion.is_echo else self._unruled(claim, assertion, nearest, found)

    def _held_to_source(
        self, claim: Claim, assertion: Assertion, nearest: list[tuple[Statement, float]]
    ) -> Claim:
        """With no facts to go on, a likeness of outcomes is not enough: the source must say the same."""
        told = self._evidence.assertions or self._evidence.known or assertion.provisos or assertion.is_reply
        if told or not self._catalogue.is_local or not isinstance(claim.literal, Literal):
            return claim
        rules = self._policy.rules_for(claim.literal.predicate)
        if not any(each.head == claim.literal and all(map(self.facts.bear_out, each.body)) for each in rules):
            return claim
        finding = passages.weigh(assertion, assertion.whole, nearest, "", self._judge)
        return claim if finding.supporting else replace(claim, unclear=True)

    def _may_restate(self, assertion: Assertion, nearest: list[tuple[Statement, float]]) -> bool:
        """Whether an assertion speaks in general, so that it is enough for the source to say the same."""
        if assertion.is_reply or not nearest:
            return False
        if (
            self._evidence.assertions
            or not self._evidence.said
            or self._evidence.known
            or cue("auxiliary").match(self._evidence.question)
        ):
            return bool(assertion.provisos) and not cue("deictic").search(assertion.outcome)
        statement = nearest[0][0]
        hedged = not statement.settled and (
            cue("conditional").search(statement.text) or not self._catalogue.is_local
        )
        keeps_limit = any(each.bound and is_among(each, statement.text) for each in figures(assertion.whole))
        return (
            not hedged
            or keeps_limit
            or bool(assertion.provisos or cue("conditional").search(assertion.whole))
        )

    def _stated(self, claim: Claim, text: str, finding: passages.Finding) -> Claim:
        name = self.additions.declare(Predicate("the_claim", text, Kind.OUTCOME, closing=Closing.OPEN))
        for denies, statements in enumerate((finding.supporting, finding.opposing)):
            if statements:
                self.additions.rule(
                    Literal(name, bool(denies)), (), (each.quote for each in statements), Relation.EVIDENCE
                )
        return replace(claim, literal=Literal(name), confidence=round(finding.confidence, 3))

    def _case_on(self, assertion: Assertion) -> str:
        return " ".join(
            each.text
            for piece in self._evidence.about(assertion.whole)[-1:]
            for each in piece.said
            if each in self._evidence.assertions
        )

    def _repeats_case(self, assertion: Assertion) -> bool:
        case = self._case_on(assertion)
        if not case:
            return False
        return bool(self._judge.nli.judge([(case, wording.in_voice_of(case, assertion.whole))])[0, 0] > 0.9)

    def _unruled(
        self,
        claim: Claim,
        assertion: Assertion,
        nearest: list[tuple[Statement, float]],
        near_misses: list[Match],
    ) -> list[Claim]:
        if not near_misses and self._repeats_case(assertion):
            return []
        case = self._case_on(assertion)
        settled = [pair for pair in nearest if pair[0].settled]
        finding = passages.weigh(
            assertion, assertion.whole, settled, wording.as_addressed(case) if case else "", self._judge
        )
        bearing = tuple(
            each.quote for each, likeness in nearest[:2] if likeness > _BEARS and not each.settled
        )
        if finding.opposing or (
            finding.supporting and finding.confidence > _ENTAILED and nearest[0][0].settled and not bearing
        ):
            return [self._stated(claim, assertion.whole, finding)]
        return [replace(claim, unclear=bool(bearing or near_misses), quotes=bearing)]

    def _fit(self, match: Match) -> float:
        """Of several outcomes, an assertion means one whose conditions the case speaks of."""
        inputs = self._policy.inputs_for(match.predicate.name)
        self.facts.read(inputs)
        told = [fact.value for each in inputs if (fact := self.facts.found[each.name]) and fact.value]
        bodies = [
            rule.body
            for rule in self._policy.rules_for(match.predicate.name)
            if _affirms_something(rule.body)
        ]
        applies = any(all(map(self.facts.bear_out, body)) for body in bodies)
        # A ban that the case escapes says less than a rule that grants the same thing.
        worded = self._catalogue.is_worded(match.predicate.name, match.affirms)
        return (
            match.score
            + 0.2 * applies
            + 0.15 * worded
            + 0.05 * (any(each is True for each in told) + bool(told))
        )

    def _ruled(self, claim: Claim, assertion: Assertion, found: list[Match]) -> Iterator[Claim]:
        margin = 0.5 if self._catalogue.is_local else 0.15  # only a draft words one outcome as two
        found = [match for match in found if match.score > found[0].score - margin]
        best = max(found, key=self._fit)
        predicate, text = best.predicate, assertion.outcome
        best = replace(best, affirms=side(text, predicate, self._policy, best.affirms))
        if _reads_leave_as_ban(text, best):
            best = replace(best, affirms=None)
        claim = replace(
            claim, confidence=round(best.chance, 3), provided=self._provided(assertion, predicate)
        )
        compared = self._comparisons.of(text, predicate, best.affirms)
        if compared is None:
            yield replace(claim, unclear=True, quotes=self._catalogue.quotes(predicate.name)[:3])
            return
        yield from (replace(claim, literal=comparison) for comparison in compared)
        if not compared:
            literal = Literal(predicate.name, not best.affirms)
            self._add_rivals(
                literal, [match for match in found if match is not best and match.chance > _RIVAL]
            )
            yield replace(claim, literal=literal, modality=force(text, literal, self._policy))

    def _add_rivals(self, literal: Literal, others: list[Match]) -> None:
        """What rules out the assertion under another wording rules it out under this one."""
        if not self._catalogue.is_local:
            return  # a person or an LLM has already said which outcomes are the same
        own = [
            rule
            for rule in self._policy.rules_for(literal.predicate)
            if rule.head == literal and rule.body and all(map(self.facts.bear_out, rule.body))
        ]
        for match in (each for each in others if each.affirms is not None):
            other = Literal(match.predicate.name, bool(match.affirms))
            if literal.predicate in self._policy.reach(other.predicate):
                continue
            for rule in self._policy.rules_for(other.predicate):
                if any(map(_sweeps, own)) and not _sweeps(rule):
                    continue
                plain = [each for each in rule.body if not isinstance(each, Not)]
                lifted = [(*plain, each.literal) for each in rule.body if isinstance(each, Not)]
                for body in [rule.body] if rule.head == other else lifted:
                    if (
                        (_affirms_something(body) or not rule.denies)
                        and body
                        and all(self.facts.bear_out(each) or _is_switch(each, self._policy) for each in body)
                    ):
                        self.additions.rule(
                            ~literal, (*body, other), rule.quotes, Relation.EXCEPTION, over=own
                        )

    def _provided(self, assertion: Assertion, outcome: Predicate) -> tuple[Literal, ...]:
        """The conditions that "Yes, provided that …" leaves for the reader of the answer to check."""
        meant = cue("proviso").search(assertion.whole) or assertion.is_reply or not self._evidence.assertions
        if not (provisos := (*(assertion.provisos if meant else ()), *assertion.unless)):
            return ()
        conditions = [each for each in self._policy.inputs_for(outcome.name) if each.kind is Kind.CONDITION]
        vectors = self._judge.embed([each.meaning for each in conditions])
        found = []
        for proviso in provisos if conditions else ():
            condition = conditions[int((vectors @ self._judge.embed([proviso])[0]).argmax())]
            entails, _, contradicts = self._judge.nli.judge([(proviso, condition.meaning)])[0]
            if proviso in assertion.unless or max(entails, contradicts) < 0.5:  # "she" is "the patient"
                entails = self._judge.facts([fact_question(proviso, condition.meaning)])[0, 0]
            if all(is_among(each, proviso) for each in figures(condition.meaning) if each.bound):
                found += (
                    [Literal(condition.name, proviso in assertion.unless)]
                    if entails > 0.5
                    else [Literal(condition.name, proviso not in assertion.unless)]
                    if contradicts > 0.9 and wording.is_negative(proviso)
                    else []
                )
        return tuple(found)


def _reads_leave_as_ban(text: str, match: Match) -> bool:
    """Whether "You can …" was taken for a side that the source only words as "Do not …" or "may not"."""
    own = match.predicate
    side = (own.meaning, *own.also) if match.affirms else (own.opposite, *own.also_opposite)
    return bool(_LEAVE.match(text)) and not wording.is_negative(text) and all(map(_BAN.search, side))


def _affirms_something(body: Sequence[Condition]) -> bool:
    tested = parts(each for each in body if not isinstance(each, Not))
    return any(isinstance(part, Literal) and not part.negated for part in tested)


def _sweeps(rule: Rule) -> bool:
    return any(cue("overriding").search(quote.text) for quote in rule.quotes)


def _is_switch(condition: Condition, policy: Policy) -> bool:
    return isinstance(condition, Literal) and policy.vocabulary[condition.predicate].kind is Kind.SWITCH
