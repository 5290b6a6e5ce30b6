"""Cases from files: a `.cases` file, a saved report, or the JSON Lines that `rebut batch` writes."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rebut.authoring.cases import HEADER, SavedCase, as_claim, parse_cases, result_of
from rebut.checking.report import Report
from rebut.documents.files import read_text
from rebut.errors import InputError, ProgramError
from rebut.policy.case import CaseProgram
from rebut.policy.policy import Policy
from rebut.storage import write_atomically

if TYPE_CHECKING:
    from rebut.readers.llm.trials import Trial

REPORT_SUFFIXES = (".json", ".jsonl")
_GENERATED = "% Generated: each result is what the policy said at the time. Correct any that is wrong."
_TRIED = "% Written by an LLM from the source alone. If one fails, either it or a rule is wrong."


def load_cases(path: Path) -> list[SavedCase]:
    if path.suffix.lower() == ".json":
        return [_from_report(Report.load(path), path.stem, path, 1)]
    if path.suffix.lower() == ".jsonl":
        return list(_from_batch(path))
    return parse_cases(read_text(path), str(path))


def cases_beside(policy: Path) -> list[SavedCase]:
    path = policy.with_suffix(".cases")
    return load_cases(path) if path.is_file() else []


def append_cases(path: Path, cases: Sequence[SavedCase], note: str = _GENERATED) -> None:
    """What the file already holds stays as it is."""
    old = read_text(path) if path.exists() else ""
    new = "\n\n".join(["" if old.strip() else str(HEADER), note, *map(str, cases)]) + "\n"
    write_atomically(path, old.rstrip() + new.replace("\n", "\r\n" if "\r\n" in old else "\n"), private=False)


def save_trials(policy: Path, trials: Sequence[Trial]) -> None:
    """Add the cases that compiling wrote to the file beside the policy, unless it has them already."""
    known = {str(each) for each in cases_beside(policy)}
    cases = (
        SavedCase(each.name, CaseProgram(Policy(), each.facts, (as_claim(each.result),)), ("confirmed",))
        for each in trials
    )
    if new := [each for each in cases if str(each) not in known]:
        append_cases(policy.with_suffix(".cases"), new, _TRIED)


def _from_batch(path: Path) -> Iterator[SavedCase]:
    """Rows that failed have no report, and so are no cases."""
    try:
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                row = _row(line, f"{path}, line {number}")
                if row.get("report"):
                    report = Report.from_dict(row["report"], place=f"{path}, line {number}")
                    yield _from_report(report, str(row.get("id", number)), path, number)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def _row(line: bytes, place: str) -> dict[str, Any]:
    if not line.strip():
        return {}
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError(f"{place}: not JSON") from None
    if not isinstance(row, dict) or not row.keys() & {"report", "error"}:
        raise InputError(
            f"{place}: not a row of `rebut batch`; for cases in English, use `rebut eval policies`"
        )
    return row


def _from_report(report: Report, name: str, path: Path, line: int) -> SavedCase:
    try:
        program = CaseProgram.parse(report.program)
    except ProgramError as error:
        raise InputError(f"{path}, line {line}: in the report's program, {error}") from None
    if len(program.claims) != len(report.claims):
        raise InputError(f"{path}, line {line}: the report's claims are not those of its program")
    expected = tuple(map(result_of, report.claims))
    return SavedCase(name, replace(program, policy=Policy()), expected, str(path), line, from_report=True)
