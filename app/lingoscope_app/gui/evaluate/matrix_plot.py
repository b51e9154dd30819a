"""One confusion matrix as pyqtgraph items: an image, its numbers, and the names on two axes."""

from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from lingoscope.evaluation.heatmap import SMALLEST_NUMBERED_CELL, cell_colors, cell_labels
from lingoscope.evaluation.matrix import Cell, Matrix
from lingoscope.tables import printable
from lingoscope_app.gui.evaluate.chart_view import chart_colors
from lingoscope_app.gui.theme import faded, font, theme

_SMALLEST_NAMED_CELL = 10
_LONGEST_NAME = 112
_AXIS_TITLE = 20
_HEADING = 24
_SLANT = 0.71
_CENTRED = Qt.AlignmentFlag.AlignCenter


class MatrixPlot(pg.ViewBox):
    """Shows as many square cells of `side` pixels as its `room` holds. A cell is a unit of the view."""

    def __init__(self, scene: Any) -> None:
        super().__init__(invertY=True, enableMouse=False, enableMenu=False, defaultPadding=0)
        self.matrix: Matrix
        self.heading, self.percent, self.side = "", False, 1.0
        self.first: Cell = (0, 0)
        self.shown: Cell = (0, 0)
        self.marked: Cell | None = None
        """The cell whose row and column stand out."""
        self.outlines: list[tuple[Cell, QPen]] = []
        self.name_width, self.slanted = 0.0, False
        self._room, self._longest_name = QRectF(), 0.0
        self._image = pg.ImageItem(axisOrder="row-major")
        self.disableAutoRange()
        self.addItem(self._image)
        self.addItem(_CellMarks(self))
        scene.addItem(self)
        self._axes = _Names(self, 0), _Names(self, 1)

    def set_shown(self, shown: bool) -> None:
        for item in (self, *self._axes):
            item.setVisible(shown)

    def set_matrix(self, matrix: Matrix, heading: str, room: QRectF) -> None:
        self.matrix, self.heading, self._room = matrix, heading, room
        self._longest_name = max(map(QFontMetricsF(font(12)).horizontalAdvance, matrix.names)) + 1

    def fitting_side(self) -> float:
        """The largest cells at which all of the matrix is seen."""
        sides = (*range(128, 5, -1), *np.arange(5, 0, -0.125))
        return float(next((s for s in sides if self._cells_in_room(s) == self.matrix.counts.shape), 0.125))

    def lay_out(self, side: float) -> None:
        """The cells sit in the middle of any spare room."""
        self.side, self.shown, room = side, self._cells_in_room(side), self._room
        self.name_width, self.slanted, (left, top, right) = self._margins(side)
        height, width = (count * side for count in self.shown)
        x = round(room.left() + left + max(room.width() - left - right - width, 0) / 2)
        y = round(room.top() + top + max(room.height() - top - height, 0) / 3)
        self.setGeometry(QRectF(x, y, width, height))
        self._axes[0].setGeometry(QRectF(x - left, y, left, height))
        self._axes[1].setGeometry(QRectF(x, y - top, width, top))
        faintest = 0.08 if side >= _SMALLEST_NAMED_CELL else 0.25
        pixels = cell_colors(self.matrix, chart_colors(), faintest).round().astype(np.uint8)
        self._image.setImage(pixels, autoLevels=False)

    def scroll_to(self, first: Cell) -> None:
        self.first = first
        self.setRange(QRectF(first[1], first[0], self.shown[1], self.shown[0]), padding=0)

    def shows(self, cell: Cell) -> bool:
        return all(0 <= cell[axis] - self.first[axis] < self.shown[axis] for axis in (0, 1))

    def cell_at(self, point: QPointF) -> Cell | None:
        place = self.mapSceneToView(point)
        cell = int(place.y() // 1), int(place.x() // 1)
        return cell if self.shows(cell) else None

    def cell_box(self, cell: Cell) -> QRectF:
        """In the scene's pixels."""
        corner = QPointF(cell[1] - self.first[1], cell[0] - self.first[0]) * self.side + self.pos()
        return QRectF(corner.x(), corner.y(), self.side, self.side)

    def _margins(self, side: float) -> tuple[float, bool, tuple[float, float, float]]:
        """The width for a name, whether the columns' names slant, and the room left, above and right."""
        name = min(self._longest_name * _name_size(side) / 12, _LONGEST_NAME, max(self._room.width() / 4, 30))
        slanted = name > side - 4 and side >= _SMALLEST_NAMED_CELL
        slant = _SLANT * name * slanted
        top = _AXIS_TITLE + 18 + slant + _HEADING * bool(self.heading)
        return name, slanted, (_AXIS_TITLE + name + 8, top, max(0.9 * slant - side / 2, 2))

    def _cells_in_room(self, side: float) -> Cell:
        (left, top, right), (rows, columns) = self._margins(side)[2], self.matrix.counts.shape
        height, width = self._room.height() - top, self._room.width() - left - right
        return min(max(int(height / side), 1), rows), min(max(int(width / side), 1), columns)


class _CellMarks(pg.GraphicsObject):
    """The gaps between cells, their numbers, and the marks on the chosen one."""

    def __init__(self, plot: MatrixPlot) -> None:
        super().__init__()
        self._plot = plot

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e4, 1e4)

    def paint(self, painter: QPainter, *_: object) -> None:
        plot, colors = self._plot, theme().colors
        painter.setWorldTransform(self.sceneTransform().inverted()[0], combine=True)
        (top, left), (rows, columns) = plot.first, plot.shown
        body = plot.cell_box(plot.first) | plot.cell_box((top + rows - 1, left + columns - 1))
        if plot.side >= _SMALLEST_NAMED_CELL:
            painter.setPen(QPen(colors.surface, 1))
            across, down = QLineF(body.topLeft(), body.topRight()), QLineF(body.topLeft(), body.bottomLeft())
            painter.drawLines([across.translated(0, n * plot.side) for n in range(1, rows)])
            painter.drawLines([down.translated(n * plot.side, 0) for n in range(1, columns)])
        if plot.side >= SMALLEST_NUMBERED_CELL:
            cells = np.argwhere(plot.matrix.counts[top : top + rows, left : left + columns]) + plot.first
            typeface = cache(font)
            for label in cell_labels(plot.matrix, chart_colors(), plot.side, plot.percent, cells.tolist()):
                painter.setFont(typeface(label.size))
                painter.setPen(QColor(label.color))
                painter.drawText(plot.cell_box(label.cell), _CENTRED, label.text)
        if plot.marked and plot.shows(plot.marked) and len(plot.matrix.columns) > 5:
            box, tint = plot.cell_box(plot.marked), faded(colors.text, 0.05 if plot.side > 9 else 0.14)
            painter.fillRect(QRectF(body.left(), box.top(), body.width(), box.height()), tint)
            painter.fillRect(QRectF(box.left(), body.top(), box.width(), body.height()), tint)
        for cell, pen in plot.outlines:
            painter.setPen(pen)
            painter.drawRect(plot.cell_box(cell).adjusted(1, 1, -1, -1))


