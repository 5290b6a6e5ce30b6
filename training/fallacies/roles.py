"""The head that tells premises from conclusions, trained on the marks in the corpus."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from rebut.fallacies.anatomy import CONCLUSION, NEITHER, PREMISE, dissect, pooled, role_inputs, words_of
from rebut.fallacies.finding import Kind
from rebut.fallacies.parts import Part, Span, overlap
from rebut.fallacies.weights import Weights
from rebut.models.nli import TokenStates
from training.fallacies.examples import Example

Marked = tuple[Example, Part, TokenStates]


def fit(marked: Sequence[Marked]) -> dict[str, np.ndarray]:
    inputs = np.concatenate(
        [pooled(role_inputs(states), states, words_of(part)) for _, part, states in marked]
    )
    roles = [_role(example, part.place(word)) for example, part, _ in marked for word in words_of(part)]
    model = LogisticRegression(C=0.003, tol=1e-3).fit(inputs, roles)
    return {"roles.states": model.coef_.T, "roles.bias": model.intercept_}


def report(marked: Sequence[Marked], weights: Weights, lower: np.ndarray) -> str:
    """How often a marked premise or conclusion is matched. `lower` gives a token's guilt for each kind."""
    hits: dict[str, list[bool]] = {"premise": [], "conclusion": []}
    for example, part, states in marked:
        if example.kind:
            guilt = role_inputs(states)[:, -len(lower) :] @ lower[:, list(Kind).index(example.kind)]
            step = dissect(part, states, guilt, weights)
            for name, spans in (("premise", example.premises), ("conclusion", example.conclusions)):
                found = getattr(step, name)
                hits[name] += [bool(found) and _matches(part.place(found), spans[0])] if spans else []
    return ", ".join(f"{name}: {np.mean(each):.0%} of {len(each)}" for name, each in hits.items())


def _role(example: Example, word: Span) -> int:
    marks = ((PREMISE, example.premises), (CONCLUSION, example.conclusions))
    return next((role for role, spans in marks if any(overlap(word, span) for span in spans)), NEITHER)


def _matches(one: Span, other: Span) -> bool:
    return overlap(one, other) >= 0.7 * max(one[1] - one[0], other[1] - other[0])
