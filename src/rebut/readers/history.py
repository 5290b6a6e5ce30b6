"""The records of a conversation. One that has grown since its last check costs only its new results."""

from __future__ import annotations

import hashlib
from dataclasses import replace
from itertools import accumulate

from rebut.documents.conversation import Conversation, Speaker, Turn
from rebut.policy.policy import Policy
from rebut.readers.records import Record, RecordReader

KEPT = 128  # conversations for each policy, in memory only


def read_history(policy: Policy, case: Conversation) -> tuple[RecordReader, Conversation]:
    """A reader that has read every tool's result, and the case with the results that it bound marked."""
    kept: dict[bytes, tuple[RecordReader, frozenset[int]]] = policy.memo.setdefault("histories", {})
    results = [turn for turn in case.turns if turn.speaker is Speaker.TOOL]
    marks = list(accumulate(results, _chained, initial=b""))
    earlier = ((count, found) for count in range(len(results), 0, -1) if (found := kept.get(marks[count])))
    done, (reader, matched) = next(earlier, (0, (RecordReader(policy), frozenset[int]())))
    if done < len(results):
        reader = reader.copy()
        for place, record in enumerate(map(Record.of, results[done:]), done):
            matched |= {place} if record and reader.read(record) else set()
        kept[marks[-1]] = reader, matched
        for oldest in list(kept)[:-KEPT]:
            kept.pop(oldest, None)  # another thread may have dropped it first
    marked = (replace(turn, bound=True) if place in matched else turn for place, turn in enumerate(results))
    turns = tuple(next(marked) if turn.speaker is Speaker.TOOL else turn for turn in case.turns)
    return reader.copy(), replace(case, turns=turns)


def _chained(mark: bytes, turn: Turn) -> bytes:
    return hashlib.sha256(mark + ascii((turn.source, turn.call, turn.text)).encode()).digest()
