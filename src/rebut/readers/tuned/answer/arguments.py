"""From what the passages do to a claim, to rules that the reasoner can decide, show and contest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rebut.discourse.relations import Relation
from rebut.discourse.tree import Act
from rebut.discourse.weights import Weights
from rebut.documents.document import Quote
from rebut.language.words import DENIAL
from rebut.policy.case import Claim
from rebut.policy.formulas import AtLeast, Literal, Not, names
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate, Priority, Role, Rule
from rebut.readers.tuned.answer.findings import Findings
from rebut.readers.tuned.case.facts import Facts
from rebut.readers.tuned.questions import Effect, Outlook
from rebut.readers.tuned.source.catalogue import Body, Catalogue

_MOST_DECIDING, _MOST_IDLE, _MOST_TO_READ = 4, 2, 3
_LIKELY = 0.5


class Arguments:
    """Collects the predicates and rules that one answer's claims add to the policy."""

    def __init__(self, catalogue: Catalogue, facts: Facts) -> None:
        self._catalogue, self._facts, self._passages = catalogue, facts, catalogue.index.passages
        self._predicates: list[Predicate] = []
        self._rules: list[Rule] = []
        self._priorities: list[Priority] = []
        self._matters: dict[frozenset[Literal], Literal] = {}
        self._taken = {*catalogue.policy.vocabulary, *(rule.label for rule in catalogue.policy.rules)}

    @property
    def extra(self) -> Policy | None:
        return (
            Policy(tuple(self._predicates), tuple(self._rules), tuple(self._priorities))
            if self._rules
            else None
        )

    def argue(self, claim: Claim, found: Findings, *, sure: bool) -> Claim:
        """The claim with a literal of its own, or else marked as unclear or left as not covered."""
        if sure and (argued := self._decided(claim, found)):
            return replace(argued, confidence=round(found.confidence, 3))
        if found.effect is Effect.WAITS and found.outlook[Outlook.MISSING_FACT] >= _LIKELY:
            return self._waiting(claim, found)
        if found.outlook[Outlook.NOT_COVERED] >= _LIKELY:
            return claim
        return replace(claim, unclear=True, quotes=self._quotes(found.bearing(_MOST_TO_READ)))

    def limit(self, claim: Claim, found: Findings) -> Claim:
        """A claim on reviewed rules, held against the quotations that those rules do not cover."""
        assert claim.literal
        policy = self._catalogue.policy
        covered = {
            q
            for name in policy.reach(*names([claim.literal]))
            for r in policy.rules_for(name)
            for q in r.quotes
        }
        refuting = found.having(Effect.REFUTES) if found.strength(Effect.REFUTES) >= _LIKELY else []
        others = [at for at in refuting if self._passages[at].quote not in covered]
        if not others or others[0] != refuting[0]:
            return claim
        if (
            found.effect is Effect.REFUTES
            and found.is_sure(beside=False)
            and isinstance(claim.literal, Literal)
        ):
            self._add(~claim.literal, (), others, exception=True)
            return claim
        return replace(claim, unclear=True, quotes=self._quotes(others))

    def matter(self, drafts: Sequence[Literal]) -> Literal:
        """One outcome for several drafts that a step of reasoning speaks of. No claim depends on it."""
        policy = self._catalogue.policy
        # The outcome is worded as the first draft that grants something.
        first = min(drafts, key=lambda each: bool(DENIAL.search(policy.vocabulary[each.predicate].meaning)))
        signed = frozenset(Literal(each.predicate, each.negated != first.negated) for each in drafts)
        if known := next((own for key, own in self._matters.items() if key & signed), None):
            return replace(known, negated=first.negated)
        self._matters[signed] = matter = self._outcome(
            policy.vocabulary[first.predicate].meaning, "", negated=False
        )
        for draft in sorted(signed, key=str):
            for rule in policy.rules_for(draft.predicate):
                against = rule.denies != draft.negated
                relations = (Relation.EXCEPTION,) if against else rule.relations
                head, label = replace(matter, negated=against), self._fresh(rule.label)
                self._rules.append(replace(rule, label=label, head=head, relations=relations, strict=False))
        return replace(matter, negated=first.negated)

    def restate(self, passages: Sequence[int]) -> None:
        """Make each passage a rule of its own, so that a proof can quote it."""
        for at in passages:
            self._add(self._outcome(self._catalogue.index.texts[at], "", negated=False), (), [at])

    def inputs_for(self, name: str) -> list[Predicate]:
        """As `Policy.inputs_for`, for an outcome that may have been added here."""
        policy = self._catalogue.policy
        read = [each for rule in self._rules if rule.head.predicate == name for each in rule.reads]
        return list(
            dict.fromkeys(
                p for each in read or [name] if each in policy.vocabulary for p in policy.inputs_for(each)
            )
        )

    def _decided(self, claim: Claim, found: Findings) -> Claim | None:
        """None if a figure, compared in code, contradicts the model's reading."""
        supported = found.effect is Effect.SUPPORTS
        deciding = found.having(found.effect)[:_MOST_DECIDING]
        idle = [
            at for at in found.having(Effect.IDLE) if at not in deciding and found.opposes(at) == supported
        ]
        idle = idle[:_MOST_IDLE] if found.strength(Effect.IDLE) >= _LIKELY else []
        # A remark on the rules is true or false whatever the case is.
        bodies = self._read([*deciding, *idle] if found.part.act is Act.DECISION else [])
        failing = {at: body for at in deciding for body in bodies.get(at, ()) if self._truth(body) is False}
        # A passage that argues the other way decides by a condition that fails.
        closing = [at for at in failing if found.opposes(at) == supported and len(bodies[at]) == 1]
        applying = {at: self._best(bodies.get(at, ())) for at in deciding if at not in closing}
        if any(
            self._contradicts(body, found.opposes(at) != supported)
            for at, body in applying.items()
            if len(bodies.get(at, ())) == 1
        ):
            return None
        texts = self._catalogue.index.texts
        opposite = texts[closing[0] if closing else deciding[0]] if supported == bool(closing) else ""
        literal = self._outcome(claim.text, opposite, negated=supported and bool(closing))
        winning = literal if supported else ~literal
        rivals = {at: self._best(bodies[at]) for at in idle if bodies.get(at)}
        if closing:
            self._add(~winning, failing[closing[0]], sorted(deciding))
            for at, body in rivals.items():
                if self._truth(body) is not True:
                    self._add(~winning, body, [at], exception=self._truth(body) is None)
            return replace(claim, literal=literal)
        stated = [each for body in applying.values() if self._truth(body) is not False for each in body]
        body = tuple(
            each for each in dict.fromkeys(stated) if self._facts.truth(each) or isinstance(each, Literal)
        )
        overrides = not supported or any(map(self._truth, rivals.values()))
        winner = self._add(winning, body, sorted(deciding), exception=overrides)
        for at, rival in rivals.items():
            truth = self._truth(rival)
            label = self._add(~winning, rival, [at], exception=truth is None or (supported and not truth))
            if not truth and self._excepts(at, deciding):
                self._priorities.append(Priority(label, winner))
        # The passage applies, so what the case leaves unsaid of its conditions is taken for granted.
        granted = tuple(
            each for each in body if isinstance(each, Literal) and self._facts.truth(each) is None
        )
        return replace(claim, literal=literal, provided=granted)

    def _waiting(self, claim: Claim, found: Findings) -> Claim:
        at = found.having(Effect.WAITS)[0]
        body = next((each for each in self._read([at])[at] if self._truth(each) is None), None)
        if body is None:
            words = self._catalogue.index.texts[at]
            asked = Predicate(
                self._fresh("applies"), f"This applies: {words}", question=f"Does “{words}” apply?"
            )
            self._predicates.append(asked)
            body = (Literal(asked.name),)
        opposed = found.opposes(at)
        literal = self._outcome(
            claim.text, self._catalogue.index.texts[at] if opposed else "", negated=opposed
        )
        self._add(replace(literal, negated=False), body, [at])
        return replace(claim, literal=literal)

    def _read(self, passages: Sequence[int]) -> dict[int, list[Body]]:
        bodies = {at: self._catalogue.bodies(at) for at in passages}
        wanted = names(each for own in bodies.values() for body in own for each in body)
        self._facts.read_surely(self._catalogue.policy.vocabulary[name] for name in wanted)
        return bodies

    def _truth(self, body: Body) -> bool | None:
        return self._facts.truth(AtLeast(len(body), body))

    def _best(self, bodies: Sequence[Body]) -> Body:
        """Of a sentence's rules, the one that comes nearest to applying."""
        return min(bodies, key=lambda body: (True, None, False).index(self._truth(body)), default=())

    def _contradicts(self, body: Body, should_hold: bool) -> bool:
        if not should_hold:
            limited = [each for each in body if not isinstance(each, Not)]
            return (
                bool(limited)
                and all(self._facts.measured(name) for name in names(limited))
                and bool(self._truth(body))
            )
        return self._truth(body) is False

    def _excepts(self, at: int, others: Sequence[int]) -> bool:
        passage = self._passages[at]
        return passage.relation is Relation.EXCEPTION and any(
            self._passages[each].label == passage.head for each in others
        )

    def _outcome(self, claimed: str, opposite: str, *, negated: bool) -> Literal:
        """Closing can only defeat an outcome. So where it would confirm a claim, the claim is a denial."""
        meaning, other = (opposite, claimed) if negated else (claimed, opposite)
        self._predicates.append(Predicate(self._fresh("claim"), meaning, Kind.OUTCOME, opposite=other))
        return Literal(self._predicates[-1].name, negated)

    def _add(self, head: Literal, body: Body, passages: Sequence[int], *, exception: bool = False) -> str:
        first = self._passages[passages[0]]
        relations = (Relation.EXCEPTION,) if exception else (Relation.CONDITION,) if body else ()
        label = self._fresh(first.label.replace("#", "quote_"))
        weight = Weights.default().of(relations)
        self._rules.append(
            Rule(label, head, body, self._quotes(passages), relations, weight, role=Role.NUCLEUS)
        )
        return label

    def _quotes(self, passages: Sequence[int]) -> tuple[Quote, ...]:
        return tuple(dict.fromkeys(self._passages[at].quote for at in passages))

    def _fresh(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        return name
