"""Which digit stands for which language, as a row of keys and as a form."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QSizePolicy, QWidget

from lingoscope.languages import display_name
from lingoscope.project.database import ProjectError
from lingoscope.project.names import language_code
from lingoscope_app.gui.theme import font, mixed, theme
from lingoscope_app.gui.widgets.basics import button, literal, row, tooltip
from lingoscope_app.gui.widgets.forms import FormDialog
from lingoscope_app.gui.widgets.languages import language_completer
from lingoscope_app.gui.widgets.new_label import checked_labels

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

DIGITS = 9
_AT_FIRST = ["en", "es"]


class Palette(QObject):
    """It is saved with the project. A language keeps its digit until the user says otherwise."""

    changed = Signal()

    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self._context = context
        self.languages: list[str] = []
        self.load()

    def load(self) -> None:
        self.chosen: list[str] = self._context.project.setting("languages", [])
        self._show(self.chosen or _AT_FIRST)

    def save(self, languages: list[str]) -> None:
        self.chosen = languages
        self._show(languages or _AT_FIRST)
        with suppress(ProjectError):  # a read-only project still has digits to look at
            self._context.project.set_setting("languages", languages)

    def keep(self) -> None:
        """Once a digit has been used, even the first two languages are the user's choice."""
        if not self.chosen:
            self.save(self.languages)

    def adopt(self, languages: Iterable[str]) -> None:
        """Give free digits to languages that the project has labels in."""
        if (wanted := list(dict.fromkeys([*self.chosen, *languages]))[:DIGITS]) != self.chosen:
            self.save(wanted)

    def menu_text(self, digit: int) -> str:
        return literal(display_name(self.languages[digit - 1])) if digit <= len(self.languages) else "Choose…"

    def edit(self) -> None:
        PaletteDialog(self, self._context.window).open()

    def _show(self, languages: list[str]) -> None:
        self.languages = languages
        theme().show_together(languages)
        self.changed.emit()


class PaletteBar(QWidget):
    pressed = Signal(int)

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self._palette = palette
        self.keys = [_Key(digit) for digit in range(1, DIGITS + 1)]
        for key in self.keys:
            key.clicked.connect(lambda _=False, digit=key.digit: self.pressed.emit(digit))
        self.setLayout(row(*self.keys, button("Languages…", palette.edit, kind="flat"), spacing=6))
        palette.changed.connect(self._fill)
        self._fill()

    def set_current(self, language: str | None) -> None:
        """Show which language is being given to a take."""
        for key in self.keys:
            if key.current != (key.language == language):
                key.current = not key.current
                key.update()

    def _fill(self) -> None:
        for key, language in zip(self.keys, self._palette.languages + [""] * DIGITS, strict=False):
            key.language = language
            key.setAccessibleName(f"{key.digit}: {display_name(language)}")
            key.setToolTip(tooltip(f"Label as {display_name(language)}  ({key.digit})"))
            key.setVisible(bool(language))
            key.updateGeometry()
            key.update()


class _Key(QAbstractButton):
    """A digit in its language's colour, and the language's name or, short of room, its code."""

    def __init__(self, digit: int) -> None:
        super().__init__()
        self.digit, self.language, self.current = digit, "", False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        return QSize(min(self.fontMetrics().horizontalAdvance(display_name(self.language)), 140) + 44, 30)

    def minimumSizeHint(self) -> QSize:
        return QSize(30, 30)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, color = theme().colors, theme().language_color(self.language)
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
            text = display_name(self.language)
            if self.fontMetrics().horizontalAdvance(text) > name.width():
                text = self.fontMetrics().elidedText(
                    self.language, Qt.TextElideMode.ElideRight, int(name.width())
                )
            painter.drawText(name, Qt.AlignmentFlag.AlignVCenter, text)
            painter.setFont(font(12, 600))
            painter.setPen(theme().ink_on(color))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, str(self.digit))


class PaletteDialog(FormDialog):
    def __init__(self, palette: Palette, parent: QWidget) -> None:
        text = "Type a language's name or code, or a label of your own such as “mixed”."
        super().__init__(parent, "Languages for the digits", text, "Save")
        self._palette = palette
        self._codes = {display_name(code): code for code in palette.languages}
        self.fields = [
            QLineEdit(name) for name in [*map(display_name, palette.languages), *[""] * DIGITS][:DIGITS]
        ]
        for digit, field in enumerate(self.fields, 1):
            field.setCompleter(language_completer(field))
            field.setAccessibleName(f"Language for {digit}")
            self.form.addRow(str(digit), field)
        self.fields[min(len(palette.languages), DIGITS - 1)].setFocus()

    def apply(self) -> None:
        typed = [field.text() for field in self.fields if field.text().strip()]
        new = checked_labels(
            self, [name for name in typed if name not in self._codes], self._palette.languages
        )
        self._palette.save(
            list(dict.fromkeys(self._codes.get(name) or language_code(new[name]) for name in typed))
        )
