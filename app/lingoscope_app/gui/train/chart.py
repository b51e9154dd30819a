"""A training curve as it grows.

It is painted in one call. A pyqtgraph scene calls back into Python for every item, and each call would
wait for the interpreter behind the training threads.
"""

import math
from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from lingoscope.training.targets import label_name
from lingoscope_app.gui.theme import faded, font, theme

Series = Mapping[str, Sequence[tuple[int, float]]]

_ALIGN = Qt.AlignmentFlag
_OTHER_COLORS = ("muted", "accent", "success", "warning")
_LINE_HEIGHT = 14
_LEFT, _TOP, _BOTTOM = 42, 30, 22
_MOST_POINTS = 200
_MOST_SERIES = 60


def round_ticks(low: float, high: float, most: int, least_step: float = 0.0) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, from `low` to `high`."""
    rough = max((high - low) / max(most, 1), least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * number for number in range(math.ceil(low / step), math.floor(high / step) + 1)]


class Chart(QWidget):
    """Each line is named at its end. Pointing at one picks it out and gives its value there."""

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.series: Series = {}
        self._labels: Collection[str] = ()
        self._target = "language"
        self._pointer: QPointF | None = None
        self.setMinimumSize(180, 110)
        self.setMouseTracking(True)

    def show_series(self, title: str, series: Series, labels: Collection[str], target: str) -> None:
        """A series that is named after one of `labels` gets that label's name and colour."""
        finite = {name: [p for p in points if math.isfinite(p[1])] for name, points in series.items()}
        shown = dict([(name, points) for name, points in finite.items() if points][-_MOST_SERIES:])
        if (title, shown) != (self.title, self.series):
            self.title, self.series, self._labels, self._target = title, shown, labels, target
            self.setAccessibleName(f"{title}, by iteration")
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.series:
            return
        with QPainter(self) as painter:
            painter.setFont(font(11))
            metrics = painter.fontMetrics()
            right = min(
                max(52, *(metrics.horizontalAdvance(self._name(name)) for name in self.series)) + 14,
                self.width() // 4,
            )
            area = QRectF(self.rect()).adjusted(_LEFT, _TOP, -right, -_BOTTOM)
            lines = self._draw_axes(painter, area)
            picked = self._picked(lines)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, line in lines.items():
                color = faded(self._color(name), 0.25 if picked and picked[0] != name else 1)
                painter.setPen(QPen(color, 1.8 if len(lines) <= 12 else 1))
                painter.drawPolyline([*line[: -1 : len(line) // _MOST_POINTS + 1], line[-1]])
                painter.setBrush(color)
                painter.drawEllipse(line[picked[1] if picked and picked[0] == name else -1], 1.8, 1.8)
            self._draw_names(painter, area, lines)
            heading = self.title
            if picked:
                step, value = self.series[picked[0]][picked[1]]
                heading = f"{self._name(picked[0])}: {value:.4g} at iteration {step}"
            painter.setFont(font(12, 600))
            painter.setPen(theme().colors.muted)
            painter.drawText(QRectF(0, 0, self.width(), 20), _ALIGN.AlignVCenter, heading)

    def _draw_axes(self, painter: QPainter, area: QRectF) -> dict[str, list[QPointF]]:
        """Returns the series in the widget's coordinates."""
        steps, values = zip(*(point for points in self.series.values() for point in points), strict=True)
        first, last = min(steps), max(*steps, min(steps) + 4)
        margin = 0.05 * (max(values) - min(values)) or 0.5
        low, high = min(values) - margin, max(values) + margin
        across, up = area.width() / (last - first), area.height() / (high - low)
        left, bottom, colors = area.left(), area.bottom(), theme().colors
        for tick in round_ticks(low, high, int(area.height() / 26)):
            y = round(bottom - (tick - low) * up)
            painter.setPen(colors.grid)
            painter.drawLine(QPointF(left, y), QPointF(area.right(), y))
            painter.setPen(colors.muted)
            text = f"{tick:.5g}".replace("-", "−")
            painter.drawText(QRectF(0, y - 8, left - 6, 16), _ALIGN.AlignRight | _ALIGN.AlignVCenter, text)
        painter.setPen(colors.border)
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        painter.setPen(colors.muted)
        for tick in round_ticks(first, last, int(area.width() / 50), 1):
            place = QRectF(left + (tick - first) * across - 25, bottom + 4, 50, 16)
            painter.drawText(place, _ALIGN.AlignCenter, f"{tick:.0f}")
        painter.drawText(QRectF(area.right() + 14, bottom + 4, 80, 16), _ALIGN.AlignVCenter, "iteration")
        return {
            name: [QPointF(left + (x - first) * across, bottom - (y - low) * up) for x, y in points]
            for name, points in self.series.items()
        }

    def _draw_names(self, painter: QPainter, area: QRectF, lines: Mapping[str, list[QPointF]]) -> None:
        """Names are nudged apart. Where they cannot all fit, the pointer tells them instead."""
        top, bottom = area.top() - _LINE_HEIGHT, area.bottom() - 4
        if (len(lines) - 1) * _LINE_HEIGHT > bottom - top:
            return
        y, room = top - _LINE_HEIGHT, self.width() - area.right() - 10
        for number, name in enumerate(sorted(lines, key=lambda name: lines[name][-1].y()), 1):
            y = min(max(lines[name][-1].y(), y + _LINE_HEIGHT), bottom - (len(lines) - number) * _LINE_HEIGHT)
            text = painter.fontMetrics().elidedText(self._name(name), Qt.TextElideMode.ElideRight, int(room))
            painter.setPen(self._color(name))
            painter.drawText(QRectF(area.right() + 8, y - 8, room, 16), _ALIGN.AlignVCenter, text)

    def _picked(self, lines: Mapping[str, list[QPointF]]) -> tuple[str, int] | None:
        if (pointer := self._pointer) is None:
            return None
        distance, name, index = min(
            ((point - pointer).manhattanLength(), name, index)
            for name, line in lines.items()
            for index, point in enumerate(line)
        )
        return (name, index) if distance < 40 else None

    def _name(self, series: str) -> str:
        return label_name(series, self._target) if series in self._labels else series

    def _color(self, series: str) -> QColor:
        if series in self._labels:
            return theme().language_color(series)
        others = [name for name in self.series if name not in self._labels]
        number = others.index(series) + (len(others) == 1)
        color: QColor = getattr(theme().colors, _OTHER_COLORS[number % len(_OTHER_COLORS)])
        return color
