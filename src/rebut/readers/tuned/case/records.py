"""A tool's JSON as lines of words, which is all that the model can read."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf"(?P<key>{_STRING})\s*:|(?P<value>{_STRING}|[\w.+-]+)|(?P<open>[{{\[])|[}}\]]")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")


@dataclass(frozen=True)
class Field:
    words: str
    span: tuple[int, int]
    item: int  #: where the nearest object in a list starts, or 0 outside any. One order is not another


def fields(text: str) -> Iterator[Field]:
    """A line for each value of a record, such as "sale item: no;"."""
    path: list[str] = []
    opened: list[tuple[str, int]] = []  # each open bracket, and the item that it is in
    start = None
    for token in _TOKEN.finditer(text):
        bracket, item = opened[-1] if opened else ("", 0)
        if token["key"]:
            path[-1], start = json.loads(token["key"]), token.start()
            continue
        if token["open"]:
            path.append("")
            opened.append((token[0], token.end() if (bracket, token[0]) == ("[", "{") else item))
        elif not token["value"]:
            path.pop()
            opened.pop()
        elif (value := json.loads(token["value"])) not in (None, ""):
            names = [each for each in path if each][-2:]
            name = ": ".join(" ".join(_JOINT.sub(" ", each).lower().split()) for each in names)
            said = "yes" if value is True else "no" if value is False else str(value).replace("_", " ")
            yield Field(f"{name}: {' '.join(said.split())};", (start or token.start(), token.end()), item)
        start = None
