"""Task 5 has no fixed answer, so a named model judges each rewrite, or people do in a spreadsheet."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator

from rebut.batch.formats.delimited import write_delimited
from rebut.errors import InputError, RebutError
from rebut.evaluation.datasets.files import Record, text_of
from rebut.lfud.bench.results import Judgement, Result
from rebut.lfud.items import Item, words_of
from rebut.lfud.kinds import definition_of, name_of
from rebut.lfud.runs import Remote, Run
from rebut.lfud.tables import Table
from rebut.readers.llm.prompting import line

_SPELLINGS = {"y": "yes", "true": "yes", "1": "yes", "n": "no", "false": "no", "0": "no"}


class Marking(BaseModel):
    reason: str
    no_fallacy: bool
    same_matter: bool


class _SheetRow(Record):
    sentence: str
    rewrite: str
    mended: Annotated[
        Literal["yes", "no", ""], BeforeValidator(lambda m: _SPELLINGS.get(m.lower(), m.lower()))
    ] = ""
    marker: str = ""


def by_model(items: Sequence[Item], results: Sequence[Result], judge: Remote, run: Run) -> list[Result]:
    told = files(__package__).joinpath("judge.md").read_text("utf-8")

    def shown(pair: tuple[Item, Result]) -> str:
        item, result = pair
        fallacy = item.kind and f"{name_of(item.kind)}: {definition_of(item.kind)}"
        return line(argument=item.sentence, fallacy=fallacy, rewrite=result.replies[0])

    def work(pair: tuple[Item, Result]) -> dict[str, Any]:
        return judge.fill(told, shown(pair), Marking, Marking.model_dump).value

    judged = {}
    for done in run.each("Judging", _waiting(items, results), work, lambda pair: [told, shown(pair)]):
        result = done.row[1]
        if done.error:
            judged[result.id] = result.model_copy(update={"error": done.error})
        else:
            mark = Marking.model_validate(done.result)
            judgement = Judgement(judge=judge.model, by="model", reason=mark.reason)
            judged[result.id] = _marked(result, mark.no_fallacy and mark.same_matter, judgement)
    return [judged.get(result.id, result) for result in results]


def by_people(items: Sequence[Item], results: Sequence[Result], sheet: Path) -> list[Result]:
    """Write the rewrites to `sheet` or, once it exists, read the marks in it. It is never written over."""
    waiting = _waiting(items, results)
    if not sheet.exists():
        if any(result.error for result in results if result.task == 5):
            return list(results)  # the run that mends those failures writes a whole sheet
        rows = [
            (item.id, item.kind and name_of(item.kind), item.sentence, result.replies[0], "", "")
            for item, result in waiting
        ]
        _save(sheet, [("id", "fallacy", "sentence", "rewrite", "mended", "marker"), *rows])
        return list(results)
    table = Table(sheet, text_of(sheet), [_SheetRow], "a sheet that `rebut lfud bench --sheet` wrote")
    marks = {(words_of(row.sentence), words_of(row.rewrite)): row for _, row in table.rows(_SheetRow)}
    judged = {}
    for item, result in waiting:
        if not (row := marks.get((words_of(item.sentence), words_of(result.replies[0])))):
            raise InputError(
                f"{sheet}: lacks this run's rewrite for {item.id}; name a new sheet for a new run"
            )
        if row.mended:
            judgement = Judgement(judge=row.marker or sheet.name, by="person")
            judged[result.id] = _marked(result, row.mended == "yes", judgement)
    return [judged.get(result.id, result) for result in results]


def _save(sheet: Path, rows: Sequence[Sequence[object]]) -> None:
    draft = sheet.with_name(f".{sheet.name}.tmp")
    try:
        write_delimited(draft, rows, ",")
        draft.replace(sheet)
    except OSError as error:
        raise RebutError(f"cannot write {sheet}: {error.strerror}") from error


def _waiting(items: Sequence[Item], results: Sequence[Result]) -> list[tuple[Item, Result]]:
    return [pair for pair in zip(items, results, strict=True) if pair[1].outcome == "unjudged"]


def _marked(result: Result, mended: bool, judgement: Judgement) -> Result:
    return result.model_copy(update={"outcome": "right" if mended else "wrong", "judgement": judgement})
