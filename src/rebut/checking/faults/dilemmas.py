"""An either-or where the source offers a third way that the case leaves open."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from rebut.checking.faults.counterexamples import another_case, in_words
from rebut.checking.faults.forms import Fault, Form
from rebut.checking.faults.routes import Route, meant, routes_for, subjects
from rebut.deciding.evaluation import Evaluation
from rebut.documents.document import Quote
from rebut.policy.formulas import Literal, names
from rebut.policy.records import Kind, Modality, Rule
from rebut.readers.reader import Step
from rebut.readers.reasons import alternatives, stems

_WHY = "These are not the only ways: the source offers another."
_OFFER = re.compile(r"\b(?:also|instead|alternatively)\b|^or\b", re.I)
_ADJACENT = 4  # characters between one sentence and the next


class Dilemma:
    def __init__(self, step: Step, case: Evaluation) -> None:
        self._step, self._case, self._policy = step, case, case.policy
        said = [(each.span, meant(each, case.policy)) for each in step.options]
        self._named = [each for _, each in said if each]
        self._topics = subjects(self._named, case.policy)
        # An option that was not understood may be the third way in other words.
        self._is_understood = {span for span, each in said if each} == {span for span, _ in said}

    def fault(self) -> Fault | None:
        found = [*self._other_routes(), *self._other_outcomes()] if self._is_understood else []
        for example, *rules in found or self._other_items():
            return Fault(Form.FALSE_EITHER_OR, _WHY, example, tuple(rules), self._step.options)
        return None

    def _other_routes(self) -> Iterator[tuple[str, Rule, Rule]]:
        """The options are ways to one outcome, or going without it."""
        policy, case = self._policy, self._case
        outcomes = [name for name in names(self._named) if self._is_outcome(name)]
        outcomes = outcomes or [name for name in policy.vocabulary if self._is_outcome(name)]
        for name in outcomes:
            ways = self._topics - {name}
            if not ways <= set(policy.reach(name)):
                continue
            for goal in (Literal(name), ~Literal(name)):
                routes = routes_for(goal, case)
                named = [route for route in routes if route.about(ways, policy)]
                others = [r for r in routes if named and r.conditions and r not in named and r.is_open(case)]
                if name not in self._topics and _meet_one_requirement(named):
                    others = [route for route in others if route.rule is named[0].rule]
                for route in sorted(others, key=lambda each: not each.applies(case)):
                    if example := another_case(route.conditions, goal, case):
                        yield example, named[0].rule, route.rule
                        return

    def _other_outcomes(self) -> Iterator[tuple[str, Rule, Rule]]:
        """The options are outcomes, and the source offers a further one beside them."""
        case, chosen = self._case, names(self._named)
        if len(chosen) < 2 or not all(map(self._is_outcome, chosen)):
            return
        offers = [routes_for(Literal(name), case) for name in chosen]
        chosen += names(claim.literal for claim in case.program.claims if claim.literal)
        for name, term in self._policy.vocabulary.items():
            if (
                name in chosen
                or not self._is_outcome(name)
                or term.modality not in (None, Modality.PERMITTED)
            ):
                continue
            for route in routes_for(Literal(name), case):
                beside = [[each for each in routes if self._go_together(each, route)] for routes in offers]
                near = next((each for routes in offers for each in routes if _follows(route, each)), None)
                if (
                    (near or all(beside))
                    and route.is_open(case)
                    and case.judge(Literal(name)).truth is not False
                ):
                    example = f"A third way: {in_words([Literal(name)], case)}"
                    yield example, (near or beside[0][0]).rule, route.rule

    def _other_items(self) -> Iterator[tuple[str, Rule, Rule]]:
        """The options are items of a list that one term of the policy holds whole."""
        options = [stems(text) for text in dict.fromkeys(each.text for each in self._step.options)]
        sharing = Counter(quote for rule in self._policy.rules for quote in rule.quotes if not rule.denies)
        for rule in self._policy.rules:
            whole = [each.text for each in rule.quotes if sharing[each] == 1 and not rule.body]
            whole += [self._policy.vocabulary[name].meaning for name in (rule.head.predicate, *rule.reads)]
            left = next(filter(None, (_left_out(text, options) for text in whole)), None)
            if (
                left
                and not rule.denies
                and not any(self._case.judge(each).truth is False for each in rule.body)
            ):
                yield f"A third way: “{left}”", rule, rule

    def _go_together(self, one: Route, other: Route) -> bool:
        """Whether one sentence offers both, or both are permitted on the same conditions."""
        if any(re.search(r"\bor\b", each.text) for each in {*one.rule.quotes} & {*other.rule.quotes}):
            return True
        permitted = self._case.predicate(other.rule.head.predicate).modality is Modality.PERMITTED
        return permitted and bool(one.conditions) and set(one.conditions) == set(other.conditions)

    def _is_outcome(self, name: str) -> bool:
        return self._case.predicate(name).kind is Kind.OUTCOME


def _meet_one_requirement(routes: list[Route]) -> bool:
    """Whether they differ only in how one part of one rule is met: "either a receipt or an email"."""
    shared = set.intersection(*(set(each.conditions) for each in routes)) if len(routes) > 1 else set()
    return bool(shared) and all(each.rule is routes[0].rule for each in routes)


def _follows(route: Route, earlier: Route) -> bool:
    """Whether the next sentence adds it with no new condition: "You can also …"."""

    def is_next(one: Quote, other: Quote) -> bool:
        return one.source == other.source and 0 < one.span[0] - other.span[1] <= _ADJACENT

    return set(route.conditions) <= set(earlier.conditions) and any(
        _OFFER.search(one.text) and is_next(one, other)
        for one in route.rule.quotes
        for other in earlier.rule.quotes
    )


def _left_out(text: str, options: list[frozenset[str]]) -> str | None:
    """An item of the text's list that no option names, if each option names another."""
    items = [text[slice(*span)] for span in alternatives(text)]
    words = [stems(each) for each in items]
    own = [each.difference(*words[:at], *words[at + 1 :]) for at, each in enumerate(words)]
    # The first item holds the words that lead up to the list, which any option may repeat.
    named = [
        max(range(len(own)), key=lambda at: (bool(own[at] & option), at), default=0) for option in options
    ]
    if len(set(named)) < max(2, len(options)) or not all(
        own[at] & each for at, each in zip(named, options, strict=True)
    ):
        return None
    mentioned = frozenset().union(*options)
    return next(
        (
            items[at]
            for at, each in enumerate(own)
            if at not in named and each and not (at and each & mentioned)
        ),
        None,
    )
