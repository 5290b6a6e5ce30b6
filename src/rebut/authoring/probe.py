"""Questions about a case that is only partly filled in. Whatever rules derive is left to the checker."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

from rebut.authoring.cases import Facts, Given, as_claim, as_facts
from rebut.authoring.excerpts import Excerpts
from rebut.checking.report import Reason, Verdict
from rebut.deciding.evaluation import Evaluation
from rebut.deciding.findings import Finding
from rebut.deciding.ground import flat
from rebut.deciding.rulings import rulings
from rebut.errors import ProgramError
from rebut.logic.collector import collector_paused
from rebut.policy.case import CaseProgram
from rebut.policy.choices import is_a
from rebut.policy.computing import Values, compute, holds
from rebut.policy.formulas import AtLeast, Comparison, Condition, Literal, Not, Symbol, names
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity, UnitError
from rebut.policy.records import Kind, Priority, Rule

#: Starts the result of a case that the policy cannot decide, such as one that divides by zero.
ERROR = "error: "


def all_of(conditions: Iterable[Condition]) -> AtLeast:
    listed = tuple(conditions)
    return AtLeast(len(listed), listed)


@collector_paused()
def results(program: CaseProgram) -> list[str]:
    """Each claim's result. This is the step of `decide` that gives the verdicts, without their trees."""
    try:
        found = [ruling for _, ruling in rulings(program)]
    except ProgramError as error:
        return [f"{ERROR}{error}"] * len(program.claims)
    return [str(each.reason or each.verdict) for each in found]


