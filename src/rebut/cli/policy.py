"""`rebut policy`: show, lint, test, diff and fix."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rebut.cli.exits import FINDINGS
from rebut.cli.options import AsJson, Llm, LlmUrl, RecordFiles, print_json, read_records, require_output
from rebut.errors import InputError
from rebut.outputs import back_up, digest_of, save_output
from rebut.storage import write_atomically

if TYPE_CHECKING:
    from rebut.authoring.diff import Diff, Side
    from rebut.authoring.testing import Run
    from rebut.policy.policy import Policy

app = typer.Typer(help="Show, lint, test, compare and change policy files.", no_args_is_help=True)

PolicyFile = Annotated[Path, typer.Argument(metavar="POLICY", help="A .delp file.")]
_CASE_FILES = ".cases files, saved reports (.json) or the output of `rebut batch` (.jsonl)"


@app.command()
def show(path: PolicyFile, as_json: AsJson = False) -> None:
    """Print the rules in English, each beside its quote and with its exceptions beneath it."""
    from rebut.policy.english import entries
    from rebut.rendering.rules import decided, show_policy

    policy = _load(path)
    if not as_json:
        return show_policy(policy)
    found = [
        {"name": each.name, "meaning": each.meaning, "rules": [*map(asdict, entries(each.name, policy))]}
        for each in decided(policy)
    ]
    return print_json({"format": "rebut-rules/1", "file": str(path), "predicates": found})


@app.command()
def lint(
    path: PolicyFile,
    source: Annotated[
        list[Path] | None, typer.Option("--source", help="Where a source, or a folder of them, now is.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option("--ignore", metavar="KIND", help="Leave out findings of this kind.")
    ] = None,
    records: RecordFiles = None,
    as_json: AsJson = False,
) -> None:
    """Find conflicts, rules that never win, gaps, overlaps, unused names and changed sources."""
    from rebut.authoring.findings import Fault
    from rebut.authoring.lint import lint
    from rebut.documents.sources import read_documents

    ignored = [kind.strip() for each in ignore or () for kind in each.split(",")]
    if unknown := [kind for kind in ignored if kind not in list(Fault)]:
        raise InputError(f"--ignore: unknown kind {unknown[0]!r}; choose from {', '.join(Fault)}")
    documents = [document for each in source or () for document in read_documents(each)]
    found = lint(_load(path), folder=path.parent, documents=documents, records=read_records(records))
    found = [each for each in found if each.kind not in ignored]
    faults = sum(each.kind is not Fault.NOTE for each in found)
    if as_json:
        print_json(
            {"format": "rebut-lint/1", "file": str(path), "findings": [asdict(each) for each in found]}
        )
    else:
        for each in found:
            _say(f"{path}:{each.line}: {each.kind}: {each.message}")
            details = (each.given and f"given {each.given}", each.advice)
            _say(*(f"    {detail}" for detail in details if detail))
        _say(f"{_count(faults, 'finding')}.")
    raise typer.Exit(FINDINGS if faults else 0)


@app.command()
def test(
    path: PolicyFile,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="CASES", help=f"{_CASE_FILES}. Default: the .cases file beside POLICY."),
    ] = None,
    generate: Annotated[
        bool, typer.Option("--generate", help="First add a case for every rule, exception and boundary.")
    ] = False,
    junit: Annotated[Path | None, typer.Option("--junit", metavar="FILE", help="Write JUnit XML.")] = None,
    min_coverage: Annotated[
        float,
        typer.Option(
            "--min-coverage", min=0, max=100, help="Fail if a lower percentage of rules is reached."
        ),
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Run saved cases, and report the rules that none of them reaches."""
    from rebut.authoring.junit import junit_xml
    from rebut.authoring.saved import load_cases
    from rebut.authoring.testing import run_cases

    policy, files = _load(path), files or [path.with_suffix(".cases")]
    require_output(junit, [path, *files])
    if generate:
        _generate(policy, files[0])
    elif not files[0].exists():
        raise InputError(
            f"{files[0]}: no such file; `rebut policy test {path} --generate` writes a first one"
        )
    cases = [case for each in files for case in load_cases(each)]
    if not cases:
        raise InputError(f"no case to run in {', '.join(map(str, files))}")
    run = run_cases(policy, cases)
    low = 100 * len(run.covered) < min_coverage * len(policy.rules)
    shortfall = f"Rule coverage is {run.coverage:.1%}, below {min_coverage:g}%." if low else None
    if junit:
        save_output(junit, junit_xml(run, path.stem, shortfall))
    (_print_run if as_json else _show_run)(run)
    if shortfall:
        typer.echo(shortfall, err=True)
    raise typer.Exit(FINDINGS if low or not all(each.passed for each in run.outcomes) else 0)


