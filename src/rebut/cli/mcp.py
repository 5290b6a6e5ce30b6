"""`rebut mcp`."""

from __future__ import annotations

from rebut.cli import options
from rebut.cli.serve import Policies


def mcp(policies: Policies = None, llm: options.Llm = None, llm_url: options.LlmUrl = None) -> None:
    """Let an agent check its own answers, over MCP on stdin and stdout."""
    from rebut.documents.extras import require

    require("mcp", extra="serve", purpose="rebut mcp")
    from rebut.server.library import Library, reader_for
    from rebut.server.mcp import mcp_server

    library = Library(reader_for(llm, llm_url), policies)
    with library.shelf.watching():
        mcp_server(library).run()