class _Names(pg.GraphicsWidget):
    """Of the rows (axis 0) or the columns: pyqtgraph's own axes can neither slant nor highlight a name."""

    def __init__(self, plot: MatrixPlot, axis: int) -> None:
        super().__init__()
        self._plot, self._axis = plot, axis
        plot.scene().addItem(self)

    def boundingRect(self) -> QRectF:
        box: QRectF = self.rect().adjusted(-_LONGEST_NAME, -_LONGEST_NAME, _LONGEST_NAME, _LONGEST_NAME)
        return box

    def paint(self, painter: QPainter, *_: object) -> None:
        plot, axis, colors, box = self._plot, self._axis, theme().colors, self.rect()
        for number in range(plot.shown[axis]):
            index, middle = plot.first[axis] + number, (number + 0.5) * plot.side
            marked = plot.marked is not None and plot.marked[axis] == index
            if marked or plot.side >= _SMALLEST_NAMED_CELL:
                painter.setFont(font(_name_size(plot.side)))
                known = index < len(plot.matrix.rows)
                painter.setPen(colors.accent if marked else colors.text if known else colors.muted)
                name = painter.fontMetrics().elidedText(
                    printable(plot.matrix.names[index]), Qt.TextElideMode.ElideRight, int(plot.name_width) + 2
                )
                if axis == 0:
                    _write(painter, name, box.right() - 7, middle, anchor=1)
                elif plot.slanted:
                    _write(painter, name, middle - 1, box.bottom() - 8, anchor=0, angle=-45)
                else:
                    _write(painter, name, middle, box.bottom() - 12)
        painter.setFont(font(11))
        painter.setPen(colors.muted)
        if axis == 0:
            _write(painter, "True label", 7, box.center().y(), angle=-90)
        else:
            _write(painter, "Guess", box.center().x(), 7 + _HEADING * bool(plot.heading))
            painter.setFont(font(12, 600))
            painter.setPen(colors.text)
            _write(painter, plot.heading, box.center().x(), _HEADING / 2)


def _name_size(side: float) -> int:
    return 12 if side >= 24 else 11 if side >= 14 or side < _SMALLEST_NAMED_CELL else 9


def _write(painter: QPainter, text: str, x: float, y: float, anchor: float = 0.5, angle: float = 0) -> None:
    """`anchor` is the share of the text that lies before the point."""
    painter.save()
    painter.translate(x, y)
    painter.rotate(angle)
    width = painter.fontMetrics().horizontalAdvance(text)
    painter.drawText(QPointF(-anchor * width, 0.36 * painter.font().pixelSize()), text)
    painter.restore()
