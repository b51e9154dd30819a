"""Training runs, one after another: each one uses every core."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QObject, QTimer, Signal

from lingoscope.progress import CurvePoint
from lingoscope.training.description import held_out_accuracy
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.jobs import Job, JobMonitor
from lingoscope_app.gui.time_left import seconds_left, time_left_text

if TYPE_CHECKING:
    from lingoscope.corpus.corpus import Corpus
    from lingoscope.methods.model_file import ModelInfo
    from lingoscope.project.project import Project
    from lingoscope.project.records import LibraryModel

Curves = dict[str, dict[str, list[tuple[int, float]]]]
"""Points by plot and series."""

_REFRESH_MS = 200


@dataclass(eq=False)
class TrainingRun:
    """`options` are the keywords of `train`."""

    name: str
    corpus: "Corpus"
    labels: Collection[str]
    options: Mapping[str, Any]
    state: Literal["waiting", "running", "stopping", "done", "failed", "cancelled"] = "waiting"
    fraction: float = 0.0
    stage: str = "Starting"
    history: list[tuple[float, float]] = field(default_factory=list)
    curves: Curves = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str = ""
    info: "ModelInfo | None" = None
    saved: "LibraryModel | None" = None

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running", "stopping")

    @property
    def status(self) -> str:
        if self.state == "running":
            left = seconds_left(self.history)
            return f"{self.fraction:.0%}" + ("" if left is None else f" · {time_left_text(left)}")
        if self.info and (accuracy := held_out_accuracy(self.info)) is not None:
            return f"{accuracy:.0%} right when held out"
        return self.state.title() + "…" * (self.state == "stopping")

    def add_points(self, points: list[CurvePoint]) -> None:
        for point in points:
            series = self.curves.setdefault(point.plot, {}).setdefault(point.series, [])
            if series and point.step <= series[-1][0]:  # the method has begun another fit
                series.clear()
            series.append((point.step, point.value))


class RunQueue(QObject):
    """A finished model goes into the open project's library."""

    added = Signal(TrainingRun)
    changed = Signal(TrainingRun)
    ended = Signal(TrainingRun)

    def __init__(self, context: AppContext, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self.runs: list[TrainingRun] = []
        self._current: tuple[TrainingRun, Job] | None = None
        self._refresh = QTimer(self, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._note_progress)

    @property
    def busy(self) -> bool:
        return any(run.active for run in self.runs)

    def add_when_installed(self, run: TrainingRun) -> None:
        """The neural method needs an encoder, and nothing is downloaded without asking."""
        if run.options["method"] == "neural":
            key = run.options.get("extend") or run.options.get("settings", {}).get("encoder", "fast")
            self._context.when_installed(key, lambda: self._add(run))
        else:
            self._add(run)

    def _add(self, run: TrainingRun) -> None:
        self.runs.append(run)
        self.added.emit(run)
        self._start_next()

    def cancel(self, run: TrainingRun) -> None:
        if run.state == "waiting":
            run.state = "cancelled"
        elif self._current and run.state == "running":
            run.state = "stopping"
            self._current[1].cancel()
        self.changed.emit(run)

    def cancel_all(self) -> None:
        for run in self.runs:
            if run.active:
                self.cancel(run)

    def _start_next(self) -> None:
        run = next((run for run in self.runs if run.state == "waiting"), None)
        if run is None or self._current:
            return
        project = self._context.project
        run.state = "running"
        job = self._context.jobs.start(
            lambda monitor: _train(run, project, monitor),
            title=f"Training {run.name}",
            owner=self,
            on_points=run.add_points,
            on_warning=run.warnings.append,
            on_error=lambda text: setattr(run, "error", text),
            on_finished=self._finish,
        )
        self._current = run, job
        self._refresh.start()
        self.changed.emit(run)

    def _note_progress(self) -> None:
        if self._current:
            run, job = self._current
            run.fraction, run.stage = job.progress[0], job.progress[1] or run.stage
            run.history.append((time.monotonic(), run.fraction))
            self.changed.emit(run)

    def _finish(self) -> None:
        assert self._current
        (run, job), self._current = self._current, None
        self._refresh.stop()
        # A run that was cancelled too late has still made its model.
        run.state = "done" if run.saved else "cancelled" if job.cancelled else "failed"
        if run.saved:
            self._context.models.changed.emit()
        self.changed.emit(run)
        self.ended.emit(run)
        self._start_next()


def _train(run: TrainingRun, project: "Project", monitor: JobMonitor) -> None:
    from lingoscope.training.train import train

    model = train(run.corpus, **run.options, monitor=monitor)
    saved = project.models.add(model, run.name)
    run.name, run.info, run.saved = saved.name, model.info, saved
