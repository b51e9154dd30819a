"""Which corpus and which of its clips to train on: the controls, and the reading and checking behind them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lingoscope.corpus.corpus import EVERY_SPLIT, Corpus, corpus_name, select
from lingoscope.training.targets import TARGETS, by_label
from lingoscope_app.gui.jobs import Job, JobMonitor
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import label, row, tooltip
from lingoscope_app.gui.widgets.choosers import Choice, LanguageChooser

if TYPE_CHECKING:
    from lingoscope.training.audit import Audit
    from lingoscope_app.gui.context import AppContext

_PROJECT, _FOLDER, _MANIFEST = "", "?folder", "?manifest"
_KEPT_RECENT = 6


@dataclass(frozen=True)
class Selection:
    """The clips to train on are `corpus`'s. `report` comes later, as it opens every recording."""

    corpus: Corpus
    target: str
    labels: tuple[str, ...]
    report: "Audit | None" = None


class CorpusBar(QWidget):
    """`selection` is None while the corpus is read, and when `problem` says why it cannot be."""

    changed = Signal()
    started = Signal(Job)

    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self._context = context
        self.path: Path | None = None
        self.selection: Selection | None = None
        self.problem = ""
        self.reading = False
        self._whole: Corpus | None = None
        self._stale = True
        self.source = Choice("Corpus")
        self.source.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.source.setMinimumContentsLength(16)
        self.split = Choice("Split")
        self.languages = LanguageChooser("Languages to train on")
        self.target = Choice("What to tell apart", {target: f"{target.title()}s" for target in TARGETS})
        for shrinking in (self.source, self.languages):
            shrinking.setMinimumWidth(110)
        self._split_label = label("Split", "muted")
        self.setLayout(
            row(
                *(label("Corpus", "muted"), self.source, self.languages, 8),
                *(self._split_label, self.split, 8, label("Tell apart", "muted"), self.target),
            )
        )
        self._offer([], [])
        self.source.activated.connect(self._picked)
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
        self.path, self._stale = path, False
        self.selection, self.problem = None, ""
        self._list_sources()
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

    def choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a corpus folder"):
            self.open(folder)

    def choose_manifest(self) -> None:
        if path := dialogs.choose_file(
            self, "Choose a manifest", "Tables (*.csv *.tsv *.txt);;All files (*)"
        ):
            self.open(path)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.open(self.path)

    def _follow_project(self) -> None:
        """Any corpus may have changed, as the project also keeps the labels corrected in Evaluate."""
        self._stale = True
        if self.isVisible():
            self.open(self.path)

    def _list_sources(self) -> None:
        project, current = self._context.project_if_any(), str(self.path or _PROJECT)
        self.source.clear()
        self.source.addItem(project.name if project else "This project", _PROJECT)
        for path in map(Path, dict.fromkeys(filter(None, [current, *dialogs.stored_list("train/corpora")]))):
            self.source.addItem(corpus_name(path), str(path))
            self.source.setItemData(self.source.count() - 1, tooltip(str(path)), Qt.ItemDataRole.ToolTipRole)
        self.source.insertSeparator(self.source.count())
        self.source.addItem("Corpus folder…", _FOLDER)
        self.source.addItem("Manifest…", _MANIFEST)
        self.source.setCurrentIndex(self.source.findData(current))

    def _picked(self) -> None:
        chosen = self.source.currentData()
        self._list_sources()
        if chosen == _FOLDER:
            self.choose_folder()
        elif chosen == _MANIFEST:
            self.choose_manifest()
        else:
            self.open(Path(chosen) if chosen else None)

    def _take(self, corpus: Corpus, languages: Sequence[str], splits: Sequence[str]) -> None:
        self._whole, self.reading = corpus, bool(corpus.clips)
        if self.path:
            recent = dict.fromkeys([str(self.path), *dialogs.stored_list("train/corpora")])
            self._context.settings.setValue("train/corpora", list(recent)[:_KEPT_RECENT])
        self._offer(languages, splits)
        self._select()

    def _offer(self, languages: Sequence[str], splits: Sequence[str]) -> None:
        self.languages.set_available(languages)
        chosen = self.split.currentData() or "train"
        self.split.clear()
        for split in (EVERY_SPLIT, *splits):
            self.split.addItem(split.capitalize(), split)
        self.split.setCurrentIndex(max(self.split.findData(chosen), 0))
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

        def check(monitor: JobMonitor) -> Selection:
            from lingoscope.training.audit import audit

            clips = select(whole.clips, split=split, languages=languages)
            chosen = Selection(replace(whole, clips=tuple(clips)), target, tuple(by_label(clips, target)))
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

    def _show(self, selection: Selection) -> None:
        self.selection, self.reading = selection, False
        self.changed.emit()

    def _fail(self, problem: str) -> None:
        self.selection, self.problem, self.reading = None, problem, False
        if self._whole is None:
            self._offer([], [])
        self.changed.emit()
