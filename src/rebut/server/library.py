"""The policies that a server knows by name, and those that it has lately been sent."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from rebut.authoring.findings import Fault
from rebut.authoring.sources import changes
from rebut.checking.checker import Checker
from rebut.documents.document import Document
from rebut.documents.sources import read_document
from rebut.errors import InputError, RebutError
from rebut.logic.scanner import suggestion
from rebut.policy.policy import Policy
from rebut.readers.reader import Reader
from rebut.server.batching import SharedReader

RECENT = 32  # texts, and as many policy files, that are kept compiled in memory
_SUFFIXES = (".delp", ".md", ".markdown", ".txt", ".html", ".htm", ".pdf", ".docx")
_PATH = re.compile(
    rf"(?:~|\.{{0,2}}|[a-z]:|\w+:/)[/\\]\S*|\S+(?:{'|'.join(map(re.escape, _SUFFIXES))})", re.I
)
_log = logging.getLogger("rebut.server")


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
        self.reader, self._path, self._guarded = reader, path, guarded
        self.named: dict[str, Entry] = {}
        self.problems: dict[str, str] = {}  #: by name, why a policy's files are not the ones in service
        self._tried: dict[str, list[object]] = {}
        self._seen: dict[str, object] = {}
        self._sources: dict[str, list[Path]] = {}
        for name, file in self._files().items():
            self._load(name, file)
        self._of_documents = lru_cache(RECENT)(self._compile)
        self._of_rules = lru_cache(RECENT)(self._parse)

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

    def refresh(self) -> None:
        """Load each policy whose files have changed. One that cannot be loaded leaves the old in service."""
        try:
            files = self._files()
        except (InputError, OSError) as error:
            for name in self.named:
                self._refuse(name, str(error))
            return
        for name in self.named.keys() - files.keys():
            self._refuse(name, "its file is gone; restart the server to withdraw it")
        self.problems = {
            name: why for name, why in self.problems.items() if name in files or name in self.named
        }
        for name, file in files.items():
            # Half of a policy parses too, without its exceptions, so a file must look the same twice running.
            stamp, before = self._stamp(name, file), self._seen.get(name)
            self._seen[name] = stamp
            if stamp == before and stamp != self._tried.get(name):
                self._reload(name, file)

    def _reload(self, name: str, file: Path) -> None:
        try:
            self._load(name, file)
        except (RebutError, OSError) as error:
            self._refuse(name, str(error), tried=self._tried[name])
        else:
            self.problems = {other: why for other, why in self.problems.items() if other != name}
            _log.info("Policy %s was reloaded: %d rules", name, len(self.named[name].checker.policy.rules))

    def _refuse(self, name: str, why: str, tried: Sequence[object] = ()) -> None:
        if self.problems.get(name) != why:
            outcome = "its earlier rules stay in service" if name in self.named else "it is not served"
            _log.error("Policy %s was not loaded, and %s: %s", name, outcome, why)
        self.problems, self._tried[name] = {**self.problems, name: why}, list(tried)

    def _load(self, name: str, file: Path) -> None:
        """The tables are replaced, never changed, because other threads read them."""
        self._tried[name] = self._stamp(name, file)
        entry = self._read(file)
        policy = entry.checker.policy
        if file.suffix.lower() == ".delp":
            sources = [place for each in policy.sources for place in _places(each.name, file.parent)]
            if sources != self._sources.get(name, []):
                self._sources[name] = sources
                self._tried[name] = [self._tried[name][0], *map(_status, sources)]
            if changed := [
                each for each in changes(policy, file.parent, ()) if each.kind is Fault.SOURCE_CHANGED
            ]:
                raise InputError(f"{file}: its source {changed[0].message}")
        self.named = {**self.named, name: entry}

    def _stamp(self, name: str, file: Path) -> list[object]:
        return [_status(each) for each in (file, *self._sources.get(name, ()))]

    def _files(self) -> dict[str, Path]:
        found = _files(self._path) if self._path else {}
        if (guarded := self._guarded) and found.setdefault(
            guarded.stem, guarded
        ).resolve() != guarded.resolve():
            raise InputError(f"{guarded} and {found[guarded.stem]} would have the same name; rename one")
        return found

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


def _places(source: str, folder: Path) -> list[Path]:
    """Where a policy's source may be."""
    return [folder / source, Path(source), folder / PureWindowsPath(source).name]


def _status(path: Path) -> object:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _document(path: Path, name: str) -> Document:
    """Under a name that does not give away the server's folders."""
    document = read_document(path)
    return Document(name, document.text, document.pages)


def _files(path: Path) -> dict[str, Path]:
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
