"""A tool's JSON as sentences, which is all that the models can read."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.wording import as_sentence

_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf"(?P<key>{_STRING})\s*:|(?P<value>{_STRING}|[\w.+-]+)|(?P<open>[{{\[])|[}}\]]")


def fields(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """A sentence for each value of a record, and the span that it came from."""
    path: list[str] = []
    start = None
    for token in _TOKEN.finditer(text):
        if token["key"]:
            path[-1], start = json.loads(token["key"]), token.start()
            continue
        if token["open"]:
            path.append("")
        elif not token["value"]:
            path.pop()
        elif (value := json.loads(token["value"])) not in (None, ""):
            name = " ".join([each for each in path if each][-2:])
            yield _sentence(name, value, token["value"]), (start or token.start(), token.end())
        start = None


def spelt_out(field: str) -> str:
    """The model reads "Gold member: no" as a member, so that becomes "Not gold member"."""
    denied = re.fullmatch(r"(?:is |has )?([\w -]{1,40}): (?:no|false)\.?", field, re.I)
    return as_sentence(f"not {denied[1].lower()}") if denied else field


def _sentence(name: str, value: object, written: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower().split()
    if isinstance(value, bool):
        return spelt_out(as_sentence(f"{' '.join(words)}: {'yes' if value else 'no'}"))
    if isinstance(value, str):
        written = re.sub(r"(?<=\d{4}-\d\d-\d\d)T(\d\d:\d\d)\S*", r" at \1", value.replace("_", " "))
    elif unit := next((each for each in reversed(words) if figures(f"2 {each}")[0].kind), None):
        written = f"{written} {unit}"
        words = words[:-1] if words[-1] == unit and len(words) > 1 else words
    return as_sentence(f"{' '.join(words)}: {written}")
