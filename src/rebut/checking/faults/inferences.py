"""The five faults of a step from premises to a conclusion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rebut.checking.faults.counterexamples import another_case, in_words, negation, refutation, this_case
from rebut.checking.faults.forms import Fault, Form
from rebut.checking.faults.routes import (
    Assertion,
    Route,
    meant,
    routes_against,
    routes_for,
    subjects,
    switches,
)
from rebut.checking.report import Reason
from rebut.deciding.evaluation import Evaluation
from rebut.policy.case import Fact
from rebut.policy.formulas import Literal, names
from rebut.policy.records import Closing, Kind, Rule
from rebut.readers.reader import Statement, Step


class Inference:
    """One step, held against the case. `steps` are all of the answer's, since they may support each other."""

    def __init__(self, step: Step, conclusion: Assertion, steps: Sequence[Step], case: Evaluation) -> None:
        self._step, self._conclusion, self._steps, self._policy = step, conclusion, steps, case.policy
        self._read = {each: said for each in step.premises if (said := meant(each, case.policy))}
        self._asserted = {each: said for each, said in self._read.items() if each.asserted}
        self._topics = subjects(self._read.values(), case.policy) - set(names([conclusion]))
        self._case = case = self._with_what_is_given(case)
        self._for, self._against = routes_for(conclusion, case), routes_against(conclusion, case)
        self._truth = case.judge(conclusion).truth

    def fault(self) -> Fault | None:
        """The first that is proved. A step whose premise is not so has no other fault worth naming."""
        tests = (
            self._affirming_the_consequent,
            self._circular_support,
            self._unsupported_premise,
            self._denying_the_antecedent,
            self._ignored_exception,
        )
        return next((fault for test in tests for fault in test()), None)

    def _affirming_the_consequent(self) -> Iterator[Fault]:
        """From a rule's conclusion back to one of its conditions, which the conclusion does not need."""
        case, concluded = self._case, self._conclusion
        topics = subjects([concluded], self._policy)
        for statement, outcome in self._asserted.items():
            routes = routes_for(outcome, case)
            if not routes or (isinstance(outcome, Literal) and outcome.negated):
                routes += switches(routes_against(outcome, case), case)
            reversed_ = [
                route
                for route in routes
                if any(self._agree(each, concluded) for each in route.about(topics, self._policy))
            ]
            if not reversed_ or any(route.about(self._topics - topics, self._policy) for route in self._for):
                continue
            why = "The rule leads from the condition to the outcome, not back"
            others = [route for route in routes if not route.about(topics, self._policy)]
            for route in others:
                given = [negation(concluded), *route.conditions]
                if route.is_open(case) and (example := another_case(given, outcome, case)):
                    rules = (reversed_[0].rule, route.rule)
                    why += ": the same outcome is reached in another way."
                    yield Fault(Form.AFFIRMING_THE_CONSEQUENT, why, example, rules, (statement,))
            if not others and not self._is_complete(outcome) and not case.judge(concluded).truth:
                example = (
                    f"Nothing in the source rules this out: {in_words([outcome, negation(concluded)], case)}"
                )
                why += ", and the source does not say that it is the only way."
                yield Fault(Form.AFFIRMING_THE_CONSEQUENT, why, example, (reversed_[0].rule,), (statement,))

    def _circular_support(self) -> Iterator[Fault]:
        """The reasons lead back to the conclusion, and none is anything else that the rules ask for."""
        goal = self._conclusion
        reasons = self._reasons()
        said = {each: meant(each, self._policy) for each in reasons}
        if not any(each.asserted and not each.given and said[each] == goal for each in reasons):
            return
        bearing = set(self._policy.reach(*names([goal]))) - set(names([goal]))
        if bearing & subjects(filter(None, said.values()), self._policy):
            return
        if example := refutation(goal, [], self._case):
            why = "The reason only says the conclusion again, so it would serve where the conclusion fails."
            routes = sorted(self._for or self._against, key=lambda each: not each.applies(self._case))
            yield Fault(Form.CIRCULAR_SUPPORT, why, example, _rules(routes[:1]), self._step.premises)

    def _unsupported_premise(self) -> Iterator[Fault]:
        """The step rests on a condition that the case denies or leaves open."""
        case = self._case
        routes = [*self._for, *self._against]
        routes += switches(routes, case)
        concluded = [meant(step.conclusion, self._policy) for step in self._steps]
        for statement, said in self._asserted.items():
            topics, standing = subjects([said], self._policy), case.judge(said)
            used = [route for route in routes if route.about(topics, self._policy)]
            if statement.given or standing.truth or said in concluded or not used or self._hinders(said):
                continue
            if standing.truth is False and not standing.presumed:
                why = "The case says otherwise."
                example = f"This very case: {self._as_stated(said)}"
            elif standing.reason is Reason.MISSING_FACT and not self._is_presumed(said, used):
                why = "The case does not say so."
                example = refutation(self._conclusion, [negation(said)], case) or (
                    f"Nothing in the case rules this out: {in_words([negation(said)], case)}"
                )
            else:
                continue
            why = f"The step rests on this: {in_words([said], case)} {why}"
            yield Fault(Form.UNSUPPORTED_PREMISE, why, example, _rules(used[:1]), (statement,))

    def _denying_the_antecedent(self) -> Iterator[Fault]:
        """From the failure of one route to the opposite of where it leads, while another route stands."""
        case, opposite = self._case, negation(self._conclusion)
        routes = [*self._against, *switches(self._for, case)]
        failed = [route for route in routes if self._mentioned(route, False)]
        if not failed or self._invoked([*self._for, *switches(self._against, case)]):
            return
        kept = [negation(each) for route in failed for each in self._mentioned(route, False)]
        why = "That one rule does not apply does not show the opposite of its outcome"
        # Where a grant needs more than the step says, the case is to be asked, and the step is not at fault.
        denies = isinstance(self._conclusion, Literal) and self._conclusion.negated
        for route in sorted(self._against, key=lambda each: not each.applies(case)):
            if route.about(self._topics, self._policy) or not route.conditions or not route.is_open(case):
                continue
            given, rules = [*kept, *route.conditions], (failed[0].rule, route.rule)
            if self._truth is False and route.applies(case):
                example: str | None = this_case(given, opposite, case)
            else:
                doubted = route.applies(case) or (denies and self._truth is None)
                example = another_case(given, opposite, case) if doubted else None
            if example:
                why += ": another rule leads there."
                yield Fault(Form.DENYING_THE_ANTECEDENT, why, example, rules, self._step.premises)
        if self._truth is False and not any(route.applies(case) for route in self._for) and not denies:
            lacking = [negation(c) for r in self._for for c in r.conditions if case.judge(c).truth is False]
            why += ": the conditions for the conclusion are not met."
            example = this_case([*kept, *lacking], opposite, case)
            yield Fault(Form.DENYING_THE_ANTECEDENT, why, example, _rules(failed[:1]), self._step.premises)

    def _ignored_exception(self) -> Iterator[Fault]:
        """Each rule that the step applies is overridden or switched off by what the case says."""
        case = self._case
        routes = self._invoked(self._for)
        if not routes and self._truth is False:
            routes = [route for route in self._for if route.applies(case)]
        exceptions = [next(self._exceptions(route), None) for route in routes]
        if not routes or not all(exceptions):
            return
        route, exception, opposite = routes[0], exceptions[0], negation(self._conclusion)
        assert exception
        if exception.about(self._topics, self._policy):
            return  # the step weighs the exception, and so does not overlook it
        given = [*(each for each in route.conditions if case.judge(each).truth), *exception.conditions]
        example = this_case(given, opposite, case) if self._truth is False else None
        if example := example or refutation(self._conclusion, given, case):
            why = f"The case falls under an exception to the rule: {in_words(exception.conditions, case)}"
            yield Fault(Form.IGNORED_EXCEPTION, why, example, _rules([route, exception]), self._step.premises)

    def _exceptions(self, route: Route) -> Iterator[Route]:
        """What stops a route in this case, other than the failure of something that it requires."""
        case = self._case
        failing = [each for each in route.conditions if case.judge(each).truth is False]
        if failing:
            if self._truth is False and all(isinstance(each, Literal) and each.negated for each in failing):
                yield Route(route.rule, tuple(map(negation, failing)))
            return
        rivals = switches([route], case) if route.is_off(case) else []
        for step in (self._conclusion, *route.through):
            if case.judge(step).truth is False:
                rivals += routes_against(step, case)
                preferred = (
                    each.stronger for each in case.ranks.on_predicates if each.weaker in names([step])
                )
                rivals += [other for name in preferred for other in routes_for(Literal(name), case)]
        yield from (each for each in rivals if each.conditions and each.applies(case) and each.is_open(case))

    def _hinders(self, said: Assertion) -> bool:
        """Whether the rules need its opposite for the conclusion, so that the step cannot rest on it."""
        needed = {each for route in self._for for each in route.conditions}
        return isinstance(said, Literal) and ~said in needed and said not in needed and self._truth is True

    def _mentioned(self, route: Route, truth: bool) -> list[Assertion]:
        """The route's conditions that the premises speak of, and that hold or fail."""
        return [
            each for each in route.about(self._topics, self._policy) if self._case.judge(each).truth is truth
        ]

    def _invoked(self, routes: Sequence[Route]) -> list[Route]:
        return [
            route for route in routes if self._mentioned(route, True) and not self._mentioned(route, False)
        ]

    def _reasons(self) -> list[Statement]:
        """All that the answer offers for the conclusion, directly or through its other steps."""
        wanted, found = {self._key(self._step.conclusion)}, dict[Statement, None]()
        while fresh := [
            each
            for step in self._steps
            if step.conclusion and self._key(step.conclusion) in wanted
            for each in step.premises
            if each not in found
        ]:
            found |= dict.fromkeys(fresh)
            wanted |= {self._key(each) for each in fresh}
        return list(found)

    def _key(self, statement: Statement | None) -> object:
        assert statement
        return meant(statement, self._policy) or statement.text.casefold()

    def _agree(self, condition: Assertion, said: Assertion) -> bool:
        """Whether `said` is on the condition's side of their common subject."""
        if isinstance(condition, Literal) and isinstance(said, Literal):
            return condition == said
        return bool(another_case([said], condition, self._case))

    def _is_complete(self, outcome: Assertion) -> bool:
        """Whether the rules are all there is to it: an "only if", a definition, or a denial."""
        terms = [self._case.predicate(name) for name in names([outcome])]
        return any(each.closing is Closing.COMPLETE or each.kind is not Kind.OUTCOME for each in terms)

    def _is_presumed(self, said: Assertion, routes: Sequence[Route]) -> bool:
        """Whether it only says that an exception does not hold, as the verdict itself presumes."""
        if self._case.program.assume == "none" or any(self._case.predicate(n).ask for n in names([said])):
            return False
        return all(
            negation(said) in route.conditions
            and (
                route.rule.is_exception
                or route.rule.denies
                or self._case.predicate(route.rule.head.predicate).kind is Kind.SWITCH
            )
            for route in routes
        )

    def _as_stated(self, said: Assertion) -> str:
        facts = (self._case.finding(name).fact for name in sorted(subjects([said], self._policy)))
        quoted = [f"“{fact.quote.text}”" for fact in facts if fact and fact.quote]
        return " ".join([in_words([negation(said)], self._case), *quoted[:1]])

    def _with_what_is_given(self, case: Evaluation) -> Evaluation:
        """Add the premises that only the steps' reading found in the case. Drop its word on the outcome."""
        decided = [name for name in names([self._conclusion]) if case.predicate(name).kind is Kind.OUTCOME]
        facts = [each for each in case.program.facts if each.predicate not in decided]
        facts += [
            Fact(said.predicate, not said.negated)
            for each, said in self._asserted.items()
            if each.given and isinstance(said, Literal) and said.predicate not in decided
        ]
        same = tuple(facts) == case.program.facts
        return case if same else Evaluation(replace(case.program, facts=tuple(facts)))


def _rules(routes: Sequence[Route]) -> tuple[Rule, ...]:
    return tuple(route.rule for route in routes)
