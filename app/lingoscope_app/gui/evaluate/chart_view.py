"""One of the engine's charts, whose bars and points lead to their clips."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from lingoscope.evaluation.charts.canvas import Box, Chart, Selection, fitted
from lingoscope_app.gui.evaluate.painting import PainterCanvas, window_palette
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.basics import tooltip


class ChartView(QWidget):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.spots: list[tuple[QRectF, str, Selection]] = []
        self._chart: Chart | None = None
        self._chosen: int | None = None
        self.setAccessibleName("Chart")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 150)

    def set_chart(self, chart: Chart) -> None:
        self._chart, self._chosen, self.spots = chart, None, []
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription(chart.caption)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._chart:
            return
        with QPainter(self) as painter:
            canvas, width = PainterCanvas(painter, window_palette()), self.width() - 4
            canvas.text((2, 9), fitted(self._chart.title, width, 13), canvas.palette.text, 13, bold=True)
            self._chart.draw(canvas, Box(2, 26, width, self.height() - 26))
            self.spots = canvas.spots
            if self._chosen is not None and self.hasFocus():
                painter.setPen(QPen(theme().colors.text, 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(self.spots[self._chosen][0], 3, 3)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self._spot_at(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if spot is None else Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip(self.accessibleDescription() if spot is None else self.spots[spot][1]))
        if spot is not None:
            QToolTip.showText(event.globalPosition().toPoint(), self.toolTip(), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (spot := self._spot_at(event.position())) is not None:
            self._pick(spot)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self.spots:
            self._pick(0 if self._chosen is None else (self._chosen + step) % len(self.spots))
        else:
            super().keyPressEvent(event)

    def _pick(self, spot: int) -> None:
        self._chosen = spot
        self.picked.emit(self.spots[spot][2])
        self.update()

    def _spot_at(self, point: QPointF) -> int | None:
        under = [number for number, (box, _, _) in enumerate(self.spots) if box.contains(point)]
        return min(
            under, key=lambda number: (self.spots[number][0].center() - point).manhattanLength(), default=None
        )
