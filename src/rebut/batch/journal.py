"""The finished rows of a run, in a SQLite file, so that neither a kill nor a full disk can tear one."""

from __future__ import annotations

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rebut.errors import InputError, RebutError
from rebut.storage import PRIVATE

FORMAT = "rebut-journal/1"
_SCHEMA = f"""
BEGIN;
CREATE TABLE journal (format TEXT NOT NULL, settings TEXT NOT NULL);
CREATE TABLE results (key BLOB PRIMARY KEY, result BLOB NOT NULL);
INSERT INTO journal VALUES ('{FORMAT}', '{{}}');
COMMIT;
"""


class Journal:
    """Results by row. Use it in a `with` block; one run holds it at a time.

    `settings` is all that a result depends on besides its row: the policy's hash, the models, the options.
    A result is found again only for the same row under the same settings, so none is ever stale.
    """

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: the folder {path.parent} does not exist")
        self.path = path
        self._settings = json.dumps(settings, sort_keys=True)
        try:
            if not path.exists():  # opening a file that this process has locked would drop the lock
                path.touch(PRIVATE)
        except OSError as error:
            raise RebutError(f"cannot write {path}: {error.strerror}") from error
        with self._explained():
            self._database = sqlite3.connect(path, timeout=0, isolation_level=None)
            try:
                before, now = json.loads(self._open()), json.loads(self._settings)
            except BaseException:
                self._database.close()
                raise
        #: The settings that differ from the last run's, for telling the user why rows are done again.
        self.changed = tuple(n for n in sorted({*before, *now}) if before and before.get(n) != now.get(n))

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def key(self, content: object) -> bytes:
        """What a row with this content, any JSON value, is filed under."""
        return hashlib.sha256(json.dumps([self._settings, content], sort_keys=True).encode()).digest()

    def get(self, key: bytes) -> str | None:
        with self._explained():
            found = self._database.execute("SELECT result FROM results WHERE key = ?", (key,)).fetchone()
        return zlib.decompress(found[0]).decode() if found else None

    def put(self, key: bytes, result: str) -> None:
        with self._explained():
            packed = zlib.compress(result.encode())
            self._database.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", (key, packed))

    def clear(self) -> None:
        """Forget every result, to start again."""
        with self._explained():
            self._database.execute("DELETE FROM results")
            self._erase()

    def keep_only(self, contents: Iterable[object]) -> None:
        """Forget the results of all other rows. These rows keep theirs, also under earlier settings."""
        rows = (
            (self.key(each), hashlib.sha256(json.dumps(each, sort_keys=True).encode()).digest())
            for each in contents
        )
        run = self._database.execute
        with self._explained():
            run("BEGIN")
            run("CREATE TABLE IF NOT EXISTS rows (key BLOB PRIMARY KEY, row BLOB NOT NULL) WITHOUT ROWID")
            run("CREATE TEMP TABLE present (key BLOB, row BLOB)")
            self._database.executemany("INSERT INTO present VALUES (?, ?)", rows)
            run("INSERT OR IGNORE INTO rows SELECT * FROM present")
            run("DELETE FROM rows WHERE row NOT IN (SELECT row FROM present)")
            forgotten = run("DELETE FROM results WHERE key NOT IN (SELECT key FROM rows)").rowcount
            run("DROP TABLE present")
            run("COMMIT")
            if forgotten or run("PRAGMA freelist_count").fetchone()[0]:
                self._erase()

    def _erase(self) -> None:
        """SQLite leaves the bytes of a deleted row in the file until it is rewritten."""
        self._database.execute("VACUUM")
        self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _open(self) -> str:
        """Take the file, record this run's settings, and return the last run's."""
        run = self._database.execute
        run("PRAGMA locking_mode = EXCLUSIVE")
        tables = {name for (name,) in run("SELECT name FROM sqlite_master")}
        if not tables:
            run("PRAGMA journal_mode = WAL")
            self._database.executescript(_SCHEMA)
        elif "journal" not in tables or run("SELECT format FROM journal").fetchone() != (FORMAT,):
            raise self._foreign()
        for file in (self.path, self.path.with_name(f"{self.path.name}-wal")):
            with suppress(OSError):
                file.chmod(PRIVATE)
        run("PRAGMA synchronous = NORMAL")
        (before,) = run("SELECT settings FROM journal").fetchone()
        run("UPDATE journal SET settings = ?", (self._settings,))
        return str(before)

    def _foreign(self) -> InputError:
        return InputError(f"{self.path} is not a journal of the format {FORMAT}; move it, or write elsewhere")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"another run is using {self.path}; wait for it to end") from None
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from None
            if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT:
                raise RebutError(f"{self.path} is damaged; delete it to start again") from None
            raise RebutError(
                f"cannot write {self.path}: {error}. Finished rows are kept, and the same command resumes"
            ) from error
