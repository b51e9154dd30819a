"""Lanes over one sound, with their ruler, overview and transport."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from lingoscope.arrays import Floats
from lingoscope.display.sound import FileSound, LiveSound, Sound
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.jobs import JobMonitor
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.lane import GUTTER, RIGHT_MARGIN, Lane
from lingoscope_app.gui.lanes.sound_lane import SoundLane
from lingoscope_app.gui.lanes.spectrogram import SpectrogramLane
from lingoscope_app.gui.lanes.strips import Overview, Ruler
from lingoscope_app.gui.lanes.transport import Transport
from lingoscope_app.gui.lanes.waveform import WaveformLane
from lingoscope_app.gui.settings import stored_list, stored_text
from lingoscope_app.gui.widgets.basics import column, icon_button, label, row
from lingoscope_app.gui.widgets.panels import Frame

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

_GROWTH_MS = 100
_RESIZE_FACTOR = 1.25


class LaneStack(Frame):
    """Hidden lanes and heights are remembered under `name`. A `live` stack only scrolls."""

    opened = Signal()
    """`sound` is there, and its picture is being drawn."""

    loaded = Signal()
    """The whole sound has been read, so its length is exact."""

    failed = Signal(str)

    def __init__(self, context: "AppContext", name: str, *, live: bool = False) -> None:
        super().__init__("surface")
        self._context, self._name, self._live = context, name, live
        self.axis = TimeAxis()
        self.axis.setParent(self)
        self.sound: Sound | None = None
        self.lanes: list[Lane] = []
        self._hidden = set(stored_list(f"lanes/{name}/hidden"))
        self._unavailable: set[Lane] = set()
        self._switches: dict[Lane, QAction] = {}
        self._live_seconds = 0.0
        self._growth = QTimer(self, interval=_GROWTH_MS, singleShot=True)
        self._growth.timeout.connect(self._show_growth)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=4)
        self._splitter.splitterMoved.connect(self._remember_heights)
        self._filler = label(role="muted")
        self._filler.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._splitter.addWidget(self._filler)
        self.waveform = WaveformLane(self.axis, context.jobs)
        self.spectrogram = SpectrogramLane(self.axis, context.jobs)
        self.overview = Overview(self.axis, context.jobs, self.waveform.coloring)
        self.waveform.recolored.connect(self.overview.redraw)
        body = column(Ruler(self.axis), self._splitter, 8, spacing=0)
        body.setStretch(1, 1)
        self.setLayout(body)
        if not live:
            self.transport = Transport(context, self.axis, self)
            self.transport.body.addWidget(self._lane_button())
            body.addLayout(row(self.overview, margins=(GUTTER, 0, RIGHT_MARGIN, 8)))
            body.addWidget(self.transport)
            resize = partial(Action, menu="View", section="lanes")
            rows = [
                resize(
                    "taller",
                    text="Make the lane taller",
                    run=partial(self._resize, 1),
                    keys="Ctrl+Shift+Down",
                ),
                resize(
                    "shorter",
                    text="Make the lane shorter",
                    run=partial(self._resize, -1),
                    keys="Ctrl+Shift+Up",
                ),
            ]
            context.actions.add(rows, self)
        self.add_lane(self.waveform)
        self.add_lane(self.spectrogram)

    def add_lane(self, lane: Lane, after: str | None = None) -> None:
        """Put a lane under the one with the key `after`, or at the bottom."""
        keys = [each.key for each in self.lanes]
        index = keys.index(after) + 1 if after in keys else len(keys)
        self.lanes.insert(index, lane)
        self._splitter.insertWidget(index, lane)
        if isinstance(lane, SoundLane):
            lane.set_sound(self.sound)
        lane.hide_button.setVisible(not self._live)
        lane.hide_requested.connect(partial(self.set_shown, lane, False))
        if not self._live:
            run, shown = partial(self.set_shown, lane), lane.key not in self._hidden
            switch = Action(f"lane_{lane.key}", "View/Lanes", lane.title, run, checked=shown, section="lanes")
            self._switches[lane] = self._context.actions.add([switch], self)[switch.name]
        self._arrange()

    def set_available(self, lane: Lane, available: bool) -> None:
        """A lane that is not available is neither shown nor offered."""
        (self._unavailable.discard if available else self._unavailable.add)(lane)
        self._arrange()

    def set_shown(self, lane: Lane, shown: bool) -> None:
        (self._hidden.discard if shown else self._hidden.add)(lane.key)
        self._context.settings.setValue(f"lanes/{self._name}/hidden", sorted(self._hidden))
        self._arrange()

    def open(self, path: Path) -> None:
        self.clear()

        def work(monitor: JobMonitor) -> None:
            sound = FileSound(path)
            monitor.send(sound)
            sound.load(monitor, lambda: monitor.send(sound))

        def finish(_: None) -> None:
            self._show_growth()
            self.loaded.emit()

        self._context.jobs.start(
            work,
            key=self,
            owner=self,
            on_partial=self._note_growth,
            on_done=finish,
            on_error=self.failed.emit,
        )

    def clear(self) -> None:
        self._context.jobs.drop(self)
        self._set_sound(None)

    def begin_live(self, rate: int, channels: int, seconds: float = 10.0) -> None:
        self._live_seconds = seconds
        self._set_sound(LiveSound(rate, channels))
        self.axis.reset(seconds)

    def append(self, block: Floats) -> None:
        """Add (channels, samples) to a live sound, and scroll to them."""
        assert isinstance(self.sound, LiveSound)
        self.sound.append(block)
        self.axis.duration = max(self.sound.seconds, self._live_seconds)
        self.axis.show(self.axis.duration - self._live_seconds, self.axis.duration)

    def hideEvent(self, event: QHideEvent) -> None:
        if not self._live and not event.spontaneous():
            self.transport.stop()

    def _set_sound(self, sound: Sound | None) -> None:
        self.sound = sound
        for lane in self.lanes:
            if isinstance(lane, SoundLane):
                lane.set_sound(sound)
        self.overview.tiles.reset(sound)
        self.overview.redraw()
        if not self._live:
            self.transport.set_source(sound.file if isinstance(sound, FileSound) else None)
        if not isinstance(sound, FileSound):
            self.waveform.set_speech(None)
        self.axis.reset(sound.seconds if sound else 0.0)

    def _note_growth(self, sounds: list[FileSound]) -> None:
        if sounds[0] is not self.sound:
            self._set_sound(sounds[0])
            self.opened.emit()
        if not self._growth.isActive():
            self._growth.start()

    def _show_growth(self) -> None:
        if self.sound:
            self.axis.set_duration(self.sound.seconds)
            self.overview.redraw()

    def _lane_button(self) -> QWidget:
        button = icon_button("lanes", "Choose lanes")
        menu = QMenu(button)
        menu.aboutToShow.connect(lambda: menu.addActions([self._switches[lane] for lane in self.lanes]))
        button.setMenu(menu)
        button.setPopupMode(button.ToolButtonPopupMode.InstantPopup)
        return button

    def _arrange(self) -> None:
        for lane in self.lanes:
            lane.setVisible(lane not in self._unavailable and lane.key not in self._hidden)
            if switch := self._switches.get(lane):
                switch.setVisible(lane not in self._unavailable)
                switch.setChecked(lane.key not in self._hidden)
        shown = [lane for lane in self.lanes if not lane.isHidden()]
        self._filler.setText("" if shown else "Every lane is hidden. Show them with View › Lanes.")
        self._filler.setVisible(all(lane.fixed for lane in shown))
        # Sizes beyond the room there is are shared out in proportion.
        self._splitter.setSizes([100 * self._height(lane) for lane in self.lanes] + [100_000])

    def _height(self, lane: Lane) -> int:
        stored = stored_text(f"lanes/{self._name}/{lane.key}")
        return (
            int(stored) if stored.isdecimal() and len(stored) <= 4 and not lane.fixed else lane.wanted_height
        )

    def _remember_heights(self) -> None:
        for lane in self.lanes:
            if not lane.isHidden():
                self._context.settings.setValue(f"lanes/{self._name}/{lane.key}", lane.height())

    def _resize(self, direction: int) -> None:
        self._remember_heights()
        lane = next((lane for lane in self.lanes if lane.canvas.hasFocus()), self.spectrogram)
        height = round(lane.height() * _RESIZE_FACTOR**direction)
        self._context.settings.setValue(f"lanes/{self._name}/{lane.key}", height)
        self._arrange()
