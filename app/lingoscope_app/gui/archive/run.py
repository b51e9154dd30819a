"""The open archive and the work on it: opening, scanning and identifying, with stop and resume."""

import gc
import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from lingoscope import languages
from lingoscope.archive import updating
from lingoscope.archive.archive import Archive, Kept, common_root, kept_archives
from lingoscope.archive.entry import ModelSetup
from lingoscope.errors import Cancelled, LingoscopeError
from lingoscope_app.gui.archive.rows import WAITING, ArchiveRow, ArchiveRows
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.jobs import Job, JobMonitor
from lingoscope_app.gui.settings import stored_text

_MANY_ROWS = 5000
_LAST = "archive/open"
Step = Callable[[Archive, JobMonitor], object]


class ArchiveRun(QObject):
    """One job at a time: each new request supersedes the one before."""

    changed = Signal()
    """Work began, ended or failed."""

    switched = Signal()
    """Another archive is open, or none."""

    filled = Signal()

    def __init__(self, context: AppContext, rows: ArchiveRows) -> None:
        super().__init__()
        self._context, self._rows = context, rows
        self.archive: Archive | None = None
        self.kept: list[Kept] = []
        self.error, self.listing, self.lost = "", False, False
        self._root = ""
        self._unlisted: list[str] = []
        self._job: Job | None = None

    @property
    def running(self) -> bool:
        return self._job is not None

    def open_last(self, setup: ModelSetup) -> None:
        last = stored_text(_LAST)

        def find(monitor: JobMonitor) -> Archive | None:
            exists = os.path.isfile(last)  # noqa: PTH113 - it never raises
            return Archive(Path(last), monitor) if exists else Archive.from_last_list(setup)

        self._list(find)

    def open(self, path: Path) -> None:
        self._unlisted = []
        self._list(lambda monitor: Archive(path, monitor))

    def drop(self, paths: Sequence[Path], setup: ModelSetup) -> None:
        """A folder opens the archive that has it, or else begins one. Loose files join the open archive."""
        names = [os.path.abspath(path) for path in paths]  # noqa: PTH100 - links stay as they are
        self._unlisted, current = [*self._unlisted, *names], self.archive
        names = self._unlisted

        def find(monitor: JobMonitor) -> Archive:
            if current and not any(map(os.path.isdir, names)):
                return current
            having = [kept for kept in kept_archives() if kept.covers(names)]
            if current and current.path in [kept.path for kept in having]:
                return current
            if having:
                return Archive(having[0].path, monitor)
            return Archive.create(Path(common_root(names)).name or "Archive", setup)

        self._list(find, lambda archive, monitor: updating.scan(archive, monitor, names), identify=True)

    def add(self, paths: Sequence[Path] = ()) -> None:
        """Look for new and changed files, also in `paths`, and identify them."""
        names = [str(path) for path in paths]
        self._change(lambda archive, monitor: updating.scan(archive, monitor, names))

    def relocate(self, folder: Path) -> None:
        self._change(lambda archive, monitor: updating.relocate(archive, str(folder), monitor))

    def remove(self, rows: Sequence[ArchiveRow]) -> None:
        paths = [row.entry.path for row in rows]
        self._change(lambda archive, _: archive.remove(paths), identify=self.running)

    def identify_again(self, rows: Sequence[ArchiveRow], setup: ModelSetup) -> None:
        paths = [row.entry.path for row in rows]
        self._context.when_installed(
            setup.model, lambda: self._change(lambda archive, _: archive.queue(paths, setup))
        )

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    def resume(self) -> None:
        queued = {row.entry.queued for row in self._rows.rows.values() if WAITING in row.states}
        self._when_installed([setup.model for setup in queued if setup], self._identify)

    def close(self, *, delete: bool = False) -> None:
        """The archive is kept, unless it is deleted. The recordings stay as they are."""
        self._context.jobs.drop(self)
        archive = self.archive
        self._take(None, {}, "")
        if archive and delete:
            archive.delete()
        self._list(lambda _: None)

    def shut_down(self) -> None:
        self._context.jobs.drop(self)
        if self.archive:
            self.archive.close()

    def _when_installed(self, models: Sequence[str], then: Callable[[], None]) -> None:
        if models:
            self._context.when_installed(models[0], lambda: self._when_installed(models[1:], then))
        else:
            then()

    def _identify(self) -> None:
        archive, models = self.archive, self._context.models

        def work(monitor: JobMonitor) -> None:
            assert archive
            with closing(updating.identify_waiting(archive, monitor, models.load)) as paths:
                for path in paths:
                    monitor.send(path)

        def fill_in(paths: list[str]) -> None:
            assert archive
            self._rows.follow(archive.entries, paths)
            self.filled.emit()

        if archive and not self.listing:
            self._start(work, "Identifying the archive", fill_in, listing=False)

    def _change(self, step: Step, *, identify: bool = True) -> None:
        archive = self.archive
        self._list(lambda _: archive, step, identify=identify)

    def _list(
        self,
        find: Callable[[JobMonitor], Archive | None],
        step: Step = updating.scan,
        *,
        identify: bool = False,
    ) -> None:
        """An archive's rows show as soon as it is read, since going through its folders may take long."""
        current, known = self.archive, (self._root, self._rows.rows)

        def work(monitor: JobMonitor) -> None:
            nonlocal known
            archive = find(monitor)
            if archive:
                languages.preload()

            def show() -> None:
                nonlocal known
                known = (archive.root, _rows_of(archive, *known)) if archive else ("", {})
                lost = bool(archive and archive.root and not os.path.isdir(archive.root))  # noqa: PTH112
                monitor.send((archive, *known, kept_archives(), lost))

            if archive is not current:
                known = ("", {})
                if archive and archive.entries:
                    show()
            try:
                if archive:
                    step(archive, monitor)
            except (LingoscopeError, Cancelled):
                if archive and archive is not current and not archive.entries:
                    with suppress(OSError):
                        archive.delete()
                    archive, known = current, ("", {})
                raise
            finally:
                with suppress(Cancelled):
                    show()

        def take(sent: list[tuple[Archive | None, str, dict[str, ArchiveRow], list[Kept], bool]]) -> None:
            archive, root, rows, self.kept, self.lost = sent[-1]
            self._take(archive, rows, root)

        def go_on() -> None:
            if identify and self._rows.states[WAITING]:
                self.resume()

        self._start(work, "Listing recordings", take, listing=True, then=go_on)

    def _take(self, archive: Archive | None, rows: dict[str, ArchiveRow], root: str) -> None:
        old, self.archive, self._root = self.archive, archive, root
        self._rows.replace(rows, archive.entries if archive else {})
        # A pass of the collector over so many results would stall the window, and they hold no cycles.
        (gc.freeze if len(rows) > _MANY_ROWS else gc.unfreeze)()
        if archive is not old:
            if old:
                old.close()
            self._context.settings.setValue(_LAST, str(archive.path) if archive else "")
            self.switched.emit()
        self.changed.emit()

    def _start(
        self,
        work: Callable[[JobMonitor], None],
        title: str,
        on_partial: Callable[..., None],
        *,
        listing: bool,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def end() -> None:
            self._job, self.listing, self._unlisted = None, False, []
            if self.archive and (job.cancelled or self.error):  # its last reports were not delivered
                self._rows.replace(self._rows.rows, self.archive.entries)
            if not job.cancelled and not self.error:
                then()
            elif self.archive and job.cancelled and self._rows.rows.keys() != self.archive.entries.keys():
                self._change(lambda *_: None, identify=False)  # a listing had got somewhere before it stopped
            self.changed.emit()

        job = self._context.jobs.start(
            work, title=title, key=self, on_partial=on_partial, on_error=self._fail, on_finished=end
        )
        self._job, self.listing, self.error = job, listing, ""
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self.error = message


def _rows_of(archive: Archive, old_root: str, old: dict[str, ArchiveRow]) -> dict[str, ArchiveRow]:
    """The same objects wherever they still hold, so that the selection does too."""
    same = old if old_root == archive.root else {}
    return {
        entry.path: same.get(entry.path) or ArchiveRow(entry, archive.root) for entry in archive.all_entries()
    }
