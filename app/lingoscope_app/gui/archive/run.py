"""Listing an archive and identifying it, with stop and resume, also after a restart."""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from lingoscope.decision.result import Result
from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.files import write_file
from lingoscope.locations import data_folder
from lingoscope_app.gui.archive.rows import ArchiveRows, Row
from lingoscope_app.gui.jobs import Job, JobMonitor
from lingoscope_app.gui.settings import stored_text

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

MOST_FILES = 100_000
_LAST_TITLE = "archive/last"


class Identifier(NamedTuple):
    """A model's key, and the candidate languages if they are not all of the model's."""

    model: str
    languages: tuple[str, ...] | None


class _Listing(NamedTuple):
    rows: dict[str, Row]
    title: str
    labels: tuple[str, ...]


class ArchiveRun(QObject):
    """All rows come from the identifier `used`. `chosen` takes its place at the next listing."""

    changed = Signal()
    """The run began, ended or failed."""

    filled = Signal()

    def __init__(self, context: "AppContext", rows: ArchiveRows) -> None:
        super().__init__()
        self._context, self._rows = context, rows
        self.chosen: Identifier | None = None
        self.used: Identifier | None = None
        self.title, self.error = "", ""
        self.labels: tuple[str, ...] = ()
        self.listing = False
        self._unlisted: list[str] = []
        self._job: Job | None = None

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def last_title(self) -> str:
        """The name of the archive that `reopen` would bring back, if any."""
        return stored_text(_LAST_TITLE) if _list_file().is_file() else ""

    def choose(self, identifier: Identifier) -> None:
        """Paths may be dropped before the choice of model is known, and wait for it."""
        old, self.chosen = self.chosen, identifier
        if self._unlisted and old != identifier:
            self.add([])

    def add(self, paths: Sequence[Path]) -> None:
        """List again with these too. What was identified before comes back from the result cache."""
        self._unlisted += [os.path.abspath(path) for path in paths]  # noqa: PTH100 - links stay as they are
        self._list([*self._rows.rows, *self._unlisted])

    def reopen(self) -> None:
        self._list(None)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    def resume(self) -> None:
        waiting = [row.path for row in self._rows.rows.values() if row.result is None]
        models, identifier = self._context.models, self.used
        assert identifier

        def identify(monitor: JobMonitor) -> None:
            from lingoscope.analysis.batch import identify_many

            model = models.load(identifier.model, monitor)
            results = identify_many(waiting, model=model, languages=identifier.languages, monitor=monitor)
            with closing(results):
                for result in results:
                    monitor.send(_slimmed(result))

        self._began(
            self._context.jobs.start(
                identify,
                title="Identifying the archive",
                key=self,
                on_partial=self._fill_in,
                on_error=self._fail,
                on_finished=self._end,
            ),
            listing=False,
        )

    def clear(self) -> None:
        """Forget the table. The recordings stay as they are."""
        self._context.jobs.drop(self)
        self._context.settings.remove(_LAST_TITLE)
        with suppress(OSError):
            _list_file().unlink()
        self.title, self.error = "", ""
        self._rows.replace({})
        self._end()

    def _list(self, paths: list[str] | None) -> None:
        models, identifier = self._context.models, self.chosen
        if not identifier:
            return

        def work(monitor: JobMonitor) -> _Listing:
            rows, title = _listed(_last_paths() if paths is None else paths, monitor)
            return _Listing(rows, title, models.load(identifier.model, monitor).labels)

        def take(listing: _Listing) -> None:
            self.used, self.title, self.labels = identifier, listing.title, listing.labels
            self._unlisted = []
            self._context.settings.setValue(_LAST_TITLE, listing.title)
            self._rows.replace(listing.rows)
            self.resume()

        job = self._context.jobs.start(
            work,
            title="Listing recordings",
            key=self,
            on_done=take,
            on_error=self._fail,
            on_finished=lambda: self._end() if self._job is job else None,
        )
        self._began(job, listing=True)

    def _began(self, job: Job, *, listing: bool) -> None:
        self._job, self.listing, self.error = job, listing, ""
        self.changed.emit()

    def _fill_in(self, results: list[Result]) -> None:
        self._rows.fill_in(results)
        self.filled.emit()

    def _fail(self, message: str) -> None:
        self.error = message

    def _end(self) -> None:
        self._job, self.listing, self._unlisted = None, False, []
        self.changed.emit()


def _list_file() -> Path:
    return data_folder() / "last-archive.json"


def _listed(paths: list[str], monitor: JobMonitor) -> tuple[dict[str, Row], str]:
    """A row for each recording and each folder that cannot be read, and a name for them all."""
    from lingoscope.analysis.batch import expanded

    found: dict[str, None] = {}
    for item in expanded(paths, monitor):
        found[item if isinstance(item, str) else str(item.path)] = None
        if len(found) > MOST_FILES:
            raise UsageError(
                f"The table takes up to {MOST_FILES:,} recordings. Open a part of the archive, "
                "or use “lingoscope identify” on the whole."
            )
    try:
        folder = os.path.commonpath({os.path.dirname(path) for path in found})  # noqa: PTH120 - for speed
    except ValueError:  # they are on several drives
        folder = ""
    rows = {}
    for path in found:
        monitor.check()
        rows[path] = Row.of(path, folder)
    with suppress(OSError, LingoscopeError):  # a full disk must not stop the run itself
        data_folder().mkdir(parents=True, exist_ok=True)
        write_file(_list_file(), json.dumps(list(found)))
    return rows, Path(folder).name or "Archive"


def _last_paths() -> list[str]:
    try:
        return [os.fspath(path) for path in json.loads(_list_file().read_bytes())]
    except (ValueError, TypeError) as error:
        raise LingoscopeError("The list of the last archive is damaged: open its folder again.") from error


def _slimmed(result: Result) -> Result:
    """With just the scores that an export writes: the rest would take most of the memory."""
    return replace(
        result, scores={sys.intern(label): result.scores[label] for label in result.to_json()["scores"]}
    )
