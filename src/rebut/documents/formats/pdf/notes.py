"""Take footnotes off the foot of a page, so that they do not cut into a sentence that runs on."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from rebut.documents.formats.pdf.page import Line, Page
from rebut.documents.markers import NOTE_MARK, raised

_NUMBER = re.compile(r"""[\[(]?(\d{1,3})[\]).]? ?(?=[A-Z"“‘£$€])|([a-h]|[ivx]{1,4})[.)]? (?=[A-Z])""")


def without_footnotes(page: Page) -> tuple[Page, list[list[Line]]]:
    """The rest of a page, and the lines of each note. A note starts with its mark as the text has it."""
    marked: dict[str, Line] = {}
    for line in page.lines:
        for sign in NOTE_MARK.findall(line.text, 1):
            marked.setdefault(sign, line)
    rest: list[Line] = []
    notes: list[list[Line]] = []
    for line in page.lines:
        if first := _opening(line, marked):
            notes.append([first])
        elif notes and _goes_on(notes[-1][-1], line):
            notes[-1].append(line)
        else:
            rest.append(line)
    return replace(page, lines=tuple(rest)), notes


def _opening(line: Line, marked: Mapping[str, Line]) -> Line | None:
    """A number that is not raised starts a note only in smaller type. Otherwise it starts a clause."""
    mark, number = NOTE_MARK.match(line.text), _NUMBER.match(line.text + " Aa")
    found = mark or number
    if found is None or line.cell:
        return None
    sign = found[0] if mark else raised(found[1] or found[2])
    source = marked.get(sign, line)
    is_page_number = found.end() >= len(line.text) and line.left > source.left + 4 * line.size
    if source.top >= line.top or is_page_number or not (mark or line.size < 0.95 * source.size):
        return None
    return replace(line, text=f"{sign} {line.text[found.end() :].lstrip(' .)')}".strip())


def _goes_on(before: Line, line: Line) -> bool:
    is_beside = before.is_level_with(line) and 0 < line.left - before.right < 4 * line.size
    is_below = 0 < line.top - before.top < 1.6 * line.size and abs(line.size - before.size) < 0.5
    return not line.cell and (is_beside or (is_below and line.shared_width(before) > 0))
