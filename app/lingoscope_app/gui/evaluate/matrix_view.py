"""Confusion matrices that scroll under their names, zoom, and can be walked with the keys."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from lingoscope.evaluation.charts.canvas import Box
from lingoscope.evaluation.charts.heatmap import (
    LARGEST_CELL,
    READABLE_CELL,
    Heatmap,
    draw_titles,
    side_by_side,
)
from lingoscope.evaluation.matrix import Cell, Matrix
from lingoscope_app.gui.evaluate.painting import PainterCanvas, window_palette
from lingoscope_app.gui.theme import faded, theme

Place = tuple[int, Cell]
"""Which of the matrices, and which cell of it."""

_SMALLEST_FITTED_CELL = 15
_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
_SCROLL_BAR = 10


class MatrixView(QAbstractScrollArea):
    """At first all of it is shown if that leaves the numbers readable, and otherwise it scrolls."""

    picked = Signal(object, object)
    pointed = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.matrices: Sequence[Matrix] = ()
        self.heatmaps: list[Heatmap] = []
        self.percent = False
        self.chosen: Place | None = None
        self._pointed: Place | None = None
        self._zoom: float | None = None
        self._whole: list[Heatmap] = []
        self._cells: QPixmap | None = None
        theme().changed.connect(self._follow_scroll)

    def set_matrices(self, matrices: Sequence[Matrix]) -> None:
        """The view stays where it is if the rows are the same."""
        if not (matrices and self.matrices and matrices[0].rows == self.matrices[0].rows):
            self._zoom = None
            self._scroll_to((0, 0))
        self.matrices, self.chosen, self._pointed = matrices, None, None
        self._lay_out()

    def set_percent(self, percent: bool) -> None:
        self.percent = percent
        self._follow_scroll()

    def choose(self, place: Place | None) -> None:
        self.chosen = place
        if place and not (heatmap := self.heatmaps[place[0]]).shows(place[1]):
            (row, column), (rows, columns) = place[1], heatmap.shown
            self._scroll_to((row - rows // 2, column - columns // 2))
        self.setAccessibleDescription(self._describe(place))
        self.pointed.emit(self._describe(place))
        self.viewport().update()

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        """A factor of 0 shows the whole matrix. The cell at `around`, else the chosen one, stays in view."""
        if not self.heatmaps:
            return
        before = self.heatmaps[0]
        place = (self._place_at(around) if around else self.chosen) or (0, before.first)
        self._zoom = min(before.side * factor, LARGEST_CELL)
        self._lay_out()
        (row, column), scale = place[1], before.side / self.heatmaps[0].side
        self._scroll_to(
            (round(row - (row - before.first[0]) * scale), round(column - (column - before.first[1]) * scale))
        )

    def toggle_overview(self) -> None:
        if self.heatmaps:
            self.zoom(
                READABLE_CELL / self.heatmaps[0].side if self.heatmaps[0].side < _SMALLEST_FITTED_CELL else 0
            )

    def centre_of(self, place: Place) -> QPointF:
        return QRectF(*self.heatmaps[place[0]].cell_box(place[1])).center()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, marked = theme().colors, self._pointed or self.chosen
        self._cells = self._cells or self._draw_cells()
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._cells)
            canvas = PainterCanvas(painter, window_palette())
            for heatmap in self.heatmaps:
                cell = marked[1] if marked and heatmap.shows(marked[1]) else None
                heatmap.draw_names(canvas, cell)
                if cell and len(heatmap.matrix.columns) > 5:
                    body, box = heatmap.body, heatmap.cell_box(cell)
                    for band in (
                        (body.x, box.y, body.width, box.height),
                        (box.x, body.y, box.width, body.height),
                    ):
                        painter.fillRect(
                            QRectF(*band), faded(colors.text, 0.05 if heatmap.side > 9 else 0.14)
                        )
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for place, pen in ((self._pointed, QPen(colors.muted, 1)), (self.chosen, QPen(colors.text, 2))):
                if place and self.heatmaps[place[0]].shows(place[1]):
                    painter.setPen(pen)
                    painter.drawRoundedRect(QRectF(*self.heatmaps[place[0]].cell_box(place[1], -0.5)), 2, 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._follow_scroll()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point(None)
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self._place_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (place := self._place_at(event.position())):
            self._pick(place)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.25 ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)
        self._point(self._place_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if not step or not self.matrices:
            super().keyPressEvent(event)
            return
        rows, columns = self.matrices[0].counts.shape
        part, (row, column) = self.chosen or (len(self.matrices) - 1, (-step[0], -step[1]))
        part, column = divmod(
            int(np.clip(part * columns + column + step[1], 0, len(self.matrices) * columns - 1)), columns
        )
        self._pointed = None
        self._pick((part, (int(np.clip(row + step[0], 0, rows - 1)), column)))

    def _pick(self, place: Place) -> None:
        self.choose(place)
        self.picked.emit(self.matrices[place[0]], place[1])

    def _point(self, place: Place | None) -> None:
        if place != self._pointed:
            self._pointed = place
            self.viewport().setCursor(
                Qt.CursorShape.PointingHandCursor if place else Qt.CursorShape.ArrowCursor
            )
            self.pointed.emit(self._describe(place or self.chosen))
            self.viewport().update()

    def _describe(self, place: Place | None) -> str:
        return self.matrices[place[0]].describe(place[1]) if place else ""

    def _place_at(self, point: QPointF) -> Place | None:
        cells = (heatmap.cell_at(point.x(), point.y()) for heatmap in self.heatmaps)
        return next(((part, cell) for part, cell in enumerate(cells) if cell), None)

    def _scroll_to(self, first: Cell) -> None:
        self.verticalScrollBar().setValue(first[0])
        self.horizontalScrollBar().setValue(first[1])

    def _lay_out(self) -> None:
        # Room is always left for the scroll bars, so that their coming and going changes nothing.
        box = Box(_SCROLL_BAR, 6, self.width() - 2 * _SCROLL_BAR, self.height() - 6 - _SCROLL_BAR)
        self._whole, hidden = [], (0, 0)
        if self.matrices:
            boxes = side_by_side(len(self.matrices), box)
            fit = Heatmap.fitting(self.matrices[0], boxes[0]).side
            default = fit if fit >= _SMALLEST_FITTED_CELL else READABLE_CELL
            side = default if self._zoom is None else max(self._zoom, fit)
            self._whole = [
                Heatmap(matrix, place, side) for matrix, place in zip(self.matrices, boxes, strict=True)
            ]
            (rows, columns), shown = self.matrices[0].counts.shape, self._whole[0].shown
            hidden = rows - shown[0], columns - shown[1]
            self.verticalScrollBar().setPageStep(shown[0])
            self.horizontalScrollBar().setPageStep(shown[1])
        self.verticalScrollBar().setMaximum(hidden[0])
        self.horizontalScrollBar().setMaximum(hidden[1])
        self._follow_scroll()

    def _follow_scroll(self) -> None:
        first = self.verticalScrollBar().value(), self.horizontalScrollBar().value()
        self.heatmaps, self._cells = [replace(heatmap, first=first) for heatmap in self._whole], None
        self.viewport().update()

    def _draw_cells(self) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(theme().colors.surface)
        with QPainter(picture) as painter:
            canvas = PainterCanvas(painter, window_palette())
            draw_titles(canvas, self.heatmaps)
            for heatmap in self.heatmaps:
                heatmap.draw_cells(canvas, self.percent)
        return picture
