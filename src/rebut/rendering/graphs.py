"""Boxes as an indented tree, a Graphviz DOT graph or a Mermaid flowchart."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator

from rebut.rendering.boxes import Box, parents

_WIDTH = 60
#: A name and a fill for each standing. Every box also starts with a mark, so colour is never needed.
_STYLES = {True: ("stands", "#dcf2e1"), False: ("falls", "#fbe0de"), None: ("open", "#fdf1cf")}
# A colon with no space after it can start one of Mermaid's icons or styles.
_MERMAID_SYNTAX = re.compile(r"""["#$%&*<>\\`|]|:(?! )|(?<!\w)_|_(?!\w)""")


def indented(boxes: Iterable[Box]) -> str:
    run = list(boxes)
    above = list(parents([box.depth for box in run]))
    last_child = {parent: place for place, parent in enumerate(above)}
    margins: list[str] = []
    lines = []
    for place, (box, parent) in enumerate(zip(run, above, strict=True)):
        if parent is None:
            lines += ["", box.lines[0]]
            margins.append("")
        else:
            branch, margin = ("└─ ", "   ") if last_child[parent] == place else ("├─ ", "│  ")
            lines.append(f"{margins[parent]}{branch}{box.lines[0]}" + (f"  [{box.link}]" if box.link else ""))
            margins.append(margins[parent] + margin)
        lines += [f"{margins[place]}{'│' if place in last_child else ' '}   {each}" for each in box.lines[1:]]
    return "\n".join(lines[1:])


def dot(boxes: Iterable[Box]) -> str:
    """Each arrow points from a box to its parent, which is drawn above it."""
    lines = ["digraph rebut {", "  rankdir=BT;", '  node [shape=box, style="rounded,filled"];']
    for place, box, parent in _numbered(boxes):
        # Graphviz refuses a very long string, but joins several.
        label = " + ".join(rf'"{_dot_text(line)}\l"' for line in _wrapped(box.lines))
        lines.append(f'  n{place} [label={label}, fillcolor="{_STYLES[box.holds][1]}"];')
        if parent is not None:
            link = " + ".join(rf'" {_dot_text(line)}\l"' for line in _wrapped([box.link]))
            lines.append(f"  n{place} -> n{parent} [label={link}];")
    return "\n".join([*lines, "}"])


def mermaid(boxes: Iterable[Box]) -> str:
    lines = ["flowchart BT"]
    for place, box, parent in _numbered(boxes):
        lines.append(f'  n{place}["{_mermaid_text(box.lines)}"]:::{_STYLES[box.holds][0]}')
        if parent is not None:
            link = f'|"{_mermaid_text([box.link])}"|' if box.link else ""
            lines.append(f"  n{place} -->{link} n{parent}")
    return "\n".join(
        [*lines, *(f"  classDef {name} fill:{fill},color:#000" for name, fill in _STYLES.values())]
    )


def _numbered(boxes: Iterable[Box]) -> Iterator[tuple[int, Box, int | None]]:
    run = list(boxes)
    return zip(range(len(run)), run, parents([box.depth for box in run]), strict=True)


def _wrapped(lines: Iterable[str]) -> list[str]:
    return [part for line in lines for part in textwrap.wrap(line, _WIDTH, break_on_hyphens=False) or [""]]


def _dot_text(line: str) -> str:
    return line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _mermaid_text(lines: Iterable[str]) -> str:
    return "<br/>".join(_MERMAID_SYNTAX.sub(lambda sign: f"#{ord(sign[0])};", line) for line in lines)
