"""Gather letters into words, leaving out those that cannot be seen and marking those that are struck."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rebut.documents.formats.pdf.drawing import WORD_GAP, Drawing
from rebut.documents.formats.pdf.ink import Ink
from rebut.documents.formats.pdf.page import Box, Letter
from rebut.documents.markdown.withdrawn import STROKE

_SMALLEST = 1.5  # points


@dataclass(frozen=True)
class Word(Box):
    letters: tuple[Letter, ...]
    spaced: bool  #: a space is drawn after it

    @property
    def text(self) -> str:
        return "".join(letter.text for letter in self.letters)


def words_of(drawing: Drawing, ink: Ink, quarters: int) -> list[Word]:
    """The words that run in one direction, placed on the page once it is turned to set them upright."""
    letters = (
        letter.moved(letter.turned(quarters), letter.text) if quarters else letter
        for letter in drawing.letters
        # Diagonal text is a watermark.
        if letter.quarters == quarters and abs((letter.angle + 45) % 90 - 45) < 11 and letter.size > _SMALLEST
    )
    words = [word for word in _gathered(letters) if _is_seen(word, ink, quarters)]
    covers = [(layer, box.turned(quarters)) for layer, box in drawing.covers]
    level = [rule for each in drawing.rules if (rule := each.turned(quarters)).width > max(rule.height, 1)]
    marked = [box.turned(quarters) for box in drawing.struck]
    return _with_strokes(list(_uppermost(words, covers)), level, marked)


def _word(letters: Sequence[Letter], spaced: bool) -> Word:
    largest = max(letters, key=lambda letter: letter.size)
    return Word(letters[0].left, largest.top, letters[-1].right, largest.bottom, tuple(letters), spaced)


def _gathered(letters: Iterable[Letter]) -> Iterator[Word]:
    own: list[Letter] = []
    for letter in letters:
        is_space = letter.text.isspace()
        if own and (is_space or not _adjoins(own[-1], letter)):
            yield _word(own, is_space and letter.text != WORD_GAP)
            own = []
        if not is_space:
            own.append(letter)
    if own:
        yield _word(own, False)


def _adjoins(last: Letter, letter: Letter) -> bool:
    is_near = last.left - 0.1 * last.size < letter.left < last.right + 0.15 * last.size
    return is_near and last.is_level_with(letter) and not (last.is_typed or letter.is_typed)


def _is_seen(word: Word, ink: Ink, quarters: int) -> bool:
    if not ink.paper.holds(*word.turned(-quarters).middle):
        return False
    # pdfium may lack a font to draw other scripts with, so only Latin text is looked for.
    if word.letters[0].is_typed or not re.search(r"[A-Za-z0-9]", word.text):
        return True
    body = Box(word.left, word.top + 0.25 * word.height, word.right, word.bottom - 0.25 * word.height)
    return not ink.is_blank(body.turned(-quarters))


def _uppermost(words: Sequence[Word], covers: Sequence[tuple[int, Box]]) -> Iterator[Word]:
    """Leaves out a word that is printed twice to look bold, or painted out and written over."""
    printed: dict[str, list[Word]] = {}
    for word in words:
        layer, (x, y) = word.letters[0].layer, word.middle
        twins = printed.setdefault(word.text, [])
        reach = min(0.15 * word.height, 0.4 * word.width)
        if any(
            abs(word.left - each.left) < reach and abs(word.top - each.top) < reach for each in twins[-200:]
        ):
            continue
        over = [(above, box) for above, box in covers if above > layer and box.holds(x, y)]
        if over and any(
            each.letters[0].layer > above and box.holds(*each.middle) and _collide(word, each)
            for above, box in over[:3]
            for each in words
        ):
            continue
        twins.append(word)
        yield word


def _collide(word: Word, other: Word) -> bool:
    return word.is_level_with(other) and word.shared_width(other) > 0.3 * min(word.width, other.width)


def _with_strokes(words: list[Word], rules: Sequence[Box], marked: Sequence[Box]) -> list[Word]:
    """Each struck letter gets a combining stroke. It keeps its place until the lines have been joined."""
    rows: dict[int, list[int]] = {}
    for at, word in enumerate(words):
        for row in range(int(word.top), int(word.bottom) + 1):
            rows.setdefault(row, []).append(at)
    for stroke in (*rules, *marked):
        y = stroke.middle[1]
        # An underline lies at 0.8 of a word's height or lower.
        crossed = [
            at
            for at in rows.get(int(y), ())
            if 0.22 < (y - words[at].top) / words[at].height < 0.72 and words[at].shared_width(stroke) > 0
        ]
        if crossed and not _is_behind([words[at] for at in crossed], stroke):
            for at in crossed:
                letters = [_struck(letter, stroke) for letter in words[at].letters]
                words[at] = _word(letters, words[at].spaced)
    return words


def _is_behind(crossed: Sequence[Word], stroke: Box) -> bool:
    """A rule across the page with a title set on it, as in "——— Fees ———"."""
    left, right = min(word.left for word in crossed), max(word.right for word in crossed)
    return min(left - stroke.left, stroke.right - right) > 3 * crossed[0].height


def _struck(letter: Letter, stroke: Box) -> Letter:
    if STROKE in letter.text or not stroke.left - 0.1 < letter.middle[0] < stroke.right + 0.1:
        return letter
    return letter.moved(letter, "".join(sign + STROKE for sign in letter.text))
