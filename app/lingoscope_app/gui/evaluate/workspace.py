"""The Evaluate workspace: from a corpus and some models to figures, and from each figure to its clips."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from lingoscope.evaluation import storage
from lingoscope.evaluation.corrections import Corrections, up_to_date
from lingoscope.evaluation.evaluate import compare
from lingoscope.methods.model_file import SUFFIX
from lingoscope.progress import Monitor
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.evaluate.clip_commands import ClipCommands
from lingoscope_app.gui.evaluate.clip_follower import ClipFollower
from lingoscope_app.gui.evaluate.clips_panel import ClipsPanel
from lingoscope_app.gui.evaluate.exports import Exports
from lingoscope_app.gui.evaluate.matrix_page import ZOOM_STEP
from lingoscope_app.gui.evaluate.prepared import PreparedStudy, prepare_study
from lingoscope_app.gui.evaluate.results import ResultsView
from lingoscope_app.gui.evaluate.setup import Request, Setup
from lingoscope_app.gui.widgets.basics import (
    action_button,
    button,
    column,
    enable,
    menu_button,
    row,
)
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.panels import EmptyState, Frame, Toolbar
from lingoscope_app.gui.workspace import State, Workspace

_RUNNING, _SHOWING = "evaluate", "show evaluation"
_NOTHING_YET = (
    "See where a model goes wrong",
    "Choose labelled recordings and one or more models on the left, then press Evaluate. Every figure leads "
    "to the clips behind it.",
)
_WORKING = ("Evaluating…", "You can go on in another workspace meanwhile.")
_OPENING = ("Opening the result…", "")


class EvaluateWorkspace(Workspace):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.setup, self.results = Setup(context), ResultsView(context.jobs)
        self._actions = self.add_actions(self._action_rows())
        self._exports = self.add_actions(Exports(context, self.results).actions())
        self.clips = ClipsPanel(self._actions)
        self.commands = ClipCommands(context, self.clips)
        self.clip_follower = ClipFollower(self.results, self.clips)
        self.saved = Choice("Saved results")
        self._export_button = menu_button("Export", "export", self._exports.values())
        self._choose = button(
            "Choose a corpus…", self.setup.corpus.choose_folder, icon="folder", kind="primary"
        )
        self._empty = EmptyState("matrix", *_NOTHING_YET, self._choose)
        self._pages = QStackedWidget()
        self._running = self._opening = self._stale = False
        self._lay_out()
        self.setup.run_button.clicked.connect(self.run)
        self.setup.changed.connect(self._enable)
        self.setup.ready.connect(self.run)
        self.saved.activated.connect(self._open_saved)
        context.evaluation_requested.connect(self.evaluate)
        context.project_changed.connect(self._change_project)
        context.project_edited.connect(self._follow_labels)
        self._list_saved()

    def evaluate(self, models: Sequence[str], corpus: Path | None = None) -> None:
        """Evaluate these models now, with the other choices made to suit them."""
        self._stop()
        self.setup.prepare(models, corpus)

    def run(self) -> None:
        if (request := self.setup.request) and not self._running:
            self._install(request, [key for key in request.models.values() if isinstance(key, str)])

    def open_paths(self, paths: Sequence[Path]) -> bool:
        if all(path.suffix.lower() == SUFFIX for path in paths):
            self.setup.models.tick(map(str, paths))
        elif len(paths) == 1 and (
            paths[0].is_dir() or paths[0].suffix.lower() in (".csv", ".tsv", ".txt", ".scp")
        ):
            self.setup.set_corpus(paths[0])
        else:
            return False
        return True

    def saved_state(self) -> State:
        shown = {"result": self.saved.currentData(), "tab": self.results.tabs.currentIndex()}
        return shown | self.setup.saved_state()

    def restore_state(self, state: State) -> None:
        self.setup.restore_state(state)
        self.results.tabs.setCurrentIndex(state["tab"])
        self._list_saved(state["result"])

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._follow_labels()

    def _action_rows(self) -> list[Action]:
        key, setup = QKeySequence.StandardKey, self.setup

        def zoom(factor: float) -> Callable[[], None]:
            return lambda: self.results.shown_matrix.view.zoom(factor)

        return [
            *setup.corpus.action_rows(),
            Action(
                "delete-result", "File", "Delete this result", self._delete, icon="trash", section="export"
            ),
            Action("evaluate-models", "Model", "Evaluate", self.run, ("Ctrl+Return", "Ctrl+Enter")),
            Action("add-model", "Model", "Add a model file…", setup.models.add_file),
            Action("play-clip", "Play", "Play the clip", lambda: self.commands.play(), "Space"),
            Action("open-clip", "View", "Open the clip in Identify", lambda: self.commands.open(), "Ctrl+I"),
            Action(
                "undo-correction",
                "Edit",
                "Undo correction",
                lambda: self.commands.undo(),
                key.Undo,
                section="undo",
            ),
            Action("correct-label", "Edit", "Correct the label", lambda: self.clips.ask_for_language(), "F2"),
            Action("zoom-in", "View", "Zoom in", zoom(ZOOM_STEP), (key.ZoomIn, "Ctrl+="), section="zoom"),
            Action("zoom-out", "View", "Zoom out", zoom(1 / ZOOM_STEP), key.ZoomOut, section="zoom"),
            Action("zoom-fit", "View", "Whole matrix", zoom(0), "Ctrl+0", section="zoom"),
        ]

    def _lay_out(self) -> None:
        self.saved.fit_letters()
        self.saved.setPlaceholderText("Results are kept here")

        toolbar = Toolbar(self.saved, action_button(self._actions["delete-result"]), self._export_button)
        toolbar.body.setStretch(0, 1)
        empty = Frame("surface")
        empty.setLayout(column(self._empty))
        for page in (empty, self.results):
            self._pages.addWidget(page)
        self.setLayout(
            parts := row(self.setup, column(toolbar, self._pages, spacing=0), self.clips, spacing=0)
        )
        for number, share in enumerate((23, 53, 24)):
            parts.setStretch(number, share)

    def _enable(self) -> None:
        shown = self._pages.currentWidget() is self.results
        ready = self.setup.request is not None and not self._running
        enable(ready, self.setup.run_button, self._actions["evaluate-models"])
        enable(shown, self._export_button, *self._exports.values())
        enable(self.saved.count() > 0, self.saved, self._actions["delete-result"])
        self._actions["undo-correction"].setEnabled(bool(self.commands.history))
        self.clips.setVisible(shown)
        self._choose.setVisible(not (ready or self._running or self._opening))
        self._empty.set_text(*(_WORKING if self._running else _OPENING if self._opening else _NOTHING_YET))

    def _stop(self) -> None:
        self.context.jobs.drop(_RUNNING)
        self._running = False

    def _install(self, request: Request, keys: list[str]) -> None:
        if keys:
            self.context.when_installed(keys[0], lambda: self._install(request, keys[1:]))
        else:
            self._start(request)

    def _start(self, request: Request) -> None:
        project = self.context.project

        def work(monitor: Monitor) -> PreparedStudy:
            study = compare(
                request.corpus or project,
                request.models,
                languages=request.languages,
                split=request.split,
                folds=request.folds,
                training=request.training,
                corrections=Corrections(project),
                load=self.context.models.load,
                monitor=monitor,
            )
            monitor.report(1, "Keeping the result")
            # Labels may have been corrected meanwhile.
            return prepare_study(storage.store(project, study).id, up_to_date(project, study), (), monitor)

        def finish() -> None:
            self._running = False
            self._list_saved()

        self._running = True
        job = self.context.jobs.start(
            work, title="Evaluating", key=_RUNNING, owner=self, on_done=self._show, on_finished=finish
        )
        self.setup.progress.follow(job)
        self._enable()

    def _show(self, prepared: PreparedStudy) -> None:
        self.context.jobs.drop(_SHOWING)
        self._pages.setCurrentWidget(self.results)
        self.clip_follower.show_study(prepared)
        self._enable()

    def _list_saved(self, wanted: int | None = None) -> None:
        """List the project's results, and show the wanted one, else the one in view, else the newest."""
        project, prepared = self.context.project_if_any(), self.results.prepared
        self.saved.clear()
        for result in storage.stored_studies(project) if project else ():
            self.saved.addItem(f"{result.created.astimezone():%d %b %H:%M}  ·  {result.name}", result.id)
        number = self.saved.findData(wanted or (prepared and prepared.result_id))
        self.saved.setCurrentIndex(max(number, 0))
        if not prepared or prepared.result_id != self.saved.currentData():
            self._open_saved()
        self._enable()

    def _open_saved(self) -> None:
        self._clear()
        if (result_id := self.saved.currentData()) is not None:
            project = self.context.project
            self._prepare(
                lambda monitor: prepare_study(result_id, storage.load(project, result_id), (), monitor)
            )

    def _clear(self) -> None:
        self.context.jobs.drop(_SHOWING)
        self.results.prepared, self._opening = None, False
        self.clips.show_clips(None)
        self._pages.setCurrentIndex(0)
        self._enable()

    def _prepare(self, work: Callable[[Monitor], PreparedStudy]) -> None:
        def set_opening(opening: bool = False) -> None:
            self._opening = opening
            self._enable()

        set_opening(True)
        self.context.jobs.start(
            work,
            title="Working out the figures",
            key=_SHOWING,
            owner=self,
            on_done=self._show,
            on_finished=set_opening,
        )

    def _delete(self) -> None:
        project, result_id = self.context.project, self.saved.currentData()

        def restore() -> None:
            project.results.restore(result_id)
            self._list_saved(result_id)

        project.results.delete(result_id)
        self._list_saved()
        self.context.notify("The result is in the project's trash.", offer=("Undo", restore))

    def _follow_labels(self) -> None:
        self._stale = not self.isVisible()
        if self._stale:
            return
        self.setup.follow_project()
        if prepared := self.results.prepared:
            project = self.context.project
            self._prepare(
                lambda monitor: prepare_study(
                    prepared.result_id, up_to_date(project, prepared.study), prepared.order, monitor
                )
            )

    def _change_project(self) -> None:
        self._stop()
        self.commands.history.clear()
        self._clear()
        self.setup.follow_project()
        self._list_saved()
