"""A guided session: one speaker, languages in turn, and timed takes that label themselves."""

from collections.abc import Callable
from functools import partial

from lingoscope.errors import LingoscopeError
from lingoscope.project.records import Recording
from lingoscope.recording.guided import GuidedSession, Step, interrupted_speaker
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.capture.control import Capture, Run
from lingoscope_app.gui.record.capture.mode import Mode
from lingoscope_app.gui.record.capture.prompt_card import PromptCard
from lingoscope_app.gui.record.capture.session_form import SessionForm
from lingoscope_app.gui.widgets.basics import button, column, label, row


class GuidedMode(Mode):
    """The plan follows the form until the first take. A speaker's unfinished session comes before it."""

    def __init__(self, context: AppContext, capture: Capture, speaker: SpeakerBox) -> None:
        super().__init__(context, capture, speaker)
        self.card, self.form = PromptCard(), SessionForm(context)
        self.session: GuidedSession | None = None
        self._under_way = self._resumed = False
        self._obstacle = ""
        self.skip_button, self.end_button = (
            button("Skip", self.skip),
            button("New session", self._end_or_renew),
        )
        buttons = row(self.skip_button, self.end_button, spacing=6)
        self.setLayout(column(label("Session", "caption"), self.form, buttons, spacing=6))
        self.form.changed.connect(self.plan)
        self.form.entered.connect(self.card.setFocus)  # so that R records, and is not typed
        speaker.chosen.connect(self.plan)
        context.project_changed.connect(self._follow_project)
        context.project_edited.connect(lambda: None if self._under_way else self.plan())
        context.player.changed.connect(self.changed)
        capture.changed.connect(self._enable)
        capture.ticked.connect(self._show_time)

    @property
    def step(self) -> Step | None:
        return self.session.step if self.session else None

    @property
    def invitation(self) -> tuple[str, str]:
        if not self.session:
            return "Guided session", f"{self._obstacle} Each take shows a prompt, is timed and labels itself."
        if not self.step:
            takes = counted(len(self.session.recorded), "labelled take")
            return "Session complete", f"It added {takes} to the project."
        title = "Go on where you stopped" if self._resumed else "Ready when you are"
        return title, f"Press R, and speak for {self.step.seconds:g} s."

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
        return not self.capture.saving and (self.capture.take is not None or self.last_take is not None)

    @property
    def last_take(self) -> Recording | None:
        return self.session.last_take if self.session else None

    @property
    def playing(self) -> bool:
        return self.context.player.owner is self

    def plan(self) -> None:
        if self.busy or not self.isVisible():
            return
        project, speaker_id = self.context.project, self.speaker.speaker_id()
        self._stop_playing()
        self.session, self._under_way, self._resumed = None, False, False
        try:
            if speaker_id is not None and (unfinished := GuidedSession.resumed(project, speaker_id)):
                self.form.show_settings(unfinished.settings)
                self.session, self._resumed = unfinished, True
            else:
                self.session = GuidedSession(project, speaker_id, self.form.settings)
        except LingoscopeError as error:
            self._obstacle = str(error)
        self._show_step()

    def start(self, language: str | None) -> None:
        self.form.enter_typed_numbers()
        assert self.session
        assert self.step
        self._under_way = True
        self.capture.monitor(True)  # an open microphone catches the first word of every later take
        begin = partial(self.step.begin, self.context.project)
        self.capture.start(Run(begin, self.step.seconds, self.session.settings.overtime))

    def hear(self) -> None:
        """Play the last take, or stop playing it."""
        if self.playing:
            self._stop_playing()
        elif self.last_take:
            self.context.player.play(self.last_take.path, owner=self)

    def retake(self) -> None:
        """Between takes, the last one goes to the trash and its prompt comes back."""
        if self.capture.run:
            self.capture.retake()
        elif self.session:
            self._stop_playing()
            self._move(self.session.redo)
            self.capture.trashed.emit()

    def took(self, recording: Recording, *, cut_short: bool) -> bool:
        if self.session and self._under_way and not cut_short:
            self._move(partial(self.session.advance, recording))
        return False

    def skip(self) -> None:
        if self.session:
            self._move(self.session.advance)

    def end_session(self) -> None:
        """Free the microphone and the page. An unfinished session can be resumed."""
        self._under_way = False
        self.capture.monitor(False)
        self.plan()

    def showEvent(self, event: object) -> None:
        self._call_back_speaker()
        self.plan()

    def hideEvent(self, event: object) -> None:
        self._stop_playing()

    def _follow_project(self) -> None:
        self._call_back_speaker()
        self.end_session()

    def _call_back_speaker(self) -> None:
        if self.isVisible() and self.speaker.speaker_id() is None:
            self.speaker.show_speakers({interrupted_speaker(self.context.project)})

    def _end_or_renew(self) -> None:
        if self.session and not self.busy:
            self.session.forget()
        self.end_session()

    def _move(self, change: Callable[[], None]) -> None:
        self._under_way = True
        try:
            change()
        except LingoscopeError as error:
            self.context.notify(str(error), "warning")
        if self.step is None:
            self.capture.monitor(False)
        self._show_step()

    def _stop_playing(self) -> None:
        if self.playing:
            self.context.player.stop()

    def _show_step(self) -> None:
        if self.session and self.step:
            self.card.show_step(self.session.steps, self.session.position, self.session.recorded)
        self._enable()
        self.changed.emit()

    def _enable(self) -> None:
        resting = not (self.capture.run or self.capture.saving)
        self.form.setEnabled(not self.busy)
        self.form.plan_part.setEnabled(not self._resumed)
        self.skip_button.setEnabled(resting and self.step is not None)
        self.end_button.setEnabled(resting and (self._under_way or self._resumed))
        self.end_button.setText("Stop for now" if self.busy else "New session")

    def _show_time(self) -> None:
        take = self.capture.take
        self.card.show_progress(take.seconds / self.step.seconds if take and self.step else 0.0)