class Probe:
    """`policy` is the ground policy of a case that lists no instances, and `written` is the file's own."""

    def __init__(self, policy: Policy, lines: Mapping[str, int | None] | None = None) -> None:
        """With `lines`, the policy is a piece of another probe's, and so is labelled and ground already."""
        self.written = labelled(policy) if lines is None else policy
        self.policy = flat(self.written) if lines is None else policy
        self.excerpts = Excerpts(self.policy)
        self.lines: Mapping[str, int | None] = lines or {
            named.label: policy.lines.get(rule)
            for rule, named in zip(policy.rules, self.written.rules, strict=True)
        }
        self.reach = cache(lambda name: dict.fromkeys(self.policy.reach(name)))
        self.is_input = cache(self._is_input)
        self._results: dict[object, str] = {}
        self._findings: dict[object, Finding | None] = {}
        self._recent: deque[tuple[Facts, Evaluation]] = deque(maxlen=8)

    def result(self, claim: Literal | Comparison, facts: Facts) -> str:
        stated = self._relevant(names([claim])[0], facts)
        if (key := (claim, frozenset(stated.items()))) not in self._results:
            program = CaseProgram(self.policy, as_facts(stated), (as_claim(claim),))
            self._results[key] = results(self.excerpts.narrowed(program))[0]
        return self._results[key]

    def is_possible(self, facts: Facts) -> bool:
        """False if a strict rule denies one of the facts, as `~lite <- flex.` does."""
        stated = (name for name, value in facts.items() if isinstance(value, bool))
        rules = (rule for name in stated for rule in self.policy.rules_for(name) if rule.strict)
        return not any(
            rule.denies == facts[rule.head.predicate] and self.applies(rule, facts) for rule in rules
        )

    def is_in_conflict(self, name: str, facts: Facts) -> bool:
        found = self._finding(name, facts)
        return found is not None and found.standing.truth is None and found.standing.reason is Reason.CONFLICT

    def truth(self, condition: Condition, facts: Facts) -> bool | None:
        """None while it turns on a fact that has not been given."""
        match condition:
            case Literal():
                return self._shown(condition, facts)
            case Not(literal):
                return None if (shown := self._shown(literal, facts)) is None else not shown
            case Comparison(str() as name, operator, Symbol(wanted)) if self.policy.vocabulary[name].options:
                value = self.values([name], facts).get(name)
                same = (
                    is_a(self.policy.vocabulary[name], value, wanted) if isinstance(value, Symbol) else None
                )
                return None if same is None else same == (operator == "=")
            case Comparison():
                try:
                    return holds(condition, self.values(names([condition]), facts))
                except UnitError:
                    return None
        assert isinstance(condition, AtLeast), "the policy is not ground"
        needed, spare = condition.count, len(condition.conditions) - condition.count
        for each in condition.conditions:
            if needed <= 0 or spare < 0:
                break
            truth = self.truth(each, facts)
            needed -= truth is True
            spare -= truth is False
        return True if needed <= 0 else False if spare < 0 else None

    def applies(self, rule: Rule | Priority, facts: Facts) -> bool | None:
        return self.truth(all_of(rule.body), facts)

    def claim_of(self, rule: Rule, facts: Facts) -> Literal | Comparison | None:
        """What the rule is about: its predicate or, if that can be worked out, the value that it gives."""
        if isinstance(rule.head, Literal):
            return ~rule.head if rule.head.negated else rule.head
        try:
            value = compute(rule.head.value, self.values(names([rule.head]), facts))
        except UnitError:
            return None
        unit = self.policy.vocabulary[rule.head.predicate].unit
        value = value.to(unit) if unit and isinstance(value, Quantity) and value.fits(unit) else value
        return None if value is None else Comparison(rule.head.predicate, "=", value)

    def wins(self, rule: Rule, facts: Facts) -> bool:
        if not self.applies(rule, facts) or (claim := self.claim_of(rule, facts)) is None:
            return False
        if self.policy.vocabulary[rule.head.predicate].kind is Kind.SWITCH:  # which no answer can claim
            return self.truth(claim, facts) != rule.denies
        return self.result(claim, facts) == (Verdict.DEFEATED if rule.denies else Verdict.CONFIRMED)

    def values(self, wanted: Iterable[str], facts: Facts) -> Values:
        found = {name: facts[name] if name in facts else self._derived(name, facts) for name in wanted}
        return {name: value for name, value in found.items() if not isinstance(value, bool | None)}

    def _derived(self, name: str, facts: Facts) -> Given | None:
        found = None if self.is_input(name) else self._finding(name, facts)
        return found.value if found else None

    def _shown(self, literal: Literal, facts: Facts) -> bool | None:
        name = literal.predicate
        if name in facts:
            return facts[name] != literal.negated
        if self.is_input(name) or not (found := self._finding(name, facts)):
            return None
        if found.standing.truth is not None:
            return found.standing.truth != literal.negated
        return None if found.standing.reason is Reason.MISSING_FACT else False

    def _finding(self, name: str, facts: Facts) -> Finding | None:
        """With nothing presumed, so that no further fact can change it. None if it cannot be worked out."""
        key = (name, frozenset(self._relevant(name, facts).items()))
        if key not in self._findings:
            try:
                self._findings[key] = self._evaluation(name, facts).finding(name)
            except ProgramError:
                self._findings[key] = None
                self._recent.clear()
        return self._findings[key]

    def _evaluation(self, name: str, facts: Facts) -> Evaluation:
        """A search asks about a predicate and then about those behind it, which one evaluation decides."""
        for case, evaluation in self._recent:
            if case is facts and name in evaluation.policy.vocabulary:
                return evaluation
        evaluation = Evaluation(CaseProgram(self.excerpts.on(name), as_facts(facts), assume="none"))
        self._recent.appendleft((facts, evaluation))
        return evaluation

    def _relevant(self, name: str, facts: Facts) -> Facts:
        reach = self.reach(name)
        return {each: value for each, value in facts.items() if each in reach}

    def _is_input(self, name: str) -> bool:
        """Whether a case has to state it. A presumption, or a rule against it, does not derive it."""
        kind, rules = self.policy.vocabulary[name].kind, self.policy.rules_for(name)
        if kind in (Kind.OUTCOME, Kind.AMOUNT, Kind.SWITCH):
            return kind is Kind.OUTCOME and not rules
        return all(rule.denies or not rule.reads for rule in rules)


def labelled(policy: Policy) -> Policy:
    """The same policy, with each unlabelled rule called after its line."""
    taken = {rule.label for rule in policy.rules}
    rules = []
    for number, rule in enumerate(policy.rules, 1):
        label = rule.label or f"line {policy.lines.get(rule)}"
        if not rule.label and (label in taken or rule not in policy.lines):
            label = f"rule {number}"
        taken.add(label)
        rules.append(replace(rule, label=label))
    return policy if tuple(rules) == policy.rules else replace(policy, rules=tuple(rules), layout=())
