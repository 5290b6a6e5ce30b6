"""`rebut cache`: what Rebut keeps on this machine."""

from __future__ import annotations

from typing import Annotated

import typer

from rebut.caches import CACHES, WRITTEN, expire
from rebut.cli.options import AsJson, print_json
from rebut.errors import InputError
from rebut.storage import cache_dir

app = typer.Typer()


@app.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: AsJson = False) -> None:
    """Show what is cached on this machine, or clear it."""
    if context.invoked_subcommand:
        return
    expire()
    sizes = {cache: [status.st_size for status in cache.entries().values()] for cache in CACHES}
    if as_json:
        kinds = {
            cache.name: {"files": len(found), "bytes": sum(found), "days": cache.days}
            for cache, found in sizes.items()
        }
        print_json({"format": "rebut-cache/1", "folder": str(cache_dir()), "kinds": kinds})
        return
    typer.echo(f"{cache_dir()}\n  {'Kind':<12}{'Files':>7}{'MB':>8}  Days kept  Holds")
    for cache, found in sizes.items():
        typer.echo(
            f"  {cache.name:<12}{len(found):>7,}{sum(found) / 1e6:>8.1f}{cache.days:>11}  {cache.holds}"
        )


@app.command()
def clear(
    kinds: Annotated[
        list[str] | None, typer.Argument(metavar="KIND...", help="Default: every kind that holds text.")
    ] = None,
) -> None:
    """Delete cached replies, evaluation rows and compiled rules. Downloaded models stay."""
    known = {cache.name: cache for cache in CACHES}
    if unknown := [name for name in kinds or () if name not in known]:
        raise InputError(f"there is no cache named {unknown[0]!r}; choose from {', '.join(known)}")
    for name in kinds or [name for name in known if name != WRITTEN.name]:
        typer.echo(f"{name}: {known[name].clear():,} deleted")
