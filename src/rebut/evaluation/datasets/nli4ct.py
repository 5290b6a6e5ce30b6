"""NLI4CT: a statement about one section of one or two clinical trial reports."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import Field

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Record, Text, json_object, locate, parsed, text_of
from rebut.evaluation.rows import Label, Row


class Statement(Record):
    section: Text = Field(alias="Section_id")
    primary: Text = Field(alias="Primary_id", pattern=r"^\w+$")
    secondary: str = Field("", alias="Secondary_id", pattern=r"^\w*$")
    text: Text = Field(alias="Statement")
    label: Literal["Entailment", "Contradiction"] = Field(alias="Label")


def read(path: Path) -> Iterator[Row]:
    """From the published zip, its dev split; or any split's file beside the unpacked `CT json`."""
    file = locate(path, "dev.json", "training_data.zip")
    if not zipfile.is_zipfile(file):
        yield from _rows(file.parent, file.name)
        return
    try:
        with zipfile.ZipFile(file) as archive:
            yield from _rows(zipfile.Path(archive), "dev.json")
    except (zipfile.BadZipFile, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"{file}: the archive is damaged: {error}") from None


def _rows(folder: Path | zipfile.Path, split: str) -> Iterator[Row]:
    for name, row in json_object(_text(folder / split), Statement, folder / split).items():
        trials = {"Primary": row.primary} | ({"Secondary": row.secondary} if row.secondary else {})
        source = "\n\n".join(
            f"# {role} trial: {row.section}\n\n{_section(folder / 'CT json' / f'{trial}.json', row.section)}"
            for role, trial in trials.items()
        )
        expected = Label.CONFIRMED if row.label == "Entailment" else Label.NOT_CONFIRMED
        yield Row(name, row.primary, source, "", row.text, expected, (row.section.lower().replace(" ", "_"),))


def _section(file: Path | zipfile.Path, section: str) -> str:
    report = parsed(_text(file), Record, file)
    lines = report.get(section) if isinstance(report, dict) else None
    if not isinstance(lines, list):
        raise InputError(f"{file}: the report has no section {section!r}")
    # The reports indent the items under each subheading.
    marked = (
        f"- {line.strip()}" if line.startswith(" ") else f"\n{line.strip()}" for line in map(str, lines)
    )
    return "\n".join(marked).strip()


def _text(file: Path | zipfile.Path) -> str:
    if not file.exists():
        raise InputError(f"{file}: no such file")
    return text_of(file) if isinstance(file, Path) else file.read_text(encoding="utf-8-sig")
