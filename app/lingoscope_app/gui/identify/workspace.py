"""Identify: the file list, the toolbar, and the open recording or the archive."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QStackedWidget

from lingoscope.decision.result import Result
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext, ClipRequest
from lingoscope_app.gui.identify.export import add_as_tier, export_timeline
from lingoscope_app.gui.identify.files import SAMPLES, FileList
from lingoscope_app.gui.jobs import JobMonitor
from lingoscope_app.gui.lanes.axis import length_text
from lingoscope_app.gui.model_selection import ModelSelection
from lingoscope_app.gui.place import place_in, return_to
from lingoscope_app.gui.project.commands import AS_TIER, LABEL_FORMATS
from lingoscope_app.gui.settings import stored_text
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import (
    ElidedLabel,
    action_button,
    button,
    column,
    literal,
    menu_button,
    row,
    tooltip,
)
from lingoscope_app.gui.widgets.choosers import Segmented
from lingoscope_app.gui.widgets.model_controls import ModelControls
from lingoscope_app.gui.widgets.panels import EmptyState, Panel, Toolbar
from lingoscope_app.gui.workspace import FIRST_FRAME_MS, State, Workspace

if TYPE_CHECKING:
    from lingoscope.archive.entry import ModelSetup
    from lingoscope_app.gui.archive.view import ArchiveView
    from lingoscope_app.gui.identify.recording import RecordingView

_WELCOME = (
    "Which language is it?",
    "Drop a recording here to see its language and the evidence for it, or a folder to go through many. "
    "Nothing leaves this computer.",
)


class IdentifyWorkspace(Workspace):
    """The recording's view and the archive are made on first use, so that the window starts without them."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._recording: RecordingView | None = None
        self._archive: ArchiveView | None = None
        self._remember = False
        self._recent_actions: dict[str, QAction] = {}
        self.selection = ModelSelection(context.models, context.jobs, "identify")
        self.files, self.choice = FileList(), ModelControls(self.selection)
        self.model_chooser, self.language_chooser = self.choice.models, self.choice.languages
        self.commands = self.add_actions(self._rows())
        self.welcome = EmptyState(
            "waveform",
            *_WELCOME,
            button("Open a recording…", self._ask_for_files, icon="file", kind="primary"),
            button("Open a folder…", self._ask_for_folder, icon="folder"),
            button("Try a sample", partial(self.open_clip, ClipRequest(next(iter(SAMPLES)))), icon="sparkle"),
        )
        self.pages = QStackedWidget()
        self.pages.setProperty("role", "surface")
        self.pages.addWidget(self.welcome)
        self.sidebar = Panel("left", button("Open…", self._ask_for_files, icon="add"), self.files)
        self.sidebar.body.setContentsMargins(8, 12, 8, 8)
        self.sidebar.body.setSpacing(4)
        self.sidebar.setFixedWidth(196)
        self._tools = self._toolbar()
        self.setLayout(column(self._tools, row(self.sidebar, self.pages, spacing=0), spacing=0))
        self.files.chosen.connect(lambda path: self.open_clip(ClipRequest(path)))
        self.files.recent_changed.connect(self._offer_recent)
        self.selection.changed.connect(self._pass_on_choice)
        context.model_requested.connect(self.selection.set_model)
        context.choice_lent.connect(self.selection.borrow)
        context.clip_requested.connect(self.open_clip)
        self._offer_recent()
        self._show_page("recording")
        self._note_result()

    @property
    def recording(self) -> "RecordingView":
        if self._recording is None:
            from lingoscope_app.gui.identify.recording import RecordingView

            view = self._recording = RecordingView(self.context)
            view.set_model(self.selection.chosen)
            view.judged.connect(self._note_result)
            view.unreadable.connect(self._show_unreadable)

            view.stack.opened.connect(self._describe)
            view.stack.opened.connect(lambda: self.files.show_open(view.path, remember=self._remember))
            view.stack.loaded.connect(self._describe)
            view.presentation.switched.connect(self._place_sidebar)
            self.export_button.menu().insertActions(self.export_button.menu().actions()[0], view.exports)
            self.pages.addWidget(view)
        return self._recording

    @property
    def archive(self) -> "ArchiveView":
        if self._archive is None:
            from lingoscope_app.gui.archive.view import ArchiveView

            self._archive = ArchiveView(self.context)
            self._archive.opened.connect(self.open_clip)
            self._tools.body.insertWidget(self._tools.body.indexOf(self.choice), self._archive.setup_bar)
            self._archive.setup_bar.hide()
            self.pages.addWidget(self._archive)
        return self._archive

    @property
    def result(self) -> Result | None:
        findings = self._recording and self._recording.findings
        return replace(findings.analysis.result, speakers=self.recording.speakers.turns) if findings else None

    def open_paths(self, paths: Sequence[Path]) -> bool:
        in_archive = self.page_switch.value == "archive"
        if len(paths) == 1 and not os.path.isdir(paths[0]):  # noqa: PTH112 - it never raises
            if paths[0].suffix.lower() == ".lingomodel":
                (self.archive.setup_bar.selection if in_archive else self.selection).set_model(str(paths[0]))
            else:
                self.open_clip(ClipRequest(paths[0]), remember=True)
        elif paths:
            self.archive.add_paths(paths, None if in_archive else self._own_setup())
            self._show_page("archive")
        return True

    def open_clip(self, request: ClipRequest, *, remember: bool = False) -> None:
        self.recording.open(request)
        if request.model or request.languages:
            self.selection.borrow(request.model or self.selection.own_key, request.languages)
        else:
            self.selection.restore()
        self._remember = remember
        self.files.show_open(request.path)
        self._show_page("recording")
        if not self.files.hasFocus():
            self.recording.stack.setFocus()

    def warm_up(self) -> None:
        key = self.selection.key

        def work(monitor: JobMonitor) -> None:
            from lingoscope.methods.neural.installation import missing_encoders

            import_module("lingoscope_app.gui.identify.recording")
            if not missing_encoders(key):
                self.context.models.load(key, monitor)

        # Whatever is wrong with the model is reported when it is used.
        self.context.jobs.start(work, owner=self, on_done=lambda _: self.recording, on_error=lambda _: None)

    def saved_state(self) -> State:
        view = self._recording
        opened = {"path": str(view.path), "place": place_in(view.stack)} if view and view.path else {}
        return {"page": self.page_switch.value, **opened}

    def restore_state(self, state: State) -> None:
        page, path = state["page"], str(state.get("path", ""))
        place = [float(state["place"][number]) for number in range(5)] if path else []

        def reopen() -> None:
            if self.page_switch.value == "archive" or (self._recording and self._recording.path):
                return  # something else was asked for meanwhile
            if os.path.isfile(path):  # noqa: PTH113 - it never raises
                return_to(place, self.recording.stack, lambda: self.recording.path == Path(path))
                self.open_clip(ClipRequest(Path(path)))
            if page == "archive":
                self._show_page(page)

        QTimer.singleShot(FIRST_FRAME_MS, self, reopen)

    def shut_down(self) -> None:
        if self._archive:
            self._archive.shut_down()

    def _toolbar(self) -> Toolbar:
        self.page_switch = Segmented("View", {"recording": "Recording", "archive": "Archive"})
        self.page_switch.changed.connect(self._show_page)
        self.title, self.details = ElidedLabel(role="heading"), ElidedLabel(role="small")
        exports = [action for name, action in self.commands.items() if name.startswith("export_")]
        self.export_button = menu_button("Export", "export", exports)
        sidebar = action_button(self.commands["sidebar"])
        return Toolbar(
            sidebar, self.page_switch, 8, self.title, self.details, None, self.choice, 6, self.export_button
        )

    def _rows(self) -> list[Action]:
        key, opening = QKeySequence.StandardKey, partial(Action, section="open")
        saving = partial(Action, menu="File/Export the timeline", section="export")
        listed = stored_text("identify/sidebar") != "hidden"
        return [
            opening("open", "File", "Open recordings…", self._ask_for_files, key.Open),
            opening("open_folder", "File", "Open a folder…", self._ask_for_folder, "Ctrl+Shift+O"),
            *(
                opening(f"sample_{path.stem}", "File/Open a sample", name, partial(self.open_paths, [path]))
                for path, name in SAMPLES.items()
            ),
            Action("close", "File", "Close the recording", self._close, key.Close, section="export"),
            *(
                saving(f"export_{format}", text=title, run=partial(self._export, format))
                for format, title in {**LABEL_FORMATS, "json": "JSON…"}.items()
            ),
            saving("export_tier", text=AS_TIER, run=partial(self._export, None)),
            Action("sidebar", "View", "File list", self._set_sidebar, "Ctrl+B", "sidebar", listed, "lanes"),
            Action(
                "previous_file", "View", "Previous file", partial(self._step, -1), "Alt+Up", section="files"
            ),
            Action("next_file", "View", "Next file", partial(self._step, 1), "Alt+Down", section="files"),
        ]

    def _offer_recent(self) -> None:
        rows = [
            Action(
                f"recent_{n}",
                "File/Open recent",
                literal(path.name),
                partial(self.open_paths, [path]),
                section="open",
            )
            for n, path in enumerate(self.files.recent)
        ]
        forget = Action(
            "forget", "File/Open recent", "Clear the list", lambda: self.files.set_recent([]), section="open"
        )
        self.context.actions.remove(self._recent_actions.values())
        self._recent_actions = self.add_actions([*rows, forget] if rows else [])

    def _ask_for_files(self) -> None:
        self.open_paths(dialogs.choose_files(self, "Open recordings"))

    def _ask_for_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Open a folder of recordings"):
            self.open_paths([folder])

    def _pass_on_choice(self) -> None:
        if self._recording:
            self._recording.set_model(self.selection.chosen)

    def _own_setup(self) -> "ModelSetup":
        """What a new archive begins with."""
        from lingoscope.archive.entry import ModelSetup

        return ModelSetup(self.selection.own_key, self.selection.own_languages)

    def _show_page(self, name: str) -> None:
        opened = self._recording if self._recording and self._recording.path else None
        self.pages.setCurrentWidget(self.archive if name == "archive" else opened or self.welcome)
        self.page_switch.set_value(name)
        self._place_sidebar()
        self.commands["close"].setEnabled(opened is not None and name != "archive")
        for widget in (self.title, self.details, self.export_button):
            widget.setVisible(self.pages.currentWidget() is opened)
        self.commands["sidebar"].setEnabled(name != "archive")
        self._describe()
        self.choice.setVisible(name != "archive")
        if self._archive:
            self._archive.setup_bar.setVisible(name == "archive")
        if name == "archive":
            self.archive.visit(self._own_setup())

    def _place_sidebar(self) -> None:
        crowded = self.page_switch.value == "archive" or (self._recording and self._recording.presentation.on)
        self.sidebar.setVisible(not crowded and self.commands["sidebar"].isChecked())

    def _set_sidebar(self, shown: bool) -> None:
        self.context.settings.setValue("identify/sidebar", "shown" if shown else "hidden")
        self._show_page(self.page_switch.value)

    def _describe(self) -> None:
        path, sound = (self._recording.path, self._recording.stack.sound) if self._recording else (None, None)
        self.title.setText(path.name if path else "")
        self.title.setToolTip(tooltip(str(path or "")))
        self.details.clear()
        if sound:
            channels = {1: "mono", 2: "stereo"}.get(sound.channels, f"{sound.channels} channels")
            self.details.setText(
                f"{length_text(sound.seconds)}  ·  {sound.recorded_rate / 1000:g} kHz  ·  {channels}"
            )

    def _note_result(self) -> None:
        if result := self.result:
            self.files.note(Path(result.path), result)
        for name, action in self.commands.items():
            if name.startswith("export_"):
                action.setEnabled(result is not None)
        self.export_button.setEnabled(result is not None)

    def _export(self, format: str | None) -> None:
        if result := self.result:
            export_timeline(self.context, result, format) if format else add_as_tier(self.context, result)

    def _close(self) -> None:
        self.recording.open(None)
        self.selection.restore()
        self.files.show_open(None)
        self.welcome.set_text(*_WELCOME)
        self.welcome.glyph.show_icon("waveform", "accent")
        self._show_page("recording")

    def _show_unreadable(self, text: str) -> None:
        self._close()
        self.welcome.set_text("That file cannot be opened", text)
        self.welcome.glyph.show_icon("warning", "danger")

    def _step(self, direction: int) -> None:
        paths, path = [*self.files.recent, *SAMPLES], self._recording and self._recording.path
        if self._archive and (path not in paths or self.page_switch.value == "archive"):
            self._archive.step(direction)
        else:
            index = paths.index(path) + direction if path in paths else 0
            self.open_clip(ClipRequest(paths[index % len(paths)]))
