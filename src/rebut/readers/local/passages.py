"""Test an assertion against the source's own sentences, where it needs no rule."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rebut.readers.local import judges
from rebut.readers.local.assertions import Assertion
from rebut.readers.local.catalogue import Catalogue, Statement
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import alike, in_unit_of, is_among, number
from rebut.readers.local.wording import is_negative, stems

_PINNED, _COVERING, _WIDEST = 4, 6, 10  # sentences
_SUPPORTED, _CONTRADICTED = 0.35, 0.9
#: How sure the model must be of a text, up to each share of its words that the premise lacks. It doubts what
#: joins several sentences, and believes what is common knowledge.
_BARS = ((0.2, 0.05), (0.5, _SUPPORTED), (1.0, 0.9))
#: What may follow a bound that describes. With a verb still to come, it says which things are meant.
_ENDS = re.compile(r"(?:[ /]\w+)?(?: (?:an?|per|each) \w+)?\W*$")
_ON_TOPIC, _CLOSE = 0.3, 0.55


@dataclass(frozen=True)
class Finding:
    supporting: tuple[Statement, ...] = ()
    opposing: tuple[Statement, ...] = ()
    confidence: float = 1.0


def retrieve(
    text: str, catalogue: Catalogue, evidence: Evidence, judge: Judges
) -> list[tuple[Statement, float]]:
    """The source's sentences that are most like a text, likest first. The case tells what "it" is."""
    likeness = catalogue.statement_vectors @ judge.embed([text])[0]
    scores = likeness + 0.5 * evidence.likeness(catalogue.statement_vectors) * bool(evidence.assertions)
    return [
        (catalogue.statements[at], float(likeness[at]))
        for at in np.argsort(-scores, kind="stable")[: 4 * _WIDEST]
    ]


def _premise(statements: Sequence[Statement]) -> str:
    ordered = sorted(statements, key=lambda each: (each.quote.source, each.quote.span))
    return " ".join(each.text for each in ordered)


def _has_its_figures(text: str, premise: str) -> bool:
    """The model takes 999 million for 67 million, so every figure is looked for in code."""
    written = (
        each
        for each in figures(text)
        if any(letter.isdigit() for letter in text[each.start : each.end]) or (each.kind and each.value != 1)
    )
    return all(is_among(each, premise) or text[each.start : each.end] in premise for each in written)


def _words(text: str) -> set[str]:
    return stems(text) | set(re.findall(r"\d+", text))


def _windows(text: str, found: Sequence[Statement]) -> list[tuple[Statement, ...]]:
    """What to read in turn: the likest sentence, then a few that hold the text's words, then many."""
    covering = list(found[:2])
    wanted = _words(text) - _words(_premise(covering))
    while len(covering) < _COVERING:
        best = max(found, key=lambda each: len(wanted & _words(each.text)))
        if not wanted & _words(best.text):
            break
        covering.append(best)
        wanted -= _words(best.text)
    widest = list(dict.fromkeys([*covering, *found]))[:_WIDEST]
    return list(dict.fromkeys(map(tuple, (found[:1], covering, widest))))


def _is_borne_out(text: str, premise: str, entails: float, contradicts: float) -> bool:
    own = _words(text)
    novel = len(own - _words(premise))
    bar = next(bar for share, bar in _BARS if novel <= share * len(own))
    return entails > max(bar, min(contradicts, _SUPPORTED)) and _has_its_figures(text, premise)


def _lays_down(text: str) -> bool:
    """In a rule, a bound is a threshold, and not a loose way to give one figure."""
    return any(cue(name).search(text) for name in ("conditional", "required", "recommended", "permitted"))


def _is_counted_alike(time: Figure, text: str, other: Figure) -> bool:
    """Neither a month nor a working day is a fixed number of days."""
    return time.unit == other.unit and not re.search(r"business|working", text[time.start : time.end])


