"""Each leading language's probability over time, named on the plot."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from lingoscope.arrays import Floats
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.verdict import Channel
from lingoscope.display.likelihoods import MODES, WHOLE, Curves, CurveSet, curve_set
from lingoscope.languages import display_name
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.drawing import column_times, draw_band, draw_curve
from lingoscope_app.gui.lanes.lane import Lane, View
from lingoscope_app.gui.theme import faded, font, theme
from lingoscope_app.gui.widgets.basics import percent
from lingoscope_app.gui.widgets.choosers import Choice, RememberedChoice

_PADDING = 4
_POINT_SPACING = 3
_ALWAYS_NAMED = 3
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
    def curves(self) -> Curves | None:
        return self._all.get((self.channel.currentData(), self.part.currentData(), self.mode.currentData()))

    def set_evidence(
        self, channels: Sequence[Channel], calibration: Calibration, candidates: tuple[str, ...]
    ) -> None:
        """For minutes of evidence. For more, call `curve_set` in a job, and then `set_curves`."""
        self.set_curves(curve_set(channels, calibration, candidates))

    def set_curves(self, curves: CurveSet) -> None:
        self._all = curves
        _offer(self.channel, {channel: f"Channel {channel + 1}" for channel, _, _ in curves})
        _offer(self.part, {part: "All parts" if part == WHOLE else f"Only {part}" for _, part, _ in curves})
        self.redraw()

    def paint(self, painter: QPainter, view: View) -> None:
        plot = view.rect.adjusted(0, _PADDING, 0, -_PADDING)
        for y, _ in self.ticks(view):
            painter.fillRect(QRectF(0, round(y), view.width, 1), theme().colors.grid)
        self.named = []
        if not (curves := self.curves):
            return
        x = np.linspace(0, view.width, view.width // _POINT_SPACING + 2)
        values = curves.at(view.seconds(x), 2 * _POINT_SPACING * (view.end - view.start) / view.width)
        peaks = np.nan_to_num(values).max(axis=1)
        colors = [theme().language_color(label) for label in curves.labels]
        filled = np.nan_to_num([np.interp(view.x(column_times(view)), x, row) for row in values])
        tints = [faded(color, 0.13) for color in colors[:15]]
        draw_band(painter, plot, 0.0, filled.max(axis=0), tints, filled[:15].argmax(axis=0))
        heights = plot.bottom() - values * plot.height()
        for index in np.argsort(peaks):
            draw_curve(
                painter, x, heights[index], colors[index], 1.8 if peaks[index] > _WORTH_A_NAME else 1.2
            )
        taken: list[QRectF] = []
        for rank, label in enumerate(curves.labels):
            if (rank < _ALWAYS_NAMED or peaks[rank] > _WORTH_A_NAME) and not np.isnan(values[rank]).all():
                self._name(painter, view, label, x, heights[rank], taken)

    def _name(
        self, painter: QPainter, view: View, label: str, x: Floats, y: Floats, taken: list[QRectF]
    ) -> None:
        """Put the name beside the curve where it is highest, or at the next best place that is free."""
        painter.setFont(font(11, 600))
        text = display_name(label)
        width = painter.fontMetrics().horizontalAdvance(text) + 22
        reach = np.hanning(min(int(2 * width / _POINT_SPACING), len(y)) + 2)[1:-1]
        height = np.nan_to_num(view.height - y)
        merit = height + 0.3 * np.convolve(height, reach / reach.sum(), "same")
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
        if not (curves := self.curves):
            return ""
        values = curves.at(np.array([seconds]))[:, 0]
        best = [] if np.isnan(values).any() else np.argsort(-values)[:_ALWAYS_NAMED].tolist()
        return "  ·  ".join(
            f"{display_name(curves.labels[index])} {percent(values[index])}" for index in best
        )


def _offer(choice: Choice, options: Mapping[object, str]) -> None:
    if list(options) != [choice.itemData(index) for index in range(choice.count())]:
        chosen = choice.currentData()
        choice.clear()
        for value, text in options.items():
            choice.addItem(text, value)
        choice.setCurrentIndex(max(choice.findData(chosen), 0))
    choice.setVisible(len(options) > 1)
