"""A policy file as a form: each rule beside its quotes, with what lint finds in it.

The form's parts, joined in order, are the file again, comments and all.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from markupsafe import Markup

from rebut.authoring.findings import Finding
from rebut.authoring.lint import lint
from rebut.documents.document import Document, Quote
from rebut.policy.policy import Passage, Policy
from rebut.policy.records import Priority, Rule, Table, Unread
from rebut.rendering.html.pages import render

_FIELDS = re.compile(r"\n[ \t]*@")


@dataclass(frozen=True)
class Row:
    """One statement about the source, or a run of those that are not: declarations, mostly."""

    before: str
    text: str
    fields: str = ""  #: the `@` lines, which are folded away
    quotes: tuple[Quote, ...] | None = None  #: None for a run of declarations
    findings: tuple[Finding, ...] = ()


def editor_html(rules: str, documents: Sequence[Document]) -> Markup:
    policy = Policy.parse(re.sub(r"\r\n?", "\n", rules))  # as a browser's text fields will have it
    findings = _findings(policy, documents)
    return render(__package__, "editor.html", rows=list(_rows(policy, findings)), findings=findings)


def _findings(policy: Policy, documents: Sequence[Document]) -> list[Finding]:
    """Lint would look on the disk for a source that it is not given, so it is told of no such source."""
    given = {each.name for each in documents}
    sources = tuple(each for each in policy.sources if each.name in given)
    return lint(replace(policy, sources=sources), documents=documents if sources else ())


def _rows(policy: Policy, findings: Sequence[Finding]) -> Iterator[Row]:
    for quoting, run in groupby(policy.layout, lambda passage: _quotes(passage) is not None):
        if not quoting:
            yield Row("", "".join(passage.before + passage.text for passage in run))
            continue
        for passage in run:
            cut = found.start() if (found := _FIELDS.search(passage.text)) else len(passage.text)
            own = tuple(each for each in findings if each.line == policy.lines[passage.statement])
            yield Row(passage.before, passage.text[:cut], passage.text[cut:], _quotes(passage), own)


def _quotes(passage: Passage) -> tuple[Quote, ...] | None:
    if isinstance(passage.statement, Unread):
        return (passage.statement.quote,)
    return passage.statement.quotes if isinstance(passage.statement, Rule | Priority | Table) else None
