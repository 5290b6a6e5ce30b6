"""Conditions, values and questions in the policy's own English."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime

from rebut.policy.bounds import NEGATED, Bound
from rebut.policy.formulas import (
    Aggregate,
    Arithmetic,
    Assignment,
    AtLeast,
    Comparison,
    Condition,
    Expression,
    Literal,
    Not,
    Quantified,
    Symbol,
    Tally,
    Total,
    Value,
    split,
)
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.policy.units import CURRENCIES

Vocabulary = Mapping[str, Predicate]

_OF_AMOUNTS = {
    "<": "less than",
    "<=": "at most",
    "=": "exactly",
    "!=": "other than",
    ">=": "at least",
    ">": "more than",
}
_OF_DATES = {
    "<": "before",
    "<=": "on or before",
    "=": "on",
    "!=": "other than",
    ">=": "on or after",
    ">": "after",
}
_ARTICLE = re.compile(rf"\b([Aa])n? (?={BLANK})")
_MOST_OFFERED = 8
_SIGNS = {"*": "×", "/": "÷", "-": "−", "+": "+"}


def sentence(formula: Condition | Assignment, vocabulary: Vocabulary) -> str:
    match formula:
        case Literal():
            return _literal(formula, vocabulary)
        case Not(literal):
            return _literal(~literal, vocabulary)
        case Assignment(name, Symbol() as chosen):
            return stated(name, chosen, vocabulary)
        case Assignment(name, value):
            return filled(name, expression(value), vocabulary)
        case Comparison():
            return _comparison(formula, vocabulary)
        case Quantified():
            return str(formula)  # reports speak of ground rules, which have none of these
    if formula.says:
        return formula.says
    if found := formula.alternatives:
        return filled(
            found[0], listed([_option(found[0], each, vocabulary) for each in found[1]], "or"), vocabulary
        )
    parts = "; ".join(clause(sentence(each, vocabulary)) for each in formula.conditions)
    return f"{quantifier(formula)}: {parts}."


def quantifier(group: AtLeast) -> str:
    if group.says:
        return group.says
    if group.count == len(group.conditions):
        return "All of these"
    return "One of these" if group.count == 1 else f"At least {group.count} of these"


def denials(condition: Condition, vocabulary: Vocabulary) -> Iterator[str]:
    """What it is for a condition not to hold."""
    match condition:
        case Literal():
            yield _literal(~condition, vocabulary)
        case Not(literal):
            yield _literal(literal, vocabulary)
        case Comparison(left, operator, right):
            yield _comparison(Comparison(left, NEGATED[operator], right), vocabulary)
        case AtLeast(1, conditions):
            yield from (text for each in conditions for text in denials(each, vocabulary))
        case _:
            yield f"Not {_lower(sentence(condition, vocabulary))}"


def question(about: Literal, vocabulary: Vocabulary) -> str:
    predicate = vocabulary.get(about.predicate)
    if predicate and predicate.question and not about.arguments:
        return predicate.question
    if predicate is None or predicate.kind.is_yes_no:
        return f"Is it true that {clause(_literal(about, vocabulary))}?"
    if predicate.kind.is_symbolic:
        values = [each.wording for each in predicate.options]
        offered = listed(values, "or") if 0 < len(values) <= _MOST_OFFERED else "what"
        return filled(about.predicate, offered, vocabulary).rstrip(".") + "?"
    counted = predicate.unit and predicate.unit.partition("/")[0] not in (
        *CURRENCIES,
        "percent",
        "degC",
        "degF",
    )
    unit = re.sub(r"^(second|minute|hour|day|week|month|year)$", r"\1s", predicate.unit).replace("_", " ")
    wanted = f"how many {unit}" if counted else "how much" if predicate.unit else "how many"
    return (
        filled(about.predicate, "what date" if predicate.kind is Kind.DATE else wanted, vocabulary).rstrip(
            "."
        )
        + "?"
    )


def filled(name: str, words: str, vocabulary: Vocabulary) -> str:
    """A number's meaning, with `words` in its blank."""
    meaning = vocabulary[name].meaning if name in vocabulary else ""
    if words.startswith("a date ") and f"on {BLANK}" in meaning:
        meaning, words = meaning.replace(f"on {BLANK}", BLANK), words.removeprefix("a date ")
    if article := _article(words):
        meaning = _ARTICLE.sub(lambda found: found[1] + article[1:] + " ", meaning, 1)
    text = meaning.replace(BLANK, words, 1) if BLANK in meaning else f"{name.replace('_', ' ')} is {words}."
    return text[:1].upper() + text[1:]


