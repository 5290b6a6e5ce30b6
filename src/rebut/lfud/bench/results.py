"""Every question put to a model, through the resumable runner, with what came of it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from rebut.lfud.bench.examinees import Examinee
from rebut.lfud.bench.replies import choice_in
from rebut.lfud.items import FEWEST_WORDS, Item, prompt_of, words_of
from rebut.lfud.kinds import Kind
from rebut.lfud.runs import Run
from rebut.lfud.sets import Stored

Outcome = Literal["right", "wrong", "unparsed", "unchanged", "emptied", "unjudged", "too_long", "failed"]
_LONGEST_PREAMBLE = 12  # words, as in "Here is the corrected sentence:"


class Judgement(Stored):
    judge: str
    by: Literal["person", "model"]
    reason: str = ""


class Result(Stored):
    """One question. `replies` and `choices` have an entry for each order of the options, the file's first."""

    format: Literal["rebut-lfud-result/1"] = "rebut-lfud-result/1"
    id: str
    task: int
    kind: Kind | None
    prompt: str
    answer: int | None
    outcome: Outcome
    replies: tuple[str, ...] = ()
    choices: tuple[int | None, ...] = ()  #: places in the file's order; null if unparsed
    judgement: Judgement | None = None
    error: str | None = None


def examine(items: Sequence[Item], examinee: Examinee, run: Run, orders: int = 1) -> list[Result]:
    """Ask each question with its options in up to `orders` orders. Rewrites are not judged yet."""
    forms = [[item.rotated(turn) for turn in range(min(orders, len(item.options) or 1))] for item in items]
    asked = list(dict.fromkeys(form for each in forms for form in each))
    if examinee.batch_size > 1:
        asked.sort(key=lambda item: (item.task, len(prompt_of(item))))
    tasks = [list(group) for _, group in groupby(asked, lambda item: item.task)]
    size = examinee.batch_size
    batches = [task[start : start + size] for task in tasks for start in range(0, len(task), size)]
    replies: dict[Item, str | None] = {}
    errors: dict[Item, str] = {}
    for done in run.each("Asking", batches, examinee.replies, _prompts, jobs=examinee.jobs):
        if done.error:
            errors |= dict.fromkeys(done.row, done.error)
        else:
            replies |= zip(done.row, done.result, strict=True)
    return [_result(each, replies, errors) for each in forms]


def _prompts(batch: Sequence[Item]) -> list[str]:
    return [prompt_of(item) for item in batch]


def _result(forms: Sequence[Item], replies: dict[Item, str | None], errors: dict[Item, str]) -> Result:
    item = forms[0]
    blank = Result(
        id=item.id,
        task=item.task,
        kind=item.kind,
        prompt=prompt_of(item),
        answer=item.answer,
        outcome="failed",
    )
    if failures := [errors[form] for form in forms if form in errors]:
        return blank.model_copy(update={"error": failures[0]})
    said = tuple(
        text.encode(errors="replace").decode() for form in forms if (text := replies[form]) is not None
    )
    if len(said) < len(forms):
        return blank.model_copy(update={"outcome": "too_long"})
    if not item.options:
        return blank.model_copy(update={"outcome": screened(said[0], item.sentence), "replies": said})
    places = (choice_in(reply, form) for reply, form in zip(said, forms, strict=True))
    choices = tuple(None if at is None else (at + turn) % len(item.options) for turn, at in enumerate(places))
    outcome = "unparsed" if choices[0] is None else "right" if choices[0] == item.answer else "wrong"
    return blank.model_copy(update={"outcome": outcome, "replies": said, "choices": choices})


def screened(rewrite: str, sentence: str) -> Outcome:
    """A rewrite that is the old sentence, or next to nothing, fails whatever a judge would say."""
    label, colon, rest = rewrite.partition(":")
    bare = words_of(rest if colon and len(words_of(label)) <= _LONGEST_PREAMBLE else rewrite)
    if words_of(sentence) in (words_of(rewrite), bare):
        return "unchanged"
    return "emptied" if len(words_of(rewrite)) < FEWEST_WORDS or not bare else "unjudged"
