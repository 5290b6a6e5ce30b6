"""The word lists in `words.toml`, and the stems of a text's other words."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import snowballstemmer

WORD = re.compile(r"[^\W_]+")
DENIAL = re.compile(r"\b(?:no|not|never|cannot|without)\b|n't\b", re.I)


@cache
def lists() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def function_words() -> frozenset[str]:
    return frozenset(lists()["function"].split())


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of these phrases, with a space or a hyphen between its words."""
    return "|".join(re.escape(each).replace(r"\ ", "[ -]") for each in sorted(phrases, key=len, reverse=True))


def stems(text: str) -> list[str]:
    """The stems of the words that carry the text's topic, in order."""
    return [_stem(word) for word in WORD.findall(text.lower()) if word not in function_words()]


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # a stemmer cannot be shared by threads
