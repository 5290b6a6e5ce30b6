"""Exit codes, and the one place where an error becomes a message."""

from __future__ import annotations

import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from rebut.errors import InputError, RebutError

FINDINGS = 1
BAD_INPUT = 2
FAILURE = 4
VERDICT_CODES = {"confirmed": 0, "defeated": 1, "undecided": 3}


@contextmanager
def failures_as_exit_codes() -> Iterator[None]:
    """Left alone, Python exits with 1 on an exception, which a script would take for "defeated"."""
    try:
        yield
    except (typer.Exit, typer.Abort):
        raise
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        raise typer.Exit(FAILURE) from None
    except Exception as error:
        if hasattr(error, "format_message"):  # bad usage, which Typer reports itself
            raise
        if os.environ.get("REBUT_DEBUG"):
            traceback.print_exc()
        typer.echo(f"error: {_message(error)}", err=True)
        raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else FAILURE) from None


def _message(error: Exception) -> str:
    if isinstance(error, RebutError):
        return str(error)
    return f"unexpected {type(error).__name__}: {error} (set REBUT_DEBUG=1 to see where)"
