"""All that is wrong with one reply, so that the model can mend it in one go."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rebut.errors import InputError, ProgramError
from rebut.models.chat.replies import InvalidReply

_SHOWN = 12


class Problems:
    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, problem: str) -> None:
        self._found.append(problem)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note an `InputError` and go on. Here it is the model's fault, not the user's."""
        try:
            yield
        except InputError as error:
            self.add(f"{place}: {error.problem if isinstance(error, ProgramError) else error}")

    def raise_any(self) -> None:
        if self._found:
            raise InvalidReply("; ".join(list(dict.fromkeys(self._found))[:_SHOWN]))
