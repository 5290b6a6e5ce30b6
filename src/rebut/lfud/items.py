"""One question of one task, and the text that a model sees and should give."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rebut.lfud.kinds import Kind

TASKS = {1: "identification", 2: "classification", 3: "deduction", 4: "backward deduction", 5: "modification"}
LETTERS = "ABCDEFGH"
FEWEST_WORDS = 3  # of any argument
#: Task 1's options: a fallacy's answer, then a valid argument's.
YES, NO = "Yes, it contains a fallacy.", "No, its reasoning is sound."


@dataclass(frozen=True)
class Item:
    id: str
    task: int
    proposition: str | None  #: None for a sentence from outside, which shares a proposition with no other
    sentence: str
    kind: Kind | None  #: None for a valid argument, and for a fallacy whose kind is not known
    question: str
    options: tuple[str, ...] = ()  #: none in task 5
    answer: int | None = None  #: the place of the right option

    @property
    def valid(self) -> bool:
        """Whether the sentence has no fallacy."""
        return self.task == 1 and self.answer is not None and self.options[self.answer] == NO

    @property
    def letters(self) -> str:
        return LETTERS[: len(self.options)]

    def rotated(self, steps: int) -> Item:
        """The same question, with its first `steps` options moved to the end."""
        if self.answer is None:
            return self
        size = len(self.options)
        options = tuple(self.options[(place + steps) % size] for place in range(size))
        return replace(self, options=options, answer=(self.answer - steps) % size)


@dataclass(frozen=True)
class Broken:
    """A question that nobody could answer, which is left out."""

    place: str
    task: int
    problem: str


@dataclass(frozen=True)
class ItemSet:
    style: str  #: "published", "built", "logic" or "bigbench"
    items: tuple[Item, ...]
    broken: tuple[Broken, ...] = ()


def prompt_of(item: Item) -> str:
    """The user's turn, the same in training and in scoring."""
    if not item.options:
        return f"{item.question.strip()}\nReply with the new text alone."
    # An option that ran over several lines could pass for further options.
    options = (
        f"{letter}) {' '.join(text.split())}" for letter, text in zip(LETTERS, item.options, strict=False)
    )
    return "\n".join([item.question.strip(), *options, "Reply with the letter of the right option."])


def answer_of(item: Item) -> str:
    """The assistant's turn. Task 5 has no fixed answer."""
    if item.answer is None:
        raise ValueError(f"{item.id} has no fixed answer")
    return LETTERS[item.answer]


def words_of(text: str) -> tuple[str, ...]:
    """What is left of a text without its letter case, spacing and punctuation."""
    return tuple(re.findall(r"\w+", text.casefold()))


def sifted(style: str, placed: Iterable[tuple[str, Item]]) -> ItemSet:
    """The items, each given with its place in the file, less those that are broken."""
    judged = [(place, item, _fault_of(item, style)) for place, item in placed]
    return ItemSet(
        style,
        tuple(item for _, item, fault in judged if not fault),
        tuple(Broken(place, item.task, fault) for place, item, fault in judged if fault),
    )


def _fault_of(item: Item, style: str) -> str | None:
    """Why the question cannot be answered, if it cannot."""
    options = [words_of(option) for option in item.options]
    if not all(options):
        right = item.answer is not None and not options[item.answer]
        return "the right option is empty" if right else "an option is empty"
    if len(set(options)) < len(options):
        return "two options are the same"
    *above, _ = item.question.strip().split("\n")
    if item.task in (3, 4) and "".join(above).strip().endswith(":"):
        return f"the question gives no {'premise' if item.task == 3 else 'conclusion'}"
    quoted = {1: item.question, 2: item.options[item.answer or 0] if item.options else "", 5: item.question}
    if style == "built" and item.sentence not in quoted.get(item.task, item.sentence):
        return "the sentence was edited after its question was made; `rebut lfud review -o` makes it again"
    return None


def printable(text: str) -> str:
    """`text` on one line, with nothing that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