@app.command()
def diff(
    old: Annotated[Path, typer.Argument(help="The earlier .delp file.")],
    new: Annotated[Path, typer.Argument(help="The later one.")],
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="CASES", help=f"More cases to try: {_CASE_FILES}.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the cases whose verdict differs between two versions of a policy."""
    from rebut.authoring.diff import diff
    from rebut.authoring.saved import load_cases

    found = diff(_load(old), _load(new), [case for each in files or () for case in load_cases(each)])
    if as_json:
        print_json({"format": "rebut-diff/1", **asdict(found)})
    else:
        show_diff(found)
    raise typer.Exit(
        FINDINGS if found.differences or found.unsearched or found.rebound or found.sampled else 0
    )


@app.command()
def fix(
    path: PolicyFile,
    request: Annotated[str, typer.Argument(metavar="CHANGE", help="What to change, in English.")],
    llm: Llm = None,
    llm_url: LlmUrl = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Make the change without asking.")] = False,
) -> None:
    """Have an LLM make a change. Its diff, the verdicts that move and the saved cases are shown first."""
    from rebut.authoring import fixing
    from rebut.authoring.diff import diff
    from rebut.authoring.saved import cases_beside
    from rebut.authoring.testing import run_cases
    from rebut.models.chat.client import Chat

    if not llm:
        raise InputError("a change in English needs an LLM: name one with --llm")
    policy, cases, digest = _load(path), cases_beside(path), digest_of(path)
    found = fixing.fix(policy, request, Chat(llm, url=llm_url))
    _say(*found.diff.splitlines(), "")
    show_diff(diff(policy, found.policy))
    run = run_cases(found.policy, cases)
    if cases:
        _show_run(run)
    if not (yes or _agrees(f"Make this change to {path}?")):
        typer.echo(f"{path} is unchanged. --yes makes the change without asking.", err=True)
        raise typer.Exit(FINDINGS)
    replace_policy(path, found.policy, digest)
    raise typer.Exit(0 if all(each.passed for each in run.outcomes) else FINDINGS)


def replace_policy(path: Path, policy: Policy, digest: str | None) -> None:
    """Write the file and keep a backup. `digest` is of what it held when the work began, if it existed."""
    if path.is_file() and digest_of(path) != digest:
        raise InputError(f"{path} was changed in the meantime, so it stays as it is; run the command again")
    backup = back_up(path)
    write_atomically(path, policy.to_text(), private=False)
    if backup:
        typer.echo(f"The earlier {path} is kept as {backup}", err=True)


def show_diff(found: Diff) -> None:
    for each in found.differences:
        name = f'case "{each.case}": ' if each.case else ""
        _say(f"{name}{each.claim}: {_side(each.before)} -> {_side(each.after)}")
        _say(f"    given {each.given or 'no facts'}")
    _say(
        *(
            f"The rules for `{name}` changed, but take arguments: no cases were made."
            for name in found.unsearched
        )
    )
    _say(
        *(
            f"Too many rules behind `{name}` changed to try each: these are a sample."
            for name in found.sampled
        )
    )
    _say(*(f"The binding of `{name}` changed, which no typed case can show." for name in found.rebound))
    summary = f"{_count(len(found.differences), 'difference')} in {_count(found.tried, 'case')}."
    _say(
        summary
        if found.tried or found.unsearched or found.rebound
        else "Nothing that a verdict turns on has changed."
    )


def _agrees(question: str) -> bool:
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:  # nobody is there to answer
        return False


def _load(path: Path) -> Policy:
    from rebut.policy.policy import Policy

    if path.suffix.lower() in (".md", ".html", ".pdf", ".docx"):
        raise InputError(
            f"{path} is a document; `rebut compile {path} -o policy.delp` makes a policy file of it"
        )
    policy = Policy.load(path)
    if policy.is_empty and not policy.predicates:
        raise InputError(f"{path}: the policy is empty")
    return policy


def _generate(policy: Policy, path: Path) -> None:
    from rebut.authoring.generation import generate
    from rebut.authoring.saved import REPORT_SUFFIXES, append_cases, load_cases

    if path.suffix.lower() in REPORT_SUFFIXES:
        raise InputError(f"--generate adds to the first of CASES, and {path} is not a .cases file")
    if new := generate(policy, existing=load_cases(path) if path.exists() else ()):
        append_cases(path, new)
    typer.echo(f"Added {_count(len(new), 'case')} to {path}.", err=True)


def _show_run(run: Run) -> None:
    failed = [each for each in run.outcomes if not each.passed]
    for each in failed:
        _say(f'{each.case.file}:{each.case.line}: case "{each.case.name}" fails')
        _say(*(f"    {problem}" for problem in each.failures or [each.error]))
    covered = f"{len(run.covered)} of {_count(len(run.covered) + len(run.uncovered), 'rule')} covered"
    _say(f"{len(run.outcomes) - len(failed)} passed, {len(failed)} failed; {covered}.")
    _say(*([f"Not covered: {', '.join(run.uncovered)}"] if run.uncovered else ()))


def _print_run(run: Run) -> None:
    cases = [
        {"name": each.case.name, "file": each.case.file, "line": each.case.line, "passed": each.passed}
        | {"failures": each.failures, "error": each.error, "rules": sorted(each.rules)}
        for each in run.outcomes
    ]
    print_json(
        {"format": "rebut-test-run/1", "cases": cases, "coverage": run.coverage, "uncovered": run.uncovered}
    )


def _side(side: Side) -> str:
    return side.result + (f" ({', '.join(side.rules)})" if side.rules else "")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _say(*lines: str) -> None:
    from rebut.logic.scanner import printable

    for line in lines:
        typer.echo(printable(line))
