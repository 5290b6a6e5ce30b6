"""The source as its reader sees it, and rules that keep up with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from markupsafe import Markup

from rebut.authoring.ledger import stamped
from rebut.authoring.sentences import located
from rebut.authoring.updating.changes import source_names
from rebut.authoring.updating.update import Update, update
from rebut.documents.document import Document
from rebut.documents.outline import outline
from rebut.policy.policy import Policy
from rebut.rendering.html.pages import render
from rebut.server.library import Entry, Library

PASTED = "source"


def source_html(documents: Sequence[Document]) -> Markup:
    pages = [
        (each, [list(run) for _, run in groupby(outline(each), lambda sentence: sentence.paragraph)])
        for each in documents
    ]
    return render(__package__, "source.html", pages=pages, pasted=PASTED)


def rules_of(entry: Entry) -> Policy:
    """A policy that was compiled here gets the ledger that `rebut compile` would give it."""
    policy = entry.checker.policy
    return stamped(policy, entry.documents) if policy.origin and not policy.layout else policy


def updated(
    library: Library, policy: Policy, documents: Sequence[Document], earlier: Sequence[Document]
) -> tuple[Update, Sequence[Document]]:
    """A pasted text takes the name that the policy's quotes have for it."""
    names = source_names(policy)
    if len(names) == 1 and [each.name for each in documents] == [PASTED]:
        documents = [replace(documents[0], name=names[0])]
    # Handwritten rules have no hash of their source, so a text with all their quotes is taken for it.
    if not earlier and all(located(each, documents) for each in policy.quotes):
        earlier = documents
    return update(policy, documents, library.reader, earlier=earlier), documents
