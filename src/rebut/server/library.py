"""The policies that a server knows by name, and those that it has lately been sent."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PureWindowsPath

from rebut.checking.checker import Checker
from rebut.documents.document import Document
from rebut.documents.sources import read_document
from rebut.errors import InputError
from rebut.logic.scanner import suggestion
from rebut.policy.policy import Policy
from rebut.readers.reader import Reader
from rebut.server.batching import SharedReader
from rebut.server.shelf import Shelf

RECENT = 32  # texts, and as many policy files, that are kept compiled in memory
_SUFFIXES = (".delp", ".md", ".markdown", ".txt", ".html", ".htm", ".pdf", ".docx")
_PATH = re.compile(
    rf"(?:~|\.{{0,2}}|[a-z]:|\w+:/)[/\\]\S*|\S+(?:{'|'.join(map(re.escape, _SUFFIXES))})", re.I
)


@dataclass(frozen=True)
class Entry:
    """Rules, and the texts that they quote as far as those are at hand."""

    checker: Checker
    documents: tuple[Document, ...] = ()


class Library:
    """`path` is a file or a folder of them. Each is named by its stem, and a `.delp` hides its namesakes.

    `guarded` is one more file, which the proxy checks against.
    """

    def __init__(self, reader: Reader, path: Path | None = None, guarded: Path | None = None) -> None:
        self.reader = reader
        self.shelf = Shelf(partial(_files, path, guarded), self._read, _policy_of)
        self._of_documents = lru_cache(RECENT)(self._compile)
        self._of_rules = lru_cache(RECENT)(self._parse)

    @property
    def named(self) -> dict[str, Entry]:
        return self.shelf.entries

    def find(
        self, *, source: Sequence[Document] | None = None, policy: str | None = None, rules: str | None = None
    ) -> Entry:
        """Nothing that is given here is ever looked for on the disk."""
        if sum(each is not None for each in (source, policy, rules)) != 1:
            raise InputError(
                "give exactly one of source (a text), policy (the name of one on the server) "
                "and rules (the text of a policy file)"
            )
        if source is not None:
            return self._of_documents(tuple(source))
        if rules is not None:
            return self._of_rules(rules)
        if policy not in self.named:
            advice = (
                suggestion(str(policy), list(self.named)) or f"; it has {', '.join(self.named) or 'none'}"
            )
            raise InputError(f"the server has no policy named {str(policy)[:80]!r}{advice}")
        return self.named[policy]

    def _compile(self, documents: tuple[Document, ...]) -> Entry:
        if any(_PATH.fullmatch(each.text.strip()) for each in documents):
            raise InputError("the source looks like a file name or an address; send the text itself")
        return Entry(Checker(documents, reader=self.reader), documents)

    def _parse(self, rules: str) -> Entry:
        if (policy := Policy.parse(rules)).is_empty:
            raise InputError("the policy file has no rules")
        return Entry(Checker(policy, reader=self.reader))

    def _read(self, file: Path) -> Entry:
        if file.suffix.lower() != ".delp":
            return self._compile((_document(file, file.name),))
        checker = Checker(file, reader=self.reader)
        beside = {each.name: file.parent / PureWindowsPath(each.name).name for each in checker.policy.sources}
        return Entry(checker, tuple(_document(path, name) for name, path in beside.items() if path.is_file()))


def _document(path: Path, name: str) -> Document:
    """Under a name that does not give away the server's folders."""
    document = read_document(path)
    return Document(name, document.text, document.pages)


def _policy_of(entry: Entry) -> Policy:
    return entry.checker.policy


def _files(path: Path | None, guarded: Path | None) -> dict[str, Path]:
    found = _files_in(path) if path else {}
    if guarded and found.setdefault(guarded.stem, guarded).resolve() != guarded.resolve():
        raise InputError(f"{guarded} and {found[guarded.stem]} would have the same name; rename one")
    return found


def _files_in(path: Path) -> dict[str, Path]:
    if not path.is_dir():
        return {path.stem: path}
    found: dict[str, Path] = {}
    files = (each for each in path.iterdir() if each.is_file() and not each.name.startswith((".", "~$")))
    for file in sorted(files, key=lambda each: (each.stem, each.suffix.lower() != ".delp", each.name)):
        if file.suffix.lower() in _SUFFIXES:
            first = found.setdefault(file.stem, file)
            if first is not file and first.suffix.lower() != ".delp":
                raise InputError(f"{path}: {first.name} and {file.name} would have the same name; rename one")
    if not found:
        raise InputError(f"{path}: the folder holds no policy file or document")
    return found


def reader_for(llm: str | None, url: str | None) -> Reader:
    """The LLM's reader, or the local one on the model that requests share."""
    if llm or url:
        return Checker(Policy(), llm=llm, llm_url=url).reader
    return SharedReader()
