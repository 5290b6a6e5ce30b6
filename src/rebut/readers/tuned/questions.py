"""The three questions that the reader puts to its model, beside parsing. Training asks them the same way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum

from rebut.language.figures import Figure
from rebut.language.quantities import figures
from rebut.models.tuned import WINDOW, Question, Tokenizer
from rebut.policy.records import Form, Modality
from rebut.readers.tuned.case.evidence import Line, pieces
from rebut.readers.tuned.comparing import beside_case, with_new_figures
from rebut.readers.tuned.source.index import Index

#: The most tokens of each part of a question.
CASE, PASSAGES, BEFORE, CONTEXT, WORDING = 150, 300, 40, 110, 90
_QUESTION = 40
_MARKS = {Form.HEADING: "#", Form.ITEM: "-", Form.ROW: "¶", Form.OPENING: "¶", Form.SENTENCE: ""}


class Effect(IntEnum):
    """What a passage does to a claim, in the case at hand."""

    BESIDE = 0
    SUPPORTS = 1
    REFUTES = 2
    WAITS = 3  #: it would settle the claim, but the case lacks a fact
    IDLE = 4  #: it is on the matter, but does not apply or is overridden


class Outlook(IntEnum):
    """The verdict that the model expects. It only ever casts doubt on the one that the rules give."""

    CONFIRMED = 0
    DEFEATED = 1
    MISSING_FACT = 2
    NOT_COVERED = 3


class Says(IntEnum):
    """What a case says of a condition."""

    YES = 0
    NO = 1
    NOTHING = 2
    POSSIBLY = 3


class Match(IntEnum):
    """What a claim says of an outcome."""

    ASSERTS = 0
    DENIES = 1
    EXCEEDS = 2  #: it asserts the outcome, and something more
    OTHER = 3


#: A claim's strength. The last two are "need not" and "must not", as `Claim.modality` has them.
FORCES = (
    None,
    Modality.REQUIRED,
    Modality.RECOMMENDED,
    Modality.PERMITTED,
    Modality.REQUIRED,
    Modality.FORBIDDEN,
)


@dataclass(frozen=True)
class Wording:
    """Words, with the sentence that they are part of or the words that come before them."""

    text: str
    context: str = ""


def of_passages(
    index: Index,
    wanted: Sequence[int],
    case: Sequence[Line],
    claim: Wording,
    tokenizer: Tokenizer,
    today: date | None = None,
    tokens: int = PASSAGES,
) -> tuple[Question, list[int]]:
    """What does each passage do to the claim? With the passages shown: each is a mark and its words."""
    given = [(line.text[each.start : each.end], each) for line in case for each in figures(line.text, today)]
    before = tokenizer.tail(claim.context, BEFORE)
    while True:
        shown = index.fill(wanted, tokens)
        passages: list[str] = []
        for last, at in zip([-1, *shown], shown, strict=False):
            mark = _MARKS[index.passages[at].form] or ("" if at == last + 1 else "…")
            passages += [mark, beside_case(index.texts[at], given)]
        texts = [*(index.texts[at] for at in shown), *(line.text for line in case)]
        question = (
            tuple(passages),
            ("Case:", *pieces(case)),
            (before,),
            (with_new_figures(claim.text, texts),),
        )
        excess = len(tokenizer.encode(question)[0]) - WINDOW
        if excess <= 0:
            return question, shown
        if not shown:
            return (*question[:3], (claim.text,)), shown
        tokens -= max(excess, 16)


def of_fact(case: Sequence[Line], condition: Wording, tokenizer: Tokenizer) -> Question:
    """Does the case show the condition, and which of its figures is the one that the condition is about?"""
    return (
        ("Fact:", *pieces(case)),
        (tokenizer.head(condition.context, CONTEXT),),
        (tokenizer.head(condition.text, WORDING),),
    )


def of_match(question: str, claim: Wording, outcome: Wording, tokenizer: Tokenizer) -> Question:
    """Does the claim, as a reply to the user's `question`, assert or deny the outcome, and how strongly?"""
    return (
        ("Match:", tokenizer.tail(question, _QUESTION), ">>", tokenizer.tail(claim.context, BEFORE // 2)),
        (claim.text,),
        (tokenizer.head(outcome.context, CONTEXT),),
        (tokenizer.head(outcome.text, WORDING),),
    )


def token_rows(text: str, figure: Figure, rows: slice, tokenizer: Tokenizer) -> slice:
    """The rows of a figure's tokens, given those of the text that it is in."""
    own = [
        at
        for at, (start, end) in enumerate(tokenizer.spans(text))
        if start < figure.end and figure.start < end
    ]
    return slice(rows.start + own[0], rows.start + own[-1] + 1) if own else rows
