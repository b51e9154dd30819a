"""Teaching a built-in model a new language, in three steps."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from lingoscope.corpus.corpus import EVERY_SPLIT
from lingoscope.languages import base_language, canonical, display_name
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.jobs import JobMonitor
from lingoscope_app.gui.train.catalog import BaseChoice, Catalog
from lingoscope_app.gui.train.listing import show_listing
from lingoscope_app.gui.train.queue import RunQueue, TrainingRun
from lingoscope_app.gui.train.recordings import TeachingSetView
from lingoscope_app.gui.train.runs import RunRow, outcome_text
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import Item, button, centred, column, label, row, set_role
from lingoscope_app.gui.widgets.languages import language_completer
from lingoscope_app.gui.widgets.new_label import checked_label
from lingoscope_app.gui.widgets.panels import Card

if TYPE_CHECKING:
    from lingoscope.training.teaching_set import TeachingSet

_TYPING_MS = 300
_UNNAMED = "?"


class TeachPage(QWidget):
    use_requested = Signal(str)

    def __init__(self, context: AppContext, queue: RunQueue, catalog: Catalog) -> None:
        super().__init__()
        self._context, self._queue, self._catalog = context, queue, catalog
        self._paths: list[Path] = []
        self._left_out: set[Path] = set()
        self.teaching_set: TeachingSet | None = None
        self.run: TrainingRun | None = None
        self._row: RunRow | None = None
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._gather)
        intro = label(
            "A few minutes of speech add a language or dialect to a built-in model. "
            "You get a new model, and the built-in one stays as it is.",
            "muted",
            wrap=True,
        )
        steps = column(
            *(label("Teach a new language", "title"), intro, 4),
            *(self._naming_step(), self._recordings_step(), self._teaching_step()),
            spacing=10,
        )
        steps.setStretch(4, 1)
        self.setLayout(centred(steps, 800, margins=16))
        for signal in (context.project_changed, context.project_edited):
            signal.connect(self._gather)
        queue.changed.connect(self._show_run)
        self._describe()

    @property
    def language(self) -> str:
        return canonical(self.name.text())

    def add_paths(self, paths: Sequence[Path]) -> None:
        self._paths = list(dict.fromkeys([*self._paths, *paths]))
        self._left_out = {file for file in self._left_out if not any(map(file.is_relative_to, paths))}
        self._gather()

    def teach(self) -> None:
        assert self.teaching_set
        base = self._catalog.find(self.base.currentData())
        in_use = base.info.labels if base and base.info else ()
        if (meant := checked_label(self, self.name.text(), in_use)) is None:
            return
        if meant != self.language:  # show which recordings count now, before teaching
            self.name.setText(display_name(meant))
            return
        name = f"{self.base.currentText()} + {display_name(self.language)}"
        options = {"method": "neural", "extend": self.base.currentData(), "split": EVERY_SPLIT}
        self.run = TrainingRun(name, self.teaching_set.corpus, (self.language,), options)
        self._queue.add_when_installed(self.run)

    def showEvent(self, event: QShowEvent) -> None:
        self._gather()
        if not self.language:
            self.name.setFocus()

    def _naming_step(self) -> Card:
        self.name = QLineEdit(placeholderText="A language, a code, or a label of your own", maxLength=80)
        self.name.setAccessibleName("Language to teach")
        self.name.setCompleter(language_completer(self.name))
        self.name.textChanged.connect(self._renamed)
        self.base = BaseChoice(self._catalog)
        self.base.currentIndexChanged.connect(self._describe)
        self.known = label(role="small", wrap=True)
        return _step(
            1, "Name the language", row(self.name, 8, label("Add it to", "muted"), self.base), self.known
        )

    def _recordings_step(self) -> Card:
        self.recordings = TeachingSetView(self._context)
        self.recordings.removed.connect(self._remove)
        card = _step(2, "Add recordings of it", self.recordings)
        card.body.setStretch(1, 1)
        for text, run, icon in (
            ("Files…", self._choose_files, "add"),
            ("Folder…", self._choose_folder, "folder"),
            ("Record", self._record, "microphone"),
        ):
            card.header.addWidget(button(text, run, icon=icon))
        return card

    def _teaching_step(self) -> Card:
        self.teach_button = button("Teach", self.teach, icon="sparkle", kind="primary")
        self.use_button = button("Try it in Identify", self._use, icon="waveform", kind="primary")
        self.warnings_button = button("Warnings", self._list_warnings, icon="warning", kind="flat")
        self.outcome = label(role="muted", wrap=True)
        card = self._teaching = _step(3, "Teach the model", self.outcome)
        for each in (self.warnings_button, self.teach_button, self.use_button):
            card.header.addWidget(each)
        return card

    def _choose_files(self) -> None:
        self.add_paths(dialogs.choose_files(self, "Choose recordings of the language"))

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a folder of recordings of the language"):
            self.add_paths([folder])

    def _record(self) -> None:
        self._context.show_workspace("record")
        name = display_name(self.language) or "with the new language"
        back = ("Back to teaching", lambda: self._context.show_workspace("train"))
        self._context.notify(f"Record some takes and label them {name}. They then count here.", offer=back)

    def _remove(self, files: list[Path]) -> None:
        self._left_out.update(files)
        self._gather()

    def _renamed(self) -> None:
        self.teaching_set = None
        self._context.jobs.drop(self)
        self._typing.start()
        self._describe()

    def _gather(self) -> None:
        self._typing.stop()
        self.teaching_set = None
        self._describe()
        if not self.isVisible():
            return
        language, project = self.language or _UNNAMED, self._context.project_if_any()
        paths, left_out = list(self._paths), set(self._left_out)

        def work(monitor: JobMonitor) -> "TeachingSet":
            from lingoscope.training.teaching_set import collect

            return collect(language, paths, project.clips() if project else (), monitor, left_out=left_out)

        self._context.jobs.start(
            work, title="Checking the recordings", key=self, owner=self, on_done=self._take
        )

    def _take(self, teaching_set: "TeachingSet") -> None:
        self.teaching_set = teaching_set
        self.recordings.show_set(teaching_set)
        self._describe()

    def _describe(self) -> None:
        base, name = self._catalog.find(self.base.currentData()), display_name(self.language)
        if not (name and base and base.info):
            self.known.setText("For example: Welsh, cy, en-AU, or Valley dialect.")
        elif self.language in base.info.labels:
            self.known.setText(f"{base.name} knows {name} already. Your recordings will adapt it.")
        elif (parent := base_language(self.language)) in base.info.labels:
            self.known.setText(
                f"{name} is new to {base.name}. Other kinds of {display_name(parent)} may be taken for it, "
                "unless you train on those too."
            )
        else:
            self.known.setText(
                f"{name} is new to {base.name}, which knows {len(base.info.labels)} languages."
            )
        run, teaching_set = self.run, self.teaching_set
        ready = bool(name and base and teaching_set and teaching_set.enough)
        # What was taught stays on show until the language, the model or the recordings change.
        same = teaching_set is None or (run is not None and run.corpus == teaching_set.corpus)
        if run and run in self._queue.runs and (run.active or (same and self._is_current(run))):
            done = run.state == "done"
            self.outcome.setText(f"“{run.name}” is ready. " * done + outcome_text(run))
        else:
            run, done = None, False
            self.outcome.setText(
                "The new model goes into the library, ready for Identify and for live identification."
                if ready
                else "Name the language and add recordings first."
            )
        set_role(self.outcome, "danger" if run and run.state == "failed" else "muted")
        self.teach_button.setEnabled(ready and not (run and run.active))
        self.teach_button.setVisible(not done)
        self.use_button.setVisible(done)
        self.warnings_button.setVisible(bool(run and run.warnings))
        if self._row:
            self._row.setVisible(bool(run and run.active))

    def _is_current(self, run: TrainingRun) -> bool:
        return self.language in run.labels and run.options["extend"] == self.base.currentData()

    def _show_run(self, run: TrainingRun) -> None:
        if run is not self.run:
            return
        if self._row is None or self._row.run is not run:
            if self._row:
                self._row.deleteLater()
            self._row = RunRow(run, self._queue)
            self._teaching.body.insertWidget(1, self._row)
        self._row.refresh()
        self._describe()

    def _list_warnings(self) -> None:
        assert self.run
        show_listing(self._context, "Warnings", self.run.name, self.run.warnings)

    def _use(self) -> None:
        assert self.run and self.run.saved
        self.use_requested.emit(str(self.run.saved.path))


def _step(number: int, title: str, *items: Item) -> Card:
    card = Card(title, *items)
    badge = label(str(number), "step")
    badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
    badge.setFixedSize(22, 22)
    card.header.insertWidget(0, badge)
    return card
