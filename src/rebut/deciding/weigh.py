"""How strong a claim is: DF-QuAD over the arguments that the grounded extension leaves standing."""

from __future__ import annotations

import typing
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rebut.deciding.backing import Arguments, conclusion
from rebut.deciding.rulings import Ruling
from rebut.deciding.verdict import Reason
from rebut.logic import Argument
from rebut.logic.qbaf import combine
from rebut.policy.case import Claim
from rebut.policy.formulas import Literal, names

_BASE = 0.5


@dataclass(frozen=True)
class Influence:
    """An argument that a claim's strength was computed from, and how far it moves that strength."""

    rule: str | None
    text: str
    role: typing.Literal["supports", "attacks"]
    weight: float
    effect: float  #: the strength with this argument, less the strength without it


def weigh(claim: Claim, ruling: Ruling, arguments: Arguments) -> tuple[float, tuple[Influence, ...]]:
    """The claim's defeat probability, and the heaviest argument of each rule for it and against it."""
    if ruling.reason not in (None, Reason.CONFLICT) or not ruling.inquiry or not ruling.goal:
        return _BASE, ()
    grounded = ruling.inquiry.result(ruling.goal).grounded()
    heaviest: dict[object, Influence] = {}
    for argument in (*grounded.accepted, *grounded.undecided):
        supports = (argument.conclusion == ruling.goal) != ruling.opposed
        if ruling.standing.truth not in (None, supports):
            continue  # only a bolder semantics than grounded can leave a loser standing
        application = arguments.behind(argument)
        weight = min(argument.weight, claim.confidence, _confidence(argument, arguments, ruling))
        text = conclusion(application, ruling.evaluation) if application else claim.text
        label = application.rule.as_written.label or None if application else None
        rule = application and (application.head, frozenset(application.rule.body))
        if rule not in heaviest or weight > heaviest[rule].weight:
            heaviest[rule] = Influence(label, text, "supports" if supports else "attacks", weight, 0.0)
    standing = sorted(heaviest.values(), key=lambda each: -each.weight)
    strength = _strength(standing)
    effects = [strength - _strength([*standing[:at], *standing[at + 1 :]]) for at in range(len(standing))]
    return round(1 - strength, 6), tuple(
        Influence(each.rule, each.text, each.role, each.weight, round(effect, 6))
        for each, effect in zip(standing, effects, strict=True)
    )


def _strength(arguments: Sequence[Influence]) -> float:
    attackers = [each.weight for each in arguments if each.role == "attacks"]
    return combine(_BASE, attackers, [each.weight for each in arguments if each.role == "supports"])


def _confidence(argument: Argument, arguments: Arguments, ruling: Ruling) -> float:
    """The reader's confidence in the least sure fact that an argument uses."""
    evaluation, behind = ruling.evaluation, arguments.behind(argument)
    atoms = [argument.conclusion, *(atom for rule in argument.rules for atom in rule.body)]
    used = [Literal(atom.predicate, False, atom.args) for atom in atoms]
    numbers: list[Iterable[str]] = [evaluation.measures.reads.get(atom, ()) for atom in atoms]
    numbers += [
        names([each.rule.head]) for each in (*arguments.used(argument), behind) if each and each.value
    ]
    used += [Literal(name) for each in numbers for name in each]
    return min((evaluation.facts[each].confidence for each in used if each in evaluation.facts), default=1.0)
