"""The recording page."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from lingoscope.project.records import Recording
from lingoscope.recording.recorder import FinishedTake
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.lanes.plot import GUTTER, RIGHT_MARGIN
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.capture.control import Capture
from lingoscope_app.gui.record.capture.guided import GuidedMode
from lingoscope_app.gui.record.capture.input_settings import InputSettings
from lingoscope_app.gui.record.capture.live import LiveMode
from lingoscope_app.gui.record.capture.mode import Mode
from lingoscope_app.gui.record.capture.scope import Scope
from lingoscope_app.gui.record.capture.transport import RecorderBar
from lingoscope_app.gui.record.palette import Palette, PaletteBar
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import ElidedLabel, button, column, label, row, set_role
from lingoscope_app.gui.widgets.choosers import Segmented
from lingoscope_app.gui.widgets.panels import EmptyState, Frame, Panel, Toolbar, scrolling

_MODES = {"take": "Free take", "guided": "Guided session", "live": "Live identification"}
_SIDEBAR_WIDTH = 264


class CapturePanel(QWidget):
    take_saved = Signal(int, bool)
    """A recording's id, and whether to open it for labelling."""

    recordings_changed = Signal()
    busy_changed = Signal(bool)

    def __init__(self, context: AppContext, palette: Palette) -> None:
        super().__init__()
        self._context, self._was_busy = context, False
        self._first_language: str | None = None
        self.capture = Capture(context.jobs, self)
        self.speaker, self.inputs, self.keys = (
            SpeakerBox(context),
            InputSettings(context),
            PaletteBar(palette),
        )
        self.scope = Scope(context.jobs, self.capture)
        self.guided = GuidedMode(context, self.capture, self.speaker)
        self.live = LiveMode(context, self.capture, self.speaker)
        self._modes = {
            "take": Mode(context, self.capture, self.speaker),
            "guided": self.guided,
            "live": self.live,
        }
        self.mode_switch = Segmented("Kind of recording", _MODES)
        self._add_actions()
        self._lay_out()
        self._connect()
        palette.changed.connect(lambda: self.guided.form.offer_languages(palette.languages))
        self._use_input()
        self._refresh()

    @property
    def mode(self) -> Mode:
        return self._modes[self.mode_switch.value]

    @property
    def busy(self) -> bool:
        """Recording, paused, or in the middle of a guided session."""
        return self.mode.busy

    def set_mode(self, name: str) -> None:
        if not self.busy:
            self.mode_switch.set_value(name)
            self._refresh()

    def record(self) -> None:
        if not self.capture.run and self.mode.can_start:
            self._context.player.stop()
            self.mode.start(self._first_language)
            self._first_language = None

    def mark(self, language: str | None) -> None:
        """Label the selection, or else all from now on. Before a take, name its first language."""
        if self.mode.takes_digits and self.capture.run:
            self.capture.mark(language, self.scope.axis.selection)
            self.scope.axis.clear_selection()
        elif self.mode.takes_digits:
            self._first_language = language
        self._show_state()

    def can_close(self) -> bool:
        if self.capture.take and not dialogs.confirm(self, "A take is being recorded.", "Stop and keep it"):
            return False
        self.capture.stop()
        return True

    def shut_down(self) -> None:
        self.live.shut_down()
        self.capture.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and not self.capture.recorder:
            self.inputs.look()
        self.on_air.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self.capture.monitoring:
            self.capture.monitor(False)
        self.on_air.setVisible(self.capture.run is not None and not event.spontaneous())

    def _add_actions(self) -> None:
        capture = self.capture
        rows = [
            Action("record", "Record", "Record", self._record_or_stop, "R"),
            Action(
                "pause_recording",
                "Record",
                "Pause",
                lambda: capture.pause(not capture.paused),
                ("P", "Space"),
            ),
            Action("retake", "Record", "Retake", lambda: self.mode.retake(), "Shift+R"),
            Action("hear_take", "Record", "Hear the last take", self.guided.hear, "H"),
            Action(
                "unmark",
                "Edit",
                "Undo the last label",
                self._unmark,
                QKeySequence.StandardKey.Undo,
                section="undo",
            ),
        ]
        self._actions = self._context.actions.add(rows, self)
        for action in self._actions.values():
            action.setAutoRepeat(False)

    def _lay_out(self) -> None:
        self.status, self.bar = ElidedLabel(role="muted"), RecorderBar(self.capture, self._actions)
        self.status.setAccessibleName("State of the recorder")
        self.monitor_box = QCheckBox("Check the level")
        self.monitor_box.setAccessibleName("Check the level")
        self._look_again = button("Look again", self.inputs.look, icon="refresh")
        self.empty = EmptyState("microphone", "", "", self._look_again)
        self._views = QStackedWidget()
        self._views.addWidget(self.empty)
        self._views.addWidget(self.scope)
        self._views.setMinimumHeight(200)
        stage = Frame("surface")
        self._keys_part = QWidget()
        self._keys_part.setLayout(row(self.keys, None, margins=(GUTTER, 10, RIGHT_MARGIN, 4)))
        stage.setLayout(middle := column(self._keys_part, self.guided.card, self._views, spacing=0))
        middle.setStretchFactor(self.guided.card, 5)
        middle.setStretchFactor(self._views, 4)
        self._speaker_part = QWidget()
        self._speaker_part.setLayout(column(label("Speaker", "caption"), self.speaker, spacing=6))
        settings = QWidget()
        inputs = column(self.inputs, self.monitor_box, spacing=10)
        parts = (self.live, self._speaker_part, self.guided, inputs, None)
        settings.setLayout(column(*parts, spacing=18, margins=12))
        self._modes["take"].setParent(self)
        sidebar = Panel("right", scrolling(settings))
        sidebar.body.setContentsMargins(1, 0, 0, 0)
        sidebar.setFixedWidth(_SIDEBAR_WIDTH)
        toolbar = Toolbar(self.mode_switch, None, self.status)
        self.setLayout(column(toolbar, row(stage, sidebar, spacing=0), self.bar, spacing=0))
        self._modes["take"].hide()
        # The microphone is never on unseen: from other workspaces, this leads back here.
        self.on_air = button(
            "Microphone on", lambda: self._context.show_workspace("record"), icon="record", kind="danger"
        )
        self._context.indicator_added.emit(self.on_air)

    def _connect(self) -> None:
        capture = self.capture
        for changed in (capture.changed, self.inputs.looked, self.guided.changed, self.live.changed):
            changed.connect(self._refresh)
        self.mode_switch.changed.connect(self.set_mode)
        self.inputs.changed.connect(self._use_input)
        self.monitor_box.clicked.connect(capture.monitor)
        self.live.updated.connect(self.scope.show_updates)
        capture.ticked.connect(self._show_state)
        capture.saved.connect(self._announce)
        capture.trashed.connect(self.recordings_changed)
        capture.failed.connect(lambda message: self._context.notify(message, "danger"))
        capture.stranded.connect(self._context.take_interrupted)

    def _use_input(self) -> None:
        self.capture.set_input(self.inputs.name, self.inputs.sound)

    def _record_or_stop(self) -> None:
        if self.capture.run:
            self.capture.stop()
        else:
            self.record()

    def _unmark(self) -> None:
        if take := self.capture.take:
            take.unmark()

    def _announce(self, recording: Recording, outcome: FinishedTake) -> None:
        if outcome.problem or outcome.flaws:
            saved = f"“{recording.name}” is saved, with {recording.seconds:.1f} s."
            text = " ".join([outcome.problem or "", saved, *outcome.flaws]).strip()
            self._context.notify(text, "danger" if outcome.problem else "warning")
        if outcome.take.project is self._context.project:
            open_it = self.mode.took(recording, cut_short=outcome.problem is not None)
            self.take_saved.emit(recording.id, open_it and not self.capture.run)

    def _refresh(self) -> None:
        capture, mode, problem = self.capture, self.mode, self.inputs.problem
        running = capture.run is not None
        audible = (
            mode is self.guided and self.guided.last_take is not None and not (running or capture.saving)
        )
        for name, text, enabled in (
            ("record", "Stop" if running else mode.verb, running or (mode.can_start and not problem)),
            ("pause_recording", "Resume" if capture.paused else "Pause", running),
            ("retake", "Retake", mode.can_retake),
            ("hear_take", "Stop playing" if self.guided.playing else "Hear the last take", audible),
            ("unmark", "Undo the last label", capture.take is not None and mode.takes_digits),
        ):
            self._actions[name].setText(text)
            self._actions[name].setEnabled(enabled)
        self.bar.refresh(audible=audible, playing=self.guided.playing)
        self.on_air.setVisible(running and not self.isVisible())
        self.guided.setVisible(mode is self.guided)
        self.live.setVisible(mode is self.live)
        self.guided.card.setVisible(mode is self.guided and self.guided.step is not None)
        self._keys_part.setVisible(mode.takes_digits and not problem)
        self._speaker_part.setVisible(mode.takes_digits or mode is self.guided)
        for name, option in self.mode_switch.buttons.items():
            option.setEnabled(not self.busy or self._modes[name] is mode)
        self.speaker.setEnabled(not self.busy)
        self.inputs.setEnabled(not running)
        self.monitor_box.setEnabled(not (running or problem))
        self.monitor_box.setChecked(capture.monitoring)
        self.empty.set_text(*(("Nothing can be recorded", problem) if problem else mode.invitation))
        self._look_again.setVisible(bool(problem))
        self.scope.show_lanes(labels=mode.takes_digits and running, live=mode is self.live and running)
        self._views.setCurrentWidget(self.scope if running or capture.monitoring else self.empty)
        self._show_state()
        if self.busy != self._was_busy:
            self._was_busy = self.busy
            self.busy_changed.emit(self.busy)

    def _show_state(self) -> None:
        capture, take = self.capture, self.capture.take
        self.keys.set_current(take.language if take else self._first_language)
        text, role = "", "muted"
        if capture.recorder and (warning := capture.recorder.meter.levels.warning):
            text, role = warning, "warning"
        elif capture.run and not capture.run.started:
            text = "Opening the microphone…"
        elif capture.run:
            doing = f"Recording to disk: {take.sound}" if take else "Listening. No audio is kept."
            text = "Paused" if capture.paused else doing
        elif capture.monitoring:
            text = "The microphone is on. Nothing is being recorded."
        if text != self.status.text():
            self.status.setText(text)
            set_role(self.status, role)
