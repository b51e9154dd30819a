"""The archive's side: which archive is open, how far it has got, and what it holds."""

import time
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QProgressBar, QToolButton

from lingoscope.tables import printable
from lingoscope.wording import counted
from lingoscope_app.gui.archive.counts import Counts
from lingoscope_app.gui.archive.rows import ArchiveRows
from lingoscope_app.gui.archive.run import ArchiveRun
from lingoscope_app.gui.time_left import seconds_left, time_left_text
from lingoscope_app.gui.widgets.basics import ElidedLabel, button, icon_button, reword, row, tooltip
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.panels import Panel


class ArchiveChooser(Choice):
    """The kept archives. With a `prompt`, that stands first and none of them is marked."""

    def __init__(self, run: ArchiveRun, prompt: str = "") -> None:
        super().__init__(prompt or "Archive")
        self._run, self._prompt = run, prompt
        self._listed: object = None
        self.fit_letters(22 if prompt else 0)
        self.activated.connect(self._open)
        run.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        archive = self._run.archive
        titles = {str(kept.path): kept for kept in self._run.kept}
        current = str(archive.path) if archive and not self._prompt else ""
        if (listed := (titles, current, archive and archive.title)) != self._listed:
            self._listed = listed
            self.clear()
            if self._prompt:
                self.addItem(self._prompt, "")
            for path, kept in titles.items():
                self.addItem(printable(archive.title if archive and path == current else kept.title), path)
                self.setItemData(
                    self.count() - 1,
                    tooltip("\n".join(map(printable, kept.sources[:3]))),
                    Qt.ItemDataRole.ToolTipRole,
                )
        self.show_value(current)

    def _open(self) -> None:
        archive = self._run.archive
        if (path := self.currentData()) and not (archive and archive.path == Path(path)):
            self._run.open(Path(path))


class Sidebar(Panel):
    def __init__(
        self, run: ArchiveRun, rows: ArchiveRows, stop_or_resume: QAction, managing: Iterable[QAction]
    ) -> None:
        self.chooser, more = ArchiveChooser(run), icon_button("settings", "Manage the archive")
        more.setMenu(QMenu(more))
        more.menu().addActions(list(managing))
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        top = row(self.chooser, more, spacing=4)
        top.setStretch(0, 1)
        super().__init__("left", top)
        self._run, self._rows = run, rows
        self._history: list[tuple[float, float]] = []
        self.status, self.counts = ElidedLabel(role="small"), Counts()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Recordings identified")
        self.run_button = button("Stop", stop_or_resume.trigger, icon="stop")
        for part in (self.status, self._bar, self.run_button, self.counts):
            self.body.addWidget(part)
        self.setFixedWidth(230)
        run.changed.connect(self._history.clear)

    @property
    def unfinished(self) -> bool:
        return self._run.running or self._rows.done < len(self._rows.rows)

    def refresh(self, typed: str) -> None:
        rows = self._rows
        self.counts.show_counts(rows, typed)
        self._bar.setRange(0, len(rows.rows))
        self._bar.setValue(rows.done)
        self._bar.setVisible(self.unfinished)
        self.run_button.setVisible(self.unfinished)
        reword(self.run_button, *(("Stop", "stop") if self._run.running else ("Resume", "play")))
        self.status.setText(self._status())

    def _status(self) -> str:
        done, total = self._rows.done, len(self._rows.rows)
        if self._run.listing:
            return "Listing the recordings…"
        if not self.unfinished or not total:
            return f"{counted(total, 'recording')}, all identified"
        self._history.append((time.monotonic(), done / total))
        left = seconds_left(self._history)
        ending = ", stopped" if not self._run.running else "" if left is None else f", {time_left_text(left)}"
        return f"{done:,} of {total:,}{ending}"
