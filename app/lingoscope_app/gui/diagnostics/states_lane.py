"""The lane of decoded states: each frame's state on a scale from quiet to loud, and the symbols under it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal

from lingoscope.arrays import Floats, Ints, runs
from lingoscope.decision.channel import Channel
from lingoscope.display.columns import stretch_at
from lingoscope.languages import display_name
from lingoscope.methods.markov.model import COMPRESSED_STATES, STATES, MarkovModel
from lingoscope.methods.markov.states import State
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import CLEAR, Block, Blocks, Cells, Grid
from lingoscope_app.gui.lanes.lane import Lane
from lingoscope_app.gui.lanes.plot import Mouse
from lingoscope_app.gui.theme import faded, mixed, theme, zoomed
from lingoscope_app.gui.widgets.basics import icon_button
from lingoscope_app.gui.widgets.choosers import Choice

_STRIP, _GAP = 18, 3
_THINNEST_BAR = 3
_SHADES = 8
_NARROWEST_NUMBERED = 9
_NOTHING, _CHOSEN, _FIRST_SHADE = range(3)


class StatesLane(Lane):
    chosen_changed = Signal()
    clicked = Signal()

    def __init__(self, axis: TimeAxis) -> None:
        super().__init__(axis, "states", "States", height=110)
        self._model: MarkovModel | None = None
        self._channels: Sequence[Channel] = ()
        self._spans: list[Floats] = []
        self._count = 1
        self.state_choice, self.channel_choice = Choice("State to show"), Choice("Channel of the states")
        self.play_button = icon_button("play", "Play or stop this state's stretches")
        self.play_button.setFixedSize(22, 22)
        self.play_button.setIconSize(QSize(13, 13))
        for control in (self.state_choice, self.play_button, self.channel_choice):
            self.add_control(control)
        self.state_choice.currentIndexChanged.connect(self._show_choice)
        self.channel_choice.currentIndexChanged.connect(self._show_choice)
        self.set_channels(None, [])

    @property
    def channel(self) -> Channel | None:
        return self._channels[self.channel_choice.currentIndex()] if self._channels else None

    @property
    def chosen(self) -> int:
        return int(self.state_choice.currentData() or 0)

    @property
    def chosen_name(self) -> str:
        return self.state_choice.currentText()

    @property
    def state(self) -> State | None:
        return self._model.state(self.chosen) if self._model and self._channels else None

    def choose(self, value: int) -> None:
        self.state_choice.setCurrentIndex(self.state_choice.findData(value))

    def stretches(self) -> tuple[Floats, Floats]:
        """The starts and ends of the chosen state."""
        if not self.channel:
            return np.zeros(0), np.zeros(0)
        track = self.channel.evidence.tracks[STATES]
        own = track.value == self.chosen
        return track.start[own], track.end[own]

    def set_channels(self, model: MarkovModel | None, channels: Sequence[Channel]) -> None:
        self._model, self._channels = model, channels
        self._spans = [channel.speech.spans() for channel in channels]
        with QSignalBlocker(self.state_choice), QSignalBlocker(self.channel_choice):
            self.state_choice.clear()
            self.channel_choice.clear()
            self.channel_choice.addItems([f"Channel {channel.index + 1}" for channel in channels])
            if model and channels:
                self._count = len(model.state(0).acoustic)
                visits = np.bincount(np.concatenate([c.evidence.tracks[STATES].value for c in channels]))
                for first in np.unique(np.flatnonzero(visits) // self._count) * self._count:
                    for value in range(first, first + self._count):
                        self.state_choice.addItem(self._name(value), value)
            self.state_choice.setCurrentIndex(-1)
            self.channel_choice.setCurrentIndex(-1)
        if model and channels:
            self.channel_choice.setCurrentIndex(0)
            # The last is the loudest, most often a vowel.
            self.choose(len(visits) - 1)
        self.channel_choice.setVisible(len(channels) > 1)
        self.state_choice.setVisible(bool(channels))
        self.play_button.setVisible(bool(channels))
        self._show_choice()

    def draw(self, grid: Grid) -> None:
        self.plot.box.setBackgroundColor(theme().colors.window)
        strip = _strip_top(grid.height)
        floor = strip + _GAP / grid.height
        scale = [(1, "loud"), (floor + 6 / grid.height, "quiet")] if self.channel else []
        self.plot.set_ticks([(strip / 2, "symbols"), *scale])
        if self.channel:
            self._draw_roll(grid, floor, self._at(STATES, grid.times)[1])
            self._draw_symbols(grid, strip, *self._at(COMPRESSED_STATES, grid.times))

    def value_at(self, seconds: float) -> str:
        raw, symbol = (self._value(name, seconds) for name in (STATES, COMPRESSED_STATES))
        return "" if raw < 0 else self._name(raw) + (", too short for a symbol" if symbol != raw else "")

    def cursor_shape(self, mouse: Mouse) -> Qt.CursorShape:
        return Qt.CursorShape.PointingHandCursor if self._pointed(mouse) >= 0 else super().cursor_shape(mouse)

    def click(self, mouse: Mouse) -> None:
        if mouse.button == Qt.MouseButton.LeftButton and (value := self._pointed(mouse)) >= 0:
            self.choose(value)
            self.clicked.emit()
        else:
            super().click(mouse)

    def _show_choice(self) -> None:
        self.redraw()
        self.chosen_changed.emit()
        self.play_button.setEnabled(len(self.stretches()[0]) > 0)

    def _name(self, value: int) -> str:
        assert self._model
        state = self._model.state(value)
        name = f"{'Component' if state.acoustic.transitions is None else 'State'} {state.number + 1}"
        return name if state.label is None else f"{name} of {display_name(self._model.labels[state.label])}"

    def _pointed(self, mouse: Mouse) -> int:
        on_strip = mouse.y <= _strip_top(self.plot.height())
        return self._value(COMPRESSED_STATES if on_strip else STATES, mouse.seconds)

    def _value(self, name: str, seconds: float) -> int:
        return int(self._at(name, np.array([seconds]))[1][0]) if self.channel else -1

    def _at(self, name: str, times: Floats) -> tuple[Ints, Ints]:
        """A track's stretch and state at each time, or -1. A stretch may span a pause, which is left bare."""
        assert self.channel
        track, spans = self.channel.evidence.tracks[name], self._spans[self.channel_choice.currentIndex()]
        spoken = stretch_at(spans[:, 0], spans[:, 1], times) >= 0
        index = np.where(spoken, stretch_at(track.start, track.end, times), -1)
        values = np.full(len(times), -1)
        values[index >= 0] = track.value[index[index >= 0]]
        return index, values

    def _draw_roll(self, grid: Grid, floor: float, values: Ints) -> None:
        colors = theme().colors
        rows = max(round((1 - floor) * grid.height * grid.ratio), 1)
        thickness = max(rows // self._count, round(_THINNEST_BAR * grid.ratio))
        step = (rows - thickness) / max(self._count - 1, 1)
        heights = np.arange(rows, dtype=np.int16)[:, None]

        def bars(states: Ints) -> Ints:
            above = heights - np.round(states % self._count * step).astype(np.int16)
            return np.asarray((above >= 0) & (above < thickness) & (states >= 0), np.uint8)

        guide = [CLEAR, faded(colors.accent, 0.14)]
        self.plot.item(Cells).fill(grid, bars(np.array([self.chosen])), guide, floor, 1)
        inks = np.where(values == self.chosen, _CHOSEN, _FIRST_SHADE).astype(np.uint8)
        others = mixed(colors.window, colors.accent, 0.5)
        self.plot.item(Cells).fill(grid, bars(values) * inks, [CLEAR, colors.accent, others], floor, 1)

    def _draw_symbols(self, grid: Grid, top: float, stretches: Ints, values: Ints) -> None:
        colors = theme().colors
        shades = [mixed(colors.window, colors.accent, 0.08 + 0.05 * shade) for shade in range(_SHADES)]
        table = [CLEAR, colors.accent, *shades]
        inks = _FIRST_SHADE + values % self._count * _SHADES // self._count
        inks = np.select([values < 0, values == self.chosen], [_NOTHING, _CHOSEN], inks)
        first, end = runs(stretches)
        inks[end[end - first > 3] - 1] = _NOTHING
        self.plot.item(Cells).fill(grid, inks[None], table, 0, top)
        numbered = (end - first > _NARROWEST_NUMBERED * grid.ratio) & (values[first] >= 0)
        edges, numbers = grid.times - grid.column_seconds / 2, values % self._count + 1
        blocks = [
            Block(edges[left], edges[right - 1], 0, top, table[inks[left]], str(numbers[left]), plain=True)
            for left, right in zip(first[numbered], end[numbered], strict=True)
        ]
        self.plot.item(Blocks).set_blocks(grid, blocks)


def _strip_top(height: float) -> float:
    return min(zoomed(_STRIP) / height, 1 / 3)
