"""Read each cell of a table as a norm, whose conditions are its row and, in a grid, its column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from rebut.discourse.units import Segment
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.readers.local import wording
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import Formula, Norm, Test, any_of
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.outcomes import Mention

_YES = re.compile(r"yes|y|always|✓|✔", re.I)
_NO = re.compile(r"no|n|never|✗|✘|none|n/a|[-–—]", re.I)
_QUALIFIED = re.compile(
    r"(?:(?:yes|allowed|permitted)\W+)?(?:but )?(?:only )?(?:(?:if|when|provided)(?: that)? (?P<clause>.+?)"
    r"|(?P<phrase>(?:with|after|on|for|in|by|during|from) .+?))(?: only)?\)?",
    re.I,
)
_BRACKETS = re.compile(r" ?\(([^()]{1,30})\)$")
_RATE = re.compile(r",? ?\b(per \w[\w ]*)$", re.I)


def _with_unit(header: str, cell: str) -> str:
    """Move a unit that the header gives in brackets to the cell's last number."""
    unit = _RATE.sub("", found[1]) if (found := _BRACKETS.search(header)) else ""
    if not unit or not figures(cell) or figures(cell)[-1].kind:
        return cell
    number = list(re.finditer(r"\d[\d,.]*", cell))[-1:]
    for each in number:
        joined = unit + each.group() if unit in "$£€" else f"{each.group()} {unit}"
        return cell[: each.start()] + joined + cell[each.end() :]
    return cell


def _plain(header: str) -> str:
    """A header without its unit. A rate in the brackets stays: "Price (£ per night)" is "Price per night"."""
    found = _BRACKETS.search(header)
    rate = _RATE.search(found[1]) if found else None
    return (header[: found.start()] if found else header).rstrip("?") + (f" {rate[1]}" if rate else "")


def _test(header: str, cell: str, row: Sentence) -> Test:
    if header and figures(cell):
        return Test(wording.as_sentence(f"the {header.lower()} is {cell[:1].lower()}{cell[1:]}"), row)
    named = header and len(cell.split()) <= 4 and not cue("auxiliary").search(f"{header} {cell}")
    return Test(
        wording.as_sentence(f"the {header.lower()} is {cell}" if named else wording.phrase(cell)), row, True
    )


def _answer(cell: str) -> bool | None:
    return True if _YES.fullmatch(cell) else False if _NO.fullmatch(cell) else None


def _proviso(cell: str, row: Sentence) -> Test | None:
    """The condition of a cell that says yes on terms: "only if sealed", "with a manager's approval"."""
    found = _QUALIFIED.fullmatch(cell)
    if not found:
        return None
    text = found["clause"] or wording.phrase(found["phrase"])
    is_clause = found["phrase"] or cue("subject").match(text) or cue("auxiliary").search(text)
    return Test(wording.as_sentence(text if is_clause else f"it is {text}"), row)


def _kind(cells: Sequence[str]) -> str:
    answers = [cell for cell in cells if _answer(cell) is not None]
    if answers and all(cell in answers or not cell or _QUALIFIED.fullmatch(cell) for cell in cells):
        return "answer"
    kinds = [figure.kind for cell in cells for figure in figures(cell)[:1]]
    return max(sorted(set(kinds)), key=kinds.count) if kinds else "text"


def _affirmed(header: str, *, yes: bool) -> str:
    """What "yes" or "no" says under a header."""
    text, no = header[:1].lower() + header[1:], "" if yes else "not "
    first, _, rest = text.partition(" ")
    if cue("auxiliary").fullmatch(first):
        return f"it {first} {no}{rest}".replace("can not", "cannot")
    *subject, last = text.split() or [""]
    if re.search(r"[a-z]{3}(?:ed|able|ible)$", last):
        verb = "are" if subject and subject[-1].endswith("s") else "is"
        return f"{' '.join(subject) or 'it'} {verb} {no}{last}"
    return f"there is {'' if yes else 'no '}{header.lower()}"


def _wording(header: str, cell: str) -> str:
    if (answer := _answer(cell)) is not None:
        return wording.as_sentence(_affirmed(header, yes=answer))
    if not figures(cell):
        return wording.as_sentence(f"{header}: {cell}")
    if cue("auxiliary").match(header):
        return wording.as_sentence(f"it {header.lower()} {cell}")
    if header.split()[-1:] and cue("preposition").fullmatch(header.split()[-1]):
        return wording.as_sentence(f"{header} {cell}")
    return wording.as_sentence(f"the {header.lower()} is {cell}")


