"""eSNLI_Halluc, rebuilt from e-SNLI. The explanations are left out: they state the label."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, locate, table_rows, text_of, validated
from rebut.evaluation.datasets.injection import incompatible
from rebut.evaluation.datasets.pairs import Pair, balanced, differ_in_one_place, sentence, words
from rebut.evaluation.rows import Row

_QUESTION = "What does the picture show?"


class Inference(Record):
    label: str = Field(alias="gold_label", pattern=r"^(entailment|neutral|contradiction|-)$")
    premise: str = Field(alias="Sentence1")
    hypothesis: str = Field(alias="Sentence2")


def build(path: Path, seed: int) -> Iterator[Row]:
    by_premise: dict[str, dict[str, list[str]]] = {}
    for row in _inferences(locate(path, "esnli_dev.csv", "s1.dev")):
        by_premise.setdefault(sentence(row.premise), {}).setdefault(row.label, []).append(row.hypothesis)
    numbered = enumerate(by_premise.items(), 1)
    return balanced((pair for n, entry in numbered for pair in _pairs(str(n), *entry)), 500, seed)


def _pairs(name: str, premise: str, hypotheses: dict[str, list[str]]) -> Iterator[Pair]:
    """The twin of an entailed hypothesis is a contradicted one that differs in one place, or its opposite."""
    for right in hypotheses.get("entailment", ()):
        near = (each for each in hypotheses.get("contradiction", ()) if differ_in_one_place(right, each))
        # If the premise has both "sitting" and "standing", swapping them need not make a caption false.
        swapped = (
            each
            for each in incompatible(right)
            if not (set(words(each)) - set(words(right))) & set(words(premise))
        )
        for wrong in (*near, *swapped):
            yield Pair(name, name, premise, _QUESTION, sentence(right), sentence(wrong))


def _inferences(file: Path) -> Iterator[Inference]:
    if file.stem != "s1":
        yield from table_rows(file, Inference)
        return
    labels, hypotheses = file.with_stem("labels"), file.with_stem("s2")
    columns = [text_of(each).splitlines() for each in (labels, file, hypotheses)]
    if len({len(column) for column in columns}) > 1:
        raise InputError(f"{file}, {hypotheses.name} and {labels.name} differ in their number of lines")
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        fields = dict(zip(("gold_label", "Sentence1", "Sentence2"), cells, strict=True))
        yield validated(Inference, fields, f"{labels}, line {number}")
