"""Languages with their probabilities or shares, as bars."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from lingoscope.languages import display_name
from lingoscope.wording import confidence_text
from lingoscope_app.gui.theme import font, mixed, theme, zoomed
from lingoscope_app.gui.widgets.items import (
    RIGHT,
    draw_text,
)

_VALUE_WIDTH = 46


class _Figures(QWidget):
    """Rows of a name and a percentage, for the first `most` of `values`."""

    row_height, top = 0, 0

    def __init__(self, name: str, most: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.values: dict[str, float] = {}
        self._most = most
        theme().changed.connect(self._fit)

    @property
    def rows(self) -> list[tuple[str, float]]:
        return list(self.values.items())[: self._most]

    def set_values(self, values: Mapping[str, float]) -> None:
        self.values = dict(values)
        self.setAccessibleDescription(
            ", ".join(f"{display_name(k)} {confidence_text(v)}" for k, v in self.rows)
        )
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(zoomed(self.top + self.row_height * len(self.rows)))
        self.update()

    def paint_row(self, painter: QPainter, number: int, left: float, strong: bool) -> None:
        language, value = self.rows[number]
        line = QRectF(left, zoomed(self.top + number * self.row_height), self.width() - left, zoomed(18))
        painter.setFont(font(13, 500 if strong else 400))
        ink = theme().colors.text if strong else theme().colors.muted
        draw_text(painter, line.adjusted(0, 0, -zoomed(_VALUE_WIDTH), 0), display_name(language), ink)
        draw_text(painter, line, confidence_text(value), ink, RIGHT)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme().language_brush(language))


class Ranking(_Figures):
    row_height = 31

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme().colors
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, (_, value) in enumerate(self.rows):
                self.paint_row(painter, number, 0, number == 0 or value >= 0.1)
                ink, track = (
                    painter.brush(),
                    QRectF(0, zoomed(number * self.row_height + 21), self.width(), zoomed(4)),
                )
                painter.setBrush(mixed(colors.surface, colors.text, 0.08))
                painter.drawRoundedRect(track, 2, 2)
                track.setWidth(max(value * track.width(), 4))
                painter.setBrush(ink)
                painter.drawRoundedRect(track, 2, 2)


class Shares(_Figures):
    row_height, top = 21, 18

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in range(len(self.rows)):
                self.paint_row(painter, number, zoomed(14), True)
                painter.drawEllipse(
                    QRectF(0, zoomed(self.top + number * self.row_height + 5), zoomed(8), zoomed(8))
                )
            outline, left = QPainterPath(), 0.0
            outline.addRoundedRect(QRectF(0, 0, self.width(), 10), 5, 5)
            for language, share in self.values.items():
                piece = QPainterPath()
                piece.addRect(QRectF(left, 0, max(share * (self.width() + 2) - 2, 0.5), 10))
                painter.fillPath(outline.intersected(piece), theme().language_brush(language))
                left += share * (self.width() + 2)
