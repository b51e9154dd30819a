"""The ruler above the lanes, and the overview of the whole recording below them."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QWidget

from lingoscope.display.columns import envelope
from lingoscope.wording import clock
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.drawing import column_times
from lingoscope_app.gui.lanes.lane import GUTTER, RIGHT_MARGIN, View, steer
from lingoscope_app.gui.lanes.tiles import Tiles
from lingoscope_app.gui.lanes.waveform import Coloring, draw_wave, merged
from lingoscope_app.gui.theme import faded, font, theme

_STEPS = (
    0.001,
    0.002,
    0.005,
    0.01,
    0.02,
    0.05,
    0.1,
    0.2,
    0.5,
    1,
    2,
    5,
    10,
    15,
    30,
    60,
    120,
    300,
    600,
    900,
    1800,
)
_LABEL_SPACING = 76
_NARROWEST_WINDOW = 6


class Ruler(QWidget):
    """Clicking it moves the cursor and keeps the selection."""

    def __init__(self, axis: TimeAxis) -> None:
        super().__init__()
        self._axis = axis
        self.setFixedHeight(26)
        self.setAccessibleName("Time ruler")
        for signal in (axis.view_changed, axis.cursor_changed, axis.pointer_changed, axis.selection_changed):
            signal.connect(self.update)

    @property
    def _view(self) -> View:
        return View(self._axis.start, self._axis.end, self.width() - GUTTER - RIGHT_MARGIN, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        view, axis, colors = self._view, self._axis, theme().colors
        least = _LABEL_SPACING * axis.span / max(view.width, 1)
        step = next((step for step in _STEPS if step >= least), 3600 * math.ceil(least / 3600))
        decimals = max(math.ceil(-math.log10(step)), 0)
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, view.height - 1, self.width(), 1), colors.grid)
            painter.translate(GUTTER, 0)
            painter.setFont(font(11))
            painter.setPen(colors.muted)
            for number in range(max(math.ceil(axis.start / step), 0), math.floor(axis.end / step) + 1):
                x, text = round(view.x(number * step)), clock(number * step, decimals)
                painter.fillRect(QRectF(x, 9, 1, view.height - 9), colors.border)
                if x + painter.fontMetrics().horizontalAdvance(text) < view.width + RIGHT_MARGIN - 6:
                    painter.drawText(QPointF(x + 5, 18), text)
            if axis.selection:
                left, right = (min(max(view.x(seconds), 0), view.width) for seconds in axis.selection)
                painter.fillRect(QRectF(left, view.height - 3, right - left, 3), colors.accent)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colors.text)
            if axis.cursor and axis.start <= axis.cursor <= axis.end:
                x, y = view.x(axis.cursor), view.height
                painter.drawPolygon([QPointF(x - 5, y - 7), QPointF(x + 5, y - 7), QPointF(x, y)])
            if axis.pointer is not None:
                text = clock(axis.pointer, 3 if axis.span < 5 else 2)
                width = painter.fontMetrics().horizontalAdvance(text) + 12
                box = QRectF(
                    min(view.x(axis.pointer) - width / 2, view.width + RIGHT_MARGIN - width), 5, width, 18
                )
                painter.drawRoundedRect(box, 4, 4)
                painter.setPen(colors.surface)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._axis.seek(self._view.seconds(event.position().x() - GUTTER))

    def wheelEvent(self, event: QWheelEvent) -> None:
        steer(self._axis, event, self._view.seconds(event.position().x() - GUTTER))


class Overview(QWidget):
    """The whole recording, with a frame around what the lanes show. Dragging moves the frame."""

    def __init__(self, axis: TimeAxis, jobs: JobRunner, coloring: Coloring) -> None:
        super().__init__()
        self._axis, self._coloring = axis, coloring
        self.tiles = Tiles(jobs, envelope)
        self.tiles.setParent(self)
        self._picture: QPixmap | None = None
        self._drawn: View | None = None
        self._grip = 0.0
        self.setFixedHeight(26)
        self.setAccessibleName("Overview")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        for signal in (self.tiles.arrived, theme().changed, theme().recolored):
            signal.connect(self.redraw)
        for signal in (axis.view_changed, axis.cursor_changed):
            signal.connect(self.update)

    @property
    def _view(self) -> View:
        return View(0, max(self._axis.duration, 1e-3), self.width(), self.height(), self.devicePixelRatio())

    def redraw(self) -> None:
        self._drawn = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        view, axis, colors = self._view, self._axis, theme().colors
        if self._picture is None or self._drawn != view:
            self._picture, self._drawn = QPixmap(self.size() * view.ratio), view
            self._picture.setDevicePixelRatio(view.ratio)
            self._picture.fill(colors.window)
            if (columns := self.tiles.columns(view)) and (sound := self.tiles.sound):
                with QPainter(self._picture) as painter:
                    shading = self._coloring.shades(column_times(view), None)
                    draw_wave(
                        painter,
                        view.rect.adjusted(0, 3, 0, -3),
                        view,
                        merged(columns),
                        sound.highest,
                        shading,
                    )
        width = min(max(view.x(axis.span), _NARROWEST_WINDOW), view.width)
        frame = QRectF(min(view.x(axis.start), view.width - width), 0, width, view.height)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            for left, right in ((0, frame.left()), (frame.right(), view.width)):
                painter.fillRect(QRectF(left, 0, right - left, view.height), faded(colors.window, 0.5))
            if axis.cursor:
                painter.fillRect(QRectF(view.x(axis.cursor), 0, 1, view.height), colors.text)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colors.accent if width < view.width - 1 else colors.border, 1.5))
            painter.drawRoundedRect(frame.adjusted(0.75, 0.75, -0.75, -0.75), 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointed = self._view.seconds(event.position().x()) - self._axis.start
        self._grip = pointed if 0 <= pointed <= self._axis.span else self._axis.span / 2
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._axis.scroll(self._view.seconds(event.position().x()) - self._grip - self._axis.start)

    def wheelEvent(self, event: QWheelEvent) -> None:
        steer(self._axis, event, (self._axis.start + self._axis.end) / 2)
