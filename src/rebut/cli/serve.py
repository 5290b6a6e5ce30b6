"""`rebut serve`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from rebut.cli import options
from rebut.errors import InputError
from rebut.server.limits import Limits
from rebut.server.proxy.settings import HANDOVER, ProxySettings

Policies = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Policy files and documents, each named by its stem; or one such file."),
]
_FOR_THE_PROXY = (
    "upstream",
    "corrections",
    "handover",
    "allow",
    "shadow",
    "calls_only",
    "require_complete",
    "as_of",
    "audit",
)


def serve(
    context: typer.Context,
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
    lazy: Annotated[
        bool, typer.Option("--lazy", help="Load the model only when a request has words to read.")
    ] = False,
    guard: Annotated[
        Path | None,
        typer.Option(
            metavar="POLICY", help="Also serve /v1/chat/completions, and check replies against this."
        ),
    ] = None,
    upstream: Annotated[
        str | None, typer.Option(metavar="URL", help="The base URL of the model that --guard stands before.")
    ] = None,
    corrections: Annotated[
        int, typer.Option(min=0, max=10, help="Times that a held reply goes back to the model.")
    ] = ProxySettings.corrections,
    handover: Annotated[
        str, typer.Option(metavar="TEXT", help="What the client gets if every attempt is held.")
    ] = HANDOVER,
    allow: Annotated[
        str, typer.Option(metavar="REASON,...", help="Pass a reply that is undecided only for these reasons.")
    ] = "",
    shadow: Annotated[
        bool, typer.Option("--shadow", help="Pass all at once, and only record verdicts.")
    ] = False,
    calls_only: Annotated[
        bool, typer.Option("--calls-only", help="Check tool calls, and pass a reply's text unread.")
    ] = False,
    require_complete: options.RequireComplete = False,
    as_of: options.AsOf = None,
    audit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Append each checked reply, its case and its report.")
    ] = None,
) -> None:
    """Serve the HTTP API, the workbench for reviewers, and with --guard a proxy that checks a live agent."""
    from rebut.documents.extras import require

    for module in ("fastapi", "uvicorn", "prometheus_client", "httpx2"):
        require(module, extra="serve", purpose="rebut serve")
    from rebut.server import running
    from rebut.server.batching import SharedReader
    from rebut.server.library import Library, reader_for
    from rebut.server.service import Answerer, Service

    if (local or llm_url) and not llm:
        raise InputError("--local and --llm-url go with an LLM: name one with --llm")
    running.require_token(host, token)
    proxy = _proxy(context, guard)
    with running.reserve(host, port) as listener:
        library = Library(SharedReader() if local else reader_for(llm, llm_url), policies, guard)
        if isinstance(library.reader, SharedReader) and not (lazy or calls_only):
            typer.echo("Loading the model", err=True)
            library.reader.load()
        for name, entry in library.named.items():
            typer.echo(f"Policy {name}: {len(entry.checker.policy.rules)} rules", err=True)
        answerer = Answerer(llm, llm_url, local) if llm else None
        running.log_to_stderr()
        limits = Limits(workers, queue, deadline, max_body)
        running.run(Service(library, limits, answerer, token, proxy), listener)


def _proxy(context: typer.Context, guard: Path | None) -> ProxySettings | None:
    from rebut.checking.report import reasons
    from rebut.policy.values import read_date

    given = {name: context.params[name] for name in _FOR_THE_PROXY}
    if guard is None:
        for name in given:
            if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
                raise InputError(
                    f"--{name.replace('_', '-')} goes with the proxy: name its policy with --guard"
                )
        return None
    if not given["upstream"]:
        raise InputError("--guard needs --upstream, the base URL of the model whose replies it checks")
    if guard.is_dir():
        raise InputError(f"{guard}: --guard takes one policy file, not a folder")
    if given["as_of"] is not None:
        read_date(given["as_of"])
    given |= {"allow": tuple(reasons(given["allow"])), "audit": given["audit"] and Path(given["audit"])}
    options.require_output(given["audit"], [guard], overwrite=True)
    return ProxySettings(guard.stem, key=os.environ.get("REBUT_UPSTREAM_KEY", "").strip() or None, **given)
