"""The fallacy sets, each read in its upstream format, with its labels put under the thirteen kinds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import AliasChoices, Field

from rebut.errors import InputError
from rebut.evaluation.datasets import ragtruth
from rebut.evaluation.datasets.files import Record, Text, json_rows, locate, table_rows
from rebut.evaluation.rows import Label
from rebut.fallacies.finding import Kind

_NARROWER = {
    Kind.FAULTY_GENERALIZATION: ("hasty generalization", "slippery slope"),
    Kind.FALSE_CAUSALITY: ("causal oversimplification",),
    Kind.AD_POPULUM: ("appeal to majority",),
    Kind.AD_HOMINEM: ("guilt by association", "tu quoque"),
    Kind.DEDUCTIVE_FALLACY: ("fallacy of logic", "false analogy", "fallacy of division"),
    Kind.APPEAL_TO_EMOTION: tuple(
        f"appeal to {feeling}" for feeling in ("anger", "fear", "pity", "positive emotion", "ridicule")
    ),
    Kind.FALLACY_OF_EXTENSION: ("straw man",),
    Kind.FALLACY_OF_RELEVANCE: ("appeal to worse problems", "appeal to nature"),
    Kind.FALLACY_OF_CREDIBILITY: (
        "appeal to authority",
        "appeal to (false) authority",
        "appeal to tradition",
    ),
    Kind.INTENTIONAL_FALLACY: ("intentional",),
}
_KINDS = {name: kind for kind in Kind for name in (kind.replace("_", " "), *_NARROWER.get(kind, ()))}
_SOUND = ("none", "nothing", "to clean")  # the last is a note of MAFALDA's annotators
_UNNAMED = "miscellaneous"


@dataclass(frozen=True)
class Sample:
    """A labelled text."""

    id: str
    source_id: str  #: texts that share it are not independent: they are split and resampled together
    text: str
    fallacious: bool
    kinds: tuple[Kind, ...] = ()  #: any of these is right
    spans: tuple[tuple[int, int], ...] = ()  #: where the fallacies stand, if the set says
    tags: tuple[str, ...] = ()


class LogicRow(Record):
    source_article: str
    updated_label: Text = Field(validation_alias=AliasChoices("updated_label", "logical_fallacies"))


class Comment(Record):
    id: Text
    comment: str
    fallacy: Text


class Article(Record):
    id: Text
    comments: list[Comment]


class Annotated(Record):
    text: str
    labels: list[tuple[int, int, str]]


def logic(path: Path) -> Iterator[Sample]:
    file = locate(path, "edu_test.csv", "edu_dev.csv")
    for number, row in enumerate(table_rows(file, LogicRow), 1):
        yield _sample(f"{file}, row {number}", number, number, row.source_article, [row.updated_label])


def cocolofa(path: Path) -> Iterator[Sample]:
    for place, article in json_rows(locate(path, "test.json", "dev.json"), Article):
        for each in article.comments:
            yield _sample(f"{place}, comment {each.id}", each.id, article.id, each.comment, [each.fallacy])


def mafalda(path: Path) -> Iterator[Sample]:
    rows = json_rows(locate(path, "gold_standard_dataset.jsonl"), Annotated)
    for number, (place, row) in enumerate(rows, 1):
        spans = [(start, end) for start, end, label in row.labels if _plain(label) not in _SOUND]
        yield _sample(place, number, number, row.text, [label for _, _, label in row.labels], spans)


def ragtruth_sound(path: Path) -> Iterator[Sample]:
    """RAGTruth's unmarked answers, which stand for ordinary, sound ones. Nobody labelled their reasoning."""
    for row in ragtruth.read(path):
        if row.expected is Label.CONFIRMED:
            yield Sample(row.id, row.source_id, row.answer_text, fallacious=False, tags=row.tags)


READ: dict[str, Callable[[Path], Iterable[Sample]]] = {
    "logic": logic,
    "cocolofa": cocolofa,
    "mafalda": mafalda,
    "ragtruth_sound": ragtruth_sound,
}


def canonical(name: str) -> str | None:
    """Our spelling of a fallacy set's name, or None if it is not one."""
    return next((known for known in READ if known == re.sub(r"[- ]", "_", name.lower())), None)


def load(name: str, path: Path) -> list[Sample]:
    """Every text of a set. `path` is its file, or the folder that holds it."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not (samples := list(READ[name](path))):
        raise InputError(f"{path}: holds no row that {name} can use")
    return samples


def _sample(
    place: str,
    name: object,
    source: object,
    text: str,
    labels: list[str],
    spans: Iterable[tuple[int, int]] = (),
) -> Sample:
    faults = list(dict.fromkeys(label for label in map(_plain, labels) if label not in _SOUND))
    if unknown := [label for label in faults if label not in (*_KINDS, _UNNAMED)]:
        raise InputError(f"{place}: {unknown[0][:40]!r} is not a fallacy that this set is known to have")
    kinds = tuple(dict.fromkeys(_KINDS[label] for label in faults if label in _KINDS))
    tags = tuple(label.replace(" ", "_") for label in faults) or ("none",)
    return Sample(str(name), str(source), text, bool(faults), kinds, tuple(spans), tags)


def _plain(label: str) -> str:
    return " ".join(label.lower().replace("_", " ").split())
