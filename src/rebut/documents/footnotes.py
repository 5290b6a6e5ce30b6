"""Match footnotes to the places that they are marked at."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rebut.documents.markers import NOTE_MARK, raised
from rebut.documents.passage import Passage

_MAX_REPEATS = 50  # of one note; it is repeated at each of its marks
_NOTE = re.compile(rf"({NOTE_MARK.pattern})[ .:)]*(?=[^\s*])")
_POWER = re.compile(r"(?<![A-Za-z])(?:[ckm]?m|ft|yd)$")
_PRODUCT = re.compile(r"\w\*+\w| \*+ ?\w")


class Footnotes:
    """A note is a paragraph that starts with a mark, such as ¹ or †, which stands in another as well.

    So are the items of a numbered list, if each number stands raised before it and has no other note.
    """

    def __init__(
        self, passages: Sequence[Passage], is_paragraph: Sequence[bool], numbers: Sequence[str]
    ) -> None:
        self._passages = passages
        self._marked: dict[int, dict[tuple[int, int], int]] = defaultdict(dict)  # a mark's span, and its note
        self._notes: dict[int, int] = {}  # where the words of each note start
        unmatched: dict[str, list[tuple[int, tuple[int, int]]]] = defaultdict(list)
        latest: dict[str, tuple[int, int]] = {}
        for at, passage in enumerate(passages):
            if is_paragraph[at] and (note := _NOTE.match(passage.text)):
                latest[note[1]] = at, note.end()
                self._tie(unmatched.pop(note[1], []), *latest[note[1]])
                continue
            for mark in _marks(passage.text):
                unmatched[mark[0]].append((at, mark.span()))
        for sign in unmatched.keys() & latest.keys():  # a mark may also come after its note
            self._tie(unmatched.pop(sign), *latest[sign])
        for run in reversed(_numbered_runs(passages, is_paragraph, numbers)):
            if all(unmatched.get(sign) and unmatched[sign][-1][0] < run[0][0] for _, sign, _ in run):
                for at, sign, start in run:
                    self._tie(unmatched.pop(sign, []), at, start)

    def _tie(self, marks: Sequence[tuple[int, tuple[int, int]]], note: int, start: int) -> None:
        for at, span in marks if len(marks) <= _MAX_REPEATS else ():
            self._marked[at][span] = note
            self._notes[note] = start

    def is_note(self, at: int) -> bool:
        return at in self._notes

    def of(self, at: int) -> list[Passage]:
        """The notes that are marked in a passage, each still after its mark."""
        return [self._passages[note] for _, note in sorted(self._marked.get(at, {}).items())]

    def woven(self, at: int) -> Iterator[tuple[Passage, bool]]:
        """A passage without its marks, cut after each marked sentence, and between the cuts the notes."""
        passage, marks = self._passages[at], sorted(self._marked.get(at, {}).items())
        if not marks:
            yield passage, False
            return
        gone = {each for (start, end), _ in marks for each in range(start, end)}
        gone |= {end for (_, end), _ in marks if end + 1 in gone}  # the comma of "¹,²"
        gone |= {start - 1 for (start, _), _ in marks if passage.text[start - 1] == " "}
        kept = [each for each in range(len(passage.text)) if each not in gone]
        clean = Passage("".join(passage.text[each] for each in kept), tuple(kept))
        sentences, start = list(clean.sentences()), 0
        for following in [*sentences[1:], None]:
            limit = following.places[0] if following else len(passage.text)
            due = dict.fromkeys(note for (place, _), note in marks if place < limit)
            marks = [each for each in marks if each[0][0] >= limit]
            if due or following is None:
                end = clean.places.index(limit) if following else None
                yield clean.cut(start, end).strip().within(passage.places), False
                yield from ((self._passages[note].cut(self._notes[note]), True) for note in due)
                start = end or 0


def _numbered_runs(
    passages: Sequence[Passage], is_paragraph: Sequence[bool], numbers: Sequence[str]
) -> list[list[tuple[int, str, int]]]:
    """Each run of numbered passages: their places, their numbers raised, and where their words start."""
    runs: list[list[tuple[int, str, int]]] = []
    for at, passage in enumerate(passages):
        typed = re.match(r"(\d{1,2}|[ivx]{1,4}) (?=[A-Z])", passage.text) if is_paragraph[at] else None
        if typed or numbers[at].isdecimal():
            if not runs or runs[-1][-1][0] != at - 1:
                runs.append([])
            runs[-1].append((at, raised(typed[1] if typed else numbers[at]), typed.end() if typed else 0))
    return runs


def _marks(text: str) -> Iterator[re.Match[str]]:
    for mark in NOTE_MARK.finditer(text):
        start, end = mark.span()
        is_power = mark[0] in "²³" and _POWER.search(text, max(start - 2, 0), start)
        if start and not is_power and not _PRODUCT.match(text, start - 1, end + 2):
            yield mark
