"""The settings of a guided session, in the sidebar."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QMenu, QSpinBox, QWidget

from lingoscope.languages import display_name, known_languages
from lingoscope.recording import guided
from lingoscope.recording.prompts import has_own_prompts, install_prompts, remove_prompts
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.settings import stored_list
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import button, column, label, literal, row
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.languages import LanguageChooser

_STYLES = {
    "both": "Passages and questions",
    "passages": "Passages to read",
    "questions": "Questions to answer",
}


class SessionForm(QWidget):
    changed = Signal()
    entered = Signal()
    """A number was typed and entered."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.languages = LanguageChooser(
            "Languages of the session", "Choose or type languages", "Clear", open_ended=True
        )
        self.takes = QSpinBox(minimum=1, maximum=guided.MOST_TAKES, value=guided.TAKES)
        self.takes.setAccessibleName("Takes for each language")
        self.seconds = QDoubleSpinBox(decimals=1, suffix=" s", singleStep=0.5)
        self.seconds.setRange(guided.SHORTEST_SECONDS, guided.LONGEST_SECONDS)
        self.seconds.setValue(guided.TAKE_SECONDS)
        self.seconds.setAccessibleName("Length of a take")
        self.finish_box = QCheckBox("Let the sentence finish")
        self.finish_box.setAccessibleName("Let the sentence finish")
        self.finish_box.setToolTip("When the time is up, record on until the speaker pauses")
        self.finish_box.setChecked(True)
        self.style_choice = Choice("Kind of prompt", dict(_STYLES.items()))
        self.own_prompts = QMenu(self)
        self.own_prompts.aboutToShow.connect(self._list_own_prompts)
        load = button("Your own prompts", icon="file", kind="menu")
        load.setMenu(self.own_prompts)
        amounts = row(
            column(label("Takes of each", "small"), self.takes, spacing=3),
            column(label("Length", "small"), self.seconds, spacing=3),
            spacing=6,
        )
        amounts.setStretch(0, 1)
        amounts.setStretch(1, 1)
        self.plan_part = QWidget()
        self.plan_part.setLayout(
            column(self.languages, amounts, self.finish_box, self.style_choice, spacing=6)
        )
        self.setLayout(column(self.plan_part, load, spacing=6))
        self.offer_languages(())
        self.languages.set_chosen(stored_list("record/guided_languages"))
        self.languages.changed.connect(self._remember_languages)
        for box in (self.takes, self.seconds):
            box.setKeyboardTracking(False)
            box.lineEdit().returnPressed.connect(self.entered)
            box.valueChanged.connect(self.changed)
        for changed in (self.languages.changed, self.finish_box.toggled, self.style_choice.activated):
            changed.connect(self.changed)

    @property
    def settings(self) -> guided.SessionSettings:
        return guided.SessionSettings(
            self.languages.chosen or (),
            self.takes.value(),
            self.seconds.value(),
            self.style_choice.currentData(),
            self.finish_box.isChecked(),
        )

    def show_settings(self, settings: guided.SessionSettings) -> None:
        """Does not signal."""
        self.blockSignals(True)
        self.languages.set_chosen(settings.languages)
        self.takes.setValue(settings.takes)
        self.seconds.setValue(settings.seconds)
        self.style_choice.setCurrentIndex(self.style_choice.findData(settings.style))
        self.finish_box.setChecked(bool(settings.finish_sentence))
        self.blockSignals(False)

    def enter_typed_numbers(self) -> None:
        for box in (self.takes, self.seconds):
            box.interpretText()

    def offer_languages(self, own: Iterable[str]) -> None:
        """The project's own labels are listed too."""
        self.languages.set_available(list(dict.fromkeys([*own, *known_languages()])))

    def load_prompts(self, language: str) -> None:
        title = f"Prompts in {display_name(language)}, one to a line"
        if path := dialogs.choose_file(self, title, "Text (*.txt);;All files (*)"):
            folder = self._context.project.folder
            self._context.jobs.start(
                lambda _: install_prompts(path, language, folder),
                owner=self,
                on_done=lambda _: self.changed.emit(),
            )

    def _remember_languages(self) -> None:
        self._context.settings.setValue("record/guided_languages", list(self.languages.chosen or ()))

    def _list_own_prompts(self) -> None:
        self.own_prompts.clear()
        for language in self.languages.chosen or ():
            name = literal(display_name(language))
            self.own_prompts.addAction(f"Load for {name}…", partial(self.load_prompts, language))
            if has_own_prompts(language, self._context.project.folder):
                self.own_prompts.addAction(f"Stop using yours for {name}", partial(self._unload, language))
        if self.own_prompts.isEmpty():
            self.own_prompts.addAction("Choose languages first").setEnabled(False)

    def _unload(self, language: str) -> None:
        remove_prompts(language, self._context.project.folder)
        self.changed.emit()
