"""Confusion matrices that scroll under their names, zoom, and can be walked with the keys."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from lingoscope.evaluation.heatmap import SMALLEST_NUMBERED_CELL, Heatmap
from lingoscope.evaluation.matrix import Cell, Matrix
from lingoscope_app.gui.evaluate.matrix_plot import MatrixPlot
from lingoscope_app.gui.theme import theme

Place = tuple[int, Cell]
"""Which of the matrices, and which cell of it."""

_READABLE_CELL, _LARGEST_CELL = 20, 128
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
        self.plots: list[MatrixPlot] = []
        self.percent = False
        self.chosen: Place | None = None
        self._pointed: Place | None = None
        self._zoom: float | None = None
        self._all_plots: list[MatrixPlot] = []
        self._canvas = pg.GraphicsView(self.viewport())
        self._canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        theme().changed.connect(self._lay_out)

    @property
    def heatmap(self) -> Heatmap:
        return Heatmap(self.matrices, self.percent)

    def set_matrices(self, matrices: Sequence[Matrix]) -> None:
        """The view stays where it is if the rows are the same."""
        if not (matrices and self.matrices and matrices[0].rows == self.matrices[0].rows):
            self._zoom = None
            self._scroll_to((0, 0))
        self.matrices, self.chosen, self._pointed = matrices, None, None
        self._lay_out()

    def set_percent(self, percent: bool) -> None:
        self.percent = percent
        self._redraw()

    def choose(self, place: Place | None) -> None:
        self.chosen = place
        if place and not (plot := self.plots[place[0]]).shows(place[1]):
            (row, column), (rows, columns) = place[1], plot.shown
            self._scroll_to((row - rows // 2, column - columns // 2))
        self.setAccessibleDescription(self._describe(place))
        self.pointed.emit(self._describe(place))
        self._redraw()

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        """A factor of 0 shows the whole matrix. The cell at `around`, else the chosen one, stays in view."""
        if not self.plots:
            return
        first, side = self.plots[0].first, self.plots[0].side
        place = (self._place_at(around) if around else self.chosen) or (0, first)
        self._zoom = min(side * factor, _LARGEST_CELL)
        self._lay_out()
        (row, column), scale = place[1], side / self.plots[0].side
        self._scroll_to((round(row - (row - first[0]) * scale), round(column - (column - first[1]) * scale)))
        if not around:
            self.choose(self.chosen)

    def toggle_overview(self) -> None:
        if self.plots:
            self.zoom(
                _READABLE_CELL / self.plots[0].side if self.plots[0].side < SMALLEST_NUMBERED_CELL else 0
            )

    def centre_of(self, place: Place) -> QPointF:
        return self.plots[place[0]].cell_box(place[1]).center()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._redraw()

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
            self._redraw()

    def _describe(self, place: Place | None) -> str:
        return self.matrices[place[0]].describe(place[1]) if place else ""

    def _place_at(self, point: QPointF) -> Place | None:
        cells = (plot.cell_at(point) for plot in self.plots)
        return next(((part, cell) for part, cell in enumerate(cells) if cell), None)

    def _scroll_to(self, first: Cell) -> None:
        self.verticalScrollBar().setValue(first[0])
        self.horizontalScrollBar().setValue(first[1])

    def _lay_out(self) -> None:
        self._canvas.setGeometry(self.rect())
        self._canvas.setBackground(theme().colors.surface)
        count, hidden = len(self.matrices), (0, 0)
        while len(self._all_plots) < count:
            self._all_plots.append(MatrixPlot(self._canvas.scene()))
        for number, plot in enumerate(self._all_plots):
            plot.set_shown(number < count)
        self.plots = self._all_plots[:count]
        # Room is always left for the scroll bars, so that their coming and going changes nothing.
        width, height = (self.width() - _SCROLL_BAR) / max(count, 1), self.height() - 6 - _SCROLL_BAR
        for number, (plot, heading) in enumerate(zip(self.plots, self.heatmap.headings, strict=True)):
            room = QRectF(_SCROLL_BAR + number * width, 6, width - _SCROLL_BAR, height)
            plot.set_matrix(self.matrices[number], heading, room)
            fit = plot.fitting_side()
            default = fit if fit >= SMALLEST_NUMBERED_CELL else _READABLE_CELL
            plot.lay_out(default if self._zoom is None else max(self._zoom, fit))
            hidden = len(plot.matrix.rows) - plot.shown[0], len(plot.matrix.columns) - plot.shown[1]
            self.verticalScrollBar().setPageStep(plot.shown[0])
            self.horizontalScrollBar().setPageStep(plot.shown[1])
        self.verticalScrollBar().setMaximum(hidden[0])
        self.horizontalScrollBar().setMaximum(hidden[1])
        self._redraw()

    def _redraw(self) -> None:
        colors, marked = theme().colors, self._pointed or self.chosen
        outlined = ((self._pointed, QPen(colors.muted, 1)), (self.chosen, QPen(colors.text, 2)))
        for part, plot in enumerate(self.plots):
            plot.scroll_to((self.verticalScrollBar().value(), self.horizontalScrollBar().value()))
            plot.percent, plot.marked = self.percent, marked[1] if marked else None
            plot.outlines = [(place[1], pen) for place, pen in outlined if place and place[0] == part]
        self._canvas.viewport().update()
