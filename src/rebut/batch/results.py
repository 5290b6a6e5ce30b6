"""The result of each row, and what they add up to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rebut.checking.report import Reason, Report, Verdict, plain
from rebut.documents.document import Quote
from rebut.errors import InputError

SHOWN = 10  # sentences and errors in a summary
_EXAMPLES = 5  # rows named for each sentence
_TRACKED = 5000  # sentences; where each row has its own source there is no end of them


@dataclass(frozen=True)
class Result:
    """One row: it has a `report` or an `error`, never both."""

    id: Any
    columns: Mapping[str, Any]  #: the row as it was given
    report: Report | None = None
    error: str | None = None


@dataclass(frozen=True)
class Sentence:
    """A sentence of the source, how many answers it defeats, and the ids of the first few."""

    quote: Quote
    answers: int
    examples: tuple[Any, ...]


@dataclass(frozen=True)
class Batch:
    """What `check_many` found."""

    rows: int
    verdicts: dict[str, int]
    reasons: dict[str, int]  #: of the undecided rows
    errors: int
    reused: int  #: rows whose report came from an earlier run, or from an identical row
    sentences: tuple[Sentence, ...]  #: those that defeat most answers
    first_errors: tuple[tuple[Any, str], ...]  #: each with its row's id
    results: tuple[Result, ...] = field(default=(), repr=False)  #: empty if they were written to `output`

    def count(self, outcomes: str | Iterable[str]) -> int:
        """The rows with any of these verdicts or reasons, or "error". Undecided takes in defeated."""
        names = gate(outcomes)
        if Verdict.UNDECIDED in names:
            names = names - set(Reason) | {Verdict.DEFEATED}
        counts = {**self.verdicts, **self.reasons, "error": self.errors}
        return sum(counts.get(name, 0) for name in names)

    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON values."""
        summary = {name: plain(value) for name, value in vars(self).items() if name != "results"}
        return {"format": "rebut-batch-summary/1", **summary}


def gate(outcomes: str | Iterable[str]) -> set[str]:
    """The outcomes that fail a gate, from names that may be joined by commas."""
    joined = outcomes if isinstance(outcomes, str) else ",".join(outcomes)
    names = {name.strip() for name in joined.split(",")} - {""}
    known = [Verdict.DEFEATED, Verdict.UNDECIDED, "error", *Reason]
    if unknown := sorted(names.difference(known)):
        raise InputError(f"cannot fail on {unknown[0]!r}; choose from {', '.join(known)}")
    return names


class Tally:
    """Adds up results as they pass, in bounded memory."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._sentences: dict[tuple[str, str], Sentence] = {}
        self._errors: list[tuple[Any, str]] = []

    def add(self, result: Result, *, reused: bool) -> None:
        self._counts.update(rows=1, reused=int(reused))
        if (report := result.report) is None:
            self._counts["error"] += 1
            self._errors = [*self._errors, (result.id, result.error or "")][:SHOWN]
            return
        self._counts.update(filter(None, [report.verdict, report.reason]))
        defeated = (claim for claim in report.claims if claim.verdict is Verdict.DEFEATED)
        for key, quote in {(q.source, q.text): q for claim in defeated for q in claim.quotes[:1]}.items():
            known = self._sentences.get(key, Sentence(quote, 0, ()))
            self._sentences[key] = Sentence(
                known.quote, known.answers + 1, (*known.examples, result.id)[:_EXAMPLES]
            )
        if len(self._sentences) > 2 * _TRACKED:
            self._sentences = dict(self._ranked()[:_TRACKED])

    def _ranked(self) -> list[tuple[tuple[str, str], Sentence]]:
        return sorted(self._sentences.items(), key=lambda each: -each[1].answers)

    def batch(self, results: Iterable[Result] = ()) -> Batch:
        counts = self._counts
        return Batch(
            rows=counts["rows"],
            verdicts={verdict.value: counts[verdict] for verdict in Verdict},
            reasons={reason.value: counts[reason] for reason in Reason if counts[reason]},
            errors=counts["error"],
            reused=counts["reused"],
            sentences=tuple(sentence for _, sentence in self._ranked()[:SHOWN]),
            first_errors=tuple(self._errors),
            results=tuple(results),
        )


def place(quote: Quote) -> str:
    return ", ".join(
        filter(None, [quote.source, f"page {quote.page}" if quote.page else None, quote.heading])
    )
