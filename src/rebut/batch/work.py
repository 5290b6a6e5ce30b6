"""What is done to each row, in this process or on a worker."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from datetime import date
from functools import lru_cache
from importlib.metadata import version
from typing import Any

from rebut.batch.rows import Row
from rebut.checking.checker import Checker
from rebut.errors import InputError
from rebut.policy.policy import Policy
from rebut.readers.reader import Reader

_READER_OPTIONS = ("reader", "llm")
_RECENT_SOURCES = 16  # kept compiled in memory; the rest come back from the cache on disk


class RowChecker:
    """Checks rows against one policy or, given none, each against its own source.

    `options` are the Checker's. Pickling it sends the policy and the options, and no model.
    """

    def __init__(self, policy: Policy | None, options: Mapping[str, Any], as_of: str | None) -> None:
        self._arguments = policy, dict(options), as_of
        self._first = Checker(policy or Policy(), **options)
        self._checker_for: Callable[[str | tuple[str, ...]], Checker] = lru_cache(_RECENT_SOURCES)(
            self._compile
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return RowChecker, self._arguments

    def __call__(self, row: Row) -> dict[str, Any]:
        if row.fault:
            raise InputError(row.fault)
        check = {"as_of": self._arguments[2], **row.check}
        source = check.pop("source", None)
        checker = (
            self._checker_for(source if isinstance(source, str) else tuple(source)) if source else self._first
        )
        return checker.check(**check).to_dict()

    def _compile(self, source: str | tuple[str, ...]) -> Checker:
        options = {name: value for name, value in self._arguments[1].items() if name not in _READER_OPTIONS}
        return Checker(source if isinstance(source, str) else list(source), reader=self._reader, **options)

    @property
    def _reader(self) -> Reader:
        return self._first.reader

    def day(self) -> str | None:
        """The date that reports depend on: the one given, or today's if the policy asks for it."""
        policy, _, as_of = self._arguments
        return as_of or (date.today().isoformat() if policy and "today" in policy.vocabulary else None)

    def settings(self) -> dict[str, Any]:
        """All that a report depends on besides its row and the date."""
        policy, options, _ = self._arguments
        return {
            "policy": policy and hashlib.sha256(policy.to_text().encode(errors="replace")).hexdigest(),
            "reader": [self._reader.name, self._reader.revision],
            "options": {name: value for name, value in options.items() if name != "reader"},
            "version": version("rebut"),
        }
