"""What makes a well-formed policy invalid. Each of these faults could otherwise drop a rule in silence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from rebut import logic
from rebut.errors import ProgramError
from rebut.logic.scanner import shown, suggestion
from rebut.logic.syntax import is_variable
from rebut.policy.choices import not_a_value
from rebut.policy.declarations import declaration_problems, entity_problems, tool_problems
from rebut.policy.formulas import (
    Assignment,
    AtLeast,
    Comparison,
    Condition,
    Formula,
    Literal,
    Quantified,
    Symbol,
    Total,
    names,
    parts,
    spelled,
    split,
)
from rebut.policy.measures import require_alike
from rebut.policy.plain import Locate, skeleton
from rebut.policy.policy import Policy
from rebut.policy.quantity import UnitError
from rebut.policy.records import BLANK, Kind, Predicate, Priority, Rule
from rebut.policy.rewriting import mapped
from rebut.policy.terms import terms


@dataclass(frozen=True)
class _Fault:
    problem: str
    statement: object
    part: object = None


def validate(policy: Policy, locate: Locate | None = None) -> None:
    """Raise a `ProgramError` for the first fault. With no file to point into, it names the rule."""
    for fault in _faults(policy):
        if locate:
            raise ProgramError(fault.problem, *locate(fault.statement, fault.part))
        label = getattr(fault.statement, "label", "")
        raise ProgramError(f"in {shown(label)}: {fault.problem}" if label else fault.problem)
    logic.Program(skeleton(policy, locate or (lambda *_: (None, None))))


def condition_problem(condition: Condition, policy: Policy) -> str | None:
    """Why a condition from outside the policy, such as a claim, does not fit its vocabulary."""
    known = terms(policy)

    def general(part: Formula) -> Formula | None:
        name = part.predicate if isinstance(part, Literal) else part
        if isinstance(name, str) and (base := split(name)[0]) != name and base in known and known[base].of:
            return replace(part, predicate=base) if isinstance(part, Literal) else base
        return None

    return next((fault.problem for fault in _faults_in(None, [mapped(condition, general)], known)), None)


def _faults(policy: Policy) -> Iterator[_Fault]:
    yield from _repeats("the predicate", ((each.name, each) for each in policy.predicates))
    holders: tuple[Rule | Priority, ...] = (*policy.rules, *policy.priorities)
    yield from _repeats("the label", ((each.label, each) for each in holders if each.label))
    for predicate in policy.predicates:
        yield from (_Fault(problem, predicate) for problem in declaration_problems(predicate, policy))
    # A plain DeLP program declares nothing. Anywhere else, an undeclared name is a likely misspelling.
    known = {each.name: each for each in policy.predicates} or policy.vocabulary
    for holder in holders:
        formulas = (holder.head, *holder.body) if isinstance(holder, Rule) else holder.body
        yield from _faults_in(holder, formulas, known)
    yield from _repeats("the tool", ((each.name, each) for each in policy.tools))
    for tool in policy.tools:
        yield from _faults_in(tool, [tool.claim] if tool.claim else [], known)
        yield from (_Fault(problem, tool) for problem in tool_problems(tool, known))
    yield from _circular_values(policy)
    rankable = {*known, *(rule.label for rule in policy.rules if rule.label)}
    for priority in policy.priorities:
        for name in (priority.stronger, priority.weaker):
            if name not in rankable:
                problem = f"{shown(name)} is no rule's label and no predicate{suggestion(name, rankable)}"
                yield _Fault(problem, priority, name)
    yield from _repeats("the quotation", ((each.label, each) for each in policy.quotations))
    for unread in policy.unread:
        yield from (_Fault(_undeclared(n, known), unread, n) for n in unread.outcomes if n not in known)


def _faults_in(holder: object, formulas: Iterable[Formula], known: dict[str, Predicate]) -> Iterator[_Fault]:
    """Names come first: units cannot be checked until those are right, so take only the first fault."""
    inside = list(parts(formulas))
    for part in inside:
        if isinstance(part, Quantified | Total):
            yield from (_Fault(each, holder, part.entity) for each in entity_problems(part.entity, known))
        yield from _naming_faults(holder, part, known)
    for part in inside:
        yield from _choice_faults(holder, part, known)
        yield from (_Fault(problem, holder, part) for problem in _formula_problems(part, known))


def _undeclared(name: str, known: Iterable[str], kind: Kind = Kind.CONDITION) -> str:
    example = f'{kind} {spelled(name)}: "{"…" if kind.is_yes_no else f"… {BLANK} …"}"' if name else ""
    advice = suggestion(name, list(known)) or f"; declare it like this: {shown(example)}"
    return f"{shown(name)} is not declared{advice}"


def _circular_values(policy: Policy) -> Iterator[_Fault]:
    needs: dict[str, dict[str, Rule]] = {}
    for rule in policy.rules:
        if isinstance(rule.head, Assignment):
            needs.setdefault(rule.head.predicate, {}).update(dict.fromkeys(names([rule.head]), rule))
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        needed, name = error.args[1][:2]
        through = "" if needed == name else f", through {shown(needed)}"
        problem = f"{shown(name)} is computed from itself{through}; give each step a name of its own"
        yield _Fault(problem, needs[name][needed])


def _repeats(what: str, named: Iterable[tuple[str, object]]) -> Iterator[_Fault]:
    seen = set()
    for name, statement in named:
        if name in seen:
            yield _Fault(f"{what} {shown(name)} is given twice", statement)
        seen.add(name)


def _naming_faults(holder: object, part: Formula, known: dict[str, Predicate]) -> Iterator[_Fault]:
    if not isinstance(part, Literal | Assignment | str):
        return
    name, yes_no = part if isinstance(part, str) else part.predicate, isinstance(part, Literal)
    if name not in known:
        if owner := next((each for each in known.values() if name in each.option), None):
            yield _Fault(f"{shown(name)} is a value; write `{owner.name} is {name}`", holder, name)
        kind = Kind.CONDITION if yes_no else Kind.NUMBER if isinstance(part, str) else Kind.AMOUNT
        heads = yes_no and isinstance(holder, Rule) and holder.head is part
        yield _Fault(_undeclared(name, known, Kind.OUTCOME if heads else kind), holder, name)
    elif known[name].kind is Kind.ENTITY and not isinstance(part, str):
        problem = f"{shown(name)} is an entity; range over it with `any({name}: …)` or `count({name})`"
        yield _Fault(problem, holder, name)
    elif yes_no and known[name].kind.is_symbolic:
        yield _Fault(f"{shown(name)} is a {known[name].kind}; test it with `{name} is …`", holder, name)
    elif yes_no and not known[name].kind.is_yes_no:
        yield _Fault(f"{shown(name)} has a value, not a yes or no; use it with `=`, `<` or `>`", holder, name)
    elif not yes_no and known[name].kind.is_yes_no:
        yield _Fault(f"{shown(name)} is a yes or no, and has no value to compare or compute", holder, name)


def _choice_faults(holder: object, part: Formula, known: dict[str, Predicate]) -> Iterator[_Fault]:
    if isinstance(part, Assignment):
        part = Comparison(part.predicate, "=", part.value)
    if isinstance(part, Literal) and part.arguments and known[part.predicate].of:
        yield _Fault(
            f"{shown(part.predicate)} belongs to an entity, so it takes no arguments", holder, part.predicate
        )
    if not isinstance(part, Comparison) or not isinstance(part.left, str):
        return
    term = known[part.left]
    if term.kind.is_symbolic and part.operator not in ("=", "!="):
        yield _Fault(f"{shown(term.name)} has no order; test it with `is`, `is not` or `in`", holder, part)
    if term.kind is Kind.CHOICE and isinstance(part.right, Symbol) and part.right.text not in term.option:
        yield _Fault(not_a_value(term, part.right.text), holder, part.right)


def _formula_problems(part: Formula, known: dict[str, Predicate]) -> Iterator[str]:
    try:
        if isinstance(part, Comparison):
            require_alike(part.left, part.right, known)
        elif isinstance(part, Assignment):
            require_alike(part.predicate, part.value, known)
    except UnitError as error:
        yield str(error)
    if isinstance(part, AtLeast):
        if not 1 <= part.count <= len(part.conditions):
            yield f"`at least {part.count} of` needs a count from 1 to {len(part.conditions)}"
        literals = (each for each in parts(part.conditions) if isinstance(each, Literal))
        if any(term and is_variable(term) for literal in literals for term in literal.arguments):
            yield "`at least … of` takes no variables; write one rule for each alternative"
