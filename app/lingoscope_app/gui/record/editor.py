"""The page on which one recording is labelled."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from lingoscope.project.records import Recording
from lingoscope.segments import Segment
from lingoscope_app.gui.actions import Action, key_text
from lingoscope_app.gui.lanes.plot import GUTTER, RIGHT_MARGIN
from lingoscope_app.gui.lanes.stack import FileStack
from lingoscope_app.gui.project import recordings
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.inspector import Inspector
from lingoscope_app.gui.record.label_lane import LabelLane
from lingoscope_app.gui.record.palette import Palette, PaletteBar
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.record.suggestions import Suggestions
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import ElidedLabel, action_button, button, column, label, pop_up, row
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.panels import Banner, Frame, Panel, Toolbar

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

_SIDEBAR = 252
_COLOR_AFTER_MS = 200  # so that a quick run of edits never waits for it
_CHANGED = (
    "This file has changed since it was added. It is left out of training and exports until you decide."
)
_ON_SEGMENTS = ("accept", "split", "merge", "snap", "note", "delete")


class EditorPage(QWidget):
    """`shared` holds the workspace's actions, and `export` is its menu button for the selected recordings."""

    def __init__(
        self, context: "AppContext", palette: Palette, shared: Mapping[str, QAction], export: QWidget
    ) -> None:
        super().__init__()
        self._context, self._missing, self._changed = context, False, False
        self.stack = FileStack("record", context.jobs, context.actions, context.player)
        self.session = Session(context, self.stack)
        self.lane = LabelLane(self.session)
        self.stack.add_lane(self.lane, after="waveform")
        self.lane.hide_button.hide()
        self._coloring = QTimer(self, interval=_COLOR_AFTER_MS, singleShot=True)
        self._coloring.timeout.connect(self._color_waveform)
        self.commands = context.actions.add(self._rows(), self)
        self.keys = PaletteBar(palette)
        self.inspector = Inspector(context, self.session)
        self.suggestions = Suggestions(context, self.session, palette, {**shared, **self.commands})
        self.title = ElidedLabel(role="heading")
        self.speaker = SpeakerBox(context, "Speaker of the recording")
        self.channel = Choice("Channel to label")
        self.lane.add_control(self.channel)
        self.search_button = button("Search a folder…", self._search)
        self.problem = Banner(button("Locate the file…", self._locate), self.search_button)
        self.keep_button = button("The labels still fit", self._keep_labels)
        self.change = Banner(button("Locate the original…", self._locate), self.keep_button)
        self._lay_out(shared, export)

        self.channel.activated.connect(self._pick_channel)
        for signal in (self.inspector.left, self.session.stepped):
            signal.connect(self.lane.plot.setFocus)
        self.lane.menu_requested.connect(self._show_menu)
        self.stack.failed.connect(self._fail)
        self.session.edited.connect(self._describe_history)
        for signal in (self.session.edited, self.stack.opened):
            signal.connect(self._coloring.start)
        self.session.selected.connect(self._describe_selection)
        for name in ("snapping", "play_on_step"):
            setattr(self.session, name, self.commands[name].isChecked())

    def show_recording(self, recording: Recording | None, *, changed: bool = False) -> None:
        """The one that is already open keeps its view and selection, and catches up with changes."""
        old = self.session.recording
        back = self._missing and recording and recording.path.exists()  # its disk was plugged in again
        same = (old and (old.id, old.path)) == (recording and (recording.id, recording.path))
        self.change.say(_CHANGED if changed else None, "warning")
        replaced, self._changed = changed != self._changed, changed
        if same and not back and not replaced:
            self.session.refresh()
        else:
            self.inspector.save_note()
            self.session.open(recording)
            self.problem.say(None)
            self._missing = False
            self.stack.open(recording.path) if recording else self.stack.clear()
            self.stack.axis.reset(recording.seconds if recording else 0)  # labels show before the sound
            self._fill_channels(recording.channels if recording else 1)
        if recording:
            self.title.setText(recording.name)
            self.speaker.show_speakers({recording.speaker_id})
            self.lane.speakers = {
                n: speaker.name for n, speaker in self._context.project.speakers.by_id().items()
            }
            self.lane.redraw()

    def _lay_out(self, shared: Mapping[str, QAction], export: QWidget) -> None:
        undo, redo = (action_button(self.commands[name]) for name in ("undo", "redo"))
        importing = button("Import labels…", shared["import_labels"].trigger)
        toolbar = Toolbar(
            self.title, 12, label("Speaker", "muted"), self.speaker, None, undo, redo, 4, importing, export
        )
        for name in ("split", "merge", "delete", "snapping"):
            self.stack.transport.extras.addWidget(action_button(self.commands[name]))
        above = Frame("surface")
        above.setLayout(
            column(self.problem, self.change, row(self.keys, None), margins=(GUTTER, 10, RIGHT_MARGIN, 4))
        )
        lanes = column(above, self.stack, spacing=0)
        lanes.setStretch(1, 1)
        sidebar = Panel("right", self.inspector, 4, self.suggestions)
        sidebar.setFixedWidth(_SIDEBAR)
        self.setLayout(column(toolbar, row(lanes, sidebar, spacing=0), spacing=0))

    def _rows(self) -> list[Action]:
        session, key = self.session, QKeySequence.StandardKey
        history = partial(Action, section="undo")
        edit, go = partial(Action, section="edit"), partial(Action, section="step")
        review = partial(Action, section="suggestions")
        return [
            history("undo", "Edit", "Undo", partial(session.travel, redo=False), key.Undo, "undo"),
            history("redo", "Edit", "Redo", partial(session.travel, redo=True), (key.Redo, "Ctrl+Y"), "redo"),
            edit("split", "Label", "Split at the cursor", session.split, "S", "split"),
            edit("merge", "Label", "Merge", session.merge, "M", "merge"),
            edit("snap", "Label", "Snap boundaries to pauses", session.snap, "B"),
            edit("note", "Label", "Write a note", self._write_note, "T"),
            edit("delete", "Label", "Delete the segment", session.delete, ("Del", "Backspace"), "trash"),
            self._switch("snapping", "Snap while labelling", "edit", "magnet"),
            go("next_phrase", "Label", "Next unlabelled phrase", session.next_phrase, "N"),
            go("next_segment", "Label", "Next segment", partial(session.step, 1), "Down"),
            go("previous_segment", "Label", "Previous segment", partial(session.step, -1), "Up"),
            go(
                "add_next",
                "Label",
                "Also select the next",
                partial(session.step, 1, extend=True),
                "Shift+Down",
            ),
            go(
                "add_previous",
                "Label",
                "Also select the previous",
                partial(session.step, -1, extend=True),
                "Shift+Up",
            ),
            self._switch("play_on_step", "Play when stepping", "step"),
            review("review", "Label", "Next least certain suggestion", session.review, "U"),
            review("accept", "Label", "Accept the suggestion", session.accept, ("Return", "Enter")),
            review("accept_all", "Label", "Accept all suggestions", session.accept_all, "Ctrl+Return"),
            review("reject_all", "Label", "Reject all suggestions", session.reject_all),
        ]

    def _switch(self, name: str, text: str, section: str, icon: str | None = None) -> Action:
        settings = self._context.settings

        def run(checked: bool) -> None:
            settings.setValue(f"label/{name}", checked)
            setattr(self.session, name, checked)
            self.lane.redraw()

        checked = bool(settings.value(f"label/{name}", True, bool))
        return Action(name, "Label", text, run, icon=icon, checked=checked, section=section)

    def _describe_history(self) -> None:
        recording = self.session.recording
        for name in ("undo", "redo"):
            step = recording and self.session.editor.project.labels.next_title(
                recording.id, redo=name == "redo"
            )
            action = self.commands[name]
            action.setEnabled(bool(step))
            action.setText(f"{name.title()}: {step}" if step else name.title())
            action.setToolTip(f"{action.text()}  ({key_text(action)})")

    def _describe_selection(self) -> None:
        self.commands["delete"].setEnabled(self.stack.axis.selection is not None)
        self.channel.setCurrentIndex(0 if self.session.channel is None else self.session.channel + 1)

    def _color_waveform(self) -> None:
        done = [Segment(*s[:4]) for s in self.session.labels if s.language and not s.suggested]
        self.stack.waveform.set_speech(None, done)

    def _write_note(self) -> None:
        if len(self.session.chosen) == 1:
            self.inspector.note.setFocus()
            self.inspector.note.moveCursor(self.inspector.note.textCursor().MoveOperation.End)
        else:
            self._context.notify("Select one segment to write a note on it.")

    def _fill_channels(self, count: int) -> None:
        self.channel.clear()
        self.channel.addItems(["All channels", *(f"Channel {number + 1}" for number in range(count))])
        self.channel.setVisible(count > 1)
        self._describe_selection()

    def _pick_channel(self, index: int) -> None:
        self.session.channel = index - 1 if index else None
        self.lane.arrange()

    def _show_menu(self, place: QPoint) -> None:
        pop_up(self.lane.plot, place, [self.commands[name] for name in _ON_SEGMENTS])

    def _fail(self, message: str) -> None:
        if recording := self.session.recording:
            self.problem.say(f"{message} Its labels are safe.", "warning")
            self.stack.axis.reset(recording.seconds)
            self._missing = not recording.path.exists()

    def _keep_labels(self) -> None:
        recordings.keep_labels(self._context, self.session.editor.recording)

    def _locate(self) -> None:
        if path := dialogs.choose_file(self, "Locate the recording", dialogs.AUDIO_FILTER):
            recordings.find_moved(self._context, path)

    def _search(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a folder to search"):
            recordings.find_moved(self._context, folder)
