"""A row of keys that shows what each digit stands for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from lingoscope_app.gui.theme import font, mixed, theme
from lingoscope_app.gui.widgets.basics import row, tooltip

DIGITS = 9


class Meaning(NamedTuple):
    """`short` stands in for a `name` that does not fit. `color` follows the theme."""

    name: str
    short: str
    color: Callable[[], QColor]


class KeyBar(QWidget):
    pressed = Signal(int)

    def __init__(self, last: QWidget) -> None:
        super().__init__()
        self.keys = [_Key(digit) for digit in range(1, DIGITS + 1)]
        for key in self.keys:
            key.clicked.connect(lambda _=False, digit=key.digit: self.pressed.emit(digit))
        self.setLayout(row(*self.keys, last, spacing=6))

    def show_meanings(self, meanings: Sequence[Meaning]) -> None:
        for key, meaning in zip(self.keys, meanings, strict=False):
            key.meaning = meaning
            key.setAccessibleName(f"{key.digit}: {meaning.name}")
            key.setToolTip(tooltip(f"Label as {meaning.name}  ({key.digit})"))
            key.updateGeometry()
            key.update()
        for key in self.keys:
            key.setVisible(key.digit <= len(meanings))


class _Key(QAbstractButton):
    def __init__(self, digit: int) -> None:
        super().__init__()
        self.digit, self.meaning, self.current = digit, Meaning("", "", QColor), False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        return QSize(min(self.fontMetrics().horizontalAdvance(self.meaning.name), 140) + 44, 30)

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
            painter.setFont(font(12, 600))
            painter.setPen(theme().ink_on(color))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, str(self.digit))
