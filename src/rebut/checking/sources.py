"""From whatever is given as the source to one Policy, compiled at most once."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from rebut.caches import POLICIES, expire
from rebut.documents.document import Document
from rebut.errors import InputError, RebutError
from rebut.policy.policy import Policy
from rebut.policy.records import Kind
from rebut.readers.reader import Reader
from rebut.storage import write_atomically

OneSource: TypeAlias = str | os.PathLike[str] | Policy | Document
Source: TypeAlias = OneSource | Sequence[OneSource]

MAX_CACHED_POLICIES = 2000
_FILE_NAME = re.compile(
    r"(?:\S+|[\w./\\~:-]+(?: [\w.()-]+){1,4})\.(?:txt|mdx?|markdown|html?|pdf|docx?|rtf|delp)", re.I
)
_log = logging.getLogger("rebut")


def gather(source: Source) -> tuple[list[Document], list[Policy]]:
    """The texts still to be compiled, and the policies that are ready. Nothing here needs a model."""
    several = isinstance(source, Sequence) and not isinstance(source, str | bytes)
    given = list(source) if isinstance(source, Sequence) and several else [source]
    if not given:
        raise InputError("the source is an empty list; give at least one text, file or policy")
    parts = [
        part
        for number, each in enumerate(given, 1)
        for part in _read(each, f"passage {number}" if several else "source")
    ]
    documents = [each for each in parts if isinstance(each, Document)]
    policies = [each for each in parts if isinstance(each, Policy)]
    if not policies and not any(each.text.strip() for each in documents):
        named = len(documents) == 1 and isinstance(given[0], os.PathLike)
        raise InputError(f"{documents[0].name}: the source is empty" if named else "the source is empty")
    return [each for each in documents if each.text.strip()], policies


def compiled(documents: Sequence[Document], reader: Reader) -> Policy:
    """The reader's rules for the documents, from the disk cache if it has read them before."""
    if reader.revision is None:
        return reader.compile(documents)
    key = json.dumps([reader.name, reader.revision, [(d.name, d.sha256, *d.pages) for d in documents]])
    path = POLICIES.folder / f"{hashlib.sha256(key.encode()).hexdigest()}.delp"
    expire()
    if (policy := _cached(path)) is not None:
        return policy
    policy = reader.compile(documents)
    try:
        POLICIES.create()
        text = policy.to_text()
        write_atomically(path, f"{_seal(path, text)}\n{text}")
        _trim(path.parent)
    except (OSError, UnicodeError, RebutError) as error:
        _log.info("the compiled policy was not cached: %s", error)
    return policy


def _cached(path: Path) -> Policy | None:
    """None unless the entry is whole: the first half of a policy parses too, without its exceptions."""
    try:
        seal, _, text = path.read_bytes().decode().partition("\n")
        policy = replace(Policy.parse(text), layout=()) if seal == _seal(path, text) else None
    except (OSError, ValueError):
        return None
    with suppress(OSError):
        os.utime(path)  # an entry in use does not expire
    return policy


def _seal(path: Path, text: str) -> str:
    return f"% sha256 {hashlib.sha256((path.name + text).encode()).hexdigest()}"


def merged(policies: Sequence[Policy]) -> Policy:
    """Several policies as one. A name that two of them declare must mean the same in both."""
    whole, advice = policies[0], "rename it in one, or compile their texts together"
    for number, policy in enumerate(policies[1:], 2):
        declared = {each.name: each for each in whole.predicates}
        for each in policy.predicates:
            if each.kind is Kind.SWITCH and each.name in declared:
                raise InputError(f"two sources have a switch named {each.name!r}; {advice}")
            if (other := declared.get(each.name, each)).kind != each.kind or other.meaning != each.meaning:
                raise InputError(
                    f"two sources give {each.name!r} different meanings, "
                    f"{other.meaning!r} and {each.meaning!r}; {advice}"
                )
            if (other.options, other.of, other.path) != (each.options, each.of, each.path):
                raise InputError(
                    f"two sources give {each.name!r} different values, entities or paths; {advice}"
                )
        if both := {each.name for each in whole.tools} & {each.name for each in policy.tools}:
            raise InputError(f"two sources bind the tool {min(both)!r}; keep one")
        whole = extended(whole, _relabelled(policy, whole, number))
    return whole


def extended(policy: Policy, extra: Policy) -> Policy:
    """The policy with more statements."""
    declared = {each.name for each in policy.predicates}
    return Policy(
        (*policy.predicates, *(each for each in extra.predicates if each.name not in declared)),
        (*policy.rules, *extra.rules),
        (*policy.priorities, *extra.priorities),
        tuple(dict.fromkeys((*policy.sources, *extra.sources))),
        (*policy.unread, *extra.unread),
        policy.origin or extra.origin,
        quotations=(*policy.quotations, *extra.quotations),
        tables=(*policy.tables, *extra.tables),
        tools=(*policy.tools, *extra.tools),
    )


def _read(source: object, name: str) -> Iterator[Document | Policy]:
    if isinstance(source, Policy | Document):
        yield source
    elif isinstance(source, str):
        if _is_a_file_name(source.strip()):
            raise InputError(
                f"{source!r} looks like a file name, but a str is the text itself; pass Path({source!r})"
            )
        yield Document(name, source)
    elif isinstance(source, os.PathLike):
        yield from _read_path(Path(source))
    else:
        raise InputError(f"a source is text, a Path or a Policy, not {type(source).__name__}")


def _read_path(path: Path) -> Sequence[Document | Policy]:
    if path.suffix.lower() != ".delp":
        from rebut.documents.sources import read_documents

        return read_documents(path)
    if (policy := Policy.load(path)).is_empty:
        raise InputError(f"{path}: the policy file has no rules")
    return [policy]


def _is_a_file_name(text: str) -> bool:
    if not 0 < len(text) < 260 or "\n" in text:
        return False
    return bool(_FILE_NAME.fullmatch(text)) or os.path.isfile(text)  # noqa: PTH113 (it never raises)


def _relabelled(policy: Policy, beside: Policy, number: int) -> Policy:
    taken = {each.label for each in beside.rules} | {each.label for each in beside.priorities}
    labels = {each.label for each in policy.rules} | {each.label for each in policy.priorities}
    fresh = {label: f"{label}_in_{number}" for label in labels & taken if label}
    suffix = f"_in_{number}" if beside.quotations else ""
    return replace(
        policy,
        quotations=tuple(
            replace(
                each,
                label=each.label + suffix,
                under=each.under and each.under + suffix,
                head=each.head and each.head + suffix,
            )
            for each in policy.quotations
        ),
        rules=tuple(replace(each, label=fresh.get(each.label, each.label)) for each in policy.rules),
        priorities=tuple(
            replace(
                each,
                stronger=fresh.get(each.stronger, each.stronger),
                weaker=fresh.get(each.weaker, each.weaker),
                label=fresh.get(each.label, each.label),
            )
            for each in policy.priorities
        ),
    )


def _trim(folder: Path) -> None:
    files = list(folder.iterdir())
    if len(files) > MAX_CACHED_POLICIES:
        for oldest in sorted(files, key=lambda each: each.stat().st_mtime)[: len(files) // 4]:
            oldest.unlink(missing_ok=True)
