"""The ruler above the lanes, and the overview of the whole recording below them."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QGraphicsPolygonItem, QGraphicsRectItem

from lingoscope.display.columns import envelope
from lingoscope.wording import clock
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import CLEAR, Grid, Tag
from lingoscope_app.gui.lanes.plot import RIGHT_MARGIN, Mouse, TimePlot
from lingoscope_app.gui.lanes.tiles import Tiles
from lingoscope_app.gui.lanes.waveform import Coloring, draw_wave, merged
from lingoscope_app.gui.theme import faded, font, theme, zoomed

_STEPS = [digit * unit for unit in (0.001, 0.01, 0.1, 1) for digit in (1, 2, 5)]
_STEPS += [10, 15, 30, 60, 120, 300, 600, 900, 1800]
_LABEL_LETTERS = 7
RULER_HEIGHT = 26
_NARROWEST_FRAME = 6


class _ClockAxis(pg.AxisItem):
    """Times as a player shows them, each to the right of its tick."""

    def tickSpacing(self, start: float, end: float, size: float) -> list[tuple[float, float]]:
        least = _LABEL_LETTERS * font(11).pixelSize() * (end - start) / size
        return [(next((step for step in _STEPS if step >= least), 3600 * math.ceil(least / 3600)), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [clock(max(value, 0), max(math.ceil(-math.log10(spacing)), 0)) for value in values]

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        if not (specs := super().generateDrawSpecs(painter)):
            return None
        line, ticks, texts = specs
        for _, foot, head in ticks:
            foot.setY(self.height())
            head.setY(9)
        for rect, *_ in texts:
            rect.moveTo(rect.center().x() + 5, self.height() - rect.height() - 7)
        return line, ticks, [text for text in texts if text[0].right() < self.width() + RIGHT_MARGIN]


class Ruler(TimePlot):
    """Clicking it moves the cursor and keeps the selection."""

    def __init__(self, axis: TimeAxis) -> None:
        self.clock, self._time = _ClockAxis("top"), Tag()
        self._arrow = QGraphicsPolygonItem([QPointF(-5, -7), QPointF(5, -7), QPointF(0, 0)])
        super().__init__(axis, "Time ruler", self._lay_out)
        self.clock.enableAutoSIPrefix(False)
        self.clock.linkToView(self.box)
        self.clock.setZValue(self.box.zValue() - 1)
        self.addItem(self.clock)
        self.addItem(self._time)
        self.marks.append(self._time)
        self.selection.setSpan(0, 0.12)
        self._arrow.setParentItem(self.cursor_line)
        self._arrow.setFlag(self._arrow.GraphicsItemFlag.ItemIgnoresTransformations)
        self._arrow.setPen(Qt.PenStyle.NoPen)
        self.cursor_line.setSpan(0, 0.1)
        self.pointer_line.setOpacity(0)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box.clicked.connect(self._seek)
        self.box.dragged.connect(self._seek)

    def wear_theme(self) -> None:
        super().wear_theme()
        colors, height = theme().colors, zoomed(RULER_HEIGHT)
        self.setFixedHeight(height)
        self.clock.setStyle(tickFont=font(11), tickAlpha=255, hideOverlappingLabels=200)
        self.clock.setHeight(height)
        self.clock.setPen(QPen(colors.grid))
        self.clock.setTickPen(QPen(colors.border))
        self.clock.setTextPen(colors.muted)
        self.selection.setBrush(colors.accent)
        self._arrow.setBrush(colors.text)

    def place_marks(self) -> None:
        super().place_marks()
        pointer, tag = self.axis.pointer, self._time
        tag.setVisible(pointer is not None)
        if pointer is not None:
            colors = theme().colors
            tag.say(clock(pointer, 3 if self.axis.span < 5 else 2), colors.surface, colors.text)
            middle = self.box.mapViewToScene(pg.Point(pointer, 0.45))
            tag.setPos(min(middle.x(), self.width() - tag.boundingRect().width() / 2), middle.y())

    def _lay_out(self, grid: Grid) -> None:
        self.clock.setGeometry(self.box.geometry())

    def _seek(self, mouse: Mouse) -> None:
        self.axis.seek(mouse.seconds)


class Overview(TimePlot):
    """The whole recording, with a frame around what the lanes show. Dragging moves the frame."""

    def __init__(self, axis: TimeAxis, jobs: JobRunner, coloring: Coloring) -> None:
        self._veils = [pg.LinearRegionItem(movable=False, pen=CLEAR) for _ in range(2)]
        self._frame = QGraphicsRectItem()
        super().__init__(axis, "Overview", self._draw_wave)
        self._coloring, self._grip = coloring, 0.0
        self.tiles = Tiles(jobs, envelope)
        self.tiles.setParent(self)
        self.tiles.arrived.connect(self.redraw)
        for item in (*self._veils, self._frame):
            item.setZValue(999)
            self.box.addItem(item, ignoreBounds=True)
        self.pointer_line.hide()
        self.selection.hide()
        self.setFixedHeight(RULER_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self.box.clicked.connect(lambda mouse: self._move(mouse._replace(first=True)))
        self.box.dragged.connect(self._move)

    def follow_axis(self) -> None:
        self.axis.view_changed.connect(self.place_marks)
        self.axis.cursor_changed.connect(self.place_marks)

    def time_range(self) -> tuple[float, float]:
        return 0.0, max(self.axis.duration, 1e-3)

    def wear_theme(self) -> None:
        super().wear_theme()
        self.box.setBackgroundColor(theme().colors.window)
        for veil in self._veils:
            veil.setBrush(faded(theme().colors.window, 0.6))

    def place_marks(self) -> None:
        axis, whole = self.axis, self.time_range()[1]
        if not math.isclose(self.box.viewRange()[0][1], whole):
            self.redraw()
        span = max(axis.span, _NARROWEST_FRAME * whole / max(self.box.width(), _NARROWEST_FRAME))
        start = min(axis.start, whole - span)
        ink = theme().colors.accent if span < whole else theme().colors.border
        self._frame.setPen(pg.mkPen(ink, width=2 * self.devicePixelRatio()))
        self._frame.setRect(start, 0.03, span, 0.94)
        self._veils[0].setRegion((0, start))
        self._veils[1].setRegion((start + span, whole))
        self.place_line(self.cursor_line, axis.cursor or None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.steer(event, 0.5)

    def _draw_wave(self, grid: Grid) -> None:
        if (columns := self.tiles.columns(grid)) and (sound := self.tiles.sound):
            shading = self._coloring.shades(grid.times, None)
            draw_wave(self, grid, (0.1, 0.9), merged(columns), sound.highest, shading)

    def _move(self, mouse: Mouse) -> None:
        if mouse.first:
            pointed = mouse.seconds - self.axis.start
            self._grip = pointed if 0 <= pointed <= self.axis.span else self.axis.span / 2
        self.axis.scroll(mouse.seconds - self._grip - self.axis.start)
