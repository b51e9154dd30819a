"""The lane of single votes, their running tally, and its winner."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSlider

from lingoscope.arrays import runs
from lingoscope.languages import UNDETERMINED, display_name
from lingoscope.methods.voting.projection import WINDOWS
from lingoscope.methods.voting.running import RunningTally, Tally
from lingoscope.methods.voting.tally import DONT_KNOW, PAPER_SEGMENT_SECONDS, window_seconds
from lingoscope.wording import counted
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import CLEAR, Band, Block, Blocks, Grid
from lingoscope_app.gui.lanes.lane import Lane
from lingoscope_app.gui.theme import faded, theme, zoomed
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
        self._others = False
        self._segment_seconds = PAPER_SEGMENT_SECONDS
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, WINDOWS[-1])
        self.slider.setPageStep(20)
        self.slider.setValue(_PAPER_VOTES)
        self.slider.setAccessibleName("Votes in the window")
        self.slider.setFixedWidth(130)
        self._length = label()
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

    def draw(self, grid: Grid) -> None:
        self.plot.box.setBackgroundColor(theme().colors.window)
        strip, gap = min(zoomed(_STRIP) / grid.height, 0.25), _GAP / grid.height
        self.plot.set_ticks([(1 - strip / 2, "single"), (strip / 2, "winner"), (0.5, "tally")])
        if not (tally := self.tally):
            return
        self.plot.languages = list(tally.named)
        colors = [theme().language_color(label) for label in (*tally.named, UNDETERMINED)]
        windows = tally.windows(grid.times, self.slider.value(), self.lead.currentData())
        self._draw_shares(grid, (1 - strip, 1), tally.singles(grid.times, grid.column_seconds), colors)
        self._draw_shares(grid, (strip + gap, 1 - strip - gap), windows, [faded(c, 0.75) for c in colors])
        self._others = bool(windows.counts[:, -1].any())
        half = Block(grid.start, grid.end, 0.5, 0.5, faded(theme().colors.surface, 0.8), plain=True)
        self.plot.item(Blocks).set_blocks(grid, [half, *_winners(grid, strip, windows, tally.named)])

    def _draw_shares(self, grid: Grid, area: tuple[float, float], tally: Tally, colors: list[QColor]) -> None:
        edges = tally.stacked()
        for low, high, color in zip(edges[:-1], edges[1:], colors, strict=True):
            if (high > low).any():
                self.plot.item(Band).between(grid, area, low, high, [color])

    def value_at(self, seconds: float) -> str:
        if not (tally := self.tally):
            return ""
        window = tally.windows(np.array([seconds]), self.slider.value(), self.lead.currentData())
        names = [*map(display_name, tally.named), "others"]
        leading = sorted(zip(window.counts[0].tolist(), names, strict=True), key=lambda pair: -pair[0])[:3]
        parts = [f"{name} {count}" for count, name in leading if count]
        return "  ·  ".join(parts + ["don't know"] * bool(parts and window.winners[0] == DONT_KNOW))

    def legend(self) -> dict[str, QColor]:
        return {"Votes for other languages": theme().language_color(UNDETERMINED)} if self._others else {}

    def settings_text(self) -> str:
        return f"Window of {self._length.text()}  ·  {super().settings_text()}"

    def _follow_slider(self) -> None:
        self._length.setText(f"{self.window_seconds:.3g} s, {counted(self.slider.value(), 'vote')}")
        self.redraw()


def _winners(grid: Grid, top: float, tally: Tally, named: tuple[str, ...]) -> Iterator[Block]:
    for first, end in zip(*runs(np.where(tally.heard > 0, tally.winners, DONT_KNOW - 1)), strict=True):
        place = grid.start + first * grid.column_seconds, grid.start + end * grid.column_seconds, 0, top
        if (winner := tally.winners[first]) == DONT_KNOW and tally.heard[first]:
            yield Block(*place, CLEAR, "don't know", "?", plain=True)
        elif tally.heard[first] and winner < len(named):
            yield Block(*place, named[winner], display_name(named[winner]))
        elif tally.heard[first]:
            yield Block(*place, UNDETERMINED, "Others")
