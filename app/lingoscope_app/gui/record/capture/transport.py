"""The bar under the lanes: the recorder's buttons, its clock and its meter."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton

from lingoscope.wording import clock
from lingoscope_app.gui.record.capture.control import Capture
from lingoscope_app.gui.record.capture.meter import Meter
from lingoscope_app.gui.theme import font, theme
from lingoscope_app.gui.widgets.basics import button, label, reword, row
from lingoscope_app.gui.widgets.panels import Frame


class RecorderBar(Frame):
    def __init__(self, capture: Capture, actions: Mapping[str, QAction]) -> None:
        super().__init__("footer")
        self._capture = capture
        self._actions = {name: actions[name] for name in ("record", "pause_recording", "retake", "hear_take")}
        self.record_button = button("Record", actions["record"].trigger, icon="record", kind="primary")
        self.pause_button = button("Pause", actions["pause_recording"].trigger, icon="pause")
        self.retake_button = button("Retake", actions["retake"].trigger, icon="undo")
        self.hear_button = button("Hear the last take", actions["hear_take"].trigger, icon="play")
        self.record_button.setMinimumWidth(104)
        self.pause_button.setMinimumWidth(100)
        self.time, self.meter = label(clock(0, 1)), Meter()
        self.time.setAccessibleName("Recorded time")
        self.time.setFont(font(20, 600))
        self.time.setMinimumWidth(92)
        layout = row(*self._buttons(), 10, self.time, self.meter, None, spacing=6, margins=(12, 0, 12, 0))
        layout.setStretchFactor(self.meter, 100)
        self.setLayout(layout)
        self.setFixedHeight(56)
        capture.ticked.connect(self._show_time)

    def refresh(self, *, audible: bool, playing: bool) -> None:
        """Follow the actions, after they have changed. While a take is `audible`, there is none to pause."""
        self.pause_button.setVisible(not audible)
        self.hear_button.setVisible(audible)
        theme().set_icon(self.hear_button, "stop" if playing else "play")
        for control, action in zip(self._buttons(), self._actions.values(), strict=True):
            reword(control, action.text())
            control.setToolTip(f"{action.text()}  ({action.shortcut().toString()})")
            control.setEnabled(action.isEnabled())
        running, ready = self._capture.run is not None, self.record_button.isEnabled()
        theme().set_icon(
            self.record_button, "stop" if running else "record", "on_accent" if ready else "muted"
        )
        theme().set_icon(self.pause_button, "record" if self._capture.paused else "pause")
        self.record_button.setProperty("recording", running)
        self.record_button.style().polish(self.record_button)
        self._show_time()

    def _buttons(self) -> tuple[QPushButton, ...]:
        return self.record_button, self.pause_button, self.retake_button, self.hear_button

    def _show_time(self) -> None:
        run, recorder = self._capture.run, self._capture.recorder
        seconds = recorder.history.seconds if recorder and run and run.started else 0.0
        self.time.setText(clock(seconds, 1))
        self.time.setEnabled(run is not None)
        self.meter.set_levels(recorder.meter.levels if recorder else None)
