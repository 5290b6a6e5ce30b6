"""Sort the norms on one matter into defaults, routes and exceptions, and say which outranks which."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from rebut.readers.local.grouping import Matter
from rebut.readers.local.implied import is_denial
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import AnyOf, Fails, Formula, Norm, Shown, Test, all_of, is_numeric, tests
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.wording import is_negative, stems


class Level(IntEnum):
    DEFAULT = 0  #: it has no conditions
    FALLBACK = 1  #: "otherwise"
    ORDINARY = 2  #: its conditions are asked for
    EXCEPTION = 3  #: its conditions are presumed not to hold


@dataclass(frozen=True, eq=False)
class Route:
    """One way to a matter's main answer or, if it does not `affirm` that, to the opposite."""

    norm: Norm
    place: int
    affirms: bool
    conditions: tuple[Formula, ...]
    level: Level
    is_implied: bool = False  #: the source does not word it: it is the other side of an "only" or "unless"


def _main_sign(matter: Matter) -> bool:
    """The answer that has to be earned: preferably one that is worded affirmatively and has conditions."""

    def merit(norm: Norm) -> tuple[bool, ...]:
        earned = bool(norm.conditions or norm.requirements) and not norm.is_fallback
        return (bool(norm.mention), not norm.overrides, earned, not is_denial(norm))

    return matter.signs[max(matter.signs, key=merit)]


def _level(norm: Norm, affirms: bool, before: Route | None) -> Level:
    if not norm.conditions:
        return Level.DEFAULT
    if norm.is_fallback:
        return Level.FALLBACK
    if norm.is_cell or (before is None and affirms):
        return Level.ORDINARY
    answers_back = (
        before and before.level is Level.EXCEPTION and not before.affirms and _is_near(before.norm, norm)
    )
    further = norm.overrides or answers_back or (norm.mention and cue("further").search(norm.segment.text))
    return Level.EXCEPTION if further or not affirms else Level.ORDINARY


def _is_near(first: Norm, second: Norm) -> bool:
    return first.sentence.paragraph == second.sentence.paragraph or second.sentence.stem is first.sentence


def _is_introduction(route: Route, found: list[Route]) -> bool:
    """ "We offer refunds." promises none by itself where the text goes on to say when."""
    norm = route.norm
    if route.level is not Level.DEFAULT or norm.exemptions or norm.requirements or figures(norm.segment.text):
        return False
    ordinary = (each for each in found if each.affirms == route.affirms and each.level is Level.ORDINARY)
    return any(not test.is_scope or each.norm.is_cell for each in ordinary for test in tests(each.conditions))


def _with_requirements(found: list[Route]) -> Iterator[Route]:
    """What is required of an outcome, or follows "only", binds every ordinary route to it."""
    bars = [
        each for each in found if each.norm.necessary and set(each.conditions) == set(each.norm.necessary)
    ]
    for route in found:
        peers = [each for each in found if each.affirms == route.affirms]
        others = [each for each in peers if each not in bars and each.level is Level.ORDINARY]
        if route in bars and others:
            continue
        required = list(route.norm.requirements)
        if route.level is not Level.EXCEPTION:
            required += [formula for each in peers for formula in each.norm.requirements]
            required += [formula for each in peers if each in bars for formula in each.conditions]
        level = (
            Level.ORDINARY
            if (required or route in bars) and route.level is not Level.FALLBACK
            else route.level
        )
        level = route.level if route.level is Level.EXCEPTION and route not in bars else level
        yield replace(route, conditions=tuple(dict.fromkeys((*route.conditions, *required))), level=level)
        if route.norm.necessary and route not in bars:
            scope = [each for each in route.conditions if each not in route.norm.necessary]
            unmet = (*scope, Fails(all_of(route.norm.necessary)))
            yield Route(route.norm, route.place, not route.affirms, unmet, Level.FALLBACK, is_implied=True)


