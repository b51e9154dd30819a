"""The Train workspace: three pages that share a queue of runs and a catalog of models."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from lingoscope.audio.formats import is_audio_name
from lingoscope.methods.model_file import SUFFIX
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.train.catalog import Catalog
from lingoscope_app.gui.train.corpus_page import CorpusPage
from lingoscope_app.gui.train.library import LibraryPage
from lingoscope_app.gui.train.queue import RunQueue, TrainingRun
from lingoscope_app.gui.train.teach import TeachPage
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import column
from lingoscope_app.gui.widgets.choosers import Segmented
from lingoscope_app.gui.widgets.panels import Toolbar
from lingoscope_app.gui.workspace import State, Workspace

_PAGES = {"corpus": "Train models", "teach": "Teach a language", "library": "Library"}


class TrainWorkspace(Workspace):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.queue, self.catalog = RunQueue(context, self), Catalog(context, self)
        self.switcher = Segmented("Page", _PAGES)
        self.corpus = CorpusPage(context, self.queue, self.catalog)
        self.teach = TeachPage(context, self.queue, self.catalog)
        self.library = LibraryPage(context, self.catalog)
        self._pages: dict[str, QWidget] = {
            "corpus": self.corpus,
            "teach": self.teach,
            "library": self.library,
        }
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
        toolbar = Toolbar(self.switcher, None, self.corpus.bar, self.library.bar)
        self.setLayout(column(toolbar, self._stack, spacing=0))
        self.switcher.changed.connect(self.show_page)
        for view in (self.corpus.runs, self.teach, self.library):
            view.use_requested.connect(context.use_model)
        self.corpus.runs.evaluate_requested.connect(context.evaluate)
        self.library.evaluate_requested.connect(lambda key: context.evaluate([key], self.corpus.bar.path))
        stop = Action("cancel-training", "Model", "Cancel all training", self.queue.cancel_all, "Ctrl+.")
        cancel = self.add_actions([stop])[stop.name]
        cancel.setEnabled(False)
        self.queue.changed.connect(lambda: cancel.setEnabled(self.queue.busy))
        self.queue.ended.connect(self._announce)
        context.project_changed.connect(self.queue.cancel_all)
        context.teaching_requested.connect(self.teach.add_paths)
        context.teaching_requested.connect(lambda _: self.show_page("teach"))
        self.show_page("corpus")

    def show_page(self, name: str) -> None:
        self.switcher.set_value(name)
        self._stack.setCurrentWidget(self._pages[name])
        self.corpus.bar.setVisible(name == "corpus")
        self.library.bar.setVisible(name == "library")

    def open_paths(self, paths: Sequence[Path]) -> bool:
        """Models go to the library, recordings to the teaching page, and a folder or a table is a corpus."""
        if all(path.suffix.lower() == SUFFIX for path in paths):
            self.show_page("library")
            self.library.import_files(paths)
        elif self.switcher.value == "teach":
            self.teach.add_paths(paths)
        elif len(paths) == 1 and not is_audio_name(paths[0].name):
            self.show_page("corpus")
            self.corpus.bar.open(paths[0])
        else:
            return False
        return True

    def saved_state(self) -> State:
        return {
            "page": self.switcher.value,
            "corpus": self.corpus.bar.saved_state(),
            "seed": self.corpus.methods.seed.value(),
        }

    def restore_state(self, state: State) -> None:
        self.show_page(state["page"])
        self.corpus.bar.restore_state(state["corpus"])
        self.corpus.methods.seed.setValue(state["seed"])

    def can_close(self) -> bool:
        return not self.queue.busy or dialogs.confirm(
            self, "A model is still being trained.", "Stop training"
        )

    def _announce(self, run: TrainingRun) -> None:
        """Only where the run's own view is not on screen."""
        if self.corpus.isVisible() or (self.teach.isVisible() and run is self.teach.run):
            return
        if run.saved:
            key = str(run.saved.path)
            self.context.notify(
                f"“{run.name}” is ready.", offer=("Use in Identify", lambda: self.context.use_model(key))
            )
        elif run.error:
            self.context.notify(f"“{run.name}” could not be trained. {run.error}", "danger")
