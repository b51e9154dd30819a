"""The lanes in view as a still figure with a legend, drawn by the same items as on screen."""

import math
import re
from collections.abc import Mapping

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from lingoscope.display.figure_size import POINTS_PER_INCH, FigureSize
from lingoscope.errors import UsageError
from lingoscope.languages import UNDETERMINED, display_name
from lingoscope.progress import Monitor
from lingoscope_app.gui.lanes.items import Grid
from lingoscope_app.gui.lanes.lane import Lane
from lingoscope_app.gui.lanes.plot import GUTTER, RIGHT_MARGIN
from lingoscope_app.gui.lanes.sound_lane import SoundLane
from lingoscope_app.gui.lanes.strips import RULER_HEIGHT, Ruler
from lingoscope_app.gui.lanes.tiles import Columns
from lingoscope_app.gui.theme import faded, font, theme
from lingoscope_app.gui.widgets.items import RIGHT, draw_text

_TITLE, _LEGEND_LINE, _MARGIN = 21, 19, 6
_NARROWEST, _LOWEST_PLOT = 360, 36
_SWATCH = 18


class Figure:
    """Call `prepare` off the window's thread, and then `image` or `vector` on it.

    `heights` are the plots' in the window. Fixed lanes keep theirs, and the others share the rest.
    """

    def __init__(self, ruler: Ruler, heights: Mapping[Lane, int], size: FigureSize) -> None:
        if not heights:
            raise UsageError("Every lane is hidden, so there is nothing to draw.")
        self._ruler, self._heights, self.size = ruler, heights, size
        least = RULER_HEIGHT + 2 * _LEGEND_LINE + 2 * _MARGIN
        least += sum(_TITLE + (height if lane.fixed else _LOWEST_PLOT) for lane, height in heights.items())
        # In too small a figure everything shrinks together.
        self._ratio = min(size.dpi / POINTS_PER_INCH, size.width / _NARROWEST, size.height / least)
        self._width, self._height = size.width / self._ratio, size.height / self._ratio
        self._grid = Grid(
            ruler.axis.start, ruler.axis.end, self._width - GUTTER - RIGHT_MARGIN, 1, self._ratio
        )
        self._selection = ruler.axis.selection
        self._columns: dict[SoundLane, Columns | None] = {}

    def prepare(self, monitor: Monitor) -> "Figure":
        for lane in self._heights:
            if isinstance(lane, SoundLane):
                self._columns[lane] = lane.tiles.computed(self._grid, monitor)
        return self

    def image(self) -> QImage:
        image = QImage(self.size.width, self.size.height, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self._paint(painter, self._ratio)
        for set_density in (image.setDotsPerMeterX, image.setDotsPerMeterY):
            set_density(round(self.size.dpi / 0.0254))
        return image

    def vector(self, suffix: str) -> bytes:
        """SVG or PDF, in which text, blocks and curves are shapes, and the dense lanes are images."""
        buffer, dpi = QBuffer(), QPicture().logicalDpiX()  # axes are pictures, which scale with any other dpi
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        inches = QSizeF(self.size.width, self.size.height) / self.size.dpi
        device: QPdfWriter | QSvgGenerator
        if suffix == ".pdf":
            device = QPdfWriter(buffer)
            device.setCreator("Lingoscope")
            device.setPageSize(
                QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
            )
            device.setPageMargins(QMarginsF())
        else:
            device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            device.setOutputDevice(buffer)
            device.setTitle("Lanes of a recording")
            device.setDescription(", ".join(lane.title for lane in self._heights))
            device.setSize(QSize(round(inches.width() * dpi), round(inches.height() * dpi)))
            device.setViewBox(QRectF(QPointF(), inches * dpi))
        device.setResolution(dpi)
        scale = inches.width() * dpi / self._width
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            self._paint(painter, scale)
        content = bytes(buffer.data().data())
        return content if suffix == ".pdf" else _mended_svg(content, GUTTER * scale)

    def _paint(self, painter: QPainter, scale: float) -> None:
        plots = [self._ruler, *(lane.plot for lane in self._heights)]
        try:
            with theme().on_paper():
                for lane, columns in self._columns.items():
                    lane.pinned = columns
                for plot in plots:
                    plot.wear_theme()
                painter.scale(scale, scale)
                painter.fillRect(QRectF(-1, -1, self._width + 2, self._height + 2), theme().colors.surface)
                self._paint_lanes(painter, self._paint_legend(painter))
        finally:
            for lane in self._columns:
                lane.pinned = None
            for plot in plots:
                plot.wear_theme()
                plot.redraw()

    def _paint_lanes(self, painter: QPainter, bottom: float) -> None:
        grid, top = self._grid, float(_MARGIN)
        self._ruler.print_to(painter, top, grid._replace(height=RULER_HEIGHT))
        top += RULER_HEIGHT
        fixed = sum(_TITLE + lane.fixed * height for lane, height in self._heights.items())
        room = bottom - top - fixed
        flexible = sum(height for lane, height in self._heights.items() if not lane.fixed)
        for lane, wanted in self._heights.items():
            height = wanted if lane.fixed else max(int(wanted * room / flexible), 8)
            line = QRectF(GUTTER, top + 3, grid.width, _TITLE - 4)
            painter.setFont(font(11, 600))
            draw_text(painter, line, lane.heading, theme().colors.text)
            line.setLeft(GUTTER + painter.fontMetrics().horizontalAdvance(lane.heading) + 10)
            painter.setFont(font(11))
            draw_text(painter, line, lane.settings_text(), theme().colors.muted, RIGHT)
            lane.plot.print_to(painter, top + _TITLE, grid._replace(height=height))
            if self._selection:
                left, right = (
                    min(max((t - grid.start) / grid.point_seconds, 0), grid.width) for t in self._selection
                )
                area = QRectF(GUTTER + left, top + _TITLE, right - left, height)
                painter.fillRect(area, faded(theme().colors.accent, 0.12))
            top += _TITLE + height

    def _paint_legend(self, painter: QPainter) -> float:
        """Along the bottom. Returns its top."""
        places, x, line = [], 0.0, 0
        metrics, room = QFontMetrics(font(11)), self._grid.width
        for name, brush in self._legend():
            width = min(_SWATCH + 5 + metrics.horizontalAdvance(name) + 2, room)
            if x + width > room:
                x, line = 0, line + 1
            places.append((QRectF(GUTTER + x, line * _LEGEND_LINE, width, _LEGEND_LINE), name, brush))
            x += width + 14
        top = self._height - _MARGIN - (line + 1) * _LEGEND_LINE * bool(places)
        painter.setFont(font(11))
        for place, name, brush in places:
            place.translate(0, top)
            painter.fillRect(QRectF(place.left(), place.center().y() - 5, _SWATCH, 10), brush)
            draw_text(painter, place.adjusted(_SWATCH + 5, 0, 0, 0), name, theme().colors.text)
        return math.floor(top - _MARGIN)

    def _legend(self) -> list[tuple[str, QBrush]]:
        languages: set[str] = set()
        others: dict[str, QColor] = {}
        for lane, height in self._heights.items():
            lane.plot.refresh(self._grid._replace(height=height, ratio=1))
            languages.update(lane.plot.drawn_languages())
            others |= lane.legend()
        in_order = sorted(languages, key=lambda label: (label == UNDETERMINED, display_name(label)))
        entries = [(display_name(label), theme().language_brush(label)) for label in in_order]
        return entries + [(name, QBrush(color)) for name, color in others.items()]


def _mended_svg(content: bytes, plots_left: float) -> bytes:
    """Qt leaves one item's clip on the next, so only the plots' own are kept. It also forgets to repeat
    a gradient, which is how hatching is made, and names no stand-in for a typeface that readers may lack.
    """
    for name, left in re.findall(rb'<clipPath id="(\w+)">\s*<path [^>]*d="M([^,]+),', content):
        if abs(float(left) - plots_left) > 0.1:
            content = content.replace(b' clip-path="url(#%s)"' % name, b"")
    content = re.sub(
        rb'(?<=\s)font-family="[^"]*"(?= font-size)', b'font-family="Inter,Arial,sans-serif"', content
    )
    return content.replace(b"<linearGradient ", b'<linearGradient spreadMethod="repeat" ')


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
