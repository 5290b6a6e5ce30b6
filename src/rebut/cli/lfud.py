"""`rebut lfud`: logical fallacy understanding, for someone choosing or training a model."""

from __future__ import annotations

import typer

app = typer.Typer(
    no_args_is_help=True, help="Build, review and score sets of logical fallacy questions, and train on them."
)
