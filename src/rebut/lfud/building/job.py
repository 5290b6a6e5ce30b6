"""One build, from the sources of propositions to the entries of a set."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rebut.errors import InputError
from rebut.lfud.building import sentences
from rebut.lfud.building.propositions import Collector, listed, mix, passages, sample, unique
from rebut.lfud.questions import with_questions
from rebut.lfud.runs import Remote, Run
from rebut.lfud.sets import Entry


@dataclass(frozen=True)
class Origins:
    listing: Path | None = None
    documents: Sequence[Path] = ()
    limit: int | None = None  #: on those from the listing and the documents together
    generate: int = 0


@dataclass(frozen=True)
class Counts:
    propositions: int
    mix: dict[str, int]
    fallacies: int
    valid: int
    questions: dict[str, int]
    missing: list[str]  #: the sentences that the model did not write, each with the cause


def build(origins: Origins, chat: Remote, run: Run, seed: int = 0) -> tuple[list[Entry], Counts]:
    if not (origins.listing or origins.documents or origins.generate):
        raise InputError(
            "there are no propositions: give --propositions FILE, --documents PATH or --generate N"
        )
    texts = sample(listed(origins.listing), origins.limit, seed) if origins.listing else []
    pieces = sample(passages(origins.documents), origins.limit, seed, lambda piece: piece[1])
    collector = Collector(chat, run, seed)
    own = collector.describe(texts, origins.listing.name if origins.listing else "") + collector.extract(
        pieces
    )
    own = sample(unique(own), origins.limit, seed, lambda each: each.text)
    if not (propositions := own + collector.generate(origins.generate, own)):
        raise InputError(f"{chat.model} found no proposition in the documents")
    written, missing = sentences.write(propositions, chat, run, seed)
    entries = with_questions(written)
    tasks = Counter(f"task{each.task}" for entry in entries for each in entry.questions)
    valid = sum(entry.kind is None for entry in entries)
    used = unique(entry.proposition for entry in entries)
    return entries, Counts(len(used), mix(used), len(entries) - valid, valid, dict(tasks), missing)
