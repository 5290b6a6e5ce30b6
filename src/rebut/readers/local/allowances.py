"""Limits that an outcome sets in its own words, as "may keep up to six hens" does."""

from __future__ import annotations

import re
from dataclasses import replace

from rebut.readers.local import wording
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import Exemption, Formula, Norm, Test
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import is_among

_CEILING = re.compile(r"up to|at most|(?:no|not) more than|a? ?maximum of", re.I)
_LESSER = re.compile(r"\b(?:less|fewer|shorter|smaller|lighter|lower|younger|earlier|before|below|under)\b")


def _only_figure(norm: Norm) -> Figure | None:
    mention = norm.mention
    found = figures(mention.text) if mention and mention.units else ()
    return found[0] if mention and len(found) == 1 and is_among(found[0], mention.words) else None


def _as_test(text: str, norm: Norm) -> Test:
    text = re.sub(r"\b(?:may|can|must|shall|should|needs? to) be\b", "are", text)
    text = re.sub(r"\b(?:must|shall|should)\b", "", cue("permitted").sub("", text))
    return Test(wording.as_sentence(text), norm.sentence)


def excess(norm: Norm) -> list[Exemption]:
    """Whoever "may keep up to six hens" may not keep more."""
    figure, text = _only_figure(norm), norm.mention.text if norm.mention else ""
    ceiling = _CEILING.match(text, figure.start) if figure and figure.bound == "<=" else None
    if not ceiling or not cue("permitted").search(text):
        return []
    more = f"{text[: ceiling.start()]}more than{text[ceiling.end() :]}"
    return [Exemption(_as_test(more, norm), [norm.sentence])]


def _bound_for(contrast: str) -> str:
    return "at least " if _LESSER.search(contrast.lower()) else "up to "


def directed(condition: Formula, contrast: str) -> Formula:
    """Whether "for 60 days" is a floor or a ceiling shows in what follows: "any less", or "after that"."""
    found = figures(condition.text) if isinstance(condition, Test) else ()
    if not isinstance(condition, Test) or len(found) != 1 or found[0].bound or found[0].kind != "time":
        return condition
    text, start = condition.text, found[0].start
    return replace(condition, text=f"{text[:start]}{_bound_for(contrast)}{text[start:]}")


def stated_limit(norm: Norm, contrast: str) -> Test | None:
    """The figure of "is kept for 60 days" as a limit, since the text goes on "after that" or "any less"."""
    figure = _only_figure(norm)
    if figure is None or norm.mention is None or (figure.kind in ("money", "share") and not figure.bound):
        return None
    text = norm.mention.text
    bound = "" if figure.bound else _bound_for(contrast)
    return _as_test(f"{text[: figure.start]}{bound}{text[figure.start :]}", norm)
