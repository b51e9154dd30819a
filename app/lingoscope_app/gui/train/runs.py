"""The queue of runs, beside the chosen run's progress, curves and result."""

from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar, QStackedWidget, QWidget

from lingoscope.training.description import held_out_text
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.train.listing import hint, show_listing
from lingoscope_app.gui.train.queue import RunQueue, TrainingRun
from lingoscope_app.gui.widgets.basics import (
    ElidedLabel,
    button,
    column,
    icon_button,
    label,
    reword,
    row,
    set_role,
)
from lingoscope_app.gui.widgets.panels import Frame, Glyph

if TYPE_CHECKING:
    from lingoscope_app.gui.train.chart import Chart

_GLYPHS = {
    "waiting": ("clock", "muted"),
    "running": ("train", "accent"),
    "stopping": ("train", "muted"),
    "done": ("check", "success"),
    "failed": ("warning", "danger"),
    "cancelled": ("stop", "faint"),
}
_MOST_CHARTS = 3
_NEXT_CHART_MS = 50


def outcome_text(run: TrainingRun) -> str:
    """A sentence on where a run stands."""
    if run.state == "done" and run.info:
        return held_out_text(run.info)
    return {
        "waiting": "It starts when the runs before it have ended.",
        "running": f"{run.stage}…",
        "stopping": "Stopping…",
        "cancelled": "Cancelled. Features that were computed are kept for the next run.",
    }.get(run.state, run.error or "Training failed.")


class RunRow(QWidget):
    def __init__(self, run: TrainingRun, queue: RunQueue) -> None:
        super().__init__()
        self.run = run
        self._glyph, self._name, self.status = Glyph("clock"), ElidedLabel(), ElidedLabel(role="small")
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName(f"Progress of {run.name}")
        self.cancel_button = icon_button("close", f"Cancel {run.name}", lambda: queue.cancel(run))
        words = column(None, self._name, self.status, self._bar, None, spacing=2)
        layout = row(self._glyph, words, self.cancel_button, spacing=10, margins=(4, 0, 0, 0))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.refresh()

    def refresh(self) -> None:
        run = self.run
        self._glyph.show_icon(*_GLYPHS[run.state])
        self._name.setText(run.name)
        self.status.setText(run.status)
        self._bar.setValue(round(1000 * run.fraction))
        self._bar.setVisible(run.state in ("running", "stopping"))
        self.cancel_button.setVisible(run.state in ("waiting", "running"))


class RunsView(Frame):
    use_requested = Signal(str)
    evaluate_requested = Signal(list, object)

    def __init__(self, context: AppContext, queue: RunQueue) -> None:
        super().__init__("card")
        self._context, self._queue = context, queue
        self.rows: dict[TrainingRun, RunRow] = {}
        self._following: TrainingRun | None = None
        self.list = QListWidget()
        self.list.setAccessibleName("Training runs")
        self.list.setProperty("role", "bare")
        self.list.setFixedWidth(280)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._show_current)
        self._name, self.outcome = ElidedLabel(role="heading"), label(role="muted", wrap=True)
        self.warnings_button = button("Warnings", self._list_warnings, icon="warning", kind="flat")
        self.evaluate_button = button("Evaluate", self._evaluate, icon="matrix")
        self.use_button = button("Use in Identify", self._use, icon="waveform")
        self.charts: list[Chart] = []
        self._chart_class: type[Chart] | None = None
        self._no_curves = hint("")
        self._curves = row(self._no_curves, spacing=16)
        header = row(self._name, self.warnings_button, self.evaluate_button, self.use_button)
        header.setStretch(0, 1)
        header.addStrut(self.use_button.sizeHint().height())
        details = column(header, self.outcome, 10, self._curves, spacing=0)
        details.setStretch(3, 1)
        content = QWidget()
        content.setLayout(row(self.list, details, spacing=16, margins=(8, 8, 14, 8)))
        self._pages = QStackedWidget()
        self._pages.addWidget(hint("Tick one or more methods and press Train. Their curves are drawn here."))
        self._pages.addWidget(content)
        self.setLayout(column(self._pages))
        queue.added.connect(self._add)
        queue.changed.connect(self._refresh)

    @property
    def current(self) -> TrainingRun:
        return list(self.rows)[self.list.currentRow()]

    def _add(self, run: TrainingRun) -> None:
        if not self.rows:
            module = "lingoscope_app.gui.train.chart"
            self._context.jobs.start(
                lambda _: import_module(module).Chart, owner=self, on_done=self._can_draw
            )
        self.rows[run] = RunRow(run, self._queue)
        item = QListWidgetItem(self.list)
        item.setSizeHint(QSize(0, 56))
        self.list.setItemWidget(item, self.rows[run])
        self._pages.setCurrentIndex(1)
        if sum(each.active for each in self.rows) == 1:
            self._following = run
            self.list.setCurrentItem(item)

    def _can_draw(self, chart_class: "type[Chart]") -> None:
        self._chart_class = chart_class
        self._show_current()

    def _refresh(self, run: TrainingRun) -> None:
        self.rows[run].refresh()
        index = list(self.rows).index(run)
        self.list.item(index).setData(Qt.ItemDataRole.AccessibleTextRole, f"{run.name}: {run.status}")
        if run.state == "running" and self._following is not run:
            # Move on with the queue, unless the user has turned to another run.
            if self.current is self._following:
                self.list.setCurrentRow(index)
            self._following = run
        if run is self.current:
            self._show_current()

    def _show_current(self) -> None:
        run = self.current
        self._name.setText(run.name)
        self.outcome.setText(outcome_text(run))
        if self.outcome.property("role") != (role := "danger" if run.state == "failed" else "muted"):
            set_role(self.outcome, role)
        reword(self.warnings_button, counted(len(run.warnings), "warning"))
        self.warnings_button.setVisible(bool(run.warnings))
        for each in (self.use_button, self.evaluate_button):
            each.setVisible(run.state == "done")
        plots = list(run.curves.items())[-_MOST_CHARTS:]
        if self._chart_class and len(self.charts) < len(plots):  # one at a time, as each takes a while
            self.charts.append(self._chart_class())
            self._curves.addWidget(self.charts[-1], 1)
            QTimer.singleShot(_NEXT_CHART_MS, self, self._show_current)
        for number, chart in enumerate(self.charts):
            chart.setVisible(number < len(plots))
            if number < len(plots):
                chart.show_series(*plots[number], run.labels, run.options.get("target", "language"))
        self._no_curves.setVisible(not plots)
        self._no_curves.setText("This method has no curves to show." if run.state == "done" else "")

    def _list_warnings(self) -> None:
        show_listing(self._context, "Warnings", self.current.name, self.current.warnings)

    def _use(self) -> None:
        if self.current.saved:
            self.use_requested.emit(str(self.current.saved.path))

    def _evaluate(self) -> None:
        """With the other models from the same clips, to compare them."""
        corpus, labels = self.current.corpus, self.current.labels
        same = [run.saved for run in self.rows if run.labels == labels and run.corpus.path == corpus.path]
        path = None if corpus.layout in ("project", "clips") else corpus.path
        self.evaluate_requested.emit(
            [str(saved.path) for saved in same if saved and saved.path.exists()], path
        )
