"""Work out which condition a waiver or a new limit is about, and what it becomes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rebut.readers.local.judges import Judges
from rebut.readers.local.norms import Adjustment, AllOf, AnyOf, Fails, Formula, Norm, Shown, Test
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.numbers.quantities import alike, in_unit_of, is_among, number, quantity
from rebut.readers.local.outcomes import Mention
from rebut.readers.local.wording import as_sentence

_LEAST_LIKENESS, _LEAST_FROM_AFAR = 0.2, 0.4


def _likeliest(adjustment: Adjustment, among: list[Test], judge: Judges) -> tuple[Test, float]:
    vectors = judge.embed([adjustment.text, *(test.text for test in among)])
    likeness = vectors[1:] @ vectors[0]
    recalled = [
        any(is_among(limit, adjustment.sentence.text) for limit in limits(test.text)) for test in among
    ]
    near = [test.sentence.section == adjustment.sentence.section for test in among]
    best = int(np.argmax(likeness + 0.3 * np.array(recalled) + 0.1 * np.array(near)))
    return among[best], float(likeness[best])


def _with_new_limit(adjustment: Adjustment, judge: Judges) -> dict[Test, Formula]:
    given = figures(adjustment.text)
    among = [
        test for test in adjustment.earlier if any(alike(a, b) for a in limits(test.text) for b in given)
    ]
    if not among:
        return {}
    test, likeness = _likeliest(adjustment, among, judge)
    if test.sentence.section != adjustment.sentence.section and likeness < _LEAST_FROM_AFAR:
        return {}
    fresh = [each for each in given if alike(each, limits(test.text)[0]) and not is_among(each, test.text)]
    if not fresh or fresh[0].kind in ("date", "clock"):
        return {}
    old = min(limits(test.text), key=lambda limit: abs(in_unit_of(fresh[0], limit) - number(limit)))
    words = {"<": "under", "<=": "within" if old.kind == "time" else "up to", ">": "over", ">=": "at least"}
    text = f"{test.text[: old.start]}{words[old.bound]} {quantity(fresh[0])}{test.text[old.end :]}"
    new = Test(text, adjustment.sentence, test.is_scope)
    if (in_unit_of(fresh[0], old) > number(old)) == old.bound.startswith("<"):
        return {test: AnyOf((test, AllOf((Shown(adjustment.when, adjustment.sentence), new))))}
    return {test: AllOf((test, Fails(Shown(AllOf((adjustment.when, Fails(new))), adjustment.sentence))))}


def _waived(adjustment: Adjustment, judge: Judges) -> dict[Test, Formula]:
    among = list(adjustment.earlier)
    named = len({test.sentence for test in among}) == 1 and re.search(r"\(\w+\)|\d", adjustment.text)
    if (letter := re.findall(r"\(\w\)", adjustment.text)) and named and letter[-1] in among[0].sentence.text:
        stretch = re.split(r"\(\w\)", among[0].sentence.text.split(letter[-1], 1)[1])[0]
        among = [test for test in among if test.text.rstrip(".")[-12:] in stretch]
    if not named:
        test, likeness = _likeliest(adjustment, among, judge)
        near = test.sentence.section == adjustment.sentence.section
        fits = likeness > _LEAST_LIKENESS or len(among) == 1 if near else likeness > _LEAST_FROM_AFAR
        among = [test] if fits else []
    return {test: AnyOf((test, Shown(adjustment.when, adjustment.sentence))) for test in among}


def replacements(adjustment: Adjustment, judge: Judges) -> dict[Test, Formula]:
    """What the adjustment puts in place of conditions; nothing if it is not clear which it means."""
    if not adjustment.earlier:
        return {}
    return _with_new_limit(adjustment, judge) if adjustment.is_limit else _waived(adjustment, judge)


def as_norm(adjustment: Adjustment) -> Norm:
    """An adjustment that fits no condition lays down an outcome of its own: "no booking is needed"."""
    mention = Mention(adjustment.segment, (), as_sentence(adjustment.text))
    return Norm(
        adjustment.segment, [adjustment.sentence], mention, conditions=[adjustment.when], overrides=True
    )


def replaced(formulas: Iterable[Formula], changes: dict[Test, Formula]) -> list[Formula]:
    def one(formula: Formula) -> Formula:
        if isinstance(formula, Test):
            return changes.get(formula, formula)
        if isinstance(formula, AnyOf | AllOf):
            return replace(formula, parts=tuple(map(one, formula.parts)))
        return Fails(one(formula.part)) if isinstance(formula, Fails) else formula

    return [one(formula) for formula in formulas]
