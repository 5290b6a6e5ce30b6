"""Lint for a policy's ties to its sources: what was never read, and what has changed since."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from rebut.authoring.findings import Fault, Finding
from rebut.documents.document import Document, Quote
from rebut.documents.sources import read_document
from rebut.errors import InputError
from rebut.policy.formulas import quoted
from rebut.policy.policy import Policy
from rebut.policy.records import NO_SPAN, Priority, Rule, Source
from rebut.policy.wording import listed


def unread(policy: Policy) -> Iterator[Finding]:
    for each in policy.unread:
        about = listed([f"`{name}`" for name in each.outcomes])
        effect = f", so claims about {about} are unclear" if about else ""
        message = f"this sentence gave no rule{effect}: {quoted(each.quote.text)}"
        yield Finding(Fault.UNREAD, message, policy.lines.get(each))


def changes(policy: Policy, folder: Path, given: Sequence[Document]) -> Iterator[Finding]:
    """A source is looked for among `given`, then in the policy's `folder`, then in the current one."""
    if given and not policy.sources:
        raise InputError('the policy names no source to compare with; add a line like `source "policy.md"`')
    for source in policy.sources:
        line, name = policy.lines.get(source), quoted(source.name)
        if not (document := _find(source, len(policy.sources), folder, given)):
            # A source that was given as text has a name like "passage 1", and never had a file.
            kind = Fault.SOURCE_MISSING if given or PureWindowsPath(source.name).suffix else Fault.NOTE
            yield Finding(kind, f"cannot find {name} to see if it changed; point to it with --source", line)
            continue
        update = f'`@sha256 "{document.sha256}"`'
        if not source.sha256:
            yield Finding(Fault.NOTE, f"to be told when {name} changes, add {update}", line)
        elif source.sha256 not in _hashes(document):
            message = f"{name} has changed; compile it again, or review the rules and then set {update}"
            yield Finding(Fault.SOURCE_CHANGED, message, line)
        yield from _misquotes(policy, source, document)


def _find(source: Source, count: int, folder: Path, given: Sequence[Document]) -> Document | None:
    path = PureWindowsPath(source.name)  # takes both kinds of slash

    def likeness(document: Document) -> int:
        pairs = zip(reversed(PureWindowsPath(document.name).parts), reversed(path.parts), strict=False)
        return [*(one == other for one, other in pairs), False].index(False)

    best = max(given, key=likeness, default=None)
    if best and (likeness(best) or count == len(given) == 1):
        return best
    for place in (folder / source.name, Path(source.name), folder / path.name):
        try:
            if place.is_file():
                return read_document(place)
        except OSError:  # a name that is too long to be a file's
            continue
    return None


def _hashes(document: Document) -> set[str]:
    """Git may change a file's line ends on checkout, which changes nothing that it says."""
    plain = document.text.replace("\r\n", "\n")
    return {Document("", text).sha256 for text in (document.text, plain, plain.replace("\n", "\r\n"))}


def _misquotes(policy: Policy, source: Source, document: Document) -> Iterator[Finding]:
    words = " ".join(document.text.split())
    holders: list[Rule | Priority] = [*policy.rules, *policy.priorities]
    for holder in holders:
        for quote in holder.quotes:
            ours = quote.source == source.name or (not quote.source and len(policy.sources) == 1)
            if ours and (problem := _problem(quote, document, words, source.sha256 == document.sha256)):
                labels = (holder.label,) if holder.label else ()
                yield Finding(
                    Fault.MISQUOTED, f"{problem}: {quoted(quote.text)}", policy.lines.get(holder), labels
                )


def _problem(quote: Quote, document: Document, words: str, unchanged: bool) -> str | None:
    if " ".join(quote.text.split()) not in words:
        return "the source does not say this"
    if unchanged and quote.span != NO_SPAN and document.text[slice(*quote.span)] != quote.text:
        start = document.text.find(quote.text)
        right = f", but at {start}..{start + len(quote.text)}" if start >= 0 else ""
        return f"this is not at {quote.span[0]}..{quote.span[1]}{right}"
    return None
