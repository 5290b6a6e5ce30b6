"""Make a statement incompatible with itself: swap one attribute for its opposite, or negate it."""

from __future__ import annotations

import re
from collections.abc import Iterator

_OPPOSITES = (
    "increase/decrease increases/decreases increased/decreased higher/lower more/less better/worse "
    "longer/shorter larger/smaller older/younger superior/inferior positive/negative safe/unsafe "
    "effective/ineffective improves/worsens improved/worsened legal/illegal possible/impossible "
    "inside/outside indoors/outdoors sitting/standing sits/stands happy/sad young/old black/white red/blue"
)
_SWAPS = {a: b for pair in _OPPOSITES.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
_VERB = re.compile(r"\b(is|are|was|were|will)( not)?\b(?= \w)")
_NEGATIVE = re.compile(r"\b(no|not|never|none|nothing|nobody|neither|cannot)\b|n['’]t\b", re.I)
#: Under these, a swap or a "not" need not contradict the statement: "some are" and "some are not".
_LOOSE = re.compile(r"\b(may|might|can|could|some|many|any|if|whether|further|future|or)\b", re.I)


def incompatible(statement: str) -> Iterator[str]:
    """Each variant that cannot be true together with `statement`."""
    negations = len(_NEGATIVE.findall(statement))
    if _LOOSE.search(statement) or negations > 1:
        return
    if not negations:
        for word in re.finditer(r"\w+(?![\w-])", statement):
            if word[0] in _SWAPS:
                changed = statement[: word.start()] + _SWAPS[word[0]] + statement[word.end() :]
                yield re.sub(
                    rf"\ban? (?={_SWAPS[word[0]]}\b)",
                    "an " if _SWAPS[word[0]][0] in "aeiou" else "a ",
                    changed,
                )
    verb = _VERB.search(statement)
    if verb and bool(verb[2]) == bool(negations):
        yield statement[: verb.end(1)] + ("" if negations else " not") + statement[verb.end() :]
