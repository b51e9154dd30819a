"""A button that shows what a digit key stands for."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from lingoscope_app.gui.theme import font, mixed, theme
from lingoscope_app.gui.widgets.basics import tooltip


class Meaning(NamedTuple):
    """`short` stands in for a `name` that does not fit. `color` follows the theme."""

    name: str
    short: str
    color: Callable[[], QColor]
    remark: str = ""
    """Follows the name where there is room."""


class KeyButton(QAbstractButton):
    def __init__(self, digit: int) -> None:
        super().__init__()
        self.digit, self.meaning, self.current = digit, Meaning("", "", QColor), False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_meaning(self, meaning: Meaning, verb: str) -> None:
        self.meaning = meaning
        self.setAccessibleName(f"{self.digit}: {meaning.name}")
        self.setToolTip(tooltip(f"{verb} {meaning.name}  ({self.digit})"))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance
        return QSize(min(width(self.meaning.name), 140) + width(self._remark) + 44, 30)

    @property
    def _remark(self) -> str:
        return self.meaning.remark and f"  {self.meaning.remark}"

    def minimumSizeHint(self) -> QSize:
        return QSize(30, 30)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, color = theme().colors, self.meaning.color()
        cap, name = QRectF(5, 5, 20, 20), QRectF(32, 0, self.width() - 36, self.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colors.accent if self.hasFocus() else color if self.current else colors.border)
            pressed = self.isDown() or self.current
            painter.setBrush(mixed(colors.raised, color, 0.3 if pressed else 0.12 * self.underMouse()))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color)
            painter.drawRoundedRect(cap, 4, 4)
            painter.setPen(colors.text)
            text = self.meaning.name
            if self.fontMetrics().horizontalAdvance(text) > name.width():
                text = self.fontMetrics().elidedText(
                    self.meaning.short, Qt.TextElideMode.ElideRight, int(name.width())
                )
            painter.drawText(name, Qt.AlignmentFlag.AlignVCenter, text)
            if self.fontMetrics().horizontalAdvance(text + self._remark) <= name.width():
                painter.setPen(colors.muted)
                after = name.adjusted(self.fontMetrics().horizontalAdvance(text), 0, 0, 0)
                painter.drawText(after, Qt.AlignmentFlag.AlignVCenter, self._remark)
            painter.setFont(font(12, 600))
            painter.setPen(theme().ink_on(color))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, str(self.digit))
