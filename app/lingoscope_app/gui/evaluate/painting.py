"""The engine's charts on a QPainter: on screen, or into a PNG."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QImageWriter, QPainter, QPen

from lingoscope.evaluation.charts.canvas import Anchor, Box, Chart, Palette, Point, Selection
from lingoscope.tables import printable
from lingoscope_app.gui.theme import font, theme

_DARK_SERIES = ("#8d9bff", "#f5904e", "#3cc9b8", "#e57fce", "#d6c64a", "#9aa3b5")
_PNG_SCALE = 2
_LARGEST_PNG_SIDE = 12000


class PainterCanvas:
    """`spots` gathers the parts that lead to clips."""

    def __init__(self, painter: QPainter, palette: Palette) -> None:
        self.palette = palette
        self.spots: list[tuple[QRectF, str, Selection]] = []
        self._painter = painter
        self._fonts: dict[tuple[int, bool], tuple[QFont, QFontMetricsF]] = {}
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def boxes(self, boxes: Sequence[Box], color: str, radius: float = 0) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(color))
        if radius:
            for box in boxes:
                self._painter.drawRoundedRect(QRectF(*box), radius, radius)
        elif boxes:
            self._painter.drawRects([QRectF(*box) for box in boxes])

    def line(self, points: Sequence[Point], color: str, width: float = 1, dashed: bool = False) -> None:
        self._painter.setPen(
            QPen(QColor(color), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        )
        self._painter.drawPolyline([QPointF(*point) for point in points])

    def text(
        self,
        at: Point,
        text: str,
        color: str,
        size: int = 11,
        anchor: Anchor = "start",
        bold: bool = False,
        angle: int = 0,
    ) -> None:
        if (size, bold) not in self._fonts:
            typeface = font(max(size, 1), 600 if bold else 400)
            self._fonts[size, bold] = typeface, QFontMetricsF(typeface)
        painter, (typeface, metrics), text = self._painter, self._fonts[size, bold], printable(text)
        shift = {"start": 0, "middle": 0.5, "end": 1}[anchor] * metrics.horizontalAdvance(text)
        painter.setFont(typeface)
        painter.setPen(QColor(color))
        if angle:
            painter.save()
            painter.translate(*at)
            painter.rotate(angle)
            painter.drawText(QPointF(-shift, 0.36 * size), text)
            painter.restore()
        else:
            painter.drawText(QPointF(at[0] - shift, at[1] + 0.36 * size), text)

    def spot(self, box: Box, tip: str, selection: Selection | None = None) -> None:
        if selection:
            self.spots.append((QRectF(*box), tip, selection))


def window_palette() -> Palette:
    colors, series = theme().colors, _DARK_SERIES if theme().dark else Palette().series
    named = (colors.surface, colors.grid, colors.text, colors.muted)
    surface, grid, text, muted = (color.name() for color in named)
    return Palette(surface, grid, text, muted, series[0], series[1], series)


def png(chart: Chart) -> bytes:
    """Always on white, whatever the theme. Safe on any thread."""
    scale = min(_PNG_SCALE, _LARGEST_PNG_SIDE / max(chart.size))
    image = QImage(QSize(*chart.size) * scale, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        chart.draw_whole(PainterCanvas(painter, Palette()))
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
