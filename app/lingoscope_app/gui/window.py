"""The main window: menus, the four workspaces, notices and dropped files."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import QGridLayout, QMainWindow, QMenuBar, QSizePolicy, QStackedWidget, QWidget

from lingoscope.errors import LingoscopeError
from lingoscope_app.gui.actions import MENUS, Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.help import empty_cache, show_about, show_shortcuts
from lingoscope_app.gui.project.commands import ProjectButton
from lingoscope_app.gui.record.capture.recovery import RecoveryBanner
from lingoscope_app.gui.settings import stored_text
from lingoscope_app.gui.theme import ICONS, MODES, theme
from lingoscope_app.gui.widgets.basics import column, label, row
from lingoscope_app.gui.widgets.choosers import Segmented
from lingoscope_app.gui.widgets.notice import Notice
from lingoscope_app.gui.widgets.panels import Frame, JobProgress
from lingoscope_app.gui.workspace import FIRST_FRAME_MS, Workspace

# Each is the class `<Name>Workspace` in gui/<name>/workspace.py, imported when it is first shown.
WORKSPACES = {"identify": "Identify", "record": "Record and label", "train": "Train", "evaluate": "Evaluate"}
_ICONS = {"identify": "waveform", "record": "microphone", "train": "train", "evaluate": "matrix"}
SMALLEST_SIZE = QSize(1024, 640)
_ROOMY_WIDTH = 1180  # below this, the header needs its icons' room for the menus and a job's progress
_PROGRESS_DELAY_MS = 400  # work that ends sooner would only flicker


class MainWindow(QMainWindow):
    """With no `first` workspace named, it opens where the user left off."""

    def __init__(self, first: str | None = None) -> None:
        super().__init__()
        self._fresh = first
        self.context = AppContext(self, self.can_close)
        theme().set_mode(stored_text("theme", "system"))
        self.setWindowTitle("Lingoscope")
        self.setWindowIcon(QIcon(str(ICONS / "lingoscope.svg")))
        self.setAcceptDrops(True)
        self.workspaces: dict[str, Workspace] = {}
        self._pages = QStackedWidget()
        self.recovery = RecoveryBanner(self.context)
        centre = QWidget()
        centre.setLayout(column(self.recovery, self._pages, spacing=0))
        self.setCentralWidget(centre)
        self.notice = Notice(self)
        self.context.notified.connect(self.notice.post)
        self.context.workspace_requested.connect(self.show_workspace)
        self.context.paths_requested.connect(self.open_paths)
        self.context.take_interrupted.connect(self.recovery.look)
        self._add_header()
        self._add_actions()
        self._header_end.addWidget(ProjectButton(self.context))
        # With a minimum of its own, the window no longer grows to suit what a workspace shows.
        self.setMinimumSize(SMALLEST_SIZE)
        usual, room = QSize(1280, 720), self.screen().availableSize()
        self.resize(usual.boundedTo(room) if room.width() >= SMALLEST_SIZE.width() else usual)
        if isinstance(geometry := self.context.settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        if first or (last := stored_text("workspace")) not in WORKSPACES.keys() - {"identify"}:
            self.show_workspace(first or "identify").setFocus()
        else:  # the others take half a second to build, so the window comes on screen first
            self.switcher.set_value(last)
            QTimer.singleShot(FIRST_FRAME_MS, self, lambda: self.current)

    @property
    def current(self) -> Workspace:
        if not self.workspaces:
            try:
                self.show_workspace(self.switcher.value).setFocus()
            except LingoscopeError as error:
                self.show_workspace("identify")
                self.context.notify(str(error), "danger")
        return self.workspaces[self.switcher.value]

    def show_workspace(self, name: str) -> Workspace:
        try:
            if name not in self.workspaces:
                if name != "identify":  # which alone needs no project
                    self.context.check_project()
                module = import_module(f"lingoscope_app.gui.{name}.workspace")
                self.workspaces[name] = getattr(module, f"{name.title()}Workspace")(self.context)
                self._pages.addWidget(self.workspaces[name])
                if name != self._fresh:
                    self._restore(name)
            if self._pages.currentWidget() is not self.workspaces[name]:
                self.context.player.stop()
                in_switcher = any(option.hasFocus() for option in self.switcher.buttons.values())
                self._pages.setCurrentWidget(self.workspaces[name])
                if not in_switcher:
                    self.workspaces[name].setFocus()
        finally:
            for key, workspace in self.workspaces.items():
                if workspace is self._pages.currentWidget():
                    self.switcher.set_value(key)
        return self.workspaces[name]

    def open_paths(self, paths: Sequence[Path]) -> None:
        """A project opens in Record and label. Other paths go to the workspace shown, else to Identify."""
        from lingoscope.project.project import Project

        if len(paths) == 1 and Project.is_project(paths[0]):
            if self.context.set_project(Project.open(paths[0])):
                self.show_workspace("record")
        elif paths and not self.current.open_paths(paths):
            self.show_workspace("identify").open_paths(paths)

    def can_close(self) -> bool:
        return all(workspace.can_close() for workspace in self.workspaces.values())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.can_close():
            event.ignore()
            return
        self.context.settings.setValue("geometry", self.saveGeometry())
        self.context.settings.setValue("workspace", self.switcher.value)
        self.hide()
        try:
            for name, workspace in self.workspaces.items():
                self.context.settings.setValue(f"{name}/state", json.dumps(workspace.saved_state()))
                workspace.shut_down()
        finally:
            self.context.jobs.close()
            self.context.settings.sync()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # A file manager told that its files were moved deletes them.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        QTimer.singleShot(0, self, lambda: self.open_paths(paths))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.place()
        roomy = self.width() >= _ROOMY_WIDTH
        self._logo.setVisible(roomy)
        for option in self.switcher.buttons.values():
            option.setIconSize(QSize(16, 16) if roomy else QSize(0, 0))

    def _restore(self, name: str) -> None:
        """A state is used once, so that a recording which brings the window down is not opened again."""
        stored = stored_text(f"{name}/state")
        self.context.settings.remove(f"{name}/state")
        with suppress(LookupError, TypeError, ValueError):  # there is none, or it is damaged
            self.workspaces[name].restore_state(json.loads(stored))

    def _add_header(self) -> None:
        self._logo = label()
        self._logo.setPixmap(self.windowIcon().pixmap(22, 22))
        self.menu_bar = QMenuBar()
        self.menu_bar.setAccessibleName("Menus")
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.menus = {title: self.menu_bar.addMenu(f"&{title}") for title in MENUS}
        for title, menu in self.menus.items():
            menu.aboutToShow.connect(partial(self.context.actions.fill, menu, title))
            menu.menuAction().setVisible(False)
        self._menu_timer = QTimer(self, singleShot=True)
        self._menu_timer.timeout.connect(self._fill_menus)
        self.context.actions.changed.connect(self._empty_menus)
        self.switcher = Segmented("Workspace", WORKSPACES, _ICONS)
        self.switcher.changed.connect(self.show_workspace)
        self.progress = JobProgress()
        self.progress.setMaximumWidth(260)
        self._progress_timer = QTimer(self, interval=_PROGRESS_DELAY_MS)
        self._progress_timer.timeout.connect(self._follow_work)
        self.context.jobs.started.connect(self._watch_work)
        self._header_end = row(None, self.progress)
        self.context.indicator_added.connect(lambda widget: self._header_end.insertWidget(1, widget))
        header = Frame("header")
        header.setFixedHeight(44)
        grid = QGridLayout(header)
        grid.setContentsMargins(12, 0, 12, 0)
        grid.addWidget(self.switcher, 0, 1)
        for place, layout in ((0, row(self._logo, self.menu_bar, None, spacing=6)), (2, self._header_end)):
            side = QWidget()
            side.setLayout(layout)
            grid.addWidget(side, 0, place)
            grid.setColumnStretch(place, 1)
        self.setMenuWidget(header)

    def _add_actions(self) -> None:
        key = QKeySequence.StandardKey
        rows = [
            Action(name, "View", text, partial(self.show_workspace, name), f"Ctrl+{n}", section="workspaces")
            for n, (name, text) in enumerate(WORKSPACES.items(), 1)
        ]
        for mode in MODES:
            run, chosen = partial(self._set_theme, mode), mode == theme().mode
            rows.append(Action(mode, "View/Theme", mode.title(), run, checked=chosen, section="theme"))
        sheet = partial(show_shortcuts, self, self.context.actions)
        rows += [
            Action("quit", "File", "Quit", self.close, (key.Quit, "Ctrl+Q"), section="quit"),
            Action("shortcuts", "Help", "Keyboard shortcuts", sheet, ("F1", "Ctrl+/")),
            Action("empty_cache", "Help", "Empty the cache", partial(empty_cache, self.context)),
            Action("about", "Help", "About Lingoscope", partial(show_about, self)),
        ]
        made = self.context.actions.add(rows, self)
        themes = QActionGroup(self)
        for mode in MODES:
            themes.addAction(made[mode])

    def _set_theme(self, mode: str, _: bool) -> None:
        self.context.settings.setValue("theme", mode)
        theme().set_mode(mode)

    def _empty_menus(self) -> None:
        """At once, because an action's key works for as long as it is in a menu, its owner hidden or not."""
        for menu in self.menus.values():
            if not menu.isVisible():
                menu.clear()
        self._menu_timer.start()

    def _fill_menus(self) -> None:
        for title, menu in self.menus.items():
            if not menu.isVisible():
                self.context.actions.fill(menu, title)
                menu.menuAction().setVisible(bool(menu.actions()))

    def _watch_work(self) -> None:
        if not self._progress_timer.isActive():
            self._progress_timer.start()

    def _follow_work(self) -> None:
        titled = [job for job in self.context.jobs.active if job.title and not job.cancelled]
        shown = [bar.job for bar in self._pages.findChildren(JobProgress) if bar.isVisible()]
        self.progress.follow(next((job for job in reversed(titled) if job not in shown), None))
        if not titled:
            self._progress_timer.stop()
