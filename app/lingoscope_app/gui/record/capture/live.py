"""Live identification: its settings, its verdict, and the listener behind them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox

from lingoscope.languages import UNDETERMINED, display_name
from lingoscope.methods.model import Model
from lingoscope.recording.history import History
from lingoscope.recording.live import LiveListener, LiveUpdate
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.model_selection import ModelSelection
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.capture.control import Capture, Run
from lingoscope_app.gui.record.capture.mode import Mode
from lingoscope_app.gui.widgets.bars import Ranking
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, label
from lingoscope_app.gui.widgets.model_controls import ModelControls
from lingoscope_app.gui.widgets.panels import Card

_RANKED = 3


class LiveMode(Mode):
    """The model and its candidates may change in mid-run, and a take goes on whatever becomes of them."""

    updated = Signal(list)

    def __init__(self, context: AppContext, capture: Capture, speaker: SpeakerBox) -> None:
        super().__init__(context, capture, speaker)
        self.listener: LiveListener | None = None
        self.latest: LiveUpdate | None = None
        self._active = False
        self.selection = ModelSelection(context.models, context.jobs, "live")
        self.choice = ModelControls(self.selection, stacked=True)
        self.keep_box = QCheckBox("Keep the audio")
        self.keep_box.setAccessibleName("Keep the audio")
        self.keep_box.setToolTip("Also record a take in the project")
        self.headline, self.remark = ElidedLabel(role="title"), label(role="muted", wrap=True)
        self.headline.setAccessibleName("Live verdict")
        self.remark.setFixedHeight(3 * self.remark.fontMetrics().lineSpacing())  # room for a reason
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.ranking = Ranking("Ranked languages", _RANKED)
        self._card = Card("", column(self.headline, self.remark, spacing=2), self.ranking)
        self._card.hide()
        self.setLayout(column(self._card, self.choice, self.keep_box))
        self.keep_box.toggled.connect(self.changed)
        self.selection.changed.connect(self._listen)
        capture.changed.connect(self._follow_run)
        capture.ticked.connect(self._collect)

    @property
    def invitation(self) -> tuple[str, str]:
        kept = "is kept as a take" if self.keep_box.isChecked() else "is not kept"
        return "Live identification", f"Press R and speak. The verdict follows as you go. The audio {kept}."

    @property
    def verb(self) -> str:
        return "Record" if self.keep_box.isChecked() else "Listen"

    @property
    def takes_digits(self) -> bool:
        return self.keep_box.isChecked()

    def start(self, language: str | None) -> None:
        def begin() -> None:
            if self.isVisible() and not self.capture.run:
                self.capture.start(Run(self.free_take(language) if self.keep_box.isChecked() else None))
                self._active = True
                self._listen()

        self.context.when_installed(self.selection.key, begin)

    def shut_down(self) -> None:
        if self.listener:
            self.listener.close()

    def _follow_run(self) -> None:
        self.keep_box.setEnabled(self.capture.run is None)
        if self._active and self.capture.run is None:
            self._active = False
            self._listen()

    def _listen(self) -> None:
        """Replace the listener by one that suits the present choice, or by none."""
        jobs, chosen = self.context.jobs, self.selection.chosen
        jobs.drop(self)
        if old := self.listener:
            jobs.start(lambda _: old.close(), cancellable=False)
        self.listener = self.latest = None
        self._card.setVisible(self._active)
        self.updated.emit([])
        self._say("Getting ready…", "Loading the model")
        if not self._active or chosen is None:
            return
        if chosen.problem:
            self._fail(chosen.problem)
        elif chosen.needs_install:
            self._say("No verdict", "The model is not installed.")
            self.context.when_installed(chosen.key, self.selection.reload)
        else:
            jobs.start(
                lambda monitor: self.context.models.load(chosen.key, monitor),
                key=self,
                owner=self,
                on_done=lambda model: self._begin(model, chosen.candidates),
                on_error=self._fail,
            )

    def _begin(self, model: Model, candidates: tuple[str, ...]) -> None:
        self.listener = LiveListener(self._history, model, candidates)
        self._say("Listening…", "Nobody has spoken yet.")

    def _history(self) -> History | None:
        run, recorder = self.capture.run, self.capture.recorder
        return recorder.history if recorder and run and run.started else None

    def _collect(self) -> None:
        if not self.listener:
            return
        if error := self.listener.error:
            self.listener = None
            self._say("No verdict", "Choose another model.")
            raise error
        if (updates := self.listener.updates()) and updates[-1] is not self.latest:
            self.latest = updates[-1]
            self.updated.emit(updates)
            self._show(self.latest)

    def _show(self, update: LiveUpdate) -> None:
        if update.language is None:
            self._say("Listening…", "Nobody has spoken yet.")
            return
        remark = "Spoken now" if update.sure else update.result.reason or ""
        name = display_name(update.language) + "?" * (not update.sure and update.language != UNDETERMINED)
        self._say(name, remark if update.speaking else "Last heard", update.result.scores)

    def _fail(self, message: str) -> None:
        self._say("No verdict", "Choose another model.")
        self.context.notify(message, "danger")

    def _say(self, headline: str, remark: str, ranked: dict[str, float] | None = None) -> None:
        self.headline.setText(headline)
        self.remark.setText(remark)
        self.ranking.set_values(ranked or {})
        self.ranking.setFixedHeight(_RANKED * self.ranking.row_height)  # so that the controls below stay put
