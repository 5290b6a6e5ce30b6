"""A document as sentences, each knowing its section, its paragraph and the stem that its list hangs from."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rebut.documents.blocks import Block, Kind, blocks
from rebut.documents.document import Document
from rebut.documents.passage import Passage

_TITLE = re.compile(r"[^.!?;,]{1,80}")
_UNMARKED = 7  # the level of a title that is only a short line: below every marked heading


@dataclass(frozen=True, eq=False)
class Sentence:
    """A sentence, heading, list item or table row. Two sentences with the same words are not equal.

    `heading` is the one that it stands under. For a heading, that is the one a level up.
    """

    passage: Passage
    kind: Kind
    section: int
    paragraph: int
    clause: tuple[str, ...] = ()
    stem: Sentence | None = None
    heading: Sentence | None = None
    cells: tuple[Passage, ...] = ()

    @property
    def text(self) -> str:
        return self.passage.text


def _is_heading(block: Block, following: Block | None) -> bool:
    """A marked heading, or a line that does a heading's work: a bare title or a lone question."""
    text = block.passage.text
    if block.kind is not Kind.PARAGRAPH or following is None:
        return block.kind is Kind.HEADING
    if text.endswith("?"):
        return len(list(block.passage.sentences())) <= 2
    return bool(_TITLE.fullmatch(text)) and ":" not in text and len(text.split()) <= 6


def _level(block: Block, document: Document) -> int:
    if block.kind is not Kind.HEADING:
        return _UNMARKED
    start = block.passage.span[0]
    return document.text[max(0, start - 40) : start].rpartition("\n")[2].count("#") or 1


def outline(document: Document) -> list[Sentence]:
    sentences: list[Sentence] = []
    section, heading, lead = 0, None, None
    open_items: list[tuple[tuple[int, int], Sentence]] = []
    open_headings: list[tuple[int, Sentence]] = []
    found = blocks(document)
    for paragraph, (block, following) in enumerate(zip(found, [*found[1:], None], strict=False)):
        kind = Kind.HEADING if _is_heading(block, following) else block.kind
        stem = None
        clause: tuple[str, ...] = heading.clause if heading else ()
        if kind is Kind.HEADING:
            open_headings = [each for each in open_headings if each[0] < _level(block, document)]
            section, heading, clause = section + 1, open_headings[-1][1] if open_headings else None, ()
        if kind is Kind.ITEM:
            open_items = [item for item in open_items if item[0] < block.depth]
            stem = open_items[-1][1] if open_items else lead
            clause = open_items[-1][1].clause if open_items else clause
        elif block.cells:
            stem = lead
        clause += (block.marker,) if block.marker else ()
        whole = kind is Kind.HEADING or block.cells
        for passage in [block.passage] if whole else block.passage.sentences():
            sentences.append(Sentence(passage, kind, section, paragraph, clause, stem, heading, block.cells))
        if kind is Kind.ITEM:
            open_items.append((block.depth, sentences[-1]))
        elif not block.cells:
            open_items, lead = [], sentences[-1]
        if kind is Kind.HEADING:
            heading = sentences[-1]
            open_headings.append((_level(block, document), heading))
    return sentences
