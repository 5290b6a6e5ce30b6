"""What `rebut query` prints: the answers, as text or as JSON, and the trees behind them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from rebut.logic import Result
from rebut.rendering.boxes import Box, parents, positions, visible
from rebut.rendering.graphs import indented

FORMAT = "rebut-query/1"
MOST_BOXES_PRINTED = 100


def answers_text(answers: Sequence[str], boxes: Iterable[Box]) -> str:
    """Every answer, and then as much of the trees as a person would read."""
    shown = list(islice(boxes, MOST_BOXES_PRINTED + 1))
    parts = ["\n".join(map(visible, answers)), indented(shown[:MOST_BOXES_PRINTED])]
    if len(shown) > MOST_BOXES_PRINTED:
        parts.append(f"… only the first {MOST_BOXES_PRINTED} nodes are shown; --json has them all")
    return "\n\n".join(filter(None, parts))


def result_record(result: Result, semantics: str) -> dict[str, Any]:
    """The nodes are flat, since a tree can be deeper than JSON readers allow."""
    run = list(positions(result, semantics))
    nodes = [
        {
            "parent": parent,
            "conclusion": str(each.argument.conclusion),
            "status": each.status,
            "defeat": each.defeat,
            "point": each.point and str(each.point),
            "rules": list(map(str, each.argument.rules)),
            "facts": list(map(str, each.argument.facts)),
        }
        for each, parent in zip(run, parents([each.depth for each in run]), strict=True)
    ]
    return {
        "literal": str(result.literal),
        "bindings": dict(result.bindings),
        "answer": result.answer,
        "nodes": nodes,
    }
