"""`rebut compile`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rebut.cli import options
from rebut.cli.policy import replace_policy, show_diff
from rebut.errors import InputError
from rebut.outputs import digest_of

if TYPE_CHECKING:
    from rebut.authoring.updating.update import Flag
    from rebut.documents.document import Document
    from rebut.readers.llm.trials import Trial
    from rebut.readers.reader import Reader

_AFRESH = "to start again, give --overwrite, which keeps a backup"


def compile(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help="Documents or folders.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The .delp file to write; stdout if left out.")
    ] = None,
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    weights: Annotated[
        Path | None, typer.Option(help="Relation coefficients, as `rebut eval --fit` writes them.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Start again instead of updating, and keep a backup.")
    ] = False,
) -> None:
    """Turn a source into a policy file to review and keep. An existing one is updated, with its edits."""
    from rebut.authoring.ledger import stamped
    from rebut.authoring.saved import save_trials
    from rebut.checking.checker import Checker
    from rebut.checking.sources import gather, merged
    from rebut.policy.weighing import load_weights, reweigh
    from rebut.readers.llm.reader import LlmReader

    options.require_output(output, [*sources, weights], overwrite=True)
    if output and output.suffix.lower() != ".delp":
        raise InputError(f"cannot write {output}: only a file that ends in .delp is read back as a policy")
    digest = digest_of(output) if output and output.is_file() else None  # compiling can take minutes
    table = load_weights(weights) if weights else None
    documents, policies = gather(sources)
    checker = Checker([*policies, *documents], llm=llm, llm_url=llm_url)
    if output and digest and output.stat().st_size and not overwrite:
        if policies or table:
            raise InputError(
                f"{output} exists, and only documents can update it, with no --weights; {_AFRESH}"
            )
        return _update(output, digest, documents, checker.reader)
    trials: Sequence[Trial] = ()
    if documents and isinstance(checker.reader, LlmReader):
        compiled = checker.reader.compile_with_trials(documents)
        policy, trials = merged([*policies, compiled.policy]), compiled.trials
    else:
        policy = checker.policy
    policy = reweigh(policy, table) if table else policy
    policy = policy if policies else stamped(policy, documents)
    if output is None:
        typer.echo(policy.to_text(), nl=False)
    else:
        replace_policy(output, policy, digest)
        if trials:
            save_trials(output, trials)
    counts = f"{_count(len(policy.rules), 'rule')}; {_count(len(policy.unread), 'sentence')} gave no rule"
    if trials:
        counts += (
            f"; {sum(not each.failure(policy) for each in trials)} of {_count(len(trials), 'case')} pass"
        )
    return typer.echo(f"{output}: {counts}" if output else counts, err=True)


def _update(path: Path, digest: str, documents: Sequence[Document], reader: Reader) -> None:
    from rebut.authoring.diff import diff
    from rebut.authoring.saved import cases_beside
    from rebut.authoring.updating.changes import source_names
    from rebut.authoring.updating.update import update
    from rebut.logic.scanner import printable
    from rebut.policy.policy import Policy

    try:
        old = Policy.load(path)
    except InputError as error:
        raise InputError(f"{error}. Mend it, or {_AFRESH}") from None
    if not source_names(old):
        raise InputError(
            f"{path} names no source, so it cannot be updated; write to a new file, or {_AFRESH}"
        )
    cases, found = cases_beside(path), update(old, documents, reader)
    if found.policy is old:
        return typer.echo(f"{path} is up to date.", err=True)
    moved = diff(old, found.policy, cases)
    replace_policy(path, found.policy, digest)
    for flag in found.flags:
        typer.echo("\n".join(map(printable, _described(flag))))
    show_diff(moved)
    rules = f"{_count(len(found.added), 'rule')} written, {len(found.removed):,} removed"
    flagged = len({each.rule for each in found.flags})
    return typer.echo(
        f"{path}: {_count(found.read, 'sentence')} read; {rules}, {flagged} to review", err=True
    )


def _described(flag: Flag) -> Iterator[str]:
    what = "has gained a part" if flag.is_added else "has changed" if flag.now else "is gone"
    if flag.now and flag.now.text == flag.was.text:
        what = "has another heading, lead-in or list"
    yield f"Review {flag.rule}: it was kept, but its sentence {what}."
    yield f"    was: {flag.was.text}"
    if flag.now:
        yield f"    {'new' if flag.is_added else 'now'}: {flag.now.text}"
    yield f"    Until you delete its `unread` entry, {', '.join(flag.outcomes) or 'it'} is unclear."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
