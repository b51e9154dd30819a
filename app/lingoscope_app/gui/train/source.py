"""Which corpus and which of its clips to train on: the controls, and the reading and checking behind them."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lingoscope.corpus.corpus import EVERY_SPLIT, Corpus, select
from lingoscope.training.targets import TARGETS, by_label
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.jobs import Job, JobMonitor
from lingoscope_app.gui.widgets.basics import label, row
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.corpus_chooser import CorpusChooser
from lingoscope_app.gui.widgets.languages import LanguageChooser
from lingoscope_app.gui.workspace import State

if TYPE_CHECKING:
    from lingoscope.training.audit import Audit


@dataclass(frozen=True)
class TrainingData:
    """The clips to train on are `corpus`'s. `report` comes later, as it opens every recording."""

    corpus: Corpus
    target: str
    labels: tuple[str, ...]
    report: "Audit | None" = None


class CorpusBar(QWidget):
    """`selection` is None while the corpus is read, and when `problem` says why it cannot be."""

    changed = Signal()
    started = Signal(Job)

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.path: Path | None = None
        self.selection: TrainingData | None = None
        self.problem = ""
        self.reading = False
        self._whole: Corpus | None = None
        self._stale = True
        self._wanted_split: str | None = None
        self.source = CorpusChooser()
        self.split = Choice("Split")
        self.languages = LanguageChooser("Languages to train on")
        self.target = Choice("What to tell apart", {target: f"{target.title()}s" for target in TARGETS})
        for shrinking in (self.source, self.languages):
            shrinking.setMinimumWidth(110)
        self._split_label = label("Split", "muted")
        self.setLayout(
            row(
                *(label("Corpus", "muted"), self.source, self.languages),
                *(self._split_label, self.split, label("Tell apart", "muted"), self.target),
            )
        )
        self._offer([], [])
        self.source.chosen.connect(self.open)
        for signal in (self.split.activated, self.languages.changed, self.target.activated):
            signal.connect(self._select)
        context.project_changed.connect(self._follow_project)
        context.project_edited.connect(self._follow_project)

    def open(self, path: Path | None) -> None:
        """A corpus by its path, or the open project for None."""
        self._whole = None
        if path != self.path:
            self.languages.set_chosen(None)
            self.split.clear()
            self._wanted_split = None
        self.path, self._stale = path, False
        self.selection, self.problem = None, ""
        self.source.show_path(path)
        project = self._context.project_if_any()
        self.reading = bool(path or project)

        def read(monitor: JobMonitor) -> tuple[Corpus, Sequence[str], Sequence[str]]:
            from lingoscope.evaluation.corrections import Corrections
            from lingoscope.training.corpora import open_corpus

            corpus = open_corpus(path or project or (), monitor)
            if path and project:
                corpus = Corrections(project).applied(corpus)
            return corpus, corpus.languages, corpus.splits

        self._start(read, "Reading the corpus", on_done=lambda found: self._take(*found))

    def saved_state(self) -> State:
        return {
            "path": str(self.path or ""),
            "languages": self.languages.ticked,
            "split": self._wanted_split or self.split.currentData(),
            "target": self.target.currentData(),
        }

    def restore_state(self, state: State) -> None:
        if not state["path"] or os.path.exists(state["path"]):  # noqa: PTH110 - it never raises
            self.path = Path(state["path"]) if state["path"] else None
            self.languages.set_chosen(state["languages"])
            self.target.show_value(state["target"])
            self._wanted_split, self._stale = state["split"], True
            if self.isVisible():
                self.open(self.path)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.open(self.path)

    def _follow_project(self) -> None:
        """Any corpus may have changed, as the project also keeps the labels corrected in Evaluate."""
        self._stale = True
        if self.isVisible():
            self.open(self.path)

    def _take(self, corpus: Corpus, languages: Sequence[str], splits: Sequence[str]) -> None:
        self._whole, self.reading = corpus, bool(corpus.clips)
        self.source.remember()
        self._offer(languages, splits)
        self._select()

    def _offer(self, languages: Sequence[str], splits: Sequence[str]) -> None:
        self.languages.set_available(languages)
        chosen = self._wanted_split or self.split.currentData() or "train"
        self._wanted_split = None
        self.split.clear()
        for split in (EVERY_SPLIT, *splits):
            self.split.addItem(split.capitalize(), split)
        self.split.show_value(chosen)
        for widget in (self._split_label, self.split):
            widget.setVisible(bool(splits))
        for control in (self.languages, self.target):
            control.setEnabled(bool(languages))

    def _select(self) -> None:
        whole = self._whole
        if whole is None or not whole.clips:
            self.changed.emit()
            return
        split, languages, target = self.split.currentData(), self.languages.chosen, self.target.currentData()
        self.selection, self.problem, self.reading = None, "", True

        def check(monitor: JobMonitor) -> TrainingData:
            from lingoscope.training.audit import audit

            clips = select(whole.clips, split=split, languages=languages)
            chosen = TrainingData(replace(whole, clips=tuple(clips)), target, tuple(by_label(clips, target)))
            monitor.send(chosen)
            return replace(chosen, report=audit(clips, target=target, others=whole.clips, monitor=monitor))

        self._start(
            check, "Checking the corpus", on_partial=lambda sent: self._show(sent[-1]), on_done=self._show
        )

    def _start(self, work: Callable[[JobMonitor], Any], title: str, **receivers: Any) -> None:
        def finish() -> None:
            if job.cancelled and self.selection is None:
                self._fail("Reading was cancelled. Choose the corpus again to go on.")

        jobs = self._context.jobs
        job = jobs.start(
            work, title=title, key=self, owner=self, on_error=self._fail, on_finished=finish, **receivers
        )
        self.changed.emit()
        self.started.emit(job)

    def _show(self, selection: TrainingData) -> None:
        self.selection, self.reading = selection, False
        self.changed.emit()

    def _fail(self, problem: str) -> None:
        self.selection, self.problem, self.reading = None, problem, False
        if self._whole is None:
            self._offer([], [])
        self.changed.emit()
