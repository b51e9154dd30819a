"""Each leading language's probability over time, named on the plot."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from lingoscope.arrays import Floats
from lingoscope.display.likelihoods import MODES, WHOLE, Curves, CurveSet
from lingoscope.languages import display_name
from lingoscope.wording import confidence_text
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.drawing import column_times, draw_band, draw_curve
from lingoscope_app.gui.lanes.lane import Lane, View
from lingoscope_app.gui.theme import faded, font, theme
from lingoscope_app.gui.widgets.choosers import Choice, RememberedChoice

_PADDING = 4
_POINT_SPACING = 3
_ALWAYS_NAMED, _MOST_READ_OUT, _MOST_LINES = 2, 3, 15
_WORTH_A_NAME = 0.25


class CurvesLane(Lane):
    """`named` holds the languages whose names were last drawn."""

    def __init__(self, axis: TimeAxis) -> None:
        super().__init__(axis, "curves", "Likelihood", height=110)
        self._all: CurveSet = {}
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
            for (channel, part, mode), curves in self._all.items()
            if (part, mode) == chosen and self.channel.currentData() in (None, channel)
        ]

    def set_curves(self, curves: CurveSet) -> None:
        """Show what `curve_set` gave."""
        self._all = curves
        channels: dict[object, str] = {channel: f"Channel {channel + 1}" for channel, _, _ in curves}
        _offer(self.channel, {None: "All channels", **channels} if len(channels) > 1 else channels)
        _offer(self.part, {part: "All parts" if part == WHOLE else f"Only {part}" for _, part, _ in curves})
        self.redraw()

    def paint(self, painter: QPainter, view: View) -> None:
        plot = view.rect.adjusted(0, _PADDING, 0, -_PADDING)
        for y, _ in [] if self.placeholder else self.ticks(view):
            painter.fillRect(QRectF(0, round(y), view.width, 1), theme().colors.grid)
        self.named = []
        x = np.linspace(0, view.width, view.width // _POINT_SPACING + 2)
        smoothing = 2 * _POINT_SPACING * (view.end - view.start) / view.width
        lines = [
            (rank, label, values)
            for curves in self.shown
            for rank, (label, values) in enumerate(
                zip(curves.labels, curves.at(view.seconds(x), smoothing), strict=True)
            )
            if not np.isnan(values).all()
        ]
        lines = sorted(lines, key=lambda line: -np.nanmax(line[2]))[:_MOST_LINES]
        if not lines:
            return
        colors = [theme().language_color(label) for _, label, _ in lines]
        pixels = view.x(column_times(view))
        filled = np.nan_to_num([np.interp(pixels, x, values) for _, _, values in lines])
        draw_band(
            painter, plot, 0.0, filled.max(axis=0), [faded(c, 0.13) for c in colors], filled.argmax(axis=0)
        )
        for (_, _, values), color in reversed(list(zip(lines, colors, strict=True))):
            width = 1.8 if np.nanmax(values) > _WORTH_A_NAME else 1.2
            draw_curve(painter, x, plot.bottom() - values * plot.height(), color, width)
        taken: list[QRectF] = []
        for rank, label, values in lines:
            if label not in self.named and (rank < _ALWAYS_NAMED or np.nanmax(values) > _WORTH_A_NAME):
                self._name(painter, view, label, x, plot.bottom() - values * plot.height(), taken)

    def _name(
        self, painter: QPainter, view: View, label: str, x: Floats, y: Floats, taken: list[QRectF]
    ) -> None:
        """Put the name beside the curve where it is highest, or at the next best place that is free."""
        painter.setFont(font(11, 600))
        text = display_name(label)
        width = painter.fontMetrics().horizontalAdvance(text) + 22
        reach = np.hanning(min(int(2 * width / _POINT_SPACING), len(y)) + 2)[1:-1]
        height = np.nan_to_num(view.height - y)
        merit = 0.5 * height + np.convolve(height, reach / reach.sum(), "same")
        for index in [index for index in np.argsort(-merit, kind="stable")[::4] if not np.isnan(y[index])]:
            top = y[index] + 8 if y[index] < 24 else y[index] - 22
            box = QRectF(min(max(x[index] - width / 2, 2), view.width - width - 2), top, width, 17)
            if not any(box.intersects(other) for other in taken):
                taken.append(box.adjusted(-3, -1, 3, 1))
                self.named.append(label)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(theme().colors.surface, 0.85))
                painter.drawRoundedRect(box, 8, 8)
                painter.setBrush(theme().language_color(label))
                painter.drawEllipse(QRectF(box.left() + 5, box.top() + 5, 7, 7))
                painter.setPen(theme().colors.text)
                painter.drawText(box.adjusted(16, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
                return

    def ticks(self, view: View) -> list[tuple[float, str]]:
        return [(_PADDING, "100%"), (view.height - _PADDING, "0"), (view.height / 2, "50%")]

    def value_at(self, seconds: float) -> str:
        found = [
            (float(value), label)
            for curves in self.shown
            for label, value in zip(curves.labels, curves.at(np.array([seconds]))[:, 0], strict=True)
            if not np.isnan(value)
        ]
        best = sorted(found, reverse=True)[:_MOST_READ_OUT]
        return "  ·  ".join(f"{display_name(label)} {confidence_text(value)}" for value, label in best)


def _offer(choice: Choice, options: Mapping[object, str]) -> None:
    if list(options) != [choice.itemData(index) for index in range(choice.count())]:
        chosen = choice.currentData() if choice.count() > 1 else None
        choice.clear()
        for value, text in options.items():
            choice.addItem(text, value)
        choice.show_value(chosen)
    choice.setVisible(len(options) > 1)
