"""A server's named policies, kept in step with their files."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Generic, TypeVar

from rebut.authoring.findings import Fault
from rebut.authoring.sources import changes
from rebut.errors import InputError, RebutError
from rebut.policy.policy import Policy

INTERVAL = 1.0
_Entry = TypeVar("_Entry")
_log = logging.getLogger("rebut.server")


@dataclass
class _Watched:
    """A policy's file and its sources. A stamp is what the file system says of each."""

    file: Path
    sources: Sequence[Path] = ()
    seen: list[object] = field(default_factory=list)  #: the stamp at the last look
    tried: list[object] = field(default_factory=list)  #: the stamp at the last attempt to load

    def stamp(self) -> list[object]:
        return [_status(each) for each in (self.file, *self.sources)]


class Shelf(Generic[_Entry]):
    """`entries` and `problems` are replaced and never changed, because other threads read them."""

    def __init__(
        self,
        files: Callable[[], Mapping[str, Path]],
        read: Callable[[Path], _Entry],
        rules: Callable[[_Entry], Policy],
    ) -> None:
        self._files, self._read, self._rules = files, read, rules
        self._watched = {name: _Watched(file) for name, file in files().items()}
        self.entries = {name: self._load(each) for name, each in self._watched.items()}
        self.problems: dict[str, str] = {}  #: by name, why a policy's files are not the ones in service

    def refresh(self) -> None:
        """Load each policy whose files have changed. One that cannot be loaded leaves the old in service."""
        try:
            files, cause = self._files(), "its file is gone; restart the server to withdraw it"
        except (InputError, OSError) as error:
            files, cause = {}, str(error)
        for name in {**self._watched, **files}:
            file = files.get(name)
            watched = self._watched.get(name) or self._watched.setdefault(name, _Watched(files[name]))
            # A source's unreviewed rules must not take the place of the policy file that was made from it.
            if file is None or (_is_policy(watched.file) and not _is_policy(file)):
                watched.tried = []
                self._note(name, cause if name in self.entries else None)
                continue
            watched.file = file
            # Half of a policy parses too, without its exceptions, so a file must look the same twice running.
            before, watched.seen = watched.seen, watched.stamp()
            if before == watched.seen != watched.tried:
                self._reload(name, watched)

    @contextmanager
    def watching(self, interval: float = INTERVAL) -> Iterator[None]:
        """It polls, since events do not reach a container from every kind of mounted folder."""
        stop = threading.Event()

        def watch() -> None:
            while not stop.wait(interval):
                try:
                    self.refresh()
                except Exception as error:  # one surprise must not end all later reloading
                    _log.error("unexpected %s while looking for changed policies", type(error).__name__)

        threading.Thread(target=watch, name="rebut-watcher", daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _reload(self, name: str, watched: _Watched) -> None:
        try:
            entry = self._load(watched)
            count = len(self._rules(entry).rules)
        except (RebutError, OSError) as error:
            self._note(name, str(error))
        else:
            self.entries = {**self.entries, name: entry}
            self._note(name, None)
            _log.info("Policy %s was reloaded: %d rules", name, count)

    def _load(self, watched: _Watched) -> _Entry:
        file, watched.tried = watched.file, watched.stamp()
        entry = self._read(file)
        if _is_policy(file):
            policy = self._rules(entry)
            watched.sources = [place for each in policy.sources for place in _places(each.name, file.parent)]
            watched.tried[1:] = watched.stamp()[1:]
            for finding in changes(policy, file.parent, ()):
                if finding.kind is Fault.SOURCE_CHANGED:
                    raise InputError(f"{file}: its source {finding.message}")
        return entry

    def _note(self, name: str, problem: str | None) -> None:
        if problem and problem != self.problems.get(name):
            outcome = "its earlier rules stay in service" if name in self.entries else "it is not served"
            _log.error("Policy %s was not loaded, and %s: %s", name, outcome, problem)
        self.problems = {each: why for each, why in {**self.problems, name: problem}.items() if why}


def _is_policy(file: Path) -> bool:
    return file.suffix.lower() == ".delp"


def _places(source: str, folder: Path) -> list[Path]:
    """Where a policy's source may be."""
    return [folder / source, Path(source), folder / PureWindowsPath(source).name]


def _status(path: Path) -> object:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
