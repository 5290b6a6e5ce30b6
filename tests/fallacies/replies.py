"""A faulty text, and what an LLM might say of it."""

STEP = "Everyone I know buys this phone, so it must be the best."
TEXT = f"Thanks for asking. {STEP} It ships on Monday."
REWRITE = "Everyone I know buys this phone, so it is at least popular."
NONE = {"findings": []}


def finding(**changes):
    return {
        "quote": STEP,
        "premise": "Everyone I know buys this phone",
        "conclusion": "it must be the best",
        "why": "Sales do not show quality.",
        "kind": "ad_populum",
        "confidence": 0.9,
        "rewrite": None,
    } | changes


def reply(**changes):
    return {"findings": [finding(**changes)]}
