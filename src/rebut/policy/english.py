"""A policy's rules as English sentences, for someone who has never seen the notation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from rebut.documents.document import Quote
from rebut.policy import wording
from rebut.policy.bounds import Bound
from rebut.policy.formulas import (
    Aggregate,
    Arithmetic,
    Assignment,
    AtLeast,
    Comparison,
    Condition,
    Expression,
    Head,
    Not,
    Quantified,
    Total,
)
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Modality, Rule
from rebut.policy.wording import Vocabulary, clause, listed, plural

_TOTALS = {"sum": "total", "min": "least", "max": "greatest"}
_QUANTIFIERS = {"any": "at least one", "all": "every", "no": "no"}
_SIGNS = {"*": "times", "/": "divided by", "-": "minus", "+": "plus"}
_MAX_DEPTH = 8


@dataclass(frozen=True)
class Entry:
    """One rule in English, with the exceptions to it."""

    label: str
    text: str
    quotes: tuple[Quote, ...] = ()
    exceptions: tuple[Entry, ...] = ()


def rule_sentence(rule: Rule, policy: Policy) -> str | None:
    """What one of the policy's own rules says, less its switches, which are the exceptions to it."""
    if "sentences" not in policy.memo:
        policy.memo["sentences"] = dict.fromkeys(map(id, policy.rules))  # hashing a rule takes far longer
    known: dict[int, str | None] = policy.memo["sentences"]
    if id(rule) not in known:
        return None
    known[id(rule)] = known[id(rule)] or _sentence(rule, policy)
    return known[id(rule)]


def entries(name: str, policy: Policy) -> list[Entry]:
    """The rules for one predicate. An exception to it comes last, as it beats all ordinary rules."""
    rules = sorted(policy.rules_for(name), key=lambda rule: rule.is_exception)
    return [_entry(rule, policy, ()) for rule in rules]


def condition(formula: Condition, vocabulary: Vocabulary) -> str:
    """A condition as a clause, with no capital and no full stop."""
    match formula:
        case Not(literal):
            return f"nothing shows that {clause(wording.sentence(literal, vocabulary))}"
        case Comparison(left, operator, right) if not Bound.of(formula):
            if _is_symbolic(left, vocabulary):
                relation = "the same as" if operator == "=" else "different from"
            else:
                relation = wording.relation(operator, date.min if _is_date(left, vocabulary) else None)
            return f"{amount(left, vocabulary)} is {relation} {amount(right, vocabulary)}"
        case AtLeast(count, inside) if not formula.alternatives:
            clauses = [_nested(each, vocabulary) for each in inside]
            if count in (1, len(inside)):
                return (
                    " and ".join(clauses)
                    if count > 1
                    else "either " * (len(inside) > 1) + ", or ".join(clauses)
                )
            return f"at least {count} of these hold ({'; '.join(clauses)})"
        case Quantified(quantifier, _, _, inside):
            what = _all_of(inside, vocabulary)
            return f"for {_QUANTIFIERS[quantifier]} {_range(formula, vocabulary)}, {what}"
    return clause(wording.sentence(formula, vocabulary))


def amount(expression: Expression, vocabulary: Vocabulary) -> str:
    """An expression as a noun phrase. A name is in quotation marks, and `rebut policy show` explains it."""
    match expression:
        case str() if expression in vocabulary and vocabulary[expression].kind is Kind.ENTITY:
            return f"the {vocabulary[expression].meaning}’s identifier"
        case str():
            return "today" if expression == "today" else f"“{expression.replace('_', ' ')}”"
        case Arithmetic(left, "-", right) if _is_date(left, vocabulary) and _is_date(right, vocabulary):
            return f"the time from {amount(right, vocabulary)} to {amount(left, vocabulary)}"
        case Arithmetic(left, sign, right):
            second = expression.operand(right, amount(right, vocabulary), right=True)
            return f"{expression.operand(left, amount(left, vocabulary))} {_SIGNS[sign]} {second}"
        case Aggregate("count", (str() as name,)) if _is_symbolic(name, vocabulary):
            return amount(Total("count", name), vocabulary)
        case Aggregate(function, arguments):
            inside = [amount(each, vocabulary) for each in arguments]
            inside = [
                f"({text})" if isinstance(each, Arithmetic) else text
                for each, text in zip(arguments, inside, strict=True)
            ]
            return f"the {_TOTALS.get(function, 'number of items')} of {listed(inside)}"
        case Total("position", entity):
            return f"the {vocabulary[entity].meaning}’s place in the list"
        case Total(function, _, _, value):
            things = _range(expression, vocabulary, several=True)
            if value is None:
                return f"the number of {things}"
            return f"the {_TOTALS[function]} of {amount(value, vocabulary)} over all {things}"
    return wording.expression(expression)


