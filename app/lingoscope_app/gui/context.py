"""What the workspaces share, and how they reach each other."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from lingoscope.errors import LingoscopeError
from lingoscope.methods.neural.installation import missing_encoders
from lingoscope_app.gui.actions import ActionTable
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.models import ModelLibrary
from lingoscope_app.gui.settings import stored_text, user_settings
from lingoscope_app.gui.widgets.installer import Installer, ask_to_install

if TYPE_CHECKING:
    from lingoscope.project.project import Project


class ClipRequest(NamedTuple):
    """A recording to show, and how. `compare` names the languages whose curves are wanted."""

    path: Path
    start: float | None = None
    end: float | None = None
    model: str | None = None
    languages: tuple[str, ...] = ()
    compare: tuple[str, ...] = ()
    track: int | None = None


class AppContext(QObject):
    """It knows neither the main window nor the workspaces: they listen to its requests."""

    project_changed = Signal()
    """Another project is open."""

    project_edited = Signal()
    """Emit this after changing the project's recordings, labels or speakers."""

    take_interrupted = Signal()
    """Emit this when a take could not be saved, so that it is offered for recovery."""

    indicator_added = Signal(QWidget)
    """Emit a widget to have it in the header, where every workspace shows it."""

    paths_requested = Signal(list)
    """Emit paths to have them opened as if they had been dropped."""

    choice_lent = Signal(str, object)
    """Emit a model and candidates to have Identify use them for its open recording only."""

    notified = Signal(str, str, object)
    workspace_requested = Signal(str)
    clip_requested = Signal(object)
    model_requested = Signal(str)
    evaluation_requested = Signal(list, object)
    teaching_requested = Signal(list)

    def __init__(self, window: QWidget, can_leave_project: Callable[[], bool]) -> None:
        super().__init__(window)
        self.window = window
        """The parent for dialogs."""
        self.settings = user_settings()
        self.jobs = JobRunner()
        self.actions = ActionTable()
        self.player = Player(self.jobs)
        self.models = ModelLibrary(self.project_if_any)
        self._project: Project | None = None
        self._can_leave_project = can_leave_project
        self.jobs.warned.connect(lambda text: self.notify(text, "warning"))
        self.jobs.failed.connect(lambda text: self.notify(text, "danger"))

    @property
    def project(self) -> "Project":
        """The open project: at first the one last used, else the default one, which this makes."""
        from lingoscope.project.project import Project

        self._project = self.project_if_any() or Project.default()
        self.settings.setValue("project", str(self._project.folder))
        return self._project

    def project_if_any(self) -> "Project | None":
        """Like `project`, but makes none."""
        if self._project is None and (last := stored_text("project")):
            from lingoscope.project.project import Project

            try:
                self._project = Project.open(last)
            except LingoscopeError as error:
                self.settings.remove("project")
                gone = f"The project {last} is no longer there."
                cause = str(error) if Project.is_project(last) else gone
                self.notify(f"{cause} The default project is open instead.", "warning")
        return self._project

    def check_project(self) -> None:
        """Raises `ProjectError` if the open project has gone since, as when its disk is unplugged."""
        if project := self.project_if_any():
            with project.snapshot():
                pass

    def set_project(self, project: "Project") -> bool:
        """Open another project, unless a workspace is not ready to leave this one."""
        if not self._can_leave_project():
            return False
        self._project = project
        self.settings.setValue("project", str(project.folder))
        self.project_changed.emit()
        self.models.changed.emit()
        return True

    def notify(
        self, text: str, kind: str = "info", offer: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        """Show a notice: info, warning or danger. An `offer`, such as ("Undo", undo), is a button on it."""
        self.notified.emit(text, kind, offer)

    def when_installed(self, key: str, then: Callable[[], object]) -> None:
        """Call `then` now or, if the model's encoder is missing, once the user has had it installed."""
        if missing_encoders(key):
            ask_to_install(self.window, Installer(self.models, self.jobs), key, then)
        else:
            then()

    def show_workspace(self, name: str) -> None:
        """Switch to identify, record, train or evaluate."""
        self.workspace_requested.emit(name)

    def identify(
        self,
        path: Path,
        *,
        start: float | None = None,
        end: float | None = None,
        model: str | None = None,
        languages: Sequence[str] | None = None,
        compare: Sequence[str] = (),
    ) -> None:
        """Open a recording in Identify, with a stretch selected and the curves of `compare` shown.

        A `model` and `languages` hold for this recording only.
        """
        request = ClipRequest(path, start, end, model, tuple(languages or ()), tuple(compare))
        self.show_workspace("identify")
        self.clip_requested.emit(request)

    def use_model(self, key: str) -> None:
        """Make this Identify's model."""
        self.show_workspace("identify")
        self.model_requested.emit(key)

    def teach(self, paths: Sequence[Path]) -> None:
        """Have Train teach a language from these recordings."""
        self.show_workspace("train")
        self.teaching_requested.emit(list(paths))

    def evaluate(self, keys: Sequence[str], corpus: Path | None) -> None:
        """Have Evaluate test these models on a corpus, or on the project."""
        self.show_workspace("evaluate")
        self.evaluation_requested.emit(list(keys), corpus)
