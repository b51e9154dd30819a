"""The project's SQLite file: its format, and transactions that are safe from any thread or process."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from lingoscope.errors import LingoscopeError
from lingoscope.files import write_file
from lingoscope.project.migration import migrate_from_1
from lingoscope.project.schema import APPLICATION_ID, FORMAT_VERSION, SCHEMA, SOUND_ROWS

FILE_NAME = "project.sqlite"
BACKUP_NAME = "project.format-1.sqlite"
_PATIENCE_SECONDS = 15

_PROBLEMS = {
    "SQLITE_BUSY": "is being kept busy by another program: try again",
    "SQLITE_READONLY": "is read-only: copy it to a folder where you can write",
    "SQLITE_FULL": "cannot be saved: the disk is full",
    "SQLITE_IOERR": "cannot be read or saved: the disk is full or failing",
    "SQLITE_CANTOPEN": "cannot be opened: it has been moved, or its folder is protected",
    "SQLITE_CONSTRAINT": "no longer has the recording or speaker that this change refers to",
    "SQLITE_TOOBIG": "cannot hold a text of that size",
}


class ProjectError(LingoscopeError):
    """A project cannot be opened or changed as asked."""


class _ReadOnlyError(ProjectError):
    pass


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a network share is `file:////server/share`, unlike `as_uri`."""
    written = path.as_posix()
    return "file://" + quote(os.fsencode(written if written.startswith("/") else f"/{written}"), safe="/:")


class Database:
    """A connection lasts for one transaction and there is no write-ahead log, so between edits the one
    file holds everything and nothing needs closing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._uri = sqlite_uri(folder / FILE_NAME)
        self._thread = threading.local()
        self._image: bytes | None = None

    def create(self) -> None:
        """Make the tables, unless another process has just done so."""
        with self._transaction("BEGIN IMMEDIATE", "rwc") as connection:
            if not self.rows("SELECT 1 FROM sqlite_master"):
                for statement in SCHEMA:
                    connection.execute(statement)

    def open(self) -> None:
        """Check the file, and bring an older format up to date."""
        with self.reading():
            version = self.value("PRAGMA user_version")
            if self.value("PRAGMA application_id") != APPLICATION_ID or version < 1:
                raise self._error(f"is damaged: {FILE_NAME} is not a Lingoscope database")
            if version > FORMAT_VERSION:
                raise self._error(
                    f"has format {version}, and this release reads up to {FORMAT_VERSION}: "
                    "upgrade Lingoscope to open it"
                )
            if self.value("PRAGMA quick_check(1)") != "ok":
                raise self._damaged()
            if version == FORMAT_VERSION:
                return self._check_rows()
        try:
            with self.writing() as connection:
                if self.value("PRAGMA user_version") == 1:  # another process may have come first
                    backup = connection.serialize()
                    self._migrate(connection)
                    write_file(self.folder / BACKUP_NAME, backup)
        except _ReadOnlyError:
            self._migrate_in_memory()
        return None

    def _migrate(self, connection: sqlite3.Connection) -> None:
        try:
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            migrate_from_1(connection, self.folder)
        except (TypeError, ValueError, KeyError) as error:
            raise self._damaged() from error
        self._check_rows()

    def _migrate_in_memory(self) -> None:
        """A project that cannot be written still opens, plays and exports."""
        with self.reading() as connection:
            self._image = connection.serialize()
        with self.reading() as connection:
            connection.execute("PRAGMA query_only = OFF")
            self._migrate(connection)
            connection.commit()
            self._image = connection.serialize()

    def _check_rows(self) -> None:
        for table, sound in SOUND_ROWS.items():
            if self.rows(f"SELECT 1 FROM {table} WHERE ({sound}) IS NOT 1 LIMIT 1"):
                raise self._damaged()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block is saved, or none. Blocks may nest; the outermost one commits."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """All queries in the block see the same state."""
        with self._transaction("BEGIN") as connection:
            yield connection

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.reading() as connection:
            return connection.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """The first cell of the answer, or None."""
        return next((row[0] for row in self.rows(query, *values)), None)

    def run(self, statement: str, *values: object) -> int:
        """Change something. Returns the id of the row, if one was inserted."""
        with self.writing() as connection:
            return connection.execute(statement, values).lastrowid or 0

    def run_many(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        with self.writing() as connection:
            connection.executemany(statement, rows)

    @contextmanager
    def _transaction(self, begin: str, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        if (current := getattr(self._thread, "connection", None)) is not None:
            yield current
            return
        try:
            uri = ":memory:" if self._image else f"{self._uri}?mode={mode}"
            connection = sqlite3.connect(uri, timeout=_PATIENCE_SECONDS, uri=True, isolation_level=None)
            with closing(connection):  # closing without a commit rolls back
                self._thread.connection = connection
                if self._image:
                    connection.deserialize(self._image)
                    connection.execute("PRAGMA query_only = ON")
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute("PRAGMA trusted_schema = OFF")
                connection.execute(begin)
                yield connection
                connection.commit()
        except sqlite3.DatabaseError as error:
            kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if kind == "SQLITE_READONLY":
                raise _ReadOnlyError(*self._error(_PROBLEMS[kind]).args) from error
            raise (self._error(_PROBLEMS[kind]) if kind in _PROBLEMS else self._damaged()) from error
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise self._damaged() from error
        except UnicodeEncodeError as error:
            raise ProjectError(f"{error.object!a} cannot be saved: it is not valid Unicode.") from error
        finally:
            self._thread.connection = None

    def _damaged(self) -> ProjectError:
        return self._error(f"is damaged: put back a copy of {FILE_NAME}. Its audio files are unharmed")

    def _error(self, problem: str) -> ProjectError:
        return ProjectError(f"The project {self.folder} {problem}.")
