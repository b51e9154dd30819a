"""The lanes' graphics items. They take seconds and the view box's y, reduced to the screen's resolution."""

import html
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.languages import UNDETERMINED
from lingoscope_app.gui.theme import faded, font, mixed, theme

CLEAR = QColor(0, 0, 0, 0)
_COVERAGES = 16  # steps of a pixel's coverage at a band's edge
_COVERED = np.linspace(0, 1, _COVERAGES + 1)[:, None]
_NARROWEST_ROUNDED = 6


class Grid(NamedTuple):
    """What data is reduced to: `width` by `height` points, of `ratio` pixels each, from `start` to `end`."""

    start: float
    end: float
    width: float
    height: float
    ratio: float

    @property
    def columns(self) -> int:
        return max(round(self.width * self.ratio), 1)

    @property
    def column_seconds(self) -> float:
        return (self.end - self.start) / self.columns

    @property
    def point_seconds(self) -> float:
        return (self.end - self.start) / self.width

    @property
    def times(self) -> Floats:
        """The middle of each column of pixels."""
        return self.start + (np.arange(self.columns) + 0.5) * self.column_seconds


class Cells(pg.ImageItem):
    """An image whose first row is at the bottom."""

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")
        self.smooth = False
        self._rgba: Array = np.zeros((1, 4))

    def fill(self, grid: Grid, indices: Array, colors: Sequence[QColor], bottom: float, top: float) -> None:
        """Across the view: (rows, columns) indices of `colors`."""
        self.place(grid, indices, np.array([color.getRgb() for color in colors]), bottom, top)

    def place(self, grid: Grid, indices: Array, rgba: Array, bottom: float, top: float) -> None:
        """The same with a table of colours (..., 4)."""
        self._rgba = rgba.reshape(-1, 4).astype(np.uint32)
        self.setImage(indices, autoLevels=False)
        self.setRect(grid.start, bottom, grid.end - grid.start, top - bottom)

    def render(self) -> None:
        self.qimage = self._pixels(premultiplied=True)  # which Qt draws fastest
        self._renderRequired = self._unrenderable = False

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        if widget:
            super().paint(painter, option, widget)
        else:  # clear pixels keep their colour, or PDF viewers blend black into the edges
            painter.drawImage(self.boundingRect(), self._pixels(premultiplied=False))

    def _pixels(self, *, premultiplied: bool) -> Any:
        alpha, formats = self._rgba[:, 3], QImage.Format
        red, green, blue = self._rgba.T[:3] * alpha // 255 if premultiplied else self._rgba.T[:3]
        pixels = (alpha << 24 | red << 16 | green << 8 | blue).take(self.image)
        form = formats.Format_ARGB32_Premultiplied if premultiplied else formats.Format_ARGB32
        return pg.functions.ndarray_to_qimage(pixels, form)


class Band(Cells):
    """A filled area, made as an image: Qt fills a jagged path, as of FillBetweenItem, far too slowly."""

    def between(
        self,
        grid: Grid,
        area: tuple[float, float],
        low: Floats | float,
        high: Floats,
        colors: Sequence[QColor],
        choice: Ints | int = 0,
    ) -> None:
        """Fill each column from `low` to `high`, where 0 and 1 are the bottom and top of `area`.

        `choice` is each column's index of `colors`.
        """
        points = abs(self.parentItem().transform().m22()) * (area[1] - area[0])
        rows = min(max(round(points * grid.ratio), 1), 2000)
        floors = np.arange(rows, dtype=np.int16)[:, None] * _COVERAGES

        def below(level: Floats | float) -> Array:
            height = (np.fmin(np.fmax(level, 0), 1) * (rows * _COVERAGES)).astype(np.int16)
            covered: Array = (height - floors).clip(np.int16(0), np.int16(_COVERAGES))
            return covered

        rgba = np.array([color.getRgb() for color in colors])[:, None].repeat(_COVERAGES + 1, axis=1)
        rgba[..., 3:] = rgba[..., 3:] * _COVERED
        indices = np.abs(below(high) - below(low)) + np.asarray(choice * (_COVERAGES + 1), np.int16)
        self.place(grid, indices, rgba, *area)


class Curve(pg.PlotCurveItem):
    def __init__(self) -> None:
        super().__init__(antialias=True, connect="finite")

    def through(self, times: Floats, values: Floats, color: QColor, width: float) -> None:
        """A line that is broken where `values` is NaN."""
        scale = _work_in_points(self)
        x, y = times * scale.m11() + scale.dx(), values * scale.m22() + scale.dy()
        level = np.diff(np.round(y, 1)) == 0
        needed = ~np.r_[False, level[1:] & level[:-1], False]
        self.setData(x[needed], y[needed], pen=QPen(color, width * theme().zoom))

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        # On screen, Qt strokes separate lines many times faster than one wide path.
        self.opts["segmentedLineMode"] = "on" if widget else "off"
        super().paint(painter, option, widget)

    def boundingRect(self) -> QRectF:
        box = self.getViewBox()
        return QRectF(box.rect()) if box else QRectF()


