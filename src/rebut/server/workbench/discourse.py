"""The source's discourse tree: sections, sentences, and each one's nuclei and satellites."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from rebut.discourse.units import Segment
from rebut.documents.blocks import Kind
from rebut.documents.document import Document, Quote
from rebut.documents.outline import outline
from rebut.models.nli import NLI
from rebut.policy.policy import Policy
from rebut.policy.records import Rule
from rebut.readers.local.parsing import parse
from rebut.rendering.html.pages import render


@dataclass(frozen=True)
class Branch:
    """A sentence, its segments, and the rules that quote it."""

    quote: Quote
    text: str
    is_heading: bool
    segments: list[Segment]
    rules: list[Rule]


def discourse_html(documents: Sequence[Document], policy: Policy, nli: NLI) -> Markup:
    branches = [branch for document in documents for branch in _branches(document, policy, nli)]
    return render(__package__, "discourse.html", branches=branches)


def _branches(document: Document, policy: Policy, nli: NLI) -> Iterator[Branch]:
    sentences = outline(document)
    segments = {key: list(run) for key, run in groupby(parse(sentences, nli), lambda each: each.sentence)}
    spans = [
        (rule, each.span) for rule in policy.rules for each in rule.quotes if each.source == document.name
    ]
    for sentence in sentences:
        start, end = sentence.passage.span
        rules = list(dict.fromkeys(rule for rule, span in spans if span[0] < end and start < span[1]))
        is_heading = sentence.kind is Kind.HEADING and not rules
        yield Branch(document.quote(start, end), sentence.text, is_heading, segments.get(sentence, []), rules)
