"""Every error that Rebut raises. A failure is always one of these, never a verdict."""

from __future__ import annotations


class RebutError(Exception):
    """The root of all Rebut's errors. The command exits with 4 unless it is an `InputError`."""


class InputError(RebutError, ValueError):
    """What the user gave is wrong, and the message says what and where. The command exits with 2."""


class ProgramError(InputError):
    """A logic program or policy file is malformed."""

    def __init__(
        self, problem: str, line: int | None = None, column: int | None = None, file: str | None = None
    ) -> None:
        super().__init__(problem, line, column, file)
        self.problem, self.line, self.column, self.file = problem, line, column, file

    def __str__(self) -> str:
        place = [self.file, self.line and f"line {self.line}", self.column and f"column {self.column}"]
        where = ", ".join(str(part) for part in place if part)
        return f"{where}: {self.problem}" if where else self.problem


class LimitError(RebutError):
    """Reasoning reached its budget of steps or time before it had an answer."""


class ModelError(RebutError):
    """A model could not be fetched, built or run, or a server gave no usable reply."""
