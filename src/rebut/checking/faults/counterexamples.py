"""Cases that are made up to order, and checked by the same logic that gives verdicts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rebut.checking.faults.routes import Assertion, Route, routes_against, routes_for, subjects, switches
from rebut.checking.thresholds import Thresholds
from rebut.deciding.evaluation import Evaluation
from rebut.errors import InputError
from rebut.policy import wording
from rebut.policy.bounds import NEGATED
from rebut.policy.case import Fact
from rebut.policy.formulas import Literal, names
from rebut.policy.records import Kind


def negation(said: Assertion) -> Assertion:
    return ~said if isinstance(said, Literal) else replace(said, operator=NEGATED[said.operator])


def in_words(said: Iterable[Assertion], case: Evaluation) -> str:
    return " ".join(dict.fromkeys(wording.sentence(each, case.policy.vocabulary) for each in said))


def this_case(given: Iterable[Assertion], result: Assertion, case: Evaluation) -> str:
    return f"This very case: {in_words(given, case)} Result: {in_words([result], case)}".replace("  ", " ")


def another_case(given: Sequence[Assertion], result: Assertion, case: Evaluation) -> str | None:
    """In words, if the policy warrants `result` for a case of which only `given` is known."""
    asked = [Fact(each.name, False) for each in case.policy.predicates if each.ask and each.kind.is_yes_no]
    imagined: Evaluation | None = Evaluation(replace(case.program, facts=tuple(asked), assume="exceptions"))
    for each in given:
        imagined = imagined and _supposing(each, imagined, given)
    if imagined and _all_hold([*given, result], imagined):
        return f"Suppose: {in_words(given, case)} Result: {in_words([result], case)}"
    return None


def refutation(said: Assertion, kept: Sequence[Assertion], case: Evaluation) -> str | None:
    """A case where `kept` holds and `said` fails: every route to it fails, or one against it applies."""
    routes = routes_for(said, case)
    trials = [_failures(routes, kept, case)]
    trials += [list(route.conditions) for route in (*routes_against(said, case), *switches(routes, case))]
    found = (another_case([*kept, *each], negation(said), case) for each in trials if kept or each)
    return next(filter(None, found), None)


def _all_hold(said: Iterable[Assertion], imagined: Evaluation) -> bool:
    try:
        return all(imagined.judge(each).truth for each in said)
    except InputError:
        return False  # a made-up value leaves the policy's arithmetic meaningless


def _failures(routes: Sequence[Route], kept: Sequence[Assertion], case: Evaluation) -> list[Assertion]:
    """One failing condition for each route."""
    failing = list(kept)
    for route in routes:
        if not any(negation(each) in failing for each in route.conditions):
            fixed = subjects(failing, case.policy)
            free = [each for each in route.conditions if each not in failing]
            free.sort(key=lambda each: bool(fixed & subjects([each], case.policy)))
            failing += map(negation, free[:1])
    return failing[len(kept) :]


def _supposing(said: Assertion, case: Evaluation, others: Sequence[Assertion]) -> Evaluation | None:
    """The case with `said` made true. Of a number's values, one that suits the `others` is preferred."""
    if _all_hold([said], case):
        return case
    fitting = [each for each in _variants(said, case, others) if _all_hold([said], each)]
    return max(fitting, key=lambda each: sum(_all_hold([other], each) for other in others), default=None)


def _variants(said: Assertion, case: Evaluation, others: Sequence[Assertion]) -> Iterator[Evaluation]:
    facts = [Fact(said.predicate, not said.negated)] if isinstance(said, Literal) else []
    for name in () if facts else names([said]):
        if case.predicate(name).kind in (Kind.NUMBER, Kind.DATE):
            tests = [each for each in others if name in names([each])]
            facts += [
                Fact(name, value) for each in tests for value in Thresholds(name, each, case).values(None)
            ]
    return (Evaluation(replace(case.program, facts=(*case.program.facts, fact))) for fact in facts)
