"""What makes a declaration, or the binding of a tool, invalid."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from rebut.logic.scanner import shown, suggestion
from rebut.policy.choices import not_a_value
from rebut.policy.formulas import split
from rebut.policy.policy import Policy
from rebut.policy.records import BLANK, Kind, Predicate, Tool

MAX_DEPTH = 20
_DECIDED = (Kind.OUTCOME, Kind.AMOUNT, Kind.SWITCH)


def declaration_problems(predicate: Predicate, policy: Policy) -> Iterator[str]:
    name, kind = shown(predicate.name), predicate.kind
    if not predicate.name or not predicate.meaning.strip():
        yield f"the {kind} {name} needs a name and a meaning"
    if not kind.is_yes_no and kind is not Kind.ENTITY and BLANK not in predicate.meaning:
        yield f'the meaning of {name} needs {BLANK} where its value goes: "The bag weighs {BLANK}."'
    if predicate.unit and kind not in (Kind.NUMBER, Kind.AMOUNT):
        yield f"{name} is declared as `{kind}`; only a number or an amount has a unit"
    if policy.needs_grounding and split(predicate.name)[1]:
        yield f"{name} names one instance; declare it without the brackets, and with `@of`"
    if predicate.of:
        yield from entity_problems(predicate.of, policy.vocabulary)
        lineage = policy.lineage(predicate.name)
        if predicate.name in lineage or len(lineage) > MAX_DEPTH:
            yield f"{name} belongs to itself, or to more than {MAX_DEPTH} entities in turn"
    yield from _option_problems(predicate)
    yield from _binding_problems(predicate, policy)


def entity_problems(name: str, known: Mapping[str, Predicate]) -> Iterator[str]:
    if name not in known or known[name].kind is not Kind.ENTITY:
        entities = [each.name for each in known.values() if each.kind is Kind.ENTITY]
        advice = suggestion(name, entities) or '; declare one like this: `entity bag: "checked bag"`'
        yield f"{shown(name)} is not an entity{advice}"


def tool_problems(tool: Tool, known: Mapping[str, Predicate]) -> Iterator[str]:
    if tool.claim is None and (tool.about or tool.arguments):
        yield f"{shown(tool.name)} claims nothing; write `tool {tool.name}: outcome`"
    for link in tool.about:
        yield from entity_problems(link.name, known)
    for link in tool.arguments:
        if link.name not in known:
            yield f"{shown(link.name)} is not declared{suggestion(link.name, known)}"
        elif known[link.name].kind in _DECIDED:
            yield f"rules decide {shown(link.name)}, so a call's argument cannot state it"


def _option_problems(choice: Predicate) -> Iterator[str]:
    name = shown(choice.name)
    if choice.kind is not Kind.CHOICE:
        yield from [f"{name} is declared as `{choice.kind}`; only a choice has `@value`"] * bool(
            choice.options
        )
        return
    if len(choice.options) < 2 or "" in choice.option:
        yield f"the choice {name} needs two values or more, each on a line like `@value economy`"
    for value, count in Counter(each.name for each in choice.options).items():
        if count > 1:
            yield f"{name} has the value {shown(value)} twice"
    for each in choice.options:
        if each.parent and each.parent not in choice.option:
            yield not_a_value(choice, each.parent)
        elif each.name in (above := choice.above(each.name)) or len(above) > MAX_DEPTH:
            yield f"{shown(each.name)} is a kind of itself, or of more than {MAX_DEPTH} values in turn"


def _binding_problems(predicate: Predicate, policy: Policy) -> Iterator[str]:
    name, known = shown(predicate.name), policy.vocabulary
    if predicate.path and predicate.kind in _DECIDED:
        yield f"rules decide {name}, so it cannot have a `@path`; declare what the record says as a fact"
    if predicate.kind is not Kind.ENTITY and (predicate.id or predicate.id_argument or predicate.about):
        yield f"{name} is declared as `{predicate.kind}`; only an entity has an `@id` or is `@about` one"
    if (predicate.returned_by or predicate.id_argument) and (predicate.of or not predicate.path):
        yield f"`@returned_by` and `@id_argument` need {name} to have a `@path`, and no `@of`"
    if predicate.in_call and not predicate.path:
        yield f"`@in_call` needs {name} to have a `@path`"
    if predicate.path and predicate.of in known and not known[predicate.of].path:
        passed = {link.name for tool in policy.tools for link in tool.arguments}
        if predicate.of not in passed:
            yield f"the path of {name} starts at {shown(predicate.of)}, which no `@path` or `@argument` finds"
    for link in predicate.about:
        yield from entity_problems(link.name, known)
