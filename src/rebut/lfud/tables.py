"""The rows of a CSV file, however a spreadsheet saved it. A bad one is named by its line and field."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from rebut.batch.formats.records import HEADER_WITHIN, MAX_ROW_CHARACTERS
from rebut.errors import InputError

Row = TypeVar("Row", bound=BaseModel)


class Table:
    """`layout` is the first of `layouts` whose required fields are all columns."""

    def __init__(self, path: Path, text: str, layouts: Sequence[type[BaseModel]], expected: str) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
        self._path, self._lines = path, io.StringIO(text, newline="").readlines()
        nearest: list[tuple[float, int, list[str]]] = []
        for number, line in enumerate(islice(self._lines, HEADER_WITHIN), 1):
            for delimiter in ",;\t":
                names = [_key(cell.strip('"')) for cell in line[:10_000].strip().split(delimiter)]
                for layout in layouts:
                    wanted = [name for name, field in layout.model_fields.items() if field.is_required()]
                    if not (missing := [name for name in wanted if _key(name) not in names]):
                        self.layout, self._names, self._top, self._delimiter = (
                            layout,
                            names,
                            number,
                            delimiter,
                        )
                        return
                    nearest.append((len(missing) / len(wanted), number, missing))
        if nearest and (best := min(nearest))[0] < 0.5:
            raise InputError(f"{path}, line {best[1]}: the column `{best[2][0]}` is missing")
        raise InputError(
            f"{path}: {'is empty' if not text.strip() else 'has other columns'}; expected {expected}"
        )

    def rows(self, layout: type[Row]) -> Iterator[tuple[str, Row]]:
        """Each row, with the line where it starts."""
        reader = csv.reader(self._lines[self._top :], delimiter=self._delimiter, skipinitialspace=True)
        fields = {_key(name): name for name in layout.model_fields}
        if twice := [name for key, name in fields.items() if self._names.count(key) > 1]:
            raise InputError(f"{self._path}, line {self._top}: two columns are named `{twice[0]}`")
        while True:
            place = f"line {self._top + reader.line_num + 1}"
            try:
                cells = next(reader, None)
            except csv.Error as error:
                raise InputError(f"{self._path}, {place}: not CSV: {error}") from None
            if cells is None:
                return
            if not "".join(cells).strip() or [_key(cell) for cell in cells[:30]] == self._names:
                continue
            named = {
                fields[key]: cell.strip()
                for key, cell in zip(self._names, cells, strict=False)
                if key in fields
            }
            row = validated(layout, named, f"{self._path}, {place}")
            if "".join(cells[len(self._names) :]).strip():
                raise InputError(
                    f"{self._path}, {place}: more cells than columns; is a cell's quoting missing?"
                )
            yield place, row


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:200]).casefold()


def validated(layout: type[Row], value: object, place: str) -> Row:
    try:
        return layout.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    fault = first["msg"].removeprefix("Value error, ")
    problem = {
        "missing": "is missing",
        "string_pattern_mismatch": "is empty",
        "model_type": "is not an object with named fields",
        "extra_forbidden": "is not a field of this format",
    }.get(first["type"], f"is {str(first['input'])[:40]!r}: {fault[:1].lower()}{fault[1:]}")
    if not field:
        raise InputError(f"{place}: {fault if first['type'] == 'value_error' else f'this {problem}'}")
    raise InputError(f"{place}: `{field}` {problem}")
