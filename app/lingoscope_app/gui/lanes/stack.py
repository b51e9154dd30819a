"""Lanes over one sound, with their ruler, overview and transport."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from lingoscope.display.figure_size import FigureSize
from lingoscope.display.sound import FileSound, Sound
from lingoscope_app.gui.actions import Action, ActionTable
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.jobs import JobMonitor, JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.figure import Figure
from lingoscope_app.gui.lanes.figure_dialog import FigureDialog
from lingoscope_app.gui.lanes.lane import HEADER, Lane
from lingoscope_app.gui.lanes.sound_lane import SoundLane
from lingoscope_app.gui.lanes.spectrogram import SpectrogramLane
from lingoscope_app.gui.lanes.strips import Overview, Ruler
from lingoscope_app.gui.lanes.transport import Transport
from lingoscope_app.gui.lanes.waveform import WaveformLane
from lingoscope_app.gui.settings import stored_list, stored_text, user_settings
from lingoscope_app.gui.widgets.basics import column, fill, icon_button, label
from lingoscope_app.gui.widgets.panels import Frame

_GROWTH_MS = 100
_RESIZE_FACTOR = 1.25


class LaneStack(Frame):
    """A ruler over lanes on one time axis. Hidden lanes and heights are remembered under `name`."""

    def __init__(self, name: str, jobs: JobRunner) -> None:
        super().__init__("surface")
        self.name, self.jobs = name, jobs
        self.axis = TimeAxis()
        self.axis.setParent(self)
        self.sound: Sound | None = None
        self.lanes: list[Lane] = []
        self._hidden = set(stored_list(f"lanes/{name}/hidden"))
        self._unavailable: set[Lane] = set()
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=4)
        self._splitter.splitterMoved.connect(self._remember_heights)
        self._filler = label(role="muted")
        self._filler.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._splitter.addWidget(self._filler)
        self.ruler = Ruler(self.axis)
        self.body = column(self.ruler, self._splitter, 8, spacing=0)
        self.body.setStretch(1, 1)
        self.setLayout(self.body)
        self.waveform, self.spectrogram = WaveformLane(self.axis, jobs), SpectrogramLane(self.axis, jobs)
        self.add_lane(self.waveform)
        self.add_lane(self.spectrogram)

    @property
    def shown(self) -> list[Lane]:
        return [lane for lane in self.lanes if lane not in self._unavailable and lane.key not in self._hidden]

    def add_lane(self, lane: Lane, after: str | None = None) -> None:
        """Put a lane under the one with the key `after`, or at the bottom."""
        keys = [each.key for each in self.lanes]
        index = keys.index(after) + 1 if after in keys else len(keys)
        self.lanes.insert(index, lane)
        self._splitter.insertWidget(index, lane)
        if isinstance(lane, SoundLane):
            lane.set_sound(self.sound)
        lane.hide_button.hide()
        self._offer(lane)
        self._arrange()

    def set_available(self, lane: Lane, available: bool) -> None:
        """A lane that is not available is neither shown nor offered."""
        (self._unavailable.discard if available else self._unavailable.add)(lane)
        self._arrange()

    def set_sound(self, sound: Sound | None) -> None:
        self.sound = sound
        for lane in self.lanes:
            if isinstance(lane, SoundLane):
                lane.set_sound(sound)
        if not isinstance(sound, FileSound):
            self.waveform.set_speech(None)
        self.axis.reset(sound.seconds if sound else 0.0)

    def figure(self, size: FigureSize) -> Figure:
        """Of the lanes and the stretch that are in view."""
        for lane in self.shown:
            lane.check_figure()
        heights = {
            lane: lane.plot_height if lane.fixed else max(self.height_of(lane) - HEADER, 20)
            for lane in self.shown
        }
        return Figure(self.ruler, heights, size)

    def _offer(self, lane: Lane) -> None:
        """Let the user hide and show a new lane, in a stack that allows it."""

    def _arrange(self) -> None:
        shown = self.shown
        for lane in self.lanes:
            lane.setVisible(lane in shown)
        self._filler.setText("" if shown else "Every lane is hidden. Show them with View › Lanes.")
        self._filler.setVisible(all(lane.fixed for lane in shown))
        # Sizes beyond the room there is are shared out in proportion.
        self._splitter.setSizes([100 * self.height_of(lane) for lane in self.lanes] + [100_000])

    def height_of(self, lane: Lane) -> int:
        """The height that a lane asks for, with its header."""
        stored = stored_text(f"lanes/{self.name}/{lane.key}")
        return (
            int(stored) if stored.isdecimal() and len(stored) <= 4 and not lane.fixed else lane.wanted_height
        )

    def _remember_heights(self) -> None:
        for lane in self.shown:
            user_settings().setValue(f"lanes/{self.name}/{lane.key}", lane.height())


class FileStack(LaneStack):
    """Lanes over a file, with an overview, a transport, and actions to choose and resize the lanes."""

    opened = Signal()
    """`sound` is there, and its picture is being drawn."""

    loaded = Signal()
    """The whole sound has been read, so its length is exact."""

    failed = Signal(str)

    def __init__(self, name: str, jobs: JobRunner, actions: ActionTable, player: Player) -> None:
        self._actions = actions
        self._switches: dict[Lane, QAction] = {}
        super().__init__(name, jobs)
        self._growth = QTimer(self, interval=_GROWTH_MS, singleShot=True)
        self._growth.timeout.connect(self._show_growth)
        self.overview = Overview(self.axis, jobs, self.waveform.coloring)
        self.waveform.recolored.connect(self.overview.redraw)
        self.transport = Transport(self.axis, actions, player, self)
        self.transport.body.addWidget(self._lane_button())
        fill(self.body, self.overview, 8, self.transport, spacing=0)
        rows = [
            Action(name, "View", f"Make the lane {name}", partial(self._resize, way), keys, section="lanes")
            for name, way, keys in (("taller", 1, "Ctrl+Shift+Down"), ("shorter", -1, "Ctrl+Shift+Up"))
        ]
        figure = Action(
            "figure", "File", "Figure of the lanes…", self._ask_for_figure, "Ctrl+Shift+F", section="export"
        )
        self.figure_action = actions.add([*rows, figure], self)[figure.name]

    def set_shown(self, lane: Lane, shown: bool) -> None:
        (self._hidden.discard if shown else self._hidden.add)(lane.key)
        user_settings().setValue(f"lanes/{self.name}/hidden", sorted(self._hidden))
        self._arrange()

    def open(self, path: Path, track: int | None = None) -> None:
        """Unless a `track` is named, the first that is not silent."""
        self.clear()

        def work(monitor: JobMonitor) -> None:
            sound = FileSound(path, track)
            monitor.send(sound)
            sound.load(monitor, lambda: monitor.send(sound))

        def finish(_: None) -> None:
            self._show_growth()
            self.loaded.emit()

        self.jobs.start(
            work,
            key=self,
            owner=self,
            on_partial=self._note_growth,
            on_done=finish,
            on_error=self.failed.emit,
        )

    def clear(self) -> None:
        self.jobs.drop(self)
        self.set_sound(None)

    def set_sound(self, sound: Sound | None) -> None:
        self.overview.tiles.reset(sound)
        self.overview.redraw()
        self.transport.set_source(
            sound.file if isinstance(sound, FileSound) else None, sound.channels if sound else 0
        )
        self.figure_action.setEnabled(sound is not None)
        super().set_sound(sound)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.transport.stop()

    def _offer(self, lane: Lane) -> None:
        lane.hide_button.show()
        lane.hide_requested.connect(partial(self.set_shown, lane, False))
        run = partial(self.set_shown, lane)
        switch = Action(f"lane_{lane.key}", "View/Lanes", lane.title, run, checked=True, section="lanes")
        self._switches[lane] = self._actions.add([switch], self)[switch.name]

    def _arrange(self) -> None:
        super()._arrange()
        for lane, switch in self._switches.items():
            switch.setVisible(lane not in self._unavailable)
            switch.setChecked(lane.key not in self._hidden)

    def _note_growth(self, sounds: list[FileSound]) -> None:
        if sounds[0] is not self.sound:
            self.set_sound(sounds[0])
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

    def _ask_for_figure(self) -> None:
        if isinstance(self.sound, FileSound):
            FigureDialog(self, self.jobs, self.figure, Path(self.sound.file.path).stem).open()

    def _resize(self, direction: int) -> None:
        self._remember_heights()
        lane = next((lane for lane in self.lanes if lane.plot.hasFocus()), self.spectrogram)
        height = round(lane.height() * _RESIZE_FACTOR**direction)
        user_settings().setValue(f"lanes/{self.name}/{lane.key}", height)
        self._arrange()
