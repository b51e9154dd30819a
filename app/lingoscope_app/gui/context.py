"""What the workspaces share, and how they reach each other."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from lingoscope.errors import LingoscopeError
from lingoscope_app.gui.actions import ActionTable
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.models import ModelLibrary
from lingoscope_app.gui.settings import stored_text, user_settings
from lingoscope_app.gui.workspace import ClipRequest, Workspace

if TYPE_CHECKING:
    from lingoscope.project.project import Project
    from lingoscope_app.gui.window import MainWindow


class AppContext(QObject):
    project_changed = Signal()
    """Another project is open."""

    project_edited = Signal()
    """Emit this after changing the project's recordings, labels or speakers."""

    models_changed = Signal()
    """Emit this after changing the project's models."""

    encoder_installed = Signal()
    clip_requested = Signal(object)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window = window
        self.settings = user_settings()
        self.jobs = JobRunner()
        self.actions = ActionTable()
        self.player = Player(self.jobs)
        self.models = ModelLibrary(self)
        self._project: Project | None = None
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
        if not self.window.can_close():
            return False
        self._project = project
        self.settings.setValue("project", str(project.folder))
        self.project_changed.emit()
        self.models_changed.emit()
        return True

    def notify(
        self, text: str, kind: str = "info", offer: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        """Show a notice: info, warning or danger. An `offer`, such as ("Undo", undo), is a button on it."""
        self.window.notice.post(text, kind, offer)

    def show_workspace(self, name: str) -> Workspace:
        """Switch to identify, record, train or evaluate."""
        return self.window.show_workspace(name)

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
        """Open a recording in Identify, with a stretch selected and the curves of `compare` shown."""
        request = ClipRequest(path, start, end, model, tuple(languages or ()), tuple(compare))
        self.show_workspace("identify")
        self.clip_requested.emit(request)
