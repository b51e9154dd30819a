"""The page on which one recording is labelled."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from lingoscope.project.records import Recording
from lingoscope.segments import Segment
from lingoscope.tiers import LANGUAGE, SPEAKER, TEXT, TIERS
from lingoscope_app.gui.actions import key_text
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.lanes.plot import GUTTER, RIGHT_MARGIN
from lingoscope_app.gui.lanes.stack import FileStack
from lingoscope_app.gui.project import recordings
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.cast import Cast, CastBar
from lingoscope_app.gui.record.editor_actions import editor_actions
from lingoscope_app.gui.record.palette import Palette, PaletteBar
from lingoscope_app.gui.record.segment_panel import SegmentPanel
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.record.suggestions import Suggestions
from lingoscope_app.gui.record.text_box import TextBox
from lingoscope_app.gui.record.tier_lane import TierLane
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import ElidedLabel, action_button, button, column, label, pop_up, row
from lingoscope_app.gui.widgets.choosers import Choice, Segmented
from lingoscope_app.gui.widgets.panels import Banner, Frame, Panel, Toolbar

_SIDEBAR = 252
_COLOR_AFTER_MS = 200  # so that a quick run of edits never waits for it
_CHANGED = (
    "This file has changed since it was added. It is left out of training and exports until you decide."
)
_ON_SEGMENTS = ("accept", "split", "merge", "snap", "type_text", "delete")


class EditorPage(QWidget):
    """`shared` holds the workspace's actions, and `export` is its menu button for the selected recordings."""

    def __init__(
        self, context: AppContext, palette: Palette, shared: Mapping[str, QAction], export: QWidget
    ) -> None:
        super().__init__()
        self._context, self._missing, self._changed = context, False, False
        self.stack = FileStack("record", context.jobs, context.actions, context.player)
        self.session = Session(context, self.stack)
        self.cast = Cast(context, self.session)
        self.lanes = {tier: TierLane(self.session, self.cast, tier) for tier in TIERS}
        for lane in reversed(self.lanes.values()):
            self.stack.add_lane(lane, after="waveform")
        self.text_box = TextBox(self.session, self.lanes[TEXT], self)
        self._coloring = QTimer(self, interval=_COLOR_AFTER_MS, singleShot=True)
        self._coloring.timeout.connect(self._color_waveform)
        self.commands = context.actions.add(editor_actions(self.session, self._type_text), self)
        self.digit_tier = Segmented("What the digits label", {LANGUAGE: "Languages", SPEAKER: "Speakers"})
        self.digit_tier.setToolTip("What the digits label  (K)")
        self.keys, self.speaker_keys = PaletteBar(palette), CastBar(self.cast)
        self.segment_panel = SegmentPanel(context, self.session, self.cast)
        self.suggestions = Suggestions(context, self.session, self.cast, palette, {**shared, **self.commands})
        self.title = ElidedLabel(role="heading")
        self.speaker = SpeakerBox(context, "Speaker of the recording")
        self.channel = Choice("Channel to label")
        self.lanes[LANGUAGE].add_control(self.channel)
        self.search_button = button("Search a folder…", self._search)
        self.problem = Banner(button("Locate the file…", self._locate), self.search_button)
        self.keep_button = button("The labels still fit", self._keep_labels)
        self.change = Banner(button("Locate the original…", self._locate), self.keep_button)
        self._lay_out(shared, export)

        self._connect()
        self._show_tier()

    @property
    def lane(self) -> TierLane:
        """Of the tier that commands act on."""
        return self.lanes[self.session.tier]

    def press_speaker_digit(self, digit: int) -> None:
        """A free digit asks who it is for, and then labels what was selected."""
        if digit <= len(self.cast.ids):
            self.session.assign_speaker(self.cast.ids[digit - 1] if digit else None)
        else:
            self.cast.ask(self.session.assign_speaker if self.stack.axis.selection else None)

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
            self.text_box.close_for_good()
            self.session.open(recording)
            self.problem.say(None)
            self._missing = False
            self.stack.open(recording.path) if recording else self.stack.clear()
            self.stack.axis.reset(recording.seconds if recording else 0)  # labels show before the sound
            self._fill_channels(recording.channels if recording else 1)
        if recording:
            self.title.setText(recording.name)
            self.speaker.show_speakers({recording.speaker_id})
            self.cast.reload()

    def _connect(self) -> None:
        session = self.session
        self.channel.activated.connect(self._pick_channel)
        self.digit_tier.changed.connect(session.set_tier)
        for signal in (self.segment_panel.left, session.stepped, self.digit_tier.changed):
            signal.connect(self._focus_lane)
        for lane in self.lanes.values():
            lane.menu_requested.connect(partial(self._show_menu, lane))
            lane.typing_requested.connect(self._type_text)
        self.stack.failed.connect(self._fail)
        session.edited.connect(self._describe_history)
        for signal in (session.edited, self.stack.opened):
            signal.connect(self._coloring.start)
        session.selected.connect(self._describe_selection)
        session.tier_changed.connect(self._show_tier)
        session.name_wanted.connect(lambda: self.cast.ask(session.assign_speaker))

    def _lay_out(self, shared: Mapping[str, QAction], export: QWidget) -> None:
        undo, redo = (action_button(self.commands[name]) for name in ("undo", "redo"))
        importing = button("Import labels…", shared["import_labels"].trigger)
        toolbar = Toolbar(
            self.title, 12, label("Speaker", "muted"), self.speaker, None, undo, redo, 4, importing, export
        )
        for name in ("split", "merge", "delete", "snapping"):
            self.stack.transport.extras.addWidget(action_button(self.commands[name]))
        keys = row(self.digit_tier, 6, self.keys, self.speaker_keys, None)
        above = Frame("surface")
        above.setLayout(column(self.problem, self.change, keys, margins=(GUTTER, 10, RIGHT_MARGIN, 4)))
        lanes = column(above, self.stack, spacing=0)
        lanes.setStretch(1, 1)
        sidebar = Panel("right", self.segment_panel, 4, self.suggestions)
        sidebar.setFixedWidth(_SIDEBAR)
        self.setLayout(column(toolbar, row(lanes, sidebar, spacing=0), spacing=0))

    def _show_tier(self) -> None:
        tier = self.session.digit_tier
        self.digit_tier.set_value(tier)
        self.keys.setVisible(tier == LANGUAGE)
        self.speaker_keys.setVisible(tier == SPEAKER)
        if self.session.recording and self.lane not in self.stack.shown:
            self.stack.set_shown(self.lane, True)

    def _focus_lane(self) -> None:
        self.lane.plot.setFocus()

    def _type_text(self) -> None:
        if self.stack.axis.selection:
            self.text_box.open()
        else:
            self._context.notify("Select some speech or a segment first, and then press T to type its text.")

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
        done = [Segment(*s[:4]) for s in self.session.labels_of(LANGUAGE) if not s.suggested]
        self.stack.waveform.set_speech(None, done)

    def _fill_channels(self, count: int) -> None:
        self.channel.clear()
        self.channel.addItems(["All channels", *(f"Channel {number + 1}" for number in range(count))])
        self.channel.setVisible(count > 1)
        self._describe_selection()

    def _pick_channel(self, index: int) -> None:
        self.session.channel = index - 1 if index else None
        self.session.selected.emit()

    def _show_menu(self, lane: TierLane, place: QPoint) -> None:
        pop_up(lane.plot, place, [self.commands[name] for name in _ON_SEGMENTS])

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