def _against_default(route: Route, found: list[Route]) -> Iterator[Route]:
    """A departure from a default is presumed away, but a number that decides between them is asked for."""
    rivals = [each for each in found if each.affirms != route.affirms]
    defaults_only = not any(each.level is Level.ORDINARY for each in rivals)
    if (
        route.level < Level.ORDINARY
        or not defaults_only
        or not any(each.level is Level.DEFAULT for each in rivals)
    ):
        yield route
        return
    only = route.conditions[0]
    split = len(route.conditions) == 1 and isinstance(only, AnyOf) and only.count == 1
    for conditions in (
        [(part,) for part in only.parts] if split and isinstance(only, AnyOf) else [route.conditions]
    ):
        asked = (
            (is_numeric(conditions) and not route.norm.overrides)
            or route.norm.is_cell
            or route.norm.necessary
        )
        yield replace(route, conditions=conditions, level=Level.ORDINARY if asked else Level.EXCEPTION)


def routes(matter: Matter) -> list[Route]:
    main, found = _main_sign(matter), list[Route]()
    for place, (norm, sign) in enumerate(matter.signs.items()):
        level = _level(norm, sign == main, found[-1] if found else None)
        if sign == main and level is Level.EXCEPTION and any(each.contrasts is norm for each in matter.signs):
            level = level if norm.overrides else Level.ORDINARY  # the text spells out both sides of its test
        found.append(Route(norm, place, sign == main, tuple(norm.conditions), level))
    found = list(_with_requirements([each for each in found if not _is_introduction(each, found)]))
    found = [each for route in found for each in _against_default(route, found)]
    is_ban = is_open(found)
    # What a ban excepts is allowed, although nothing else is. So is what the far side of a limit excepts.
    return found + [
        Route(each.norm, each.place, not each.affirms, (*each.conditions, lifted), level, is_implied=True)
        for each in found
        if (is_ban if each.affirms else _is_far_side(each, found)) and not each.is_implied
        for level in [Level.FALLBACK if each.affirms else Level.EXCEPTION]
        for lifted in (
            Shown(one.condition, one.sentences[0]) for one in each.norm.exemptions if not one.exemptions
        )
    ]


def _is_far_side(route: Route, found: list[Route]) -> bool:
    """Whether a denial covers just what a main route leaves out: "under five", after "five and over"."""

    def edges(each: Route) -> set[object]:
        return {limit.value for test in tests(each.conditions) for limit in limits(test.text)}

    return route.norm.is_fallback or any(
        each.affirms and len(each.conditions) == 1 and edges(each) & edges(route) for each in found
    )


def is_open(found: list[Route]) -> bool:
    """Whether failing every route settles nothing. To escape a ban is no right, unless it is a limit."""
    main = [each for each in found if each.affirms and not each.is_implied]
    banned = all(is_denial(each.norm) or not each.norm.mention for each in main)
    return banned and not all(limits(test.text) for each in main for test in tests(each.conditions))


def _is_narrower(route: Route, rival: Route) -> bool:
    """Whether it asks for all that its rival does and more, as "guide dogs" does beside "dogs"."""
    own, other = (
        [stems(each.text) for each in one.conditions if isinstance(each, Test)] for one in (route, rival)
    )
    if len(other) < len(rival.conditions) or min(route.level, rival.level) < Level.ORDINARY:
        return False
    negated = any(map(is_negative, (each.text for each in tests(route.conditions + rival.conditions))))
    return not negated and own != other and all(any(words <= more for more in own) for words in other)


def outranks(route: Route, rival: Route) -> bool:
    if _is_narrower(route, rival) != _is_narrower(rival, route):
        return _is_narrower(route, rival)
    if route.level != rival.level:
        return route.level > rival.level
    if set(route.conditions) > set(rival.conditions) or set(route.conditions) < set(rival.conditions):
        return len(route.conditions) > len(rival.conditions)
    if route.level is not Level.EXCEPTION:
        marked = route.norm.overrides and route.place > rival.place
        return marked or (route.level is Level.ORDINARY and not route.affirms and not rival.norm.overrides)
    sweeps, is_swept = (bool(cue("sweeping").search(each.norm.sentence.text)) for each in (route, rival))
    if route.norm.sentence.section == rival.norm.sentence.section or (sweeps and is_swept):
        return route.place > rival.place
    return sweeps or (not is_swept and not route.affirms)
