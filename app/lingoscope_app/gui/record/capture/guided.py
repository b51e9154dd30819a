"""A guided session: one speaker, languages in turn, and timed takes that label themselves."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QDoubleSpinBox, QMenu, QSpinBox, QWidget

from lingoscope.errors import LingoscopeError
from lingoscope.languages import display_name, known_languages
from lingoscope.project.records import Recording
from lingoscope.recording import guided
from lingoscope.recording.prompts import has_own_prompts, install_prompts, remove_prompts
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.capture.control import Capture, Run
from lingoscope_app.gui.record.capture.mode import Mode
from lingoscope_app.gui.record.capture.prompt_card import PromptCard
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


class GuidedMode(Mode):
    """The plan follows the settings until the first take, and then holds until the session is ended."""

    def __init__(self, context: AppContext, capture: Capture, speaker: SpeakerBox) -> None:
        super().__init__(context, capture, speaker)
        self.card = PromptCard()
        self.steps: list[guided.Step] = []
        self.position = 0
        self._recorded: dict[int, Recording] = {}
        self._under_way = False
        self._obstacle = ""
        self._add_controls()
        self.offer_languages(())
        self.languages.set_chosen(stored_list("record/guided_languages"))
        for changed in (self.languages.changed, self.takes.valueChanged, self.seconds.valueChanged):
            changed.connect(self.plan)
        self.style_choice.activated.connect(self.plan)
        speaker.chosen.connect(self.plan)
        context.project_changed.connect(self.end_session)
        context.project_edited.connect(lambda: None if self._under_way else self.plan())
        capture.changed.connect(self._enable)
        capture.ticked.connect(self._show_time)

    @property
    def step(self) -> guided.Step | None:
        return self.steps[self.position] if self.position < len(self.steps) else None

    @property
    def invitation(self) -> tuple[str, str]:
        if not self.steps:
            return "Guided session", f"{self._obstacle} Each take shows a prompt, is timed and labels itself."
        if self.step:
            return "Ready when you are", f"Press R, and speak for {self.step.seconds:g} s."
        count = len(self._recorded)
        return "Session complete", f"{count} labelled take{' is' if count == 1 else 's are'} in the project."

    @property
    def busy(self) -> bool:
        return self._under_way and self.step is not None

    @property
    def takes_digits(self) -> bool:
        return False

    @property
    def can_start(self) -> bool:
        return self.step is not None and not self.capture.saving

    @property
    def can_retake(self) -> bool:
        return not self.capture.saving and (self.capture.take is not None or bool(self._recorded))

    def offer_languages(self, own: Iterable[str]) -> None:
        """The project's own labels can be chosen too."""
        self.languages.set_available(list(dict.fromkeys([*own, *known_languages()])))

    def plan(self) -> None:
        if self.busy or not self.isVisible():
            return
        self.steps, self.position, self._recorded, self._under_way = [], 0, {}, False
        languages = self.languages.chosen or ()
        self.context.settings.setValue("record/guided_languages", list(languages))
        try:
            self.steps = guided.plan_session(
                self.context.project,
                self.speaker.speaker_id(),
                languages,
                takes=self.takes.value(),
                seconds=self.seconds.value(),
                style=self.style_choice.currentData(),
            )
        except LingoscopeError as error:
            self._obstacle = str(error)
        self._go_to(0)

    def start(self, language: str | None) -> None:
        for box in (self.takes, self.seconds):
            box.interpretText()  # a number that was typed but not yet entered
        assert self.step
        self._under_way = True
        self.capture.monitor(True)  # an open microphone catches the first word of every later take
        self.capture.start(Run(partial(self.step.begin, self.context.project), self.step.seconds))

    def retake(self) -> None:
        """Between takes, the last one goes to the trash and its prompt comes back."""
        if self.capture.run:
            self.capture.retake()
            return
        last = max(self._recorded)
        self.context.project.recordings.delete(self._recorded.pop(last).id)
        self.capture.trashed.emit()
        self._go_to(last)

    def took(self, recording: Recording, *, cut_short: bool) -> bool:
        if self._under_way and not cut_short:
            self._recorded[self.position] = recording
            self.skip()
        return False

    def skip(self) -> None:
        self._under_way = True
        self._go_to(self.position + 1)
        if self.step is None:
            self.capture.monitor(False)

    def end_session(self) -> None:
        self._under_way = False
        self.capture.monitor(False)
        self.plan()

    def showEvent(self, event: object) -> None:
        self.plan()

    def _add_controls(self) -> None:
        self.languages = LanguageChooser("Languages of the session", "Choose two or more", "Clear")
        self.takes = QSpinBox(minimum=1, maximum=guided.MOST_TAKES, value=guided.TAKES)
        self.takes.setAccessibleName("Takes for each language")
        self.seconds = QDoubleSpinBox(decimals=1, suffix=" s", singleStep=0.5)
        self.seconds.setRange(guided.SHORTEST_SECONDS, guided.LONGEST_SECONDS)
        self.seconds.setValue(guided.TAKE_SECONDS)
        self.seconds.setAccessibleName("Length of a take")
        for box in (self.takes, self.seconds):
            box.setKeyboardTracking(False)
            box.lineEdit().returnPressed.connect(self.card.setFocus)  # so that R records, and is not typed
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
        self._settings = QWidget()
        self._settings.setLayout(column(self.languages, amounts, self.style_choice, load, spacing=6))
        self.skip_button, self.end_button = button("Skip", self.skip), button("End session", self.end_session)
        session = row(self.skip_button, self.end_button, spacing=6)
        self.setLayout(column(label("Session", "caption"), self._settings, session, spacing=6))

    def _go_to(self, position: int) -> None:
        self.position = position
        if self.step:
            self.card.show_step(self.steps, position, self._recorded)
        self._enable()
        self.changed.emit()

    def _enable(self) -> None:
        resting = not (self.capture.run or self.capture.saving)
        self._settings.setEnabled(not self.busy)
        self.skip_button.setEnabled(resting and self.step is not None)
        self.end_button.setEnabled(resting and self._under_way)
        self.end_button.setText("New session" if self._under_way and not self.step else "End session")

    def _show_time(self) -> None:
        take = self.capture.take
        self.card.steps.set_fraction(take.seconds / self.step.seconds if take and self.step else 0.0)

    def _list_own_prompts(self) -> None:
        self.own_prompts.clear()
        for language in self.languages.chosen or ():
            name = literal(display_name(language))
            self.own_prompts.addAction(f"Load for {name}…", partial(self.load_prompts, language))
            if has_own_prompts(language, self.context.project.folder):
                self.own_prompts.addAction(f"Stop using yours for {name}", partial(self._unload, language))
        if self.own_prompts.isEmpty():
            self.own_prompts.addAction("Choose languages first").setEnabled(False)

    def load_prompts(self, language: str) -> None:
        title = f"Prompts in {display_name(language)}, one to a line"
        if path := dialogs.choose_file(self, title, "Text (*.txt);;All files (*)"):
            folder = self.context.project.folder
            self.context.jobs.start(
                lambda _: install_prompts(path, language, folder), owner=self, on_done=lambda _: self.plan()
            )

    def _unload(self, language: str) -> None:
        remove_prompts(language, self.context.project.folder)
        self.plan()
