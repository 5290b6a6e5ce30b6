"""What makes a well-formed policy invalid. Each of these faults could otherwise drop a rule in silence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from rebut import logic
from rebut.errors import ProgramError
from rebut.logic.scanner import shown, suggestion
from rebut.logic.syntax import is_variable
from rebut.policy.formulas import (
    Assignment,
    AtLeast,
    Comparison,
    Condition,
    Formula,
    Literal,
    names,
    parts,
    spelled,
)
from rebut.policy.measures import require_alike
from rebut.policy.plain import Locate, skeleton
from rebut.policy.policy import Policy
from rebut.policy.quantity import UnitError
from rebut.policy.records import BLANK, Kind, Predicate, Priority, Rule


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
    return next((fault.problem for fault in _faults_in(None, [condition], policy.vocabulary)), None)


def _faults(policy: Policy) -> Iterator[_Fault]:
    yield from _repeats("the predicate", ((each.name, each) for each in policy.predicates))
    holders: tuple[Rule | Priority, ...] = (*policy.rules, *policy.priorities)
    yield from _repeats("the label", ((each.label, each) for each in holders if each.label))
    for predicate in policy.predicates:
        yield from (_Fault(problem, predicate) for problem in _declaration_problems(predicate))
    # A plain DeLP program declares nothing. Anywhere else, an undeclared name is a likely misspelling.
    known = {each.name: each for each in policy.predicates} or policy.vocabulary
    for holder in holders:
        formulas = (holder.head, *holder.body) if isinstance(holder, Rule) else holder.body
        yield from _faults_in(holder, formulas, known)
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
        yield from _naming_faults(holder, part, known)
    for part in inside:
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


def _declaration_problems(predicate: Predicate) -> Iterator[str]:
    name, kind = shown(predicate.name), predicate.kind
    if not predicate.name or not predicate.meaning.strip():
        yield f"the {kind} {name} needs a name and a meaning"
    if not kind.is_yes_no and BLANK not in predicate.meaning:
        yield f'the meaning of {name} needs {BLANK} where its value goes: "The bag weighs {BLANK}."'
    if predicate.unit and kind not in (Kind.NUMBER, Kind.AMOUNT):
        yield f"{name} is declared as `{kind}`; only a number or an amount has a unit"


def _naming_faults(holder: object, part: Formula, known: dict[str, Predicate]) -> Iterator[_Fault]:
    if not isinstance(part, Literal | Assignment | str):
        return
    name, yes_no = part if isinstance(part, str) else part.predicate, isinstance(part, Literal)
    if name not in known:
        kind = Kind.CONDITION if yes_no else Kind.NUMBER if isinstance(part, str) else Kind.AMOUNT
        heads = yes_no and isinstance(holder, Rule) and holder.head is part
        yield _Fault(_undeclared(name, known, Kind.OUTCOME if heads else kind), holder, name)
    elif yes_no and not known[name].kind.is_yes_no:
        yield _Fault(f"{shown(name)} has a value, not a yes or no; use it with `=`, `<` or `>`", holder, name)
    elif not yes_no and known[name].kind.is_yes_no:
        yield _Fault(f"{shown(name)} is a yes or no, and has no value to compare or compute", holder, name)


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
