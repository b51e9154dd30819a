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

FILE_NAME = "project.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Lngo")
_PATIENCE_SECONDS = 15
_NOW = "(strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))"

_SCHEMA = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE speakers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, gender TEXT,
    native_languages TEXT NOT NULL DEFAULT '[]',
    consent TEXT NOT NULL DEFAULT 'unknown' CHECK (consent IN ('unknown', 'given', 'withheld')),
    deleted INTEGER NOT NULL DEFAULT 0);
CREATE TABLE recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, path TEXT NOT NULL,
    seconds REAL NOT NULL DEFAULT 0, rate INTEGER NOT NULL DEFAULT 0, channels INTEGER NOT NULL DEFAULT 1,
    speaker_id INTEGER REFERENCES speakers, owned INTEGER NOT NULL, created TEXT NOT NULL DEFAULT {_NOW},
    bytes INTEGER, sha256 TEXT, unfinished INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0, deleted INTEGER NOT NULL DEFAULT 0);
CREATE INDEX recordings_by_content ON recordings (sha256);
CREATE INDEX recordings_by_path ON recordings (path COLLATE NOCASE);
CREATE TABLE labels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recording_id INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    start REAL NOT NULL, end REAL NOT NULL, language TEXT NOT NULL, channel INTEGER,
    speaker_id INTEGER REFERENCES speakers, note TEXT NOT NULL DEFAULT '',
    suggested INTEGER NOT NULL DEFAULT 0, confidence REAL, CHECK (0 <= start AND start < end));
CREATE INDEX labels_by_time ON labels (recording_id, start);
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recording_id INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    step INTEGER NOT NULL, title TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0,
    removed TEXT NOT NULL, added TEXT NOT NULL);
CREATE INDEX edits_by_recording ON edits (recording_id, undone);
CREATE INDEX edits_by_step ON edits (step);
CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, path TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT {_NOW}, deleted INTEGER NOT NULL DEFAULT 0);
CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, name TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT {_NOW}, deleted INTEGER NOT NULL DEFAULT 0, content TEXT NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION}
"""

# SQLite's own check does not look inside cells.
_DATED = "created = strftime('%Y-%m-%dT%H:%M:%SZ', created, '+0 days') AND typeof(name) = 'text'"
_SOUND_ROWS = {
    "settings": "json_valid(value)",
    "speakers": "json_valid(native_languages) AND typeof(name) = 'text'",
    "recordings": f"{_DATED} AND typeof(path) = 'text' AND typeof(seconds) = 'real'",
    "labels": "typeof(start) = 'real' AND typeof(end) = 'real' AND typeof(language) = 'text'",
    "edits": "typeof(removed) = 'text' AND typeof(added) = 'text'",
    "models": f"{_DATED} AND typeof(path) = 'text'",
    "results": _DATED,
}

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

    def create(self) -> None:
        """Make the tables, unless another process has just done so."""
        with self._transaction("BEGIN IMMEDIATE", "rwc") as connection:
            if not self.rows("SELECT 1 FROM sqlite_master"):
                for statement in _SCHEMA.split(";"):
                    connection.execute(statement)

    def check(self) -> None:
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
            for table, sound in _SOUND_ROWS.items():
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
            connection = sqlite3.connect(
                f"{self._uri}?mode={mode}", _PATIENCE_SECONDS, uri=True, isolation_level=None
            )
            with closing(connection):  # closing without a commit rolls back
                self._thread.connection = connection
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute("PRAGMA trusted_schema = OFF")
                connection.execute(begin)
                yield connection
                connection.commit()
        except sqlite3.DatabaseError as error:
            kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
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
