"""Read the marked-up corpus that MARKUP.md describes. Run it on files to check them."""

from __future__ import annotations

import re
import shlex
import sys
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent / "corpus"
CONDITIONS = frozenset({"C", "S", "X", "Q"})
NAMED = CONDITIONS | {"O", "WAIVE", "LIMIT"}
PLAIN = frozenset({"ELSE", "SAME", "ON", "OPP", "OFF", "OPEN", "EVEN", "WHY", "FOR", "EG", "CHAT"})
_MARK = re.compile(r"\[([A-Z]+)(?: ([a-z_][a-z0-9_]*)([-+=])?)?( or)?\|([^][\n]+)\]|¦ ")


@dataclass(frozen=True)
class Mark:
    tag: str
    name: str
    sign: str
    alternative: bool
    start: int
    end: int


@dataclass(frozen=True)
class Marked:
    """Plain text, its spans, and the places inside sentences where a new rule starts."""

    text: str
    marks: tuple[Mark, ...]
    breaks: tuple[int, ...]


@dataclass
class Case:
    text: str
    facts: dict[str, str] = field(default_factory=dict)
    answers: list[Marked] = field(default_factory=list)


@dataclass(frozen=True)
class Example:
    id: str
    source: Marked
    cases: tuple[Case, ...]


def unmark(marked: str) -> Marked:
    text, marks, breaks, done = "", [], [], 0
    for found in _MARK.finditer(marked):
        text += marked[done : found.start()]
        done = found.end()
        tag, name, sign, alternative, words = found.groups()
        if tag is None:
            breaks.append(len(text))
            continue
        signed = tag == "O" and name != "_"
        if tag not in (NAMED if name else PLAIN) or bool(sign) != signed:
            raise ValueError(f"wrong tag, name or sign in {found.group()}")
        marks.append(Mark(tag, name or "", sign or "", bool(alternative), len(text), len(text) + len(words)))
        text += words
    text += marked[done:]
    if stray := re.search(r".{0,30}[][¦].{0,30}", text):
        raise ValueError(f"broken mark near {stray.group()!r}")
    return Marked(text, tuple(marks), tuple(breaks))


def _example(block: str) -> Example:
    title, _, rest = block.partition("\n")
    body, *chunks = re.split(r"^case: ", rest, flags=re.M)
    source = unmark(body.strip())
    names = {mark.name for mark in source.marks} | {"_"}
    cases = []
    for chunk in chunks:
        first, *lines = chunk.strip().splitlines()
        case = Case(first)
        for kind, _, value in (line.partition(": ") for line in lines if line):
            if kind == "facts":
                case.facts = dict(fact.split("=", 1) for fact in shlex.split(value))
            elif kind == "answer":
                case.answers.append(unmark(value))
            else:
                raise ValueError(f"expected facts: or answer:, found {kind[:40]!r}")
        claimed = {mark.name for answer in case.answers for mark in answer.marks if mark.tag == "O"}
        if unknown := (claimed | set(case.facts)) - names:
            raise ValueError(f"{sorted(unknown)} are not names of the policy")
        for name, value in case.facts.items():
            if value not in ("yes", "no", "?") and value not in first:
                raise ValueError(f"{name}={value!r} is not in the case {first[:40]!r}")
        cases.append(case)
    return Example(title.split("|")[0].strip(), source, tuple(cases))


def read(path: Path) -> list[Example]:
    examples, problems = [], []
    for block in re.split(r"^=== ", path.read_text("utf-8"), flags=re.M)[1:]:
        try:
            examples.append(_example(block))
        except ValueError as error:
            problems.append(f"{path.name}, {block.splitlines()[0]}: {error}")
    if problems:
        raise ValueError("\n".join(problems))
    return examples


def split() -> tuple[list[Example], list[Example]]:
    """Training and validation policies. One in twelve, chosen by its name, is for validation."""
    examples = [example for path in sorted(FOLDER.glob("*.txt")) for example in read(path)]
    held = {example.id for example in examples if zlib.crc32(example.id.encode()) % 12 == 0}
    return [e for e in examples if e.id not in held], [e for e in examples if e.id in held]


if __name__ == "__main__":
    found = [example for name in sys.argv[1:] for example in read(Path(name))]
    print(len(found), "policies,", sum(len(example.cases) for example in found), "cases")
    print(dict(Counter(mark.tag for example in found for mark in example.source.marks)))
