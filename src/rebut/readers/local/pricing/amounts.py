"""The amounts that a matter's routes set: fees, allowances and upper limits."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from rebut.discourse.relations import Relation
from rebut.policy.drafting import Provision
from rebut.policy.formulas import Arithmetic, Assignment, Expression, Literal
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Predicate
from rebut.readers.local import wording
from rebut.readers.local.implied import is_denial
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import is_numeric
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike, is_among, quantity, rate_of, symbol
from rebut.readers.local.routes import Level, Route
from rebut.readers.local.vocabulary import Vocabulary

_FACTORS = {"half": 0.5, "halved": 0.5, "a quarter": 0.25, "double": 2.0, "doubled": 2.0, "twice the": 2.0}


@dataclass(frozen=True)
class _Setting:
    route: Route
    figure: Figure
    text: str


def _own_figures(route: Route) -> Iterator[_Setting]:
    """The first figure of each kind in an outcome's own words."""
    mention = route.norm.mention
    if mention is None or route.is_implied or (is_denial(route.norm) and not mention.cell):
        return
    kinds = {"date", "clock"}
    for figure in figures(mention.text):
        single = re.match(r"one\b|an? ", mention.text[figure.start :], re.I)
        incidental = single and (not figure.kind or len(figures(mention.text)) > 1)
        if figure.kind not in kinds and is_among(figure, mention.words) and not incidental:
            kinds.add(figure.kind)
            bound = figure.bound or _shared_bound(figure, route.norm.sentence.text)
            yield _Setting(route, replace(figure, bound=bound), mention.text)


def _shared_bound(figure: Figure, sentence: str) -> str:
    """In "up to £120, or £180 in the city" both are limits."""
    for earlier, later in pairwise(each for each in figures(sentence) if alike(each, figure)):
        if later.value == figure.value and sentence[: later.start].endswith(" or "):
            return earlier.bound
    return ""


def _change(route: Route, base: Figure) -> tuple[str, Quantity] | None:
    """How a route changes an amount that another sets: "half price", "£5 extra", "10% off"."""
    if not route.norm.mention or not route.conditions or route.norm.is_cell or route.is_implied:
        return None
    words = route.norm.mention.words
    sign = "+" if cue("addition").search(words) else "-" if cue("reduction").search(words) else ""
    for figure in figures(words) if sign else ():
        if figure.unit == base.unit and base.kind != "share":
            return sign, quantity(figure)
        if figure.kind == "share" and base.kind == "money":
            return "*", Quantity(1 + quantity(figure).magnitude / (100 if sign == "+" else -100))
    factor = re.search(rf"\b(?:{'|'.join(_FACTORS)})\b", words, re.I)
    return ("*", Quantity(_FACTORS[factor.group().lower()])) if factor and not figures(words) else None


def _outranks(route: Route, rival: Route) -> bool:
    """A later provision refines an earlier one, but the rows of a table are equals."""
    if route.level != rival.level:
        return route.level > rival.level
    return route.place > rival.place and not route.norm.is_cell


def amounts(outcome: str, found: list[Route], vocabulary: Vocabulary) -> Iterator[Provision]:
    by_kind: dict[tuple[str, str, str], list[_Setting]] = {}
    for setting in (each for route in found for each in _own_figures(route)):
        figure = setting.figure
        if (setting.route.norm.sentence, quantity(figure)) in vocabulary.billed:
            continue
        by_kind.setdefault(
            (figure.kind, figure.unit * (figure.kind == "money"), figure.bound[:1]), []
        ).append(setting)
    for settings in by_kind.values():
        bases = [each for each in settings if not _change(each.route, each.figure)] or settings
        varies = any(route.conditions or route.norm.exemptions for route in found)
        if varies or any(map(_is_worked_out, bases)):
            yield from _amount(outcome, bases, found, vocabulary)


def _is_worked_out(setting: _Setting) -> bool:
    """Whether a sum follows from the figure and the case: a rate, or a fee that is a share of a price."""
    figure, text = setting.figure, setting.text
    share = figure.kind == "share" and text.startswith(" of ", figure.end) and cue("price").search(text)
    return bool(share or rate_of(figure, text))


def _amount(
    outcome: str, bases: list[_Setting], found: list[Route], vocabulary: Vocabulary
) -> Iterator[Provision]:
    first = bases[0]
    bound = {"<": "at most ", ">": "at least ", "": ""}[first.figure.bound[:1]]
    named = re.match(
        r"(?:m..imum|limit).* (?:is|of) ", first.text[first.figure.start : first.figure.end], re.I
    )
    kept = named.group() if named else bound
    meaning = wording.blanked(first.text, [first.figure]).replace(wording.BLANK, kept + wording.BLANK, 1)
    others = dict.fromkeys(wording.blanked(each.text, [each.figure]) for each in bases[1:])
    also = tuple(each for each in others if each != meaning and not bound)
    predicate = Predicate(f"{outcome}_amount", meaning, Kind.AMOUNT, also, symbol(first.figure.unit))
    name, due = vocabulary.declare(predicate), Literal(outcome, not first.route.affirms)
    bases = [each for each in bases if each.route.affirms == first.route.affirms]
    for at, each in enumerate(bases):
        route = each.route
        yield Provision(
            Assignment(name, quantity(each.figure)),
            (*vocabulary.body(route.conditions, route.norm.exemptions), due),
            vocabulary.quotes(route.norm.sentences),
            (Relation.EXCEPTION,) if _departs(route, bases) else (Relation.CONDITION,),
            overrides=tuple(
                f"{name}_r{other}" for other, rival in enumerate(bases) if _outranks(route, rival.route)
            ),
            label=f"{name}_r{at}",
        )
    against = [
        sentence
        for route in found
        if route.affirms != first.route.affirms
        for sentence in route.norm.sentences
    ]
    nothing = Assignment(name, Quantity(0, predicate.unit))
    if against or any(route.conditions or route.norm.exemptions for route in found):
        yield Provision(
            nothing, (~due,), vocabulary.quotes(against or first.route.norm.sentences), (Relation.CONTRAST,)
        )
    for route in found:
        if route.place not in {each.route.place for each in bases} and (
            change := _change(route, first.figure)
        ):
            base, name = name, vocabulary.declare(predicate)
            changed: Expression = Arithmetic(base, *change)
            body = (*vocabulary.body(route.conditions, route.norm.exemptions), due)
            relation = Relation.CONDITION if is_numeric(route.conditions) else Relation.EXCEPTION
            quotes, usual = vocabulary.quotes(route.norm.sentences), f"{name}_usual"
            yield Provision(
                Assignment(name, base), (), vocabulary.quotes(first.route.norm.sentences), label=usual
            )
            yield Provision(Assignment(name, changed), body, quotes, (relation,), overrides=(usual,))


def _departs(route: Route, bases: list[_Setting]) -> bool:
    """Whether an amount is an exception to a usual one, and so presumed not to apply."""
    usual = any(each.route.level is Level.DEFAULT for each in bases) and route.level is Level.ORDINARY
    return route.level is Level.EXCEPTION or (usual and not is_numeric(route.conditions))
