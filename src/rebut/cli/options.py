"""The options that several commands share, and how their values are read."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from rebut.documents.json_text import json_values, parse_json
from rebut.errors import InputError
from rebut.outputs import require_unedited

Sources = Annotated[
    list[Path] | None,
    typer.Argument(metavar="SOURCE...", help="Documents, folders or .delp policy files.", show_default=False),
]
CaseText = Annotated[str | None, typer.Option("--case", help="The situation, or a pasted chat.")]
CaseFile = Annotated[
    Path | None, typer.Option("--case-file", help="The case as text or JSON chat messages; - is stdin.")
]
FactsFile = Annotated[
    Path | None, typer.Option("--facts", help="A JSON record of known facts, which outrank the case.")
]
RecordFiles = Annotated[
    list[Path] | None,
    typer.Option("--records", metavar="FILE", help="A JSON record that the policy's paths read. Repeatable."),
]
AsOf = Annotated[
    str | None,
    typer.Option("--as-of", metavar="DATE", help="Today's date, such as 2026-03-04 or 2026-03-04T14:30."),
]
Assume = Annotated[
    str,
    typer.Option(
        "--assume", metavar="exceptions|none", help="Presume that unmentioned exceptions do not hold, or ask."
    ),
]
RequireComplete = Annotated[
    bool, typer.Option("--require-complete", help="An answer that leaves out a duty is undecided.")
]
Fallacies = Annotated[
    bool | None,
    typer.Option(
        "--fallacies/--no-fallacies",
        help="Look for faults in the answer's reasoning. A check with an LLM does so only if asked.",
    ),
]
Escalate = Annotated[
    str | None,
    typer.Option("--escalate", metavar="MODEL", help="Read locally; send this LLM what is unclear."),
]
Llm = Annotated[
    str | None,
    typer.Option("--llm", metavar="MODEL", envvar="REBUT_LLM", help="Read with this LLM, not locally."),
]
LlmUrl = Annotated[
    str | None, typer.Option("--llm-url", metavar="URL", help="Its server, if not OPENAI_BASE_URL.")
]
Samples = Annotated[
    int, typer.Option("--samples", min=1, help="With --llm: read this many times; disagreement is unclear.")
]
Allow = Annotated[
    str,
    typer.Option("--allow", metavar="REASON,...", help="Exit 0 if undecided only for these reasons."),
]
HtmlFile = Annotated[Path | None, typer.Option("--html", help="Also write the report as one HTML file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def require_source(context: typer.Context, sources: list[Path] | None) -> None:
    """Only `--llm` itself excuses a missing source: with `REBUT_LLM` set, it is more likely a slip."""
    given = context.get_parameter_source("llm")
    if not sources and not (given and given.name == "COMMANDLINE"):
        raise InputError("there is no source: name a file, or give --llm to have an LLM write the rules")


def require_output(output: Path | None, inputs: Iterable[Path | None], *, overwrite: bool = False) -> None:
    """Refuse, before any work is done, an output that cannot be written, is an input or was edited."""
    if output is None:
        return
    if output.is_dir():
        raise InputError(f"cannot write {output}: it is a folder")
    if not output.parent.is_dir():
        raise InputError(f"cannot write {output}: the folder {output.parent} does not exist")
    if any(each and each.resolve() == output.resolve() for each in inputs):
        raise InputError(f"cannot write {output}: it is also an input")
    if not overwrite:
        require_unedited(output)


def require_outside(page: Path | None, sources: Iterable[Path] | None) -> None:
    """In a source's folder, a page could replace a document, and would be one in the next run."""
    if page and any(folder.resolve() in page.resolve().parents for folder in sources or ()):
        raise InputError(f"cannot write {page}: in a source's folder it would be read as part of the policy")


def text_or_file(name: str, text: str | None, path: Path | None) -> str | None:
    """The value of `--name` or of `--name-file`."""
    from rebut.documents.files import read_text

    if path is None:
        return text
    if text is not None:
        raise InputError(f"give --{name} or --{name}-file, not both")
    if str(path) != "-":
        return read_text(path)
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"--{name}-file: stdin is not UTF-8 text (byte {error.start})") from None


def read_case(text: str | None, path: Path | None) -> str:
    """The case as it was written. A file that is meant to be JSON must be whole."""
    case = text_or_file("case", text, path) or ""
    if path and (path.suffix.lower() in (".json", ".jsonl") or "".join(case[:99].split())[:3] == '[{"'):
        list(json_values(case, path))
    return case


def read_facts(path: Path | None) -> dict[str, Any] | None:
    if path is None:
        return None
    facts = parse_json(text_or_file("facts", None, path) or "", path)
    if not isinstance(facts, dict):
        raise InputError(f'{path}: facts must be one JSON object, like {{"member": true, "days": "12 days"}}')
    return facts


def read_records(paths: list[Path] | None) -> list[Any] | None:
    """Each JSON value of each file is one record."""
    texts = [(text_or_file("records", None, path) or "", path) for path in paths or ()]
    return [value for text, path in texts for value in json_values(text, path)] if paths else None


def as_message(answer: str | None, path: Path | None) -> object:
    """A `.json` file that has a `role` is an assistant's message, with any tool calls. Other JSON is text."""
    if answer and path and path.suffix.lower() == ".json":
        with suppress(InputError):
            if isinstance(message := parse_json(answer, path), dict) and "role" in message:
                return message
    return answer


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2, allow_nan=False))
