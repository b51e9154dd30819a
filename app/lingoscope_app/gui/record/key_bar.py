"""A row of keys that shows what each digit stands for."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lingoscope_app.gui.widgets.basics import row
from lingoscope_app.gui.widgets.key_button import KeyButton, Meaning

DIGITS = 9


class KeyBar(QWidget):
    pressed = Signal(int)

    def __init__(self, last: QWidget) -> None:
        super().__init__()
        self.keys = [KeyButton(digit) for digit in range(1, DIGITS + 1)]
        for key in self.keys:
            key.clicked.connect(lambda _=False, digit=key.digit: self.pressed.emit(digit))
        self.setLayout(row(*self.keys, last, spacing=6))

    def show_meanings(self, meanings: Sequence[Meaning]) -> None:
        for key, meaning in zip(self.keys, meanings, strict=False):
            key.show_meaning(meaning, "Label as")
        for key in self.keys:
            key.setVisible(key.digit <= len(meanings))
