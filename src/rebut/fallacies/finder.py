"""Finding informal fallacies in any text."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from rebut.errors import InputError
from rebut.fallacies.finding import Fallacy
from rebut.fallacies.findings import THRESHOLD, Findings
from rebut.fallacies.llm import LlmSpotter
from rebut.fallacies.local import LocalSpotter
from rebut.fallacies.parts import Part, overlap, readings_of
from rebut.fallacies.words import shipped_word_counts
from rebut.language.english import is_foreign
from rebut.models.chat.client import Chat
from rebut.models.nli import NLI, load_nli

#: Few of a chatbot's answers hold a fallacy, so a check asks for more than an even chance.
CHECK_THRESHOLD = 0.8


class Spotter(Protocol):
    def spot(self, text: str, parts: Sequence[Part], threshold: float) -> Findings:
        """The fallacies in these parts of `text` that have at least this confidence, in any order."""


class Finder:
    """Loads nothing until it is used. Threads may share one."""

    def __init__(self, spotter: Spotter) -> None:
        self._spotter = spotter

    def find(self, text: str, threshold: float = THRESHOLD) -> Findings:
        """Reads all of `text`."""
        if not isinstance(text, str):
            raise InputError(f"the text must be a str, not {type(text).__name__}")
        if isinstance(threshold, bool) or not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise InputError(f"the threshold must be a number from 0 to 1, not {threshold!r}")
        if not (parts := readings_of(text)):
            raise InputError("the text is empty, so there is no reasoning to look at")
        return _ranked(self._spotter.spot(text, parts, threshold))

    def screen(self, answer: str) -> Findings:
        """For checks: a model reads only the parts whose words suggest a fallacy."""
        words, foreign = shipped_word_counts(), is_foreign(answer)
        parts = [part for part in readings_of(answer) if foreign or words.suspects(part.text)]
        return _ranked(self._spotter.spot(answer, parts, CHECK_THRESHOLD)) if parts else Findings()


def finder_for(chat: Chat | None, nli: Callable[[], NLI] = load_nli) -> Finder:
    """The finder that asks this LLM or, with none, the local one."""
    return Finder(LlmSpotter(chat) if chat else LocalSpotter(nli))


def chat_for(llm: str | None, url: str | None) -> Chat | None:
    if model := llm or os.environ.get("REBUT_LLM"):
        return Chat(model, url=url)
    if url:
        raise InputError("a server's address needs an LLM: name one with --llm")
    return None


def find_fallacies(
    text: str, *, threshold: float = THRESHOLD, llm: str | None = None, llm_url: str | None = None
) -> list[Fallacy]:
    """The informal fallacies in `text` whose confidence is at least `threshold`, the surest first.

    Each has a `kind`, a `span`, its `premise` and `conclusion`, and `why` the one does not carry the other.
    Without `llm`, a local classifier finds them; with it, they may have a `rewrite` too.
    """
    return list(finder_for(chat_for(llm, llm_url)).find(text, threshold).fallacies)


def _ranked(found: Findings) -> Findings:
    """Parts overlap, so one step may be found twice. The surer finding stands."""
    kept: list[Fallacy] = []
    for each in sorted(found.fallacies, key=lambda each: (-each.confidence, each.span)):
        if not any(other.kind == each.kind and overlap(other.span, each.span) for other in kept):
            kept.append(each)
    return replace(found, fallacies=tuple(kept))
