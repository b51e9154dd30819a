"""A training curve as it grows. Importing this is slow, so do it in a job."""

import html
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lingoscope.training.targets import label_name
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, label
from lingoscope_app.gui.widgets.plot import ThemedPlot

Series = Mapping[str, Sequence[tuple[int, float]]]

_OTHER_COLORS = ("muted", "accent", "success", "warning")
_MOST_SERIES = 12
_NEAR_PIXELS = 40


class Chart(QWidget):
    """The latest series of one plot, over a legend. Pointing at a curve gives its value there."""

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.series: Series = {}
        self._labels: Collection[str] = ()
        self._target = "language"
        self._lines: dict[str, Any] = {}
        self.heading, self._legend = ElidedLabel(role="caption"), label(role="small", wrap=True)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self.plot = ThemedPlot("Training curve")
        self.plot.setMinimumSize(160, 80)
        self.plot.scene().sigMouseMoved.connect(self._read_out)
        self.setLayout(column(self.heading, self.plot, self._legend, spacing=2))
        theme().changed.connect(self._draw_afresh)

    def show_series(self, title: str, series: Series, labels: Collection[str], target: str) -> None:
        """A series that is named after one of `labels` gets that label's name and colour."""
        finite = {name: [p for p in points if math.isfinite(p[1])] for name, points in series.items()}
        shown = dict([(name, points) for name, points in finite.items() if points][-_MOST_SERIES:])
        before = self.title, self.series
        self.title, self.series, self._labels, self._target = title, shown, labels, target
        if (title, list(shown)) != (before[0], list(before[1])):
            self._draw_afresh()
            return
        for name, points in shown.items():
            if points != before[1][name]:
                self._lines[name].setData(*zip(*points, strict=True))

    def leaveEvent(self, event: QEvent) -> None:
        self._show_title()

    def _draw_afresh(self) -> None:
        self.plot.clear()
        self._lines = {name: self.plot.line([], [], self._color(name)) for name in self.series}
        for name, points in self.series.items():
            self._lines[name].setData(*zip(*points, strict=True))
        self._legend.setText(
            " &nbsp; ".join(
                f'<span style="color: {self._color(name).name()}">●</span>&nbsp;'
                + html.escape(self._name(name)).replace(" ", "&nbsp;")
                for name in self.series
            )
        )
        self.plot.setAccessibleName(self.title)
        self._show_title()

    def _show_title(self) -> None:
        self.heading.setText(f"{self.title}, by iteration")

    def _read_out(self, place: QPointF) -> None:
        if not self.series:
            return
        view = self.plot.getViewBox()
        pointer, (across, up) = view.mapSceneToView(place), view.viewPixelSize()
        x, y = pointer.x(), pointer.y()
        distance, name, step, value = min(
            (math.hypot((step - x) / across, (value - y) / up), name, step, value)
            for name, points in self.series.items()
            for step, value in points
        )
        self._show_title()
        if distance < _NEAR_PIXELS:
            self.heading.setText(f"{self._name(name)}: {value:.4g} at iteration {step}")

    def _name(self, series: str) -> str:
        return label_name(series, self._target) if series in self._labels else series

    def _color(self, series: str) -> QColor:
        if series in self._labels:
            return theme().language_color(series)
        others = [name for name in self.series if name not in self._labels]
        number = others.index(series) + (len(others) == 1)
        color: QColor = getattr(theme().colors, _OTHER_COLORS[number % len(_OTHER_COLORS)])
        return color
