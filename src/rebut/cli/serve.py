"""`rebut serve`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rebut.cli import options
from rebut.errors import InputError
from rebut.server.limits import Limits

Policies = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Policy files and documents, each named by its stem; or one such file."),
]


def serve(
    policies: Policies = None,
    host: Annotated[str, typer.Option(help="Any but a loopback address needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    token: Annotated[
        str | None, typer.Option(envvar="REBUT_TOKEN", help="The bearer token that requests must carry.")
    ] = None,
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    local: Annotated[
        bool, typer.Option("--local", help="With --llm: it only answers /v1/ask, and the local reader reads.")
    ] = False,
    workers: Annotated[int, typer.Option(min=1, help="Requests worked on at once.")] = Limits.workers,
    queue: Annotated[int, typer.Option(min=0, help="Requests that may wait; more get 429.")] = Limits.queue,
    deadline: Annotated[
        float, typer.Option(min=0.001, max=86400, metavar="SECONDS", help="After this, a request gets 504.")
    ] = Limits.deadline,
    max_body: Annotated[
        int, typer.Option(min=1, metavar="BYTES", help="A larger request gets 413.")
    ] = Limits.body,
) -> None:
    """Serve the HTTP API, and the workbench for reviewers."""
    from rebut.documents.extras import require

    for module in ("fastapi", "uvicorn", "prometheus_client"):
        require(module, extra="serve", purpose="rebut serve")
    from rebut.server import running
    from rebut.server.batching import SharedReader
    from rebut.server.library import Library, reader_for
    from rebut.server.service import Answerer, Service

    if (local or llm_url) and not llm:
        raise InputError("--local and --llm-url go with an LLM: name one with --llm")
    running.require_token(host, token)
    with running.reserve(host, port) as listener:
        library = Library(SharedReader() if local else reader_for(llm, llm_url), policies)
        if isinstance(library.reader, SharedReader):
            typer.echo("Loading the model", err=True)
            library.reader.load()
        for name, entry in library.named.items():
            typer.echo(f"Policy {name}: {len(entry.checker.policy.rules)} rules", err=True)
        answerer = Answerer(llm, llm_url, local) if llm else None
        running.log_to_stderr()
        running.run(Service(library, Limits(workers, queue, deadline, max_body), answerer, token), listener)
