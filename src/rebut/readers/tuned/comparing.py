"""Comparing figures in code, and marking the results in the text that the model reads."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from rebut.language.figures import CLOCK, DATE, Figure
from rebut.language.quantities import figures
from rebut.policy.quantity import Quantity, UnitError

_SIGNS = {-1: "<", 0: "=", 1: ">"}
_FOR_A_FIGURE, _FOR_A_PASSAGE = 2, 4  # the most marks


def quantity(figure: Figure) -> Quantity:
    assert not isinstance(figure.value, date)
    return Quantity(
        figure.value, f"{figure.unit}/{figure.per}" if figure.unit and figure.per else figure.unit
    )


def order(one: Figure, other: Figure) -> int | None:
    """-1, 0 or 1 as `one` is less than, equal to or more than `other`. None if they cannot be compared."""
    if one.dimension != other.dimension or one.last or other.last:
        return None
    if isinstance(one.value, date) and isinstance(other.value, date):
        return (one.value > other.value) - (one.value < other.value)
    assert not isinstance(one.value, date) and not isinstance(other.value, date)
    try:
        if one.per and other.per:
            return quantity(one).compare(quantity(other))
        return Quantity(one.value, one.unit).compare(Quantity(other.value, other.unit))
    except UnitError:
        return None


def beside_case(passage: str, case: Sequence[tuple[str, Figure]]) -> str:
    """The passage with each figure set against the case's: "within 30 days [> three weeks]"."""
    marked, done, spent = "", 0, 0
    for figure in figures(passage):
        found = [(order(figure, other), words) for words, other in case if figure.dimension]
        marks = list(dict.fromkeys(f"{_SIGNS[sign]} {words}" for sign, words in found if sign is not None))
        if marks and spent < _FOR_A_PASSAGE:
            marked += f"{passage[done : figure.end]} [{', '.join(marks[-_FOR_A_FIGURE:])}]"
            done, spent = figure.end, spent + len(marks)
    return marked + passage[done:]


def with_new_figures(claim: str, texts: Sequence[str]) -> str:
    """The claim with "[new]" after each figure that none of the texts gives, in any spelling or unit."""
    given = [each for text in texts for each in figures(text)]
    for figure in reversed(figures(claim)):
        same = (
            order(figure, other) == 0
            or (
                figure.value == other.value
                and (figure.dimension in (DATE, CLOCK) or "" in (figure.unit, other.unit))
            )
            for other in given
        )
        if not any(same):
            claim = f"{claim[: figure.end]} [new]{claim[figure.end :]}"
    return claim
