"""Fitting the weights by which passages are ranked for a claim."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from rebut.readers.tuned.questions import PASSAGES, Effect
from training.tuned.claims import Labelled


def deciding(claim: Labelled) -> list[int]:
    return [at for at, effect in (claim.effects or {}).items() if effect is not Effect.IDLE]


def fit(claims: Sequence[Labelled]) -> list[float]:
    """Each deciding passage should outrank the others of its source. Only long sources need ranking."""
    chance, gaps = np.random.default_rng(0), []
    long = [each for each in claims if len(each.text.sentences) > 25 and deciding(each)]
    for each in (each for each in long[::3] if not each.held):
        features = each.text.index.features(each.claim.text, each.case)
        others = [at for at in (-features[:, :4].sum(1)).argsort()[:40] if at not in (each.effects or {})]
        gaps += [
            features[at] - features[other] for at in deciding(each) for other in chance.choice(others, 8)
        ]
    signs = chance.choice([-1, 1], len(gaps))
    model = LogisticRegression(fit_intercept=False, max_iter=500).fit(np.array(gaps) * signs[:, None], signs)
    weights = [round(float(each), 3) for each in model.coef_[0]]
    held = [each for each in long if each.held]
    for tokens in (200, PASSAGES, 400):
        shown = (c.text.index.fill(c.text.index.ranked(c.claim.text, c.case, weights), tokens) for c in held)
        found = np.mean([set(deciding(each)) <= set(ats) for each, ats in zip(held, shown, strict=True)])
        print(
            f"every deciding passage is within {tokens} tokens for {found:.1%} of {len(held)} held-out claims"
        )
    return weights
