"""The commands for the project as a whole, and the header button that names it. Light to import."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QMenu, QPushButton

from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.settings import stored_list
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import literal, tooltip

if TYPE_CHECKING:
    from lingoscope.project.project import Project

LABEL_FORMATS = {
    "textgrid": "Praat TextGrid…",
    "eaf": "ELAN EAF…",
    "audacity": "Audacity labels…",
    "rttm": "RTTM…",
    "srt": "SRT subtitles…",
}
PER_SPEAKER = {
    "textgrid_per_speaker": "Praat TextGrid, languages by speaker…",
    "eaf_per_speaker": "ELAN EAF, languages by speaker…",
}
EXPORTS = {**LABEL_FORMATS, **PER_SPEAKER, "clips": "Clips cut by language…", "manifest": "Manifest…"}
AS_TIER = "As a tier of a TextGrid or EAF…"
_RECENT = 8
_WIDEST_NAME = 150


class ProjectButton(QPushButton):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._recent: list[QAction] = []
        self.setAccessibleName("Project")
        self.setProperty("kind", "menu")
        self.setFlat(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        theme().set_icon(self, "folder")
        row = partial(Action, menu="File", section="project")
        rows = [
            row("new_project", text="New project…", run=self._new, keys="Ctrl+Shift+N"),
            row("open_project", text="Open project…", run=self._choose, keys="Ctrl+Shift+P"),
            row("default_project", menu="File/Recent projects", text="Default project", run=self._default),
            row("speakers", text="Speakers…", run=self._speakers),
            row("trash", text="Trash…", run=self._trash),
            row("project_folder", text="Show the project's folder", run=self._show_folder),
            *(
                row(
                    f"export_project_{kind}",
                    menu="File/Export the project",
                    text=text,
                    run=partial(self._export, kind),
                )
                for kind, text in EXPORTS.items()
            ),
        ]
        self._commands = context.actions.add(rows, context.window)
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._fill_menu)
        context.project_changed.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        context = self._context
        project = context.project_if_any()
        current = str(project.folder) if project else ""
        name = Path(current).name or "Default project"
        self.setText(
            " " + literal(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_NAME))
        )
        self.setToolTip(tooltip(current))
        known = [path for path in dict.fromkeys([current, *stored_list("recent_projects")]) if path]
        context.settings.setValue("recent_projects", known[:_RECENT])
        context.actions.remove(self._recent)
        others = [Path(path) for path in known[:_RECENT] if path != current]
        rows = [
            Action(
                f"recent_project_{n}",
                "File/Recent projects",
                _title(path),
                partial(self._open, path),
                section="project",
            )
            for n, path in enumerate(others)
            if path.name != "Default project"
        ]
        self._recent = list(context.actions.add(rows, context.window).values())

    def _fill_menu(self) -> None:
        menu, commands = self.menu(), self._commands
        menu.clear()
        for group in (
            [commands[name] for name in ("speakers", "trash", "project_folder")],
            [commands["new_project"], commands["open_project"]],
            [*self._recent, commands["default_project"]],
        ):
            menu.addSeparator()
            menu.addActions(group)

    def _switch(self, get: Callable[[], "Project"]) -> None:
        def show(project: "Project") -> None:
            if self._context.set_project(project):
                self._context.show_workspace("record")

        self._context.jobs.start(lambda _: get(), title="Opening the project", key=self, on_done=show)

    def _new(self) -> None:
        if folder := dialogs.choose_save_path(self, "Name the new project's folder", "New project", ""):
            self._switch(lambda: _projects().create(folder))

    def _choose(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a project's folder"):
            self._open(folder)

    def _open(self, folder: Path) -> None:
        self._switch(lambda: _projects().open(folder))

    def _default(self) -> None:
        self._switch(lambda: _projects().default())

    def _speakers(self) -> None:
        from lingoscope_app.gui.project.speakers import SpeakersDialog

        SpeakersDialog(self._context).open()

    def _trash(self) -> None:
        from lingoscope_app.gui.project.trash import TrashDialog

        TrashDialog(self._context).open()

    def _export(self, kind: str) -> None:
        from lingoscope_app.gui.project.exports import export

        export(self._context, kind)

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._context.project.folder))


def _projects() -> "type[Project]":
    from lingoscope.project.project import Project

    return Project


def _title(folder: Path) -> str:
    return literal(f"{folder.name}  ({folder.parent.name})")
