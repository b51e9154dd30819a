"""Which digit stands for which language while recording."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from lingoscope.languages import display_name
from lingoscope_app.gui.widgets.basics import button, column, label, literal, row, swatch

_LONGEST_NAME = 11


class Legend(QWidget):
    """The language that is being labelled is shown pressed."""

    picked = Signal(object)
    edit_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        self._current: str | None = None
        edit = button("Edit…", self.edit_requested.emit, kind="flat")
        edit.setAccessibleName("Edit the digits' languages")
        self.setLayout(column(row(label("Label by digit", "caption"), None, edit), self._grid, spacing=0))

    def set_languages(self, languages: Sequence[str]) -> None:
        for old in self.buttons.values():
            self._grid.removeWidget(old)
            old.deleteLater()
        self.buttons = {}
        for digit, language in enumerate(languages, 1):
            if language and language not in self.buttons:
                self._grid.addWidget(made := self._button(digit, language), *divmod(len(self.buttons), 2))
                self.buttons[language] = made
        self.set_current(self._current)

    def set_current(self, language: str | None) -> None:
        self._current = language
        for code, control in self.buttons.items():
            control.setChecked(code == language)

    def _button(self, digit: int, language: str) -> QPushButton:
        name = display_name(language)
        brief = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        made = QPushButton(swatch(language), literal(f"{digit}  {brief}"))
        made.setCheckable(True)
        made.setAccessibleName(f"Label as {name}")
        made.setProperty("kind", "digit")
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        made.clicked.connect(lambda checked: self.picked.emit(language if checked else None))
        return made
