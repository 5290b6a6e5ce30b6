"""Exit codes, and the one place where an error becomes a message."""

from __future__ import annotations

import errno
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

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
    except (typer.Exit, typer.Abort, BrokenPipeError):
        raise
    except Exception as error:
        if hasattr(error, "format_message"):  # bad usage, which Typer reports itself
            raise
        if os.environ.get("REBUT_DEBUG"):
            traceback.print_exc()
        typer.echo(f"error: {_message(error)}", err=True)
        raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else FAILURE) from None


@contextmanager
def output_faults_as_failures() -> Iterator[None]:
    """Exit with 4 if stdout or stderr cannot be written, as on a full disk or a closed pipe."""
    try:
        try:
            yield
        finally:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
    except SystemExit as leaving:
        if isinstance(leaving.__context__, BrokenPipeError):  # Typer and Rich both exit with 1 on it
            _fail()
        raise
    except Exception as error:
        with suppress(OSError):
            typer.echo(f"error: {_message(error)}", err=True)
        _fail()


def _fail() -> NoReturn:
    # Python flushes both streams as it ends, and would exit with 120 if that failed again.
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    sys.exit(FAILURE)


def _message(error: Exception) -> str:
    if isinstance(error, RebutError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EPIPE):
        return f"cannot write the output: {error.strerror}"
    return f"unexpected {type(error).__name__}: {error} (set REBUT_DEBUG=1 to see where)"
