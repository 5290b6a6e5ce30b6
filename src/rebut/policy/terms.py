"""All that a case can state. Beyond the declared predicates, a policy with choices and entities has:

- `cabin is economy`, a yes or no for each value of a choice;
- `the order`, the identifier of the order that the case is about;
- `count(bag)` and `any(bag: heavy)`, which a case may state when it does not list the bags.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from rebut.policy import english, wording
from rebut.policy.formulas import Aggregate, Formula, Quantified, Symbol, Total, names, parts
from rebut.policy.measures import measure
from rebut.policy.policy import Policy
from rebut.policy.records import BLANK, Closing, Kind, Predicate


def terms(policy: Policy) -> dict[str, Predicate]:
    if not policy.needs_grounding:
        return policy.vocabulary
    if "terms" not in policy.memo:
        policy.memo["terms"] = {each.name: each for each in _implied(policy)} | policy.vocabulary
    found: dict[str, Predicate] = policy.memo["terms"]
    return found


def value_name(choice: str, value: str) -> str:
    return f"{choice} is {value}"


def value_terms(policy: Policy) -> dict[str, tuple[str, str]]:
    """The choice and the value behind each name like `cabin is economy`."""
    if "values" not in policy.memo:
        pairs = ((each.name, option) for each in policy.predicates for option in each.option)
        policy.memo["values"] = {value_name(*pair): pair for pair in pairs}
    found: dict[str, tuple[str, str]] = policy.memo["values"]
    return found


def pointer(entity: str, holder: str = "") -> str:
    """The name of the fact that says which instance the case, or an instance of `holder`, is about."""
    return f"the {entity} of {holder}" if holder else f"the {entity}"


def is_bound(name: str, policy: Policy) -> bool:
    """Whether a record or a call's arguments are where its value comes from."""
    if "bound" not in policy.memo:
        bound = {each.name for each in policy.predicates if each.path}
        bound |= {link.name for tool in policy.tools for link in tool.arguments}
        listed = {summary(each, policy).name for each in ranges(policy) if each.entity in bound}
        policy.memo["bound"] = bound | listed | set(map(pointer, bound))
    return name in policy.memo["bound"]


def ranging(formula: Formula, policy: Policy) -> Quantified | Total | None:
    """The formula, if it ranges over an entity. `count(bag)` and `sum(fee)` are short for a `Total`."""
    if isinstance(formula, Quantified | Total):
        return formula
    if not isinstance(formula, Aggregate) or len(formula.arguments) > 1:
        return None
    (inside,), known = formula.arguments, policy.vocabulary
    if isinstance(inside, str) and inside in known and known[inside].kind is Kind.ENTITY:
        return Total("count", inside)
    if not (owners := max((policy.lineage(name) for name in names([inside])), key=len, default=[])):
        return None
    return Total(formula.function, owners[0], (), None if formula.function == "count" else inside)


def summary(formula: Quantified | Total, policy: Policy) -> Predicate:
    """What stands for a formula while the case lists no instances. `no` is the opposite of `any`."""
    known, entity = policy.vocabulary, policy.vocabulary[formula.entity]
    if isinstance(formula, Quantified):
        formula = replace(formula, quantifier="any") if formula.quantifier == "no" else formula
        none = (
            english.condition(replace(formula, quantifier="no"), known) if formula.quantifier == "any" else ""
        )
        meaning = _sentence(english.condition(formula, known))
        return Predicate(
            str(formula), meaning, closing=Closing.OPEN, opposite=none and _sentence(none), of=entity.of
        )
    words = english.amount(formula, known)
    term = Predicate(
        str(formula), _sentence(f"{words} is {BLANK}"), Kind.NUMBER, question=f"What is {words}?"
    )
    if formula.value is None:
        return replace(term, of=formula.entity if formula.function == "position" else entity.of)
    found = measure(formula, known)
    question = entity.question or f"Which {wording.plural(entity.meaning)} are there?"
    kind = Kind.DATE if found.is_date else Kind.NUMBER
    return replace(term, kind=kind, unit=found.unit or "", question=question, of=entity.of)


def _implied(policy: Policy) -> Iterator[Predicate]:
    for each in policy.predicates:
        for value in each.option:
            meaning = wording.stated(each.name, Symbol(value), policy.vocabulary)
            also = tuple(text.replace(BLANK, each.option[value].wording) for text in each.also)
            yield Predicate(value_name(each.name, value), meaning, also=also, ask=each.ask, of=each.of)
        if each.kind is Kind.ENTITY:
            yield _identifier(each, pointer(each.name), "")
            for link in each.about:
                yield _identifier(policy.vocabulary[link.name], pointer(link.name, each.name), each.name)
    yield from (summary(each, policy) for each in ranges(policy))


def ranges(policy: Policy) -> list[Quantified | Total]:
    """Every formula of the policy that ranges over an entity."""
    formulas: list[Formula] = [each for rule in policy.rules for each in (rule.head, *rule.body)]
    formulas += [each for priority in policy.priorities for each in priority.body]
    found = dict.fromkeys(ranging(part, policy) for part in parts(formulas))
    return [each for each in found if each]


def _identifier(entity: Predicate, name: str, holder: str) -> Predicate:
    question = f"Which {entity.meaning} do you mean?"
    return Predicate(
        name, f"The {entity.meaning} is {BLANK}.", Kind.TEXT, ask=True, question=question, of=holder
    )


def _sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
