"""`rebut fallacies`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rebut.cli import options
from rebut.errors import InputError


def fallacies(
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="The text; - is stdin.")] = None,
    file: Annotated[
        Path | None, typer.Option("--file", help="Read a text, Markdown, HTML, PDF or Word file instead.")
    ] = None,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, help="The least confidence that a finding must have.")
    ] = 0.5,
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    as_json: options.AsJson = False,
) -> None:
    """Name the informal fallacies in a text, the surest first.

    Exits 0 with or without findings, 2 for bad input and 4 for a failure.
    """
    from rebut.fallacies.finder import chat_for, finder_for
    from rebut.rendering.terminal import show_fallacies

    text = _read(text, file)
    found = finder_for(chat_for(llm, llm_url)).find(text, threshold)
    if as_json:
        options.print_json(found.to_dict())
    elif found.fallacies:
        show_fallacies(found.fallacies, text)
    else:
        typer.echo(f"No fallacy found with a confidence of {threshold:g} or more.")


def _read(text: str | None, file: Path | None) -> str:
    from rebut.documents.sources import read_document

    if (text is None) == (file is None):
        raise InputError("give either the text or --file")
    if "-" in (text, str(file)):
        return options.text_or_file("text", None, Path("-")) or ""
    if file:
        return read_document(file).text
    if text and len(text) < 200 and "\0" not in text and Path(text).is_file():
        raise InputError(f"{text} is the name of a file; to read it, give --file {text}")
    return text or ""
