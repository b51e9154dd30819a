"""The lane of single votes, their running tally, and its winner."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QSlider

from lingoscope.arrays import runs
from lingoscope.languages import display_name
from lingoscope.methods.voting.projection import WINDOWS
from lingoscope.methods.voting.running import RunningTally, Tally
from lingoscope.methods.voting.tally import DONT_KNOW, PAPER_SEGMENT_SECONDS, window_seconds
from lingoscope.wording import counted
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.drawing import column_times, draw_band, draw_block
from lingoscope_app.gui.lanes.lane import Lane, View
from lingoscope_app.gui.theme import faded, theme
from lingoscope_app.gui.widgets.basics import label
from lingoscope_app.gui.widgets.choosers import Choice

_PAPER_VOTES = 120
_LEADS: dict[object, str] = {
    0.0: "Any lead wins",
    0.1: "Lead over 10%",
    0.25: "Lead over 25%",
    0.5: "Lead over 50%",
}
_STRIP, _GAP = 18, 3


class VotesLane(Lane):
    def __init__(self, axis: TimeAxis) -> None:
        super().__init__(axis, "votes", "Votes", height=150)
        self._tallies: dict[int, RunningTally] = {}
        self._segment_seconds = PAPER_SEGMENT_SECONDS
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, WINDOWS[-1])
        self.slider.setPageStep(20)
        self.slider.setValue(_PAPER_VOTES)
        self.slider.setAccessibleName("Votes in the window")
        self.slider.setFixedWidth(130)
        self._length = label()
        self._length.setFixedWidth(118)
        self._length.setIndent(6)
        self.lead, self.channel = Choice("Lead that a winner needs", _LEADS), Choice("Channel of the votes")
        self.lead.setToolTip(
            "With a smaller lead, as a share of the window's votes, the answer is “don't know”."
        )
        for control in (label("Window "), self.slider, self._length, self.lead, self.channel):
            self.add_control(control)
        self.slider.valueChanged.connect(self._follow_slider)
        self.lead.currentIndexChanged.connect(self.redraw)
        self.channel.currentIndexChanged.connect(self.redraw)
        self.set_tallies({})

    @property
    def window_seconds(self) -> float:
        return window_seconds(self.slider.value(), self._segment_seconds)

    @property
    def tally(self) -> RunningTally | None:
        return self._tallies.get(self.channel.currentData())

    def set_segment_seconds(self, seconds: float) -> None:
        self._segment_seconds = seconds
        self._follow_slider()

    def set_tallies(self, tallies: dict[int, RunningTally]) -> None:
        """By channel."""
        self._tallies = tallies
        self.channel.clear()
        for channel in tallies:
            self.channel.addItem(f"Channel {channel + 1}", channel)
        self.channel.setVisible(len(tallies) > 1)
        self.redraw()

    def paint(self, painter: QPainter, view: View) -> None:
        singles, shares, winners = _strips(view)
        for strip in (singles, shares, winners):
            painter.fillRect(strip, theme().colors.window)
        if not (tally := self.tally):
            return
        times = column_times(view)
        colors = [*map(theme().language_color, tally.named), theme().colors.faint]
        windows = tally.windows(times, self.slider.value(), self.lead.currentData())
        _draw_stack(painter, singles, tally.singles(times, (view.end - view.start) / view.pixels), colors)
        _draw_stack(painter, shares, windows, [faded(color, 0.75) for color in colors])
        painter.fillRect(
            QRectF(0, round(shares.center().y()), view.width, 1), faded(theme().colors.surface, 0.8)
        )
        _draw_winners(painter, winners, windows, tally.named)

    def ticks(self, view: View) -> list[tuple[float, str]]:
        return [
            (strip.center().y(), text)
            for strip, text in zip(_strips(view), ("single", "tally", "winner"), strict=True)
        ]

    def value_at(self, seconds: float) -> str:
        if not (tally := self.tally):
            return ""
        window = tally.windows(np.array([seconds]), self.slider.value(), self.lead.currentData())
        names = [*map(display_name, tally.named), "others"]
        leading = sorted(zip(window.counts[0].tolist(), names, strict=True), key=lambda pair: -pair[0])[:3]
        parts = [f"{name} {count}" for count, name in leading if count]
        return "  ·  ".join(parts + ["don't know"] * bool(parts and window.winners[0] == DONT_KNOW))

    def _follow_slider(self) -> None:
        self._length.setText(f"{self.window_seconds:g} s, {counted(self.slider.value(), 'vote')}")
        self.redraw()


def _strips(view: View) -> tuple[QRectF, QRectF, QRectF]:
    """Where the single votes, the tally and the winner go."""
    strip = min(_STRIP, view.height // 4)
    return (
        QRectF(0, 0, view.width, strip),
        QRectF(0, strip + _GAP, view.width, view.height - 2 * (strip + _GAP)),
        QRectF(0, view.height - strip, view.width, strip),
    )


def _draw_stack(painter: QPainter, rect: QRectF, tally: Tally, colors: list[QColor]) -> None:
    edges = tally.stacked()
    for low, high, color in zip(edges[:-1], edges[1:], colors, strict=True):
        if (high > low).any():
            draw_band(painter, rect, low, high, color)


def _draw_winners(painter: QPainter, rect: QRectF, tally: Tally, named: tuple[str, ...]) -> None:
    colors, scale = theme().colors, rect.width() / len(tally.winners)
    for first, end in zip(*runs(np.where(tally.heard > 0, tally.winners, DONT_KNOW - 1)), strict=True):
        block, winner = (
            QRectF(first * scale, rect.top(), (end - first) * scale, rect.height()),
            tally.winners[first],
        )
        if 0 <= winner < len(named):
            draw_block(painter, block, named[winner], display_name(named[winner]))
        elif tally.heard[first]:
            painter.fillRect(block, colors.border)
            text = "don't know" if winner == DONT_KNOW else "other"
            fits = painter.fontMetrics().horizontalAdvance(text) + 8 < block.width()
            painter.setPen(colors.text)
            painter.drawText(
                block, Qt.AlignmentFlag.AlignCenter, text if fits else "?" * int(block.width() > 9)
            )
