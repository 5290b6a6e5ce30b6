"""A rule's conditions, said in English."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date

from rebut.authoring.editing.names import name_for
from rebut.authoring.editing.statements import pruned, with_changed, with_term
from rebut.errors import InputError
from rebut.policy import wording
from rebut.policy.formulas import COMPARATORS, AtLeast, Comparison, Condition, Literal, Symbol, Value
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate, Rule
from rebut.policy.rewriting import opposite
from rebut.policy.values import read_date, typed_value

_MEASURED = (Kind.NUMBER, Kind.AMOUNT, Kind.DATE)


@dataclass(frozen=True)
class Said:
    """A condition as its owner says it: a sentence or, with a `value`, a sentence about a number."""

    words: str
    denied: bool = False
    operator: str = "<="
    value: str = ""


def phrases(policy: Policy) -> dict[str, Condition | str]:
    """Each sentence that the policy already has a term for: its condition, or the name of its number."""
    found: dict[str, Condition | str] = {}
    for term in policy.vocabulary.values():
        if term.kind in (Kind.CONDITION, Kind.OUTCOME):
            found.setdefault(term.meaning, Literal(term.name))
            found.setdefault(term.opposite, Literal(term.name, True))
        elif term.kind in _MEASURED:
            found.setdefault(term.meaning, term.name)
        for option in term.options:
            test = Comparison(term.name, "=", Symbol(option.name))
            found.setdefault(wording.sentence(test, policy.vocabulary), test)
    return {words: meant for words, meant in found.items() if words}


def as_sentence(words: str) -> str:
    if not (text := " ".join(words.split())):
        raise InputError("say it in a short sentence, such as “You are a new starter.”")
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?", ":")) else ".")


def plain(words: str) -> str:
    """For comparing two sentences."""
    return " ".join(words.casefold().split()).rstrip(".")


def understood(policy: Policy, said: Said) -> tuple[Policy, Condition]:
    """The condition, and the policy with a new term if it needs one."""
    words = as_sentence(said.words)
    known = next((meant for each, meant in phrases(policy).items() if plain(each) == plain(words)), None)
    if said.value.strip():
        policy, condition = _limited(policy, words, known if isinstance(known, str) else None, said)
    elif isinstance(known, str) or BLANK in words:
        raise InputError(f"“{words}” is about a number or a date, so give its limit too")
    elif known is None:
        term = Predicate(name_for(words, policy), words)
        policy, condition = with_term(policy, term), Literal(term.name)
    else:
        condition = known
    return policy, opposite(condition) if said.denied else condition


def read_value(term: Predicate, text: str) -> Value:
    try:
        value = typed_value(term, text.strip())
    except InputError as error:
        raise InputError(f"“{term.meaning.replace(BLANK, '…')}”: {error}") from None
    assert not isinstance(value, bool | tuple), "the term is a number or a date"
    return value


def require_operator(operator: str) -> str:
    if operator not in COMPARATORS:
        raise InputError(f"a limit compares with one of {', '.join(COMPARATORS)}")
    return operator


def add_condition(policy: Policy, rule: Rule, said: Said, *, beside: int | None = None) -> Policy:
    """The rule also needs this, or, `beside` one of its conditions, either of the two will do."""
    policy, condition = understood(policy, said)
    if condition in rule.body:
        raise InputError("the rule already has this condition")
    if isinstance(condition, Literal) and condition.predicate == rule.head.predicate:
        raise InputError("a rule cannot depend on its own outcome")
    body = [*rule.body, condition]
    if beside is not None:
        old = _condition(rule, beside)
        others = old.conditions if isinstance(old, AtLeast) and old.count == 1 else (old,)
        body[beside] = AtLeast(1, (*others, body.pop()))
    return with_changed(policy, {rule: replace(rule, body=tuple(body))})


def remove_condition(policy: Policy, rule: Rule, at: int, *, part: int | None = None) -> Policy:
    """Remove a condition or, with `part`, one of its alternatives."""
    old, left = _condition(rule, at), list[Condition]()
    if part is not None:
        if not isinstance(old, AtLeast) or not 0 <= part < len(old.conditions):
            raise InputError("the condition has no such part")
        others = (*old.conditions[:part], *old.conditions[part + 1 :])
        left = [AtLeast(min(old.count, len(others)), others)] if others[1:] else [*others]
    body = (*rule.body[:at], *left, *rule.body[at + 1 :])
    # A strict rule with no conditions would be a fact, which no exception could beat.
    shorter = replace(rule, body=body, strict=rule.strict and bool(body))
    return pruned(with_changed(policy, {rule: shorter}), policy)


def _condition(rule: Rule, at: int) -> Condition:
    if not 0 <= at < len(rule.body):
        raise InputError("the rule has no such condition")
    return rule.body[at]


def _limited(policy: Policy, words: str, name: str | None, said: Said) -> tuple[Policy, Condition]:
    if name is None:
        meaning = words if BLANK in words else f"{words.rstrip('.')} is {BLANK}."
        value = _any_value(said.value.strip())
        kind, unit = (Kind.DATE, "") if isinstance(value, date) else (Kind.NUMBER, value.unit)
        name = name_for(words, policy)
        policy = with_term(policy, Predicate(name, meaning, kind, unit=unit))
    limit = read_value(policy.vocabulary[name], said.value)
    return policy, Comparison(name, require_operator(said.operator), limit)


def _any_value(text: str) -> Quantity | date:
    try:
        return read_date(text)
    except InputError:
        return Quantity.parse(text)