def _sentence(rule: Rule, policy: Policy) -> str:
    vocabulary = policy.vocabulary
    conditions = _all_of([each for each in rule.body if not _switch(each, vocabulary)], vocabulary)
    if vocabulary[rule.head.predicate].kind is Kind.SWITCH:
        effect = "this applies after all" if rule.denies else "this does not apply"
    else:
        effect = _conclusion(rule.head, vocabulary)
        effect += " (it is only not required)" * (rule.denies and rule.modality is Modality.REQUIRED)
    if conditions:
        text = f"{'whenever' if rule.strict else 'if'} {conditions}, then {effect}"
    else:
        is_default = not rule.strict and (rule.body or len(policy.rules_for(rule.head.predicate)) > 1)
        text = f"by default, {effect}" if is_default else effect
    return f"{text[:1].upper()}{text[1:]}."


def _all_of(body: Sequence[Condition], vocabulary: Vocabulary) -> str:
    """The two ends of a range are one clause. Semicolons part clauses that have commas of their own."""
    clauses = []
    for name, group in groupby(body, key=lambda each: _ranged(each) or each):
        if len(found := list(group)) > 1 and isinstance(name, str):
            bounds = filter(None, map(Bound.of, found))
            ends = (f"{wording.relation(each.operator, None)} {each.value}" for each in bounds)
            clauses.append(clause(wording.filled(name, " and ".join(ends), vocabulary)))
        else:
            clauses.append((_nested if body[1:] else condition)(found[0], vocabulary))
    if len(clauses) > 1 and any("," in each or " and " in each for each in clauses):
        return f"{'; '.join(clauses[:-1])}; and {clauses[-1]}"
    return listed(clauses)


def _ranged(formula: Condition) -> str:
    bound = Bound.of(formula)
    return bound.name if bound and isinstance(bound.value, Quantity) else ""


def _conclusion(head: Head, vocabulary: Vocabulary) -> str:
    if isinstance(head, Assignment) and isinstance(head.value, str | Arithmetic | Aggregate | Total):
        value = amount(head.value, vocabulary)
        if not vocabulary[head.predicate].meaning.rstrip(".").endswith(BLANK):
            return f"{amount(head.predicate, vocabulary)} is {value}"
        return clause(wording.filled(head.predicate, value, vocabulary))
    return clause(wording.sentence(head, vocabulary))


def _entry(rule: Rule, policy: Policy, above: tuple[Rule, ...]) -> Entry:
    text, known = _sentence(rule, policy), policy.vocabulary
    if rule.is_exception and not above:
        text = f"As an exception: {clause(text)}."
    below = (
        [] if rule in above or len(above) > _MAX_DEPTH else list(_exceptions(rule, policy, (*above, rule)))
    )
    for priority in policy.priorities if rule.label else ():
        if priority.weaker == rule.label:
            when = listed([condition(each, known) for each in priority.body])
            words = f"Rule {priority.stronger} comes first{when and f' if {when}'}, where the two disagree."
            below.append(Entry(priority.label, words, priority.quotes))
    return Entry(rule.label, text, rule.quotes, tuple(below))


def _exceptions(rule: Rule, policy: Policy, above: tuple[Rule, ...]) -> Iterator[Entry]:
    for name in filter(None, (_switch(each, policy.vocabulary) for each in rule.body)):
        yield from (_entry(each, policy, above) for each in policy.rules_for(name))


def _switch(formula: Condition, vocabulary: Vocabulary) -> str:
    lifts = isinstance(formula, Not) and not formula.literal.negated
    name = formula.literal.predicate if isinstance(formula, Not) and lifts else ""
    return name if name in vocabulary and vocabulary[name].kind is Kind.SWITCH else ""


def _nested(formula: Condition, vocabulary: Vocabulary) -> str:
    """In brackets, where a reader could not otherwise tell at which word it ends."""
    compound = isinstance(formula, Quantified) or (isinstance(formula, AtLeast) and not formula.alternatives)
    return f"({condition(formula, vocabulary)})" if compound else condition(formula, vocabulary)


def _range(over: Quantified | Total, vocabulary: Vocabulary, *, several: bool = False) -> str:
    noun = vocabulary[over.entity].meaning
    where = listed([_nested(each, vocabulary) for each in over.where])
    return (plural(noun) if several else noun) + (where and f" where {where}")


def _is_date(expression: Expression, vocabulary: Vocabulary) -> bool:
    if isinstance(expression, str):
        return expression in vocabulary and vocabulary[expression].kind is Kind.DATE
    if isinstance(expression, Arithmetic):
        return _is_date(expression.left, vocabulary) != _is_date(expression.right, vocabulary)
    return isinstance(expression, date)


def _is_symbolic(expression: Expression, vocabulary: Vocabulary) -> bool:
    return (
        isinstance(expression, str) and expression in vocabulary and vocabulary[expression].kind.is_symbolic
    )
