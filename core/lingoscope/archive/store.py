"""An archive on disk: one SQLite file with its settings, a row for each file, and a log of decisions."""

import json
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lingoscope.archive.decisions import Decision
from lingoscope.archive.entry import Entry, ModelSetup
from lingoscope.decision.result import Result
from lingoscope.errors import LingoscopeError
from lingoscope.progress import Monitor
from lingoscope.segments import Segment

FORMAT_VERSION = 1
# Paths are bytes, as a name on an old disk need not be Unicode. Each step of the log holds all of a file's
# decisions after that step, so undoing one is deleting it.
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE files (
    path BLOB PRIMARY KEY, result TEXT, setup TEXT NOT NULL, queued TEXT, stamp TEXT NOT NULL,
    digest TEXT NOT NULL, missing INTEGER NOT NULL
);
CREATE TABLE steps (
    step INTEGER, path BLOB, digest TEXT NOT NULL, decisions TEXT NOT NULL, PRIMARY KEY (step, path)
);
CREATE INDEX steps_by_path ON steps (path, step);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class ArchiveError(LingoscopeError):
    """An archive cannot be read or saved."""


class ArchiveDatabase:
    """Any thread may use it, one at a time."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        with self._explained():
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            elif not path.is_file():
                raise ArchiveError(f"The archive {path} is no longer there.")
            self._database = sqlite3.connect(path, check_same_thread=False)
            try:
                if create:
                    self._database.execute("PRAGMA journal_mode = WAL")
                    self._database.executescript(_SCHEMA)
                # With a write-ahead log this survives a crash, and a review key never waits for the disk.
                self._database.execute("PRAGMA synchronous = NORMAL")
                if self._database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                    raise ArchiveError(f"The archive {path} is from a newer Lingoscope: update this one.")
            except BaseException:
                self._database.close()
                raise

    def close(self) -> None:
        self._database.close()

    def settings(self) -> dict[str, Any]:
        with self._explained():
            return {name: json.loads(text) for name, text in self._database.execute("SELECT * FROM settings")}

    def save_settings(self, **values: object) -> None:
        rows = [(name, json.dumps(value)) for name, value in values.items()]
        with self._explained(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)

    def entries(self, monitor: Monitor) -> Iterator[Entry]:
        with self._explained():
            steps = self._database.execute("SELECT path, digest, decisions FROM steps ORDER BY step")
            latest = {path: rest for path, *rest in steps}
            setups: dict[str | None, ModelSetup | None] = {None: None}
            for path, result, setup, queued, stamp, digest, missing in self._database.execute(
                "SELECT * FROM files"
            ):
                monitor.check()
                setups |= {text: read_setup(json.loads(text)) for text in {setup, queued} - setups.keys()}
                name = os.fsdecode(path)
                identified = result and slimmed(Result.from_fields(json.loads(result) | {"path": name}))
                decisions = _decisions(*latest.get(path, ("", "[]")))
                used = setups[setup] or ModelSetup()
                yield Entry(name, identified, used, setups[queued], stamp, digest, bool(missing), *decisions)

    def save(self, entries: Iterable[Entry]) -> None:
        rows = [
            (os.fsencode(e.path), e.identified and json.dumps(asdict(e.identified)), *_state(e))
            for e in entries
        ]
        with self._explained(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def save_states(self, entries: Iterable[Entry]) -> None:
        """All but the results, which take most of the time."""
        statement = (
            "UPDATE files SET setup = ?, queued = ?, stamp = ?, digest = ?, missing = ? WHERE path = ?"
        )
        with self._explained(), self._database:
            self._database.executemany(statement, [(*_state(e), os.fsencode(e.path)) for e in entries])

    def move(self, old: str, new: str) -> None:
        with self._explained(), self._database:
            for table in ("files", "steps"):
                statement = f"UPDATE OR REPLACE {table} SET path = ? WHERE path = ?"
                self._database.execute(statement, (os.fsencode(new), os.fsencode(old)))

    def remove(self, paths: Sequence[str]) -> None:
        with self._explained(), self._database:
            for table in ("files", "steps"):
                statement = f"DELETE FROM {table} WHERE path = ?"
                self._database.executemany(statement, [(os.fsencode(path),) for path in paths])

    def add_step(self, entries: Sequence[Entry]) -> None:
        rows = [
            (os.fsencode(e.path), e.decided_digest, json.dumps([asdict(each) for each in e.decisions]))
            for e in entries
        ]
        with self._explained(), self._database:
            step = self._last_step() + 1
            self._database.executemany("INSERT INTO steps VALUES (?, ?, ?, ?)", [(step, *r) for r in rows])

    def last_step_size(self) -> int:
        with self._explained():
            query = "SELECT count(*) FROM steps WHERE step = ?"
            return int(self._database.execute(query, [self._last_step()]).fetchone()[0])

    def _last_step(self) -> int:
        with self._explained():
            return self._database.execute("SELECT max(step) FROM steps").fetchone()[0] or 0

    def drop_step(self) -> dict[str, tuple[tuple[Decision, ...], str]]:
        """Forget the last step. Gives its files' decisions from before it, each with the digest."""
        earlier = "SELECT digest, decisions FROM steps WHERE path = ? ORDER BY step DESC LIMIT 1"
        with self._explained(), self._database:
            run, step = self._database.execute, self._last_step()
            paths = run("SELECT path FROM steps WHERE step = ?", [step]).fetchall()
            run("DELETE FROM steps WHERE step = ?", [step])
            return {os.fsdecode(p[0]): _decisions(*run(earlier, p).fetchone() or ("", "[]")) for p in paths}

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise ArchiveError(f"The archive {self.path} cannot be read or saved: {error}.") from error
        except (sqlite3.Error, ValueError, TypeError, KeyError) as error:
            raise ArchiveError(f"The archive {self.path} is damaged: {error}.") from error


def read_setup(stored: Sequence[Any]) -> ModelSetup:
    model, languages, quick = stored
    return ModelSetup(str(model), tuple(languages), bool(quick))


def slimmed(result: Result) -> Result:
    """With just the scores that an export writes: the rest would take most of the memory."""
    return replace(result, scores={sys.intern(k): result.scores[k] for k in result.to_json()["scores"]})


def _state(entry: Entry) -> tuple[object, ...]:
    return (
        json.dumps(entry.setup),
        entry.queued and json.dumps(entry.queued),
        entry.stamp,
        entry.digest,
        entry.missing,
    )


def _decisions(digest: str, text: str) -> tuple[tuple[Decision, ...], str]:
    decisions = (
        Decision(**fields | {"segments": tuple(Segment(**each) for each in fields["segments"])})
        for fields in json.loads(text)
    )
    return tuple(decisions), digest