def _article(words: str) -> str:
    """The indefinite article for these words, or nothing where their spelling does not show their sound."""
    if re.match(r"(?!eu|on[ec])[aeio][a-z]", words, re.I):
        return "an"
    return "a" if re.match(r"[B-DF-GJ-NP-TV-Zb-df-gj-np-tv-z][a-z]", words) else ""


def stated(name: str, given: bool | Value | tuple[Value, ...], vocabulary: Vocabulary) -> str:
    """A fact as a sentence."""
    if isinstance(given, bool):
        return _literal(Literal(name, not given), vocabulary)
    return filled(
        name, _option(name, given, vocabulary) if isinstance(given, Symbol) else value(given), vocabulary
    )


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def plural(noun: str) -> str:
    """Of a noun with its modifiers: "checked bags", "flights asked for"."""
    head = re.split(r" (?=(?:that|which|who|of|for|in|to|on|with|\w+ed)\b)", noun, maxsplit=1)[0]
    if re.search(r"[^aeiou]y$", head):
        return f"{head[:-1]}ies{noun[len(head) :]}"
    return head + ("es" if head.endswith(("s", "x", "ch", "sh")) else "s") + noun[len(head) :]


def value(shown: Value | tuple[Value, ...]) -> str:
    if isinstance(shown, tuple):
        return " and ".join(map(value, shown)) or "none"
    if isinstance(shown, datetime):
        return shown.isoformat(" ", "minutes" if not shown.second else "auto")
    return str(shown)


def expression(shown: Expression) -> str:
    match shown:
        case str():
            base, index = split(shown)
            return base.replace("_", " ") + (f" of {index}" if index else "")
        case Total() | Tally():
            return str(shown).replace("_", " ")
        case Arithmetic(left, sign, right):
            first, second = (
                shown.operand(left, expression(left)),
                shown.operand(right, expression(right), right=True),
            )
            return f"{first} {_SIGNS[sign]} {second}"
        case Aggregate(function, arguments):
            return f"{function}({', '.join(map(expression, arguments))})"
    return value(shown)


def relation(operator: str, beside: object) -> str:
    return (_OF_DATES if isinstance(beside, date) else _OF_AMOUNTS)[operator]


def _literal(literal: Literal, vocabulary: Vocabulary) -> str:
    predicate = vocabulary.get(literal.predicate)
    if predicate is None or literal.arguments:
        return str(literal)
    if not literal.negated:
        return predicate.meaning
    return predicate.opposite or f"It is not true that {_lower(predicate.meaning)}"


def _comparison(comparison: Comparison, vocabulary: Vocabulary) -> str:
    left, operator, right = comparison.left, comparison.operator, comparison.right
    if isinstance(left, str) and isinstance(right, Symbol):
        option = _option(left, right, vocabulary)
        if operator == "!=" and left in vocabulary and _ARTICLE.search(vocabulary[left].meaning):
            return f"It is not true that {_lower(filled(left, option, vocabulary))}"
        return filled(left, "something other than " * (operator == "!=") + option, vocabulary)
    if bound := Bound.of(comparison):
        words = value(bound.value)
        if bound.operator != "=":
            words = (
                f"{'a date ' * isinstance(bound.value, date)}{relation(bound.operator, bound.value)} {words}"
            )
        return filled(bound.name, words, vocabulary)
    return f"{expression(comparison.left)} {comparison.operator} {expression(comparison.right)}"


def _option(name: str, chosen: Symbol, vocabulary: Vocabulary) -> str:
    options = vocabulary[name].option if name in vocabulary else {}
    first, *rest = (
        options[each].wording if each in options else each for each in (chosen.text, *chosen.besides)
    )
    return f"{first or 'something'} other than {listed(rest, 'or')}" if rest else first


def _lower(text: str) -> str:
    return text if text[1:2].isupper() or text.startswith(("I ", "I'")) else text[:1].lower() + text[1:]


def clause(text: str) -> str:
    return _lower(text).rstrip(".")
