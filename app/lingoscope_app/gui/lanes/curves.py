"""Each leading language's probability over time, named on the plot."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF

from lingoscope.arrays import Floats
from lingoscope.display.likelihoods import MODES, WHOLE, Curves, CurveSet
from lingoscope.languages import display_name
from lingoscope.wording import confidence_text
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import Band, Curve, Grid, Tag
from lingoscope_app.gui.lanes.lane import Lane
from lingoscope_app.gui.theme import faded, theme
from lingoscope_app.gui.widgets.choosers import Choice, RememberedChoice

_PADDING = 0.04
_POINT_SPACING = 3
_ALWAYS_NAMED, _MOST_READ_OUT, _MOST_LINES = 2, 3, 15
_VISIBLE, _WORTH_A_NAME = 0.05, 0.25


class CurvesLane(Lane):
    """`named` holds the languages whose names were last drawn."""

    def __init__(self, axis: TimeAxis, key: str = "curves", title: str = "Likelihood") -> None:
        super().__init__(axis, key, title, height=110)
        self.plot.box.setYRange(-_PADDING, 1 + _PADDING, padding=0)
        self.plot.y_axis.setGrid(255)
        self.plot.y_axis.setStyle(tickAlpha=255)
        self.curves: CurveSet = {}
        self.named: list[str] = []
        self.mode = RememberedChoice("Kind of curve", {mode: mode.title() for mode in MODES})
        self.mode.setToolTip("Running: the speech around each moment. Accumulated: all speech up to it.")
        self.channel, self.part = Choice("Channel of the curves"), Choice("Part of the model")
        for control in (self.mode, self.channel, self.part):
            control.currentIndexChanged.connect(self.redraw)
            self.add_control(control)
        self.set_curves({})

    @property
    def shown(self) -> list[Curves]:
        """The curves of the chosen channel, or of each."""
        chosen = (self.part.currentData(), self.mode.currentData())
        return [
            curves
            for (channel, part, mode), curves in self.curves.items()
            if (part, mode) == chosen and self.channel.currentData() in (None, channel)
        ]

    def set_curves(self, curves: CurveSet) -> None:
        """Show what `curve_set` gave."""
        self.curves = curves
        channels: dict[object, str] = {channel: f"Channel {channel + 1}" for channel, _, _ in curves}
        _offer(self.channel, {None: "All channels", **channels} if len(channels) > 1 else channels)
        _offer(self.part, {part: "All parts" if part == WHOLE else f"Only {part}" for _, part, _ in curves})
        self.redraw()

    def draw(self, grid: Grid) -> None:
        self.plot.set_ticks([] if self.placeholder else [(1, "100%"), (0, "0"), (0.5, "50%")])
        self.named = []
        times = np.linspace(grid.start, grid.end, int(grid.width) // _POINT_SPACING + 2)
        smoothing = 2 * _POINT_SPACING * grid.point_seconds
        lines = [
            (rank, label, values)
            for curves in self.shown
            for rank, (label, values) in enumerate(
                zip(curves.labels, curves.at(times, smoothing), strict=True)
            )
            if np.fmax.reduce(values) > (-1 if rank < _ALWAYS_NAMED else _VISIBLE)
        ]
        lines = sorted(lines, key=lambda line: -np.nanmax(line[2]))[:_MOST_LINES]
        if not lines:
            return
        colors = [theme().language_color(label) for _, label, _ in lines]
        self.plot.languages = [label for _, label, _ in lines]
        filled = np.fmax([np.interp(grid.times, times, values) for _, _, values in lines], 0)
        tints = [faded(color, 0.13) for color in colors]
        self.plot.item(Band).between(grid, (0, 1), 0.0, filled.max(axis=0), tints, filled.argmax(axis=0))
        for (_, _, values), color in reversed(list(zip(lines, colors, strict=True))):
            width = 1.8 if np.nanmax(values) > _WORTH_A_NAME else 1.2
            self.plot.item(Curve).through(times, values, color, width)
        taken: list[tuple[float, float, float]] = []
        for rank, label, values in lines:
            if label not in self.named and (rank < _ALWAYS_NAMED or np.nanmax(values) > _WORTH_A_NAME):
                self._name(grid, label, values, taken)

    def _name(self, grid: Grid, label: str, values: Floats, taken: list[tuple[float, float, float]]) -> None:
        """Put the name beside the curve where it is highest, or at the next best place that is free."""
        tag, colors = self.plot.item(Tag), theme().colors
        tag.say(display_name(label), colors.text, faded(colors.surface, 0.85), theme().language_color(label))
        width, height = tag.boundingRect().width(), tag.boundingRect().height()
        reach = np.hanning(min(int(2 * width / _POINT_SPACING), len(values)) + 2)[1:-1]
        known = np.fmax(values, 0)
        merit = 0.5 * known + np.convolve(known, reach / reach.sum(), "same")
        x = np.linspace(0, grid.width, len(values)).clip(width / 2, grid.width - width / 2)
        y = (1 - values) * grid.height
        y += height * np.where(y < 1.4 * height, 1, -0.9)
        free = ~np.isnan(values)
        for other_x, other_y, other_width in taken:
            free &= (np.abs(x - other_x) > (width + other_width) / 2 + 3) | (np.abs(y - other_y) > height + 1)
        if free.any():
            best = int(np.where(free, merit, -1).argmax())
            taken.append((x[best], y[best], width))
            self.named.append(label)
            tag.setPos(self.plot.box.mapToView(QPointF(x[best], y[best])))
        else:
            tag.hide()

    def value_at(self, seconds: float) -> str:
        found = [
            (float(value), label)
            for curves in self.shown
            for label, value in zip(curves.labels, curves.at(np.array([seconds]))[:, 0], strict=True)
            if not np.isnan(value)
        ]
        best = sorted(found, reverse=True)[:_MOST_READ_OUT]
        return "  ·  ".join(f"{display_name(label)} {confidence_text(value)}" for value, label in best)


def prominent(curves: CurveSet) -> list[str]:
    """The languages whose curves may be drawn."""
    return [
        label
        for each in curves.values()
        for rank, (label, values) in enumerate(zip(each.labels, each.values, strict=True))
        if rank < _ALWAYS_NAMED or values.max(initial=0) > _VISIBLE
    ]


def _offer(choice: Choice, options: Mapping[object, str]) -> None:
    if list(options) != [choice.itemData(index) for index in range(choice.count())]:
        chosen = choice.currentData() if choice.count() > 1 else None
        choice.clear()
        for value, text in options.items():
            choice.addItem(text, value)
        choice.show_value(chosen)
    choice.setVisible(len(options) > 1)
