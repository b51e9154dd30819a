"""Painting whose cost depends on the pixels, not on the data."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from lingoscope.arrays import Array, Floats, Ints
from lingoscope_app.gui.lanes.lane import View
from lingoscope_app.gui.theme import faded, font, mixed, theme

_SHADES = 16  # of a pixel's coverage at a band's edge


def column_times(view: View) -> Floats:
    """The time at the middle of each column of pixels."""
    times: Floats = view.seconds((np.arange(view.pixels) + 0.5) * view.width / view.pixels)
    return times


def stretch_at(starts: Floats, ends: Floats, times: Floats) -> Ints:
    """The index of the stretch that holds each time, or -1. Stretches are in order."""
    if not len(starts):
        return np.full(len(times), -1)
    index = np.searchsorted(starts, times, side="right") - 1
    return np.where(times < ends[index], index, -1)


def indexed_image(indices: Array, table: Sequence[int]) -> QImage:
    """An image of (rows, columns) indices into a table of ARGB values."""
    data = np.ascontiguousarray(indices, np.uint8)
    image = QImage(data.data, data.shape[1], data.shape[0], data.shape[1], QImage.Format.Format_Indexed8)
    image.setColorTable(list(table))
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def draw_columns(painter: QPainter, rect: QRectF, indices: Array, colors: Sequence[QColor]) -> None:
    """Stretch (rows, columns) indices of `colors` over `rect`, with sharp edges."""
    painter.drawImage(rect, indexed_image(indices, [color.rgba() for color in colors]))


def draw_band(
    painter: QPainter,
    rect: QRectF,
    low: Floats | float,
    high: Floats,
    color: QColor | Sequence[QColor],
    shades: Ints | None = None,
) -> None:
    """Fill each column from `low` to `high`, where 0 is the bottom of `rect` and 1 its top.

    Given up to 15 colours, `shades` says which one each column has.
    """
    rows = min(max(round(rect.height() * painter.device().devicePixelRatio()), 1), 2000)
    tops = np.arange(rows, dtype=np.int16)[:, None] * _SHADES

    def above(level: Floats | float) -> Array:
        depth = ((1 - np.clip(np.nan_to_num(level), 0, 1)) * rows * _SHADES).astype(np.int16)
        covered: Array = np.clip(depth - tops, np.int16(0), np.int16(_SHADES)).astype(np.uint8)
        return covered

    indices = above(np.minimum(low, high) if np.ndim(low) else low) - above(np.maximum(low, high))
    if shades is not None:
        indices += (shades * (_SHADES + 1)).astype(np.uint8)
    table = [
        each.rgb() & 0xFFFFFF | each.alpha() * shade // _SHADES << 24
        for each in ([color] if isinstance(color, QColor) else color)
        for shade in range(_SHADES + 1)
    ]
    painter.drawImage(rect, indexed_image(indices, table))


def draw_curve(painter: QPainter, x: Floats, y: Floats, color: QColor, width: float = 1.8) -> None:
    """A line through points, broken where `y` is NaN."""
    flat = np.r_[False, np.abs(np.diff(np.round(y, 1), 2)) + np.abs(np.diff(np.round(y, 1))[1:]) == 0, False]
    x, y = (x[~flat], y[~flat]) if len(y) > 2 else (x, y)
    pieces = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(color, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.SquareCap))
    # Qt strokes separate lines many times faster than one long, wide line.
    painter.drawLines([QLineF(*piece) for piece in pieces[~np.isnan(pieces).any(axis=1)].tolist()])
    painter.restore()


def draw_block(painter: QPainter, rect: QRectF, language: str, text: str, faint: bool = False) -> None:
    """A rounded block in a language's colour, with as much of `text` as fits in its visible part."""
    colors, color = theme().colors, theme().language_color(language)
    width = painter.device().width() / painter.device().devicePixelRatio()
    rect = QRectF(rect)
    rect.setCoords(max(rect.left(), -8), rect.top(), min(rect.right(), width + 8), rect.bottom())
    fill = mixed(colors.surface, color, 0.35) if faint else color
    if rect.width() < 6:
        painter.fillRect(QRectF(rect.left(), rect.top(), max(rect.width(), 1), rect.height()), fill)
        return
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(faded(color, 0.9), 1, Qt.PenStyle.DashLine) if faint else Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    room = rect.intersected(QRectF(0, rect.top(), width, rect.height())).adjusted(7, 0, -3, 0)
    if room.width() > 18:
        painter.setFont(font(12, 600))
        painter.setPen(colors.text if faint else theme().ink_on(fill))
        line = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, line if len(line) > 1 or line == text else "")
    painter.restore()
