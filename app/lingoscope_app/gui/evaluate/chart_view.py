"""One of the engine's plots, whose bars and points lead to their clips."""

import html
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QToolTip, QWidget

from lingoscope.evaluation.charts import Mark, Plot
from lingoscope.evaluation.heatmap import ChartColors
from lingoscope.tables import printable
from lingoscope_app.gui.theme import font, theme
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, tooltip
from lingoscope_app.gui.widgets.plot import ThemedPlot

_DARK_SERIES = ("#8d9bff", "#f5904e", "#3cc9b8", "#e57fce", "#d6c64a", "#9aa3b5")
_DOT_REACH = 8


def chart_colors() -> ChartColors:
    colors = theme().colors
    surface, grid, text, muted = (c.name() for c in (colors.surface, colors.grid, colors.text, colors.muted))
    return ChartColors(surface, grid, text, muted, _DARK_SERIES if theme().dark else ChartColors.series)


def legend_html(names: Sequence[str]) -> str:
    keys = (
        f'<span style="color: {chart_colors().model(number)}">■</span>&nbsp;{html.escape(printable(name))}'
        for number, name in enumerate(names)
    )
    return " &nbsp; ".join(keys)


class ChartView(QWidget):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[Mark] = []
        self._plot: Plot | None = None
        self._chosen: int | None = None
        self._title = ElidedLabel(role="heading")
        self._canvas: ThemedPlot | None = None
        self._body = column(self._title, spacing=2)
        self._body.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(self._body)
        self.setAccessibleName("Chart")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 150)
        theme().changed.connect(self._draw)

    def set_plot(self, plot: Plot) -> None:
        self._plot, self._chosen, self.marks = plot, None, [*plot.dots, *plot.bars]
        self._title.setText(printable(plot.title))
        self.setAccessibleName(plot.title)
        self.setAccessibleDescription(plot.caption)
        self._draw()

    def box_of(self, mark: Mark) -> QRectF:
        """Where a click picks it. For a bar that is its whole column, so that a low one can be hit."""
        assert self._plot and self._canvas
        view, corner = self._canvas.getViewBox(), QPointF(self._canvas.pos())
        if self._plot.bars:
            box: QRectF = view.mapViewToScene(QRectF(mark.x - mark.size / 2, 0, mark.size, 1)).boundingRect()
            return box.translated(corner).adjusted(-1, 0, 1, 0)
        centre = view.mapViewToScene(QPointF(mark.x, mark.y)) + corner
        return QRectF(centre, centre).adjusted(-_DOT_REACH, -_DOT_REACH, _DOT_REACH, _DOT_REACH)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        mark = self._mark_at(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if mark is None else Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip(self.accessibleDescription() if mark is None else self.marks[mark].tip))
        if mark is not None:
            QToolTip.showText(event.globalPosition().toPoint(), self.toolTip(), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (mark := self._mark_at(event.position())) is not None:
            self._pick(mark)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self.marks:
            self._pick(0 if self._chosen is None else (self._chosen + step) % len(self.marks))
        else:
            super().keyPressEvent(event)

    def _pick(self, mark: int) -> None:
        self._chosen = mark
        self._draw()
        self.picked.emit(self.marks[mark].group)

    def _mark_at(self, point: QPointF) -> int | None:
        boxes = {n: box for n, box in enumerate(map(self.box_of, self.marks)) if box.contains(point)}
        return min(boxes, key=lambda n: (boxes[n].center() - point).manhattanLength(), default=None)

    def _draw(self) -> None:
        """Only while it is seen, since making and filling a plot takes a while."""
        if not (self._plot and self.isVisible()):
            return
        if self._canvas is None:
            self._canvas = ThemedPlot("")
            self._canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self._body.addWidget(self._canvas, 1)
        plot, canvas, colors = self._plot, self._canvas, chart_colors()
        canvas.clear()
        across = (0, 1) if plot.bars else (-0.1, 1.12)  # a tick's text is dropped if it juts out
        canvas.setRange(xRange=across, yRange=(-0.08, 1.05), padding=0)
        canvas.set_axis_labels(plot.x_title, plot.y_title)
        canvas.showGrid(x=plot.diagonal, y=True)
        for side, ticks in (("bottom", plot.x_ticks), ("left", plot.y_ticks)):
            canvas.getAxis(side).setTicks([list(ticks.items())])
        canvas.getAxis("bottom").setHeight(52 if plot.bars else 40)
        if plot.diagonal:
            canvas.line((0, 1), (0, 1), theme().colors.muted, width=1, dashed=True)
        for model, points in plot.lines.items():
            canvas.line(points[:, 0], points[:, 1], pg.mkColor(colors.model(model)), width=1.8)
        if self.marks:
            models, x, y, sizes, _ = zip(*self.marks, strict=True)
            brushes = [pg.mkBrush(colors.model(model)) for model in models]
            pens = [pg.mkPen(None)] * len(models)
            if self._chosen is not None:
                pens[self._chosen] = pg.mkPen(colors.text, width=2)
            canvas.addItem(
                pg.BarGraphItem(
                    x=x, height=[max(v, 0.01) for v in y], width=sizes, brushes=brushes, pens=pens
                )
                if plot.bars
                else pg.ScatterPlotItem(x=x, y=y, size=list(sizes), brush=brushes, pen=pens, antialias=True)
            )
        if plot.why_empty:
            canvas.addItem(note := pg.TextItem(plot.why_empty, colors.text, anchor=(0.5, 0.5)))
            note.setFont(font(12))
            note.setPos(0.5, 0.62)
