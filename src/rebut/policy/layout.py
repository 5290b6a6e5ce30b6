"""Saving a policy that was loaded: only the statements that were edited change, and no comment is lost."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence

from rebut.policy.header import POLICY
from rebut.policy.policy import Passage
from rebut.policy.records import Origin, Predicate, Priority, Quotation, Rule, Source, Table, Tool, Unread


def rewrite(
    layout: Sequence[Passage], sections: Sequence[Sequence[object]], write: Callable[[object], str]
) -> str:
    """The file that `layout` came from, holding the statements of `sections` instead of its own."""
    original = "".join(passage.before + passage.text for passage in layout)
    placed = [entry for section in sections for entry in _place(section, layout)]
    used = {index for _, index, _ in placed}
    dropped = [index for index in range(len(layout)) if index not in used]
    placed += [(index, index, POLICY if layout[index].statement == POLICY else None) for index in dropped]
    placed.sort(key=lambda entry: entry[0])
    if [(index, statement) for _, index, statement in placed] == list(enumerate(p.statement for p in layout)):
        return original
    newline = "\r\n" if "\r\n" in original else "\n"
    pieces = [] if layout[0].statement == POLICY else [f"{POLICY}{newline}"]
    for _, index, statement in placed:
        piece = _piece(None if index is None else layout[index], statement, write, newline)
        pieces.append(newline + piece if pieces and piece and piece[0] not in "\r\n" else piece)
    return "".join(pieces).strip("\r\n") + newline


def _piece(old: Passage | None, statement: object, write: Callable[[object], str], newline: str) -> str:
    if old is None:
        return f"\n\n{write(statement)}".replace("\n", newline)
    if old.statement == statement:
        return old.before + old.text
    lines = [*old.comments, *(write(statement).split("\n") if statement else ())]
    return old.before + newline.join(lines) if lines else old.before.rstrip()


def _place(statements: Sequence[object], layout: Sequence[Passage]) -> list[tuple[float, int | None, object]]:
    """For each statement of one kind: where it goes, and the passage that it replaces, if any."""
    if not statements:
        return []
    kind = type(statements[0])
    free = [index for index, passage in enumerate(layout) if isinstance(passage.statement, kind)]
    if free:
        position = free[0] - 0.5
    else:
        top = 0.25 if layout[0].statement == POLICY else -0.75
        position = top if kind in (Source, Origin, Predicate) else len(layout) - 1.25
    matched: list[int | None] = [None] * len(statements)
    for key in (lambda statement: statement, _identity):
        waiting: dict[object, deque[int]] = {}
        for index in sorted(set(free).difference(matched)):
            waiting.setdefault(key(layout[index].statement), deque()).append(index)
        for at, statement in enumerate(statements):
            if matched[at] is None and (queue := waiting.get(key(statement))):
                matched[at] = queue.popleft()
    placed = []
    for found, statement in zip(matched, statements, strict=True):
        position = position if found is None else max(position, found)
        placed.append((position, found, statement))
    return placed


def _identity(statement: object) -> object:
    """What stays the same when a statement is edited."""
    match statement:
        case Predicate(name) | Source(name) | Quotation(name) | Table(name) | Tool(name):
            return name
        case Rule(label, head):
            return label or (head.predicate,)
        case Priority(stronger, weaker, _, label):
            return label or frozenset((stronger, weaker))
        case Unread(quote):
            return quote.text
    return None
