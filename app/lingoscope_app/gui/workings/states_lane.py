"""The lane of decoded states: each frame's state on a scale from quiet to loud, and the symbols under it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from lingoscope.arrays import Floats, Ints, runs
from lingoscope.decision.verdict import Channel
from lingoscope.languages import display_name
from lingoscope.methods.markov.model import COMPRESSED_STATES, STATES, MarkovModel
from lingoscope.methods.markov.states import State
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.drawing import column_times, draw_columns, stretch_at
from lingoscope_app.gui.lanes.lane import Lane, View
from lingoscope_app.gui.theme import faded, font, mixed, theme
from lingoscope_app.gui.widgets.basics import icon_button
from lingoscope_app.gui.widgets.choosers import Choice

_STRIP, _GAP = 18, 3
_THINNEST_BAR = 3
_SHADES = 8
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
                self._count = len(model.state(0).source)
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

    def paint(self, painter: QPainter, view: View) -> None:
        colors, (roll, strip) = theme().colors, _areas(view)
        for area in (roll, strip):
            painter.fillRect(area, colors.window)
        if not self.channel:
            return
        times = column_times(view)
        self._paint_roll(painter, roll, self._at(STATES, times)[1], view.ratio)
        self._paint_symbols(painter, strip, *self._at(COMPRESSED_STATES, times))

    def ticks(self, view: View) -> list[tuple[float, str]]:
        roll, strip = _areas(view)
        scale = [(roll.top() + 5, "loud"), (roll.bottom() - 6, "quiet")] if self.channel else []
        return [(strip.center().y(), "symbols"), *scale]

    def value_at(self, seconds: float) -> str:
        raw, symbol = (self._value(name, seconds) for name in (STATES, COMPRESSED_STATES))
        return "" if raw < 0 else self._name(raw) + (", too short for a symbol" if symbol != raw else "")

    def hover(self, view: View, event: QMouseEvent) -> None:
        super().hover(view, event)
        if self._pointed(view, event) >= 0:
            self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)

    def press(self, view: View, event: QMouseEvent) -> bool:
        if event.button() != Qt.MouseButton.LeftButton or (value := self._pointed(view, event)) < 0:
            return False
        self.choose(value)
        self.clicked.emit()
        return True

    def _show_choice(self) -> None:
        self.redraw()
        self.chosen_changed.emit()
        self.play_button.setEnabled(len(self.stretches()[0]) > 0)

    def _name(self, value: int) -> str:
        assert self._model
        state = self._model.state(value)
        name = f"{'Component' if state.source.transitions is None else 'State'} {state.number + 1}"
        return name if state.label is None else f"{name} of {display_name(self._model.labels[state.label])}"

    def _pointed(self, view: View, event: QMouseEvent) -> int:
        name = COMPRESSED_STATES if event.position().y() >= _areas(view)[1].top() else STATES
        return self._value(name, view.seconds(event.position().x()))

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

    def _paint_roll(self, painter: QPainter, area: QRectF, values: Ints, ratio: float) -> None:
        colors = theme().colors
        rows = max(round(area.height() * ratio), 1)
        thickness = max(rows // self._count, round(_THINNEST_BAR * ratio))
        step = (rows - thickness) / max(self._count - 1, 1)
        heights = np.arange(rows)[::-1, None]

        def bars(states: Ints) -> Ints:
            above = heights - np.round(states % self._count * step)
            return np.asarray((above >= 0) & (above < thickness) & (states >= 0), np.uint8)

        guide = [QColor(0, 0, 0, 0), faded(colors.accent, 0.14)]
        draw_columns(painter, area, bars(np.array([self.chosen])), guide)
        inks = np.where(values == self.chosen, _CHOSEN, _FIRST_SHADE).astype(np.uint8)
        draw_columns(painter, area, bars(values) * inks, [guide[0], colors.accent, colors.muted])

    def _paint_symbols(self, painter: QPainter, area: QRectF, stretches: Ints, values: Ints) -> None:
        colors = theme().colors
        shades = [mixed(colors.window, colors.muted, 0.12 + 0.07 * shade) for shade in range(_SHADES)]
        table = [QColor(0, 0, 0, 0), colors.accent, *shades]
        inks = _FIRST_SHADE + values % self._count * _SHADES // self._count
        inks = np.select([values < 0, values == self.chosen], [_NOTHING, _CHOSEN], inks)
        first, end = runs(stretches)
        inks[end[end - first > 3] - 1] = _NOTHING
        draw_columns(painter, area, inks[None], table)
        painter.setFont(font(10, 500))
        scale, digit = area.width() / len(values), painter.fontMetrics().horizontalAdvance("0")
        room = digit * np.log10(values[first] % self._count + 1).astype(int) + digit
        numbered = ((end - first) * scale > room + 3) & (values[first] >= 0)
        for left, right in zip(first[numbered], end[numbered], strict=True):
            painter.setPen(theme().ink_on(table[inks[left]]))
            box = QRectF(left * scale, area.top(), (right - left - 1) * scale, area.height())
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(values[left] % self._count + 1))


def _areas(view: View) -> tuple[QRectF, QRectF]:
    strip = min(_STRIP, view.height // 3)
    roll = QRectF(0, 0, view.width, view.height - strip - _GAP)
    return roll, QRectF(0, roll.bottom() + _GAP, view.width, strip)