@dataclass(frozen=True, eq=False)
class Table:
    header: Sentence
    rows: list[Sentence]

    @cached_property
    def headers(self) -> list[str]:
        return [_plain(cell.text) for cell in self.header.cells]

    @cached_property
    def columns(self) -> list[list[str]]:
        raw = [cell.text for cell in self.header.cells]
        padded = [[cell.text for cell in row.cells] + [""] * len(raw) for row in self.rows]
        return [[_with_unit(text, row[at]) for row in padded] for at, text in enumerate(raw)]

    @cached_property
    def _kinds(self) -> list[str]:
        return [_kind(cells) for cells in self.columns]

    @cached_property
    def _keys(self) -> int:
        """How many columns it takes to tell the rows apart."""
        keys = 1
        while keys < len(self.headers) - 1 and len(set(zip(*self.columns[:keys], strict=True))) < len(
            self.rows
        ):
            keys += 1
        return keys

    @cached_property
    def _is_ranged(self) -> bool:
        """A column of ranges beside the rows' names says when each name applies."""
        found = (
            [figures(cell) for cell in self.columns[self._keys]] if self._keys < len(self.headers) - 1 else []
        )
        if not found or not all(any(each.bound for each in cell) for cell in found):
            return False
        return len({cell[0].bound for cell in found} | {len(cell) for cell in found}) > 2

    @cached_property
    def outcomes(self) -> list[int]:
        return list(range(self._keys + self._is_ranged, len(self.headers)))

    @cached_property
    def grid(self) -> list[int]:
        """Columns that give the same thing for different cases, such as a price under each zone."""

        def sort(at: int) -> tuple[str, set[str]]:
            named = (
                word
                for name in ("attribute", "least", "most")
                for word in cue(name).findall(self.headers[at])
            )
            return self._kinds[at], {word.lower() for word in named}

        runs = ((kind, list(run)) for (kind, _), run in groupby(self.outcomes, sort))
        return next((run for kind, run in runs if len(run) > 1 and kind not in ("answer", "text")), [])

    def tests(self, at: int) -> list[Formula]:
        """What puts a case in a row."""
        keys = range(self._keys + self._is_ranged)
        found: list[Formula] = [
            _test(self.headers[key], self.columns[key][at], self.rows[at]) for key in keys
        ]
        return [*found[:-2], any_of(found[-2:])] if self._is_ranged else found

    @cached_property
    def _topic(self) -> str:
        """What a grid's cells are: what its headers share, or else what the words above it name."""
        stem, headers = self.header.stem, [self.headers[at] for at in self.grid]
        lead = stem.text if stem and stem.kind is not Kind.HEADING else ""
        shared = re.match(r"(.+?) (?:on|for|in|at) ", headers[0])
        if shared and all(each.startswith(shared.group()) for each in headers):
            return f"The {shared[1].lower()} is"
        named = cue("attribute").search(headers[0]) or cue("attribute").search(lead)
        named = named or cue("price").search(stem.text if stem else "")
        return (
            f"The {named.group().lower().removesuffix('s')} is"
            if named
            else f"{lead.rstrip(':.')}:"
            if lead
            else "The price is"
        )

    def _norm(self, row: Segment, at: int, column: int) -> Norm:
        header, cell, tests = self.headers[column], self.columns[column][at], self.tests(at)
        proviso = _proviso(cell, row.sentence) if self._kinds[column] == "answer" else None
        text = _wording(header, "yes" if proviso else cell)
        if column in self.grid:
            rate = _RATE.search(header)
            label = header[: rate.start()] if rate else header
            if limit := next((each for each in figures(label) if each.bound), None):
                label = (
                    label[limit.start :]
                    if cue("attribute").fullmatch(label[: limit.start].strip())
                    else label
                )
            if label:
                tests.append(Test(wording.as_sentence(wording.phrase(label)), self.header, True))
            if _answer(cell) is None:
                text = wording.as_sentence(
                    f"{self._topic} {cell} {rate[1].lower() if rate and figures(cell) else ''}"
                )
        mention = Mention(row, (), text, "yes" if proviso else cell)
        return Norm(row, [row.sentence], mention, conditions=[*tests, *filter(None, [proviso])], is_cell=True)

    def norms(self, rows: Sequence[Segment]) -> Iterator[Norm]:
        first: dict[int, tuple[Norm, bool]] = {}
        for at, row in enumerate(rows):
            for column in (column for column in self.outcomes if self.columns[column][at]):
                norm, given = self._norm(row, at, column), _is_given(self.columns[column][at])
                model, model_given = first.setdefault(
                    self.grid[0] if column in self.grid else column, (norm, given)
                )
                if self._kinds[column] != "text" and model is not norm:
                    norm.echoes = (model, given == model_given)
                yield norm


def _is_given(cell: str) -> bool:
    return bool(figures(cell) or _QUALIFIED.fullmatch(cell)) or not (
        _NO.fullmatch(cell) or wording.is_free(cell)
    )


def tables(sentences: Iterable[Sentence]) -> list[Table]:
    found: list[Table] = []
    for sentence in sentences:
        if sentence.kind is Kind.HEADER_ROW:
            found.append(Table(sentence, []))
        elif sentence.kind is Kind.ROW and found:
            found[-1].rows.append(sentence)
    return [each for each in found if each.rows]


def table_norms(segments: Sequence[Segment]) -> dict[Sentence, list[Norm]]:
    of = {segment.sentence: segment for segment in segments if segment.sentence.cells}
    found: dict[Sentence, list[Norm]] = {}
    for table in tables(of):
        for norm in table.norms([of[row] for row in table.rows]):
            found.setdefault(norm.sentence, []).append(norm)
    return found
