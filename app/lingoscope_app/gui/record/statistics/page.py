"""Statistics of the chosen recordings or the whole project."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QStackedWidget, QWidget

from lingoscope.files import safe_name, write_csv, write_file
from lingoscope.progress import Monitor
from lingoscope.project.records import Recording
from lingoscope.segments import Segment
from lingoscope.statistics.export import render
from lingoscope.statistics.passages import Passage
from lingoscope.statistics.pictures import end_to_end, length_histogram
from lingoscope.statistics.sources import project_statistics
from lingoscope.statistics.summary import Statistics
from lingoscope.statistics.tables import TABLES, FigureTable
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.strips import Ruler
from lingoscope_app.gui.record.statistics.examples import ExampleBar
from lingoscope_app.gui.record.statistics.views import ConversationLane, FigureTableView, LengthHistogram
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import button, column, icon_button, label, row
from lingoscope_app.gui.widgets.choosers import Choice, Segmented
from lingoscope_app.gui.widgets.panels import Banner, EmptyState, Frame, JobProgress, Toolbar, scrolling

_EXPORTS = {
    "csv": ("Table (CSV)…", "CSV (*.csv)"),
    "json": ("JSON…", "JSON (*.json)"),
    "png": ("Picture…", "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"),
}
_MEANINGS = (
    "M-index: 0 for one language, 1 for equal use of each. I-index: switches for each second of speech. "
    "Burstiness: −1 for regular switching, 0 for random, towards 1 for bursts."
)


class _Shown(NamedTuple):
    statistics: Statistics
    tables: dict[str, FigureTable]
    timeline: dict[Segment, Passage]


class StatisticsPage(QWidget):
    """`statistics` is None while they are being counted."""

    closed = Signal()

    def __init__(self, context: AppContext, chosen: Callable[[], Sequence[Recording]]) -> None:
        super().__init__()
        self._context, self._chosen = context, chosen
        self.statistics: Statistics | None = None
        self._shown: _Shown | None = None
        self.scope = Segmented("Statistics of", {"chosen": "Selected", "project": "Whole project"})
        self.speaker, self.progress = Choice("Speaker"), JobProgress()
        self.speaker.fit_letters(10)
        self.withheld_box = QCheckBox("Show withheld speech here")
        self.withheld_box.setAccessibleName("Show withheld speech here")
        self.withheld_box.setToolTip("Exports always leave it out")
        self.notes, self.empty = Banner(self.withheld_box), EmptyState("table", "", "")
        self.axis = TimeAxis()
        self.axis.setParent(self)
        self.ruler, self.timeline, self.histogram = (
            Ruler(self.axis),
            ConversationLane(self.axis),
            LengthHistogram(),
        )
        self.tables = {name: FigureTableView(name) for name in TABLES}
        self.examples = ExampleBar(context.player)
        self._lay_out()
        for picked in (
            self.timeline.picked,
            self.histogram.picked,
            *(t.picked for t in self.tables.values()),
        ):
            picked.connect(self.examples.offer)
        for changed in (self.scope.changed, self.speaker.activated, self.withheld_box.clicked):
            changed.connect(self.count)
        self.examples.moved.connect(self._mark_example)

    def count(self) -> None:
        """Again, as the labels or the chosen recordings may have changed."""
        if not self.isVisible():
            return
        self._list_speakers()
        self.scope.buttons["chosen"].setEnabled(bool(self._chosen()))
        if not self._chosen():
            self.scope.set_value("project")
        counting = self._counting(with_withheld=self.withheld_box.isChecked())

        def work(monitor: Monitor) -> _Shown:
            found = counting(monitor)
            return _Shown(found, {name: make(found) for name, make in TABLES.items()}, end_to_end(found))

        self.statistics = None
        job = self._context.jobs.start(
            work,
            key=self,
            owner=self,
            on_done=self._show,
            on_error=partial(self._say, "No statistics"),
            on_finished=lambda: (
                self._say("Stopped", "Choose recordings to count again.") if job.cancelled else None
            ),
        )
        self.progress.follow(job)

    def export(self, kind: str) -> None:
        chosen = self._chosen() if self.scope.value == "chosen" else ()
        name = safe_name(chosen[0].name if len(chosen) == 1 else self._context.project.name)
        path = dialogs.choose_save_path(
            self, "Export statistics", f"{name} statistics.{kind}", _EXPORTS[kind][1]
        )
        if path and self._shown:
            counting = self._counting(with_withheld=False)
            colors = {
                code: theme().language_color(code).name() for code in self._shown.statistics.overall.languages
            }
            self._context.jobs.start(
                lambda monitor: _write(counting(monitor), colors, path),
                title="Exporting statistics",
                on_done=lambda notes: self._context.notify(
                    " ".join([f"The statistics are in {path}.", *notes])
                ),
            )

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._say("Counting…", "The first time, each recording is heard to find its pauses.")
            self.count()
            self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._context.jobs.drop(self)

    def _counting(self, *, with_withheld: bool) -> Callable[[Monitor], Statistics]:
        project, speaker = self._context.project, self.speaker.currentData()
        chosen = self._chosen() if self.scope.value == "chosen" else None
        return lambda monitor: project_statistics(
            project,
            chosen or project.recordings.all(),
            speaker=speaker,
            with_withheld=with_withheld,
            monitor=monitor,
        )

    def _lay_out(self) -> None:
        self.export_button = button("Export", icon="export", kind="menu")
        menu = QMenu(self.export_button)
        for kind, (title, _) in _EXPORTS.items():
            menu.addAction(title, partial(self.export, kind))
        self.export_button.setMenu(menu)
        close = icon_button("close", "Close the statistics", self.closed.emit)
        heading = label("Statistics", "heading")
        toolbar = Toolbar(
            heading, 8, self.scope, self.speaker, self.progress, None, self.export_button, close
        )
        times, switches, directions, lengths = self.tables.values()
        above = row(column(times, None), self.histogram, spacing=16)
        above.setStretch(0, 3)
        above.setStretch(1, 2)
        below = row(column(directions, None), column(lengths, None), spacing=10)
        meanings = label(_MEANINGS, "small", wrap=True)
        figures = column(above, switches, meanings, below, None, spacing=8, margins=12)
        content = Frame("surface")
        content.setLayout(column(self.ruler, self.timeline, 4, figures, spacing=0))
        self._views = QStackedWidget()
        self._views.setProperty("role", "surface")
        self._views.addWidget(self.empty)
        self._views.addWidget(scrolling(content))
        self.setLayout(column(toolbar, self.notes, self._views, self.examples, spacing=0))

    def _list_speakers(self) -> None:
        name, speakers = self.speaker.currentData(), self._context.project.speakers.all()
        self.speaker.clear()
        self.speaker.addItem("Everybody", None)
        for speaker in speakers:
            self.speaker.addItem(speaker.name, speaker.name)
        self.speaker.show_value(name)
        self.withheld_box.setVisible(any(speaker.consent == "withheld" for speaker in speakers))

    def _show(self, shown: _Shown) -> None:
        found = self.statistics = shown.statistics
        showing = ["Exports leave out those who withheld consent."] * self.withheld_box.isChecked()
        self.notes.say(" ".join([*showing, *found.notes]))
        if not found.speakers:
            self._say("Nothing to count yet", "Label some languages, or accept the suggestions.")
        elif not self._shown or shown.timeline != self._shown.timeline:  # the view keeps its place otherwise
            self._shown = shown
            theme().show_together(found.overall.languages)
            self.timeline.show_passages(shown.timeline)
            self.ruler.setVisible(len(found.recordings) == 1)
            for name, table in shown.tables.items():
                self.tables[name].show_table(table)
            self.histogram.show_classes(length_histogram(found))
            self.examples.offer(())
            self._views.setCurrentIndex(1)
            self.export_button.setEnabled(True)

    def _say(self, title: str, text: str) -> None:
        self._shown = None
        self.empty.set_text(title, text)
        self._views.setCurrentWidget(self.empty)
        self.examples.offer(())
        self.export_button.setEnabled(False)

    def _mark_example(self) -> None:
        self.axis.clear_selection()
        if heard := self.examples.current:
            for segment, passage in self.timeline.passages.items():
                if passage.recording == heard.recording:
                    offset = segment.start - passage.start
                    self.axis.select(offset + heard.start, offset + heard.end)
                    self.axis.reveal(offset + heard.start)
                    return


def _write(statistics: Statistics, colors: dict[str, str], path: Path) -> tuple[str, ...]:
    suffix = path.suffix.lower()
    if suffix == ".csv":
        write_csv(path, render(statistics, "csv"))
    elif suffix == ".json":
        write_file(path, render(statistics, "json"))
    else:
        from lingoscope.statistics.figure import draw

        write_file(path, draw(statistics, colors, suffix))
    return statistics.notes
