"""The five tasks of each sentence, from a pool of templates, with shuffled options."""

from __future__ import annotations

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from rebut.lfud.items import NO, YES
from rebut.lfud.kinds import Kind, definition_of, name_of
from rebut.lfud.sets import Entry, Question
from rebut.lfud.splits import rank

DISTRACTORS = 3  # in task 2


def ask(
    task: int, sentence: str, kind: Kind | None, options: Sequence[str], seed: int, **parts: str
) -> Question:
    """The right option comes first. Every draw rests on the seed and this sentence alone."""
    pool, key = _templates()[str(task)], f"{task}:{sentence}"
    about = {"name": name_of(kind), "definition": definition_of(kind)} if kind else {}
    stem = pool[int.from_bytes(rank(key, seed)) % len(pool)].format(sentence=sentence, **about, **parts)
    shuffled = tuple(sorted(options, key=lambda option: rank(f"{key}:{option}", seed)))
    answer = shuffled.index(options[0]) if options else None
    return Question(task=task, question=stem, options=shuffled, answer=answer)


def identification(sentence: str, *, valid: bool, seed: int) -> Question:
    return ask(1, sentence, None, (NO, YES) if valid else (YES, NO), seed)


def classification(
    sentence: str, kind: Kind, others: Sequence[tuple[str, Kind]], seed: int
) -> Question | None:
    """The wrong options are each of another kind. None if `others` has too few kinds."""
    drawn = sorted(others, key=lambda other: rank(f"{sentence}:{other[0]}", seed))
    one_each = {its: text for text, its in drawn if its is not kind}
    wrong = list(one_each.values())[:DISTRACTORS]
    return ask(2, sentence, kind, [sentence, *wrong], seed) if len(wrong) == DISTRACTORS else None


def with_questions(entries: Sequence[Entry]) -> list[Entry]:
    """Task 2 quotes only sentences of the same proposition, so a split by proposition cannot leak."""
    fallacies = defaultdict(list)
    for entry in entries:
        if entry.kind:
            fallacies[entry.proposition.text].append((entry.sentence, entry.kind))
    return [
        entry.model_copy(update={"questions": _questions(entry, fallacies[entry.proposition.text])})
        for entry in entries
    ]


def _questions(entry: Entry, others: Sequence[tuple[str, Kind]]) -> tuple[Question, ...]:
    sentence, kind, parts, seed = entry.sentence, entry.kind, entry.parts, entry.seed
    first = identification(sentence, valid=kind is None, seed=seed)
    if not (kind and parts):
        return (first,)
    rest = (
        classification(sentence, kind, others, seed),
        ask(3, sentence, kind, (parts.conclusion, parts.other_conclusion), seed, premise=parts.premise),
        ask(4, sentence, kind, (parts.premise, parts.other_premise), seed, conclusion=parts.conclusion),
        ask(5, sentence, kind, (), seed),
    )
    return (first, *filter(None, rest))


@cache
def _templates() -> dict[str, list[str]]:
    return tomllib.loads(files("rebut.lfud").joinpath("templates.toml").read_text("utf-8"))