class Tag(pg.TextItem):
    """A line of text on a rounded ground."""

    def __init__(self) -> None:
        super().__init__(anchor=(0.5, 0.5))
        self._markup, self._ground = "", CLEAR
        self.textItem.document().setDocumentMargin(2)

    def say(self, text: str, ink: QColor, ground: QColor = CLEAR, dot: QColor | None = None) -> None:
        mark = f'<span style="color:{dot.name()}">●</span> ' if dot else ""
        style = f"color:{ink.name()}; font-size:{font(11).pixelSize()}px; font-weight:{600 if dot else 400}"
        markup = f'<span style="white-space:pre; {style}"> {mark}{html.escape(text)} </span>'
        self._ground = ground
        if markup != self._markup:
            self._markup = markup
            self.setFont(font(11))
            self.setHtml(markup)
        self.updateTransform()

    def paint(self, painter: QPainter, *more: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._ground)
        painter.drawRoundedRect(self.boundingRect(), 5, 5)


class Block(NamedTuple):
    """A stretch of time. `fill` is a language, or a colour.

    `short` stands in for a `text` that does not fit, and `detail` is a second line where there is room.
    A `tentative` block is pale and dashed, a `chosen` one is outlined, and a `plain` one is square, with
    small text in its middle.
    """

    start: float
    end: float
    bottom: float
    top: float
    fill: str | QColor
    text: str = ""
    short: str = ""
    detail: str = ""
    tentative: bool = False
    chosen: bool = False
    plain: bool = False


class Blocks(pg.GraphicsObject):
    """Labelled stretches, which pyqtgraph lacks. Give it no more of them than there are columns."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.blocks: list[Block] = []
        self._scale, self._bounds = QTransform(), QRectF()

    def set_blocks(self, grid: Grid, blocks: Iterable[Block]) -> None:
        self.prepareGeometryChange()
        self.blocks, self._scale = list(blocks), _work_in_points(self)
        self._bounds = QRectF(0, 0, grid.width, grid.height)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *more: Any) -> None:
        exposed, scale = more[0].exposedRect, self._scale
        across, left_of, down, top_of = scale.m11(), scale.dx(), scale.m22(), scale.dy()
        reach = self._bounds.width() + 8
        inks: dict[object, QColor] = {}
        for block in self.blocks:
            left, right = max(block.start * across + left_of, -8), min(block.end * across + left_of, reach)
            if right + 1 < exposed.left() or left > exposed.right():
                continue
            top, height = block.top * down + top_of, (block.bottom - block.top) * down
            rect = QRectF(left, top, max(right - left, 1), max(height, 1))
            color = block.fill
            if isinstance(color, str):
                color = inks.get(color) or inks.setdefault(color, theme().language_color(color))
            fill = mixed(theme().colors.surface, color, 0.35) if block.tentative else color
            if block.plain or rect.width() < _NARROWEST_ROUNDED:
                painter.fillRect(rect, fill)
            else:
                _draw_rounded(painter, rect, block, color, fill)
            if block.text:
                dim = block.tentative or block.fill == UNDETERMINED or fill.alpha() < 255
                painter.setPen(theme().colors.text if dim else theme().ink_on(fill))
                _draw_words(painter, rect & self._bounds, block)


def _draw_rounded(painter: QPainter, rect: QRectF, block: Block, color: QColor, fill: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    dashed = Qt.PenStyle.DashLine
    painter.setPen(QPen(faded(color, 0.9), 1, dashed) if block.tentative else Qt.PenStyle.NoPen)
    painter.setBrush(theme().language_brush(UNDETERMINED) if block.fill == UNDETERMINED else fill)
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    if block.chosen:
        painter.setPen(QPen(theme().colors.text, 2, dashed if block.tentative else Qt.PenStyle.SolidLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), 4, 4)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _draw_words(painter: QPainter, rect: QRectF, block: Block) -> None:
    room = rect.adjusted(1.5, 0, -1.5, 0) if block.plain else rect.adjusted(7, 0, -3, 0)
    if room.width() < (4 if block.plain else 14):
        return
    painter.setFont(font(10, 500) if block.plain else font(12, 400 if block.tentative else 600))
    fits = painter.fontMetrics().horizontalAdvance(block.text) <= room.width()
    text, line = block.text if fits else block.short, painter.fontMetrics().height()
    if block.plain:
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter, text)
        return
    shift = 0.55 * line if block.detail and room.height() > 2.4 * line else 0
    _draw_elided(painter, room.translated(0, -shift), text or block.text)
    if shift:
        painter.setFont(font(11))
        _draw_elided(painter, room.translated(0, shift), block.detail)


def _draw_elided(painter: QPainter, room: QRectF, text: str) -> None:
    line = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
    if len(line) > 2 or line == text:
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, line)


def _work_in_points(item: Any) -> QTransform:
    """Undo the view box's scale for an item with pens or text, and return that scale."""
    scale: QTransform = item.parentItem().transform()
    item.setTransform(scale.inverted()[0])
    return scale
