"""MedHalluc, rebuilt: 300 rows from PubMedQA's abstracts and 700 from MedQA's vignettes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, json_object, json_rows, locate, text_of
from rebut.evaluation.datasets.injection import incompatible
from rebut.evaluation.datasets.pairs import Pair, balanced
from rebut.evaluation.rows import Row

#: How a vignette states a measurement, the question, the answer's wording, and the step between its bounds.
_MEASUREMENTS = (
    (r"^An? (\d+)-year-old", "How old is the patient?", "The patient is {} {} years old.", 10),
    (r"pulse (?:is |of )?(\d+)/min", "What is the pulse?", "The patient's pulse is {} {}/min.", 10),
    (
        r"respirations (?:are |of )?(\d+)/min",
        "How fast is the patient breathing?",
        "The patient takes {} {} breaths a minute.",
        5,
    ),
)


class Abstract(Record):
    question: Text = Field(alias="QUESTION")
    contexts: list[str] = Field(alias="CONTEXTS")
    conclusion: Text = Field(alias="LONG_ANSWER")


class Vignette(Record):
    question: Text


def build(path: Path, seed: int) -> Iterator[Row]:
    if not path.is_dir():
        raise InputError(f"{path}: med_halluc takes the folder that holds both MedQA and PubMedQA")
    pubmedqa = locate(path, "ori_pqal.json", "*/ori_pqal.json")
    medqa = locate(path, "phrases_no_exclude_*.jsonl", "*/phrases_no_exclude_*.jsonl")
    yield from balanced(_conclusions(pubmedqa), 150, seed, "pubmedqa")
    yield from balanced(_findings(medqa), 350, seed, "medqa")


def _conclusions(file: Path) -> Iterator[Pair]:
    """The source is the abstract without its conclusion, and the answer is a sentence of that conclusion."""
    for item, row in json_object(text_of(file), Abstract, file).items():
        name, source = f"pubmedqa-{item}", "\n\n".join(row.contexts)
        for right in re.split(r"(?<=[a-z)]\.) (?=[A-Z])", row.conclusion)[:2]:
            for wrong in incompatible(right):
                yield Pair(name, name, source, row.question, right, wrong)


def _findings(file: Path) -> Iterator[Pair]:
    """No text in MedQA supports the exam's own answer, so the question asks for a finding of the vignette."""
    for number, (_, row) in enumerate(json_rows(file, Vignette), 1):
        vignette = row.question[: row.question.rfind(". ") + 1]
        for pattern, question, wording, step in _MEASUREMENTS:
            if len(found := re.findall(pattern, vignette)) != 1:
                continue
            value = int(found[0])
            bounds = [
                ("over", "under", (value - 1) // step * step),
                ("under", "over", (value // step + 1) * step),
            ]
            for true, false, bound in bounds:
                if bound > 0:
                    right, wrong = wording.format(true, bound), wording.format(false, bound)
                    yield Pair(f"medqa-{number}", f"medqa-{number}", vignette, question, right, wrong)
