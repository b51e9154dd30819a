"""Which digit stands for which language, as a row of keys and as a form."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from lingoscope.languages import display_name
from lingoscope.project.database import ProjectError
from lingoscope.project.names import language_code
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.record.key_bar import DIGITS, KeyBar
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.basics import button
from lingoscope_app.gui.widgets.forms import FormDialog
from lingoscope_app.gui.widgets.key_button import Meaning
from lingoscope_app.gui.widgets.languages import language_completer
from lingoscope_app.gui.widgets.new_label import checked_labels

_AT_FIRST = ["en", "es"]


class Palette(QObject):
    """It is saved with the project. A language keeps its digit until the user says otherwise."""

    changed = Signal()

    def __init__(self, context: AppContext) -> None:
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

    def edit(self, then: Callable[[str], object] | None = None) -> None:
        """`then` gets the first language that was added, if any."""
        before, dialog = self.languages, PaletteDialog(self, self._context.window)

        def follow() -> None:
            if then and (added := [code for code in self.languages if code not in before]):
                then(added[0])

        dialog.accepted.connect(follow)
        dialog.open()

    def _show(self, languages: list[str]) -> None:
        self.languages = languages
        theme().show_together(languages)
        self.changed.emit()


class PaletteBar(KeyBar):
    def __init__(self, palette: Palette) -> None:
        super().__init__(button("Languages…", palette.edit, kind="flat"))
        self._palette = palette
        palette.changed.connect(self._fill)
        self._fill()

    def set_current(self, language: str | None) -> None:
        """Show which language is being given to a take."""
        for key in self.keys:
            if key.current != (key.meaning.short == language):
                key.current = not key.current
                key.update()

    def _fill(self) -> None:
        codes = self._palette.languages
        self.show_meanings([Meaning(display_name(c), c, partial(theme().language_color, c)) for c in codes])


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
