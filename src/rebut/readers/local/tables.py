"""Read each cell of a table as a norm, whose conditions are its row and, in a grid, its column."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from rebut.discourse.units import Segment
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.readers.local import wording
from rebut.readers.local.figures import figures
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import Formula, Norm, Test, any_of
from rebut.readers.local.outcomes import Mention

_YES = re.compile(r"yes|y|✓|✔", re.I)
_NO = re.compile(r"no|n|✗|✘|none|n/a|[-–—]", re.I)


def _with_unit(header: str, cell: str) -> str:
    """Move a unit that the header gives in brackets to the cell's last number."""
    unit = re.search(r"\(([^()]{1,12})\)$", header)
    found = figures(cell)
    if not unit or not found or found[-1].kind:
        return cell
    number = list(re.finditer(r"\d[\d,.]*", cell))[-1:]
    for each in number:
        joined = unit[1] + each.group() if unit[1] in "$£€" else f"{each.group()} {unit[1]}"
        return cell[: each.start()] + joined + cell[each.end() :]
    return cell


def _test(header: str, cell: str, row: Sentence) -> Test:
    if header and figures(cell):
        return Test(wording.as_sentence(f"the {header.lower()} is {cell[:1].lower()}{cell[1:]}"), row)
    named = header and len(cell.split()) <= 4 and not cue("auxiliary").search(f"{header} {cell}")
    return Test(
        wording.as_sentence(f"the {header.lower()} is {cell}" if named else wording.phrase(cell)), row, True
    )


def _kind(cells: Sequence[str]) -> str:
    kinds = [figure.kind for cell in cells for figure in figures(cell)[:1]]
    if kinds:
        return max(sorted(set(kinds)), key=kinds.count)
    return "answer" if all(_YES.fullmatch(cell) or _NO.fullmatch(cell) for cell in cells) else "text"


def _grid(headers: Sequence[str], columns: Sequence[Sequence[str]], outcomes: Sequence[int]) -> list[int]:
    """Columns that give the same thing for different cases, such as a price under each zone."""
    named = {at: {word.lower() for word in cue("attribute").findall(headers[at])} for at in outcomes}
    by_kind = [list(run) for _, run in groupby(outcomes, lambda at: (_kind(columns[at]), named[at]))]
    return next(
        (run for run in by_kind if len(run) > 1 and _kind(columns[run[0]]) not in ("answer", "text")), []
    )


def _wording(header: str, cell: str, topic: str) -> str:
    if _YES.fullmatch(cell) or _NO.fullmatch(cell):
        return wording.as_sentence(f"there is {'' if _YES.fullmatch(cell) else 'no '}{header.lower()}")
    if topic:
        return wording.as_sentence(f"{topic.rstrip(':.')}{'' if topic.endswith(' is') else ':'} {cell}")
    return wording.as_sentence(f"the {header.lower()} is {cell}" if figures(cell) else f"{header}: {cell}")


def _table(header: Sentence, rows: Sequence[Segment]) -> Iterator[Norm]:
    raw = [cell.text for cell in header.cells]
    headers = [re.sub(r" ?\([^()]{1,12}\)$", "", text) for text in raw]
    padded = [[cell.text for cell in row.sentence.cells] + [""] * len(raw) for row in rows]
    columns = [[_with_unit(text, row[at]) for row in padded] for at, text in enumerate(raw)]
    keys = 1
    while keys < len(raw) - 1 and len(set(zip(*columns[:keys], strict=True))) < len(rows):
        keys += 1
    # A column of ranges beside the rows' names says when each name applies.
    ranged = keys < len(raw) - 1 and all(any(each.bound for each in figures(cell)) for cell in columns[keys])
    ranged = (
        ranged
        and len(
            {figures(cell)[0].bound for cell in columns[keys]}
            | {len(figures(cell)) for cell in columns[keys]}
        )
        > 2
    )
    outcomes = list(range(keys + ranged, len(raw)))
    grid = _grid(headers, columns, outcomes)
    lead = header.stem.text if header.stem and header.stem.kind is not Kind.HEADING else ""
    attribute = cue("attribute").search(headers[grid[0]]) if grid else None
    attribute = attribute or cue("attribute").search(lead)
    topic = f"The {attribute.group().lower()} is" if attribute else lead or "The price is"
    first: dict[int, tuple[Norm, bool]] = {}
    for at, row in enumerate(rows):
        tests: list[Formula] = [
            _test(headers[key], columns[key][at], row.sentence) for key in range(keys + ranged)
        ]
        tests = [*tests[:-2], any_of(tests[-2:])] if ranged else tests
        for column in (column for column in outcomes if columns[column][at]):
            cell, group = columns[column][at], grid[0] if column in grid else column
            mention = Mention(row, (), _wording(headers[column], cell, topic if column in grid else ""), cell)
            norm = Norm(row, [row.sentence], mention, conditions=list(tests), is_cell=True)
            if column in grid:
                norm.conditions.append(
                    Test(wording.as_sentence(wording.phrase(headers[column])), header, True)
                )
            model, given = first.setdefault(group, (norm, _is_given(cell)))
            if _kind(columns[column]) != "text" and model is not norm:
                norm.echoes = (model, _is_given(cell) == given)
            yield norm


def _is_given(cell: str) -> bool:
    return bool(figures(cell)) or not (_NO.fullmatch(cell) or wording.is_free(cell))


def table_norms(segments: Sequence[Segment]) -> dict[Sentence, list[Norm]]:
    tables: list[tuple[Sentence, list[Segment]]] = []
    for segment in segments:
        if segment.sentence.kind is Kind.HEADER_ROW:
            tables.append((segment.sentence, []))
        elif segment.sentence.kind is Kind.ROW and tables:
            tables[-1][1].append(segment)
    found: dict[Sentence, list[Norm]] = {}
    for norm in (norm for header, rows in tables if rows for norm in _table(header, rows)):
        found.setdefault(norm.sentence, []).append(norm)
    return found