def _pinned(text: str, statements: Sequence[Statement], judge: Judges) -> Finding | None:
    """ "Over 5 million" against a source's "5.3 million". The model ties the figure, and code compares it."""
    loose = [
        each for each in figures(text) if each.bound in ("<", ">") and each.kind not in ("date", "clock")
    ]
    if len(loose) != 1 or is_negative(text) or not _ENDS.match(text, loose[0].end):
        return None
    [bound] = loose
    exact = [
        (each, figure)
        for each in statements
        for figure in figures(each.text)
        if alike(figure, bound) and not figure.bound and figure.per == bound.per
        if figure.kind != "time" or _is_counted_alike(figure, each.text, bound)
    ][:_WIDEST]
    if any(figure.bound and alike(figure, bound) for each in statements for figure in figures(each.text)):
        return None  # the source speaks in limits too
    pairs = [
        (each.text, f"{text[: bound.start]}{each.text[figure.start : figure.end]}{text[bound.end :]}")
        for each, figure in exact
    ]
    tied = [
        (each, in_unit_of(figure, bound) - number(bound), float(chance))
        for (each, figure), pair, chance in zip(exact, pairs, judge.nli.judge(pairs)[:, 0], strict=True)
        if chance > _CONTRADICTED and _has_its_figures(pair[1], each.text)
    ]
    sides = {gap < 0 if bound.bound == "<" else gap > 0 for _, gap, _ in tied}
    if len(sides) != 1:
        return None
    statement, _, chance = tied[0]
    return Finding((statement,), (), chance) if sides.pop() else Finding((), (statement,), chance)


def weigh(
    assertion: Assertion, text: str, found: Sequence[tuple[Statement, float]], case: str, judge: Judges
) -> Finding:
    """What these sentences, read with what the case states, say of `text`."""
    if assertion.cited and any(each.passage for each, _ in found):
        found = [pair for pair in found if pair[0].passage in assertion.cited]
    if not found or (max(likeness for _, likeness in found) < _ON_TOPIC and not case):
        return Finding()
    facts = [each for each, _ in found[:_PINNED] if not _lays_down(each.text)]
    if not _lays_down(text) and (pinned := _pinned(text, facts, judge)):
        return pinned
    close = [each for each, likeness in found[:2] if likeness > _CLOSE]
    denials = [
        each
        for each in close
        if is_negative(each.text) != is_negative(text) or _has_other_figures(text, each.text)
    ]
    for window in _windows(text, [each for each, _ in found]):
        premise = f"{_premise(window)} {case}".strip()
        entails, _, contradicts = map(float, judge.nli.judge([(premise, text)])[0])
        if _is_borne_out(text, premise, entails, contradicts):
            disputing = _disputing(denials if len(close) > 1 else (), text, judge)
            return Finding(window[:_COVERING], disputing, entails)
        if contradicts > _CONTRADICTED and (len(window) > 1 or case or len(found) == 1):
            # Sentences that are alike ("fold the left side", "fold the right") confuse the model together.
            for each, (alone, _, _) in zip(
                window[:3], judge.nli.judge([(each.text, text) for each in window[:3]]), strict=True
            ):
                if alone > _CONTRADICTED and _has_its_figures(text, each.text):
                    return Finding((each,), _disputing(denials, text, judge), float(alone))
            if opposing := _disputing(close or window[:1] * bool(case), text, judge, case):
                return Finding((), opposing, contradicts)
    return Finding()


def _has_other_figures(text: str, statement: str) -> bool:
    kinds = {each.kind for each in figures(statement)}
    return any(each.kind in kinds and not is_among(each, statement) for each in figures(text))


def _disputing(
    statements: Sequence[Statement], text: str, judge: Judges, case: str = ""
) -> tuple[Statement, ...]:
    """The model calls unrelated statements contradictory, so the outcome judge has to agree."""
    contradicts = judge.nli.judge([(f"{each.text} {case}".strip(), text) for each in statements])[:, 2]
    suspects = [each for each, chance in zip(statements, contradicts, strict=True) if chance > _CONTRADICTED]
    unrelated = judge.outcomes([judges.outcome_question(each.text, text) for each in suspects])[
        :, judges.UNRELATED
    ]
    return tuple(
        each
        for each, chance in zip(suspects, unrelated, strict=True)
        if chance < 0.5 or _has_other_figures(text, each.text)
    )
