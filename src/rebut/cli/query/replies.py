"""A question, and the reply to it, whichever kind of file was asked."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import typer

from rebut.cli.options import print_json
from rebut.rendering import answers, graphs
from rebut.rendering.boxes import Box


@dataclass(frozen=True)
class Question:
    literal: str
    facts: list[str]
    criterion: str
    semantics: str


@dataclass(frozen=True)
class Reply:
    """The iterables are lazy, since each format needs only one of them."""

    answer: str | None
    lines: list[str]
    boxes: Iterable[Box] = ()
    records: Iterable[dict[str, Any]] = ()


def absent(name: str, arity: int, predicates: Iterable[tuple[str, int]]) -> str:
    arities = dict(sorted(predicates))
    if name in arities:
        return f"`{name}` takes {arities[name]} argument{'s' * (arities[name] != 1)}, not {arity}"
    close = get_close_matches(name, arities, n=1)
    return f"the file has no predicate `{name}`" + (f"; did you mean `{close[0]}`?" if close else "")


def show(question: Question, reply: Reply, output: str) -> None:

    if output == "json":
        asked = {"query": question.literal, "criterion": question.criterion, "semantics": question.semantics}
        found = {"answer": reply.answer, "results": list(reply.records)}
        print_json({"format": answers.FORMAT, **asked, **found})
    elif output == "text":
        typer.echo(answers.answers_text(reply.lines, reply.boxes))
    else:
        typer.echo((graphs.dot if output == "dot" else graphs.mermaid)(reply.boxes))
