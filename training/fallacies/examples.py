"""The texts that train the finder. The held-out part of each public set is never read here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rebut.evaluation.datasets.files import Record, table_rows
from rebut.evaluation.fallacies import datasets
from rebut.evaluation.rows import Part as Half
from rebut.evaluation.rows import part_of
from rebut.fallacies.finding import Kind
from rebut.fallacies.parts import Span

CORPUS = Path(__file__).parent / "corpus"
_MARKED = re.compile(r"\{([^{}]*)\}|\[([^][]*)\]")


@dataclass(frozen=True)
class Example:
    origin: str
    group: str  #: examples that share it stay in one fold
    text: str
    kind: Kind | None  #: None for a sound text
    premises: tuple[Span, ...] = ()
    conclusions: tuple[Span, ...] = ()


class LfudRow(Record):
    proposition: str
    sentence: str
    fallacy_type: str


def examples(data: Path) -> list[Example]:
    answers = [data / "ragtruth" / f"ragtruth_{task}.jsonl" for task in ("qa", "summary")]
    return [
        *_public("logic", datasets.logic(data / "logic" / "edu_train.csv")),
        *_public("cocolofa", _tuning(datasets.cocolofa(data / "cocolofa" / "dev.json"))),
        *(
            each
            for file in answers
            for each in _public("ragtruth", _tuning(datasets.ragtruth_sound(file))[::2])
        ),
        *(
            Example("lfud", row.proposition, row.sentence, Kind(row.fallacy_type.replace(" ", "_")))
            for row in table_rows(data / "lfud" / "LFUD.csv", LfudRow)
        ),
        *corpus(),
    ]


def corpus() -> Iterator[Example]:
    """A line `# KIND` labels those below it. Each is one text, with {its premise} and [its conclusion]."""
    for file in sorted(CORPUS.glob("*.txt")):
        kind = None
        for line in filter(None, file.read_text("utf-8").splitlines()):
            if line.startswith("# "):
                kind = None if line == "# none" else Kind(line[2:])
            else:
                yield _unmarked(line, kind)


def _unmarked(line: str, kind: Kind | None) -> Example:
    spans: dict[int | None, list[Span]] = {1: [], 2: []}
    for before, mark in enumerate(_MARKED.finditer(line)):
        spans[mark.lastindex].append((mark.start() - 2 * before, mark.end() - 2 * before - 2))
    text = _MARKED.sub(lambda mark: mark[0][1:-1], line)
    # A faulty text and its sound twin open alike.
    return Example("corpus", text[:24], text, kind, tuple(spans[1]), tuple(spans[2]))


def _tuning(samples: Iterable[datasets.Sample]) -> list[datasets.Sample]:
    return part_of(list(samples), Half.TUNING)


def _public(origin: str, samples: Iterable[datasets.Sample]) -> Iterator[Example]:
    return (Example(origin, each.source_id, each.text, next(iter(each.kinds), None)) for each in samples)
