"""`rebut models`: the local models on this machine."""

from __future__ import annotations

import typer

app = typer.Typer(no_args_is_help=True, help="Prepare the local models.")

_SOURCE = "Members may borrow a laptop unless they owe a fine."


@app.command()
def fetch() -> None:
    """Fetch, build and try every local model, so that no later command needs the network."""
    from rebut.documents.conversation import Conversation
    from rebut.documents.document import Document
    from rebut.fallacies.finder import finder_for
    from rebut.readers.local import LocalReader
    from rebut.storage import cache_dir

    # Each loads what it needs on its first use, so a small job both fetches its models and proves them.
    reader = LocalReader()
    policy = reader.compile([Document("source", _SOURCE)])
    reader.read(policy, Conversation.of("I am a member."), "You may borrow a laptop.")
    finder_for(None).find("Everyone I know buys it, so it must be the best.", threshold=0)
    typer.echo(f"The models are ready in {cache_dir().absolute() / 'models'}")
    typer.echo("For a machine with no network, copy that folder into its REBUT_CACHE_DIR.")
