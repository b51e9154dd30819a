"""The level meter."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lingoscope.recording.levels import FLOOR_DB, Levels
from lingoscope_app.gui.theme import faded, font, theme

_HOT_DB, _TOO_HOT_DB = -12.0, -3.0
_MARKS_DB = (-48, -36, -24, -12)
_CELL, _GAP, _BAR_TOP, _BAR_HEIGHT = 4, 2, 6, 12
_READOUT_WIDTH = 56


class Meter(QWidget):
    """A row of cells: solid up to the mean level, and fainter up to the peak."""

    def __init__(self) -> None:
        super().__init__()
        self.levels: Levels | None = None
        self.setAccessibleName("Input level")
        self.setToolTip("Aim for peaks between −24 and −12 dB")
        self.setMinimumSize(170, 34)
        self.setMaximumWidth(420)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_levels(self, levels: Levels | None) -> None:
        """None while the microphone is closed."""
        if levels != self.levels:
            self.levels = levels
            self.setAccessibleDescription(self._readout())
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, span = theme().colors, self.width() - _READOUT_WIDTH
        with QPainter(self) as painter:
            for left in range(0, span - _CELL + 1, _CELL + _GAP):
                color = self._color(FLOOR_DB * (1 - (left + _CELL) / span))
                painter.fillRect(left, _BAR_TOP, _CELL, _BAR_HEIGHT, color)
            painter.setFont(font(10))
            painter.setPen(colors.muted)
            for mark in _MARKS_DB:
                place = QRectF(span * (1 - mark / FLOOR_DB) - 20, _BAR_TOP + _BAR_HEIGHT + 2, 40, 13)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, f"−{-mark}")
            clipping = self.levels and self.levels.clipping
            painter.setFont(font(12, 700 if clipping else 400))
            painter.setPen(colors.danger if clipping else colors.muted)
            place = QRectF(span + 6, _BAR_TOP - 3, _READOUT_WIDTH - 6, _BAR_HEIGHT + 6)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, self._readout())

    def _color(self, decibels: float) -> QColor:
        colors = theme().colors
        if not self.levels or decibels > self.levels.peak + 0.5:
            return colors.border
        lit = (
            colors.danger
            if decibels > _TOO_HOT_DB
            else colors.warning
            if decibels > _HOT_DB
            else colors.success
        )
        return lit if decibels <= self.levels.rms else faded(lit, 0.55)

    def _readout(self) -> str:
        if not self.levels:
            return "Off"
        if self.levels.clipping:
            return "CLIP"
        return "Silent" if self.levels.peak <= FLOOR_DB else f"{round(self.levels.peak)} dB".replace("-", "−")
