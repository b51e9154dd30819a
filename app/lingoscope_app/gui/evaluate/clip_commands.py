"""What can be done with a listed clip: play it, open it in Identify, or correct its label."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTemporaryDir

from lingoscope.evaluation.corrections import correct, is_own
from lingoscope.evaluation.cross_validation import cached_model
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.records import Outcome
from lingoscope.files import safe_name
from lingoscope.languages import display_name
from lingoscope.methods.model_file import SUFFIX, read_info
from lingoscope.methods.registry import BUILT_IN, model_path
from lingoscope.progress import Monitor
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.evaluate.clips_panel import ClipsPanel
from lingoscope_app.gui.widgets.basics import reword
from lingoscope_app.gui.widgets.new_label import checked_label

_Changes = list[tuple[Outcome, str]]


class ClipCommands(QObject):
    def __init__(self, context: AppContext, panel: ClipsPanel) -> None:
        super().__init__(panel)
        self._context, self._panel = context, panel
        self.history: list[tuple[Evaluation, _Changes]] = []
        self._fold_models: QTemporaryDir | None = None
        context.player.changed.connect(self._follow_player)
        panel.correction_asked.connect(self._correct)
        panel.list.selectionModel().currentChanged.connect(self._play_on)

    def play(self) -> None:
        if self._playing:
            self._context.player.stop()
        elif outcomes := self._panel.outcomes():
            self._start(outcomes[0])

    def open(self) -> None:
        """With the model that judged the clip, and the curves of its label and of the guess."""
        if not (rows := self._panel.list.rows()) or not self._panel.selection:
            return
        evaluation, outcome = self._panel.selection.evaluation, self._panel.list.clips.outcome(rows[0])
        truth, clip = self._panel.list.clips.answer(rows[0])[0], outcome.clip
        self._fold_models = self._fold_models or QTemporaryDir()
        folder = Path(self._fold_models.path())

        def show(model: str | None) -> None:
            limited = model and read_info(model_path(model)).labels != evaluation.candidates
            self._context.identify(
                clip.path,
                start=clip.start,
                end=clip.end,
                model=model,
                languages=evaluation.candidates if limited else None,
                compare=list(dict.fromkeys(filter(None, (truth, outcome.guess)))),
            )
            if not model:
                self._context.notify(
                    f"{evaluation.model} is no longer at hand, so this is another model's view.", "warning"
                )

        self._context.jobs.start(
            lambda monitor: _judge(evaluation, outcome, folder, monitor), key=self, owner=self, on_done=show
        )

    def undo(self) -> None:
        if self.history:
            self._save(*self.history.pop(), lambda: self._context.notify("The correction was undone."))

    @property
    def _playing(self) -> bool:
        return self._context.player.owner is self

    def _start(self, outcome: Outcome) -> None:
        clip = outcome.clip
        self._context.player.play(clip.path, clip.start, clip.end, channel=clip.channel, owner=self)

    def _play_on(self) -> None:
        """Moving down the list while one clip plays goes on to the next."""
        if self._playing and (row := self._panel.list.currentIndex().row()) >= 0:
            self._start(self._panel.list.clips.outcome(row))

    def _follow_player(self) -> None:
        reword(self._panel.play_button, *(("Stop", "stop") if self._playing else ("Play", "play")))

    def _correct(self, typed: str) -> None:
        if not self._panel.selection:
            return
        evaluation = self._panel.selection.evaluation
        if (language := checked_label(self._panel, typed, evaluation.labels)) is None:
            return
        outcomes = [outcome for outcome in self._panel.outcomes() if outcome.clip.language != language]
        if not outcomes:
            return
        what = outcomes[0].clip.path.name if len(outcomes) == 1 else counted(len(outcomes), "clip")
        where = (
            ""
            if is_own(self._context.project, evaluation.basis)
            else " The project keeps this; the corpus's files are unchanged."
        )

        def done() -> None:
            self.history.append((evaluation, [(outcome, outcome.clip.language) for outcome in outcomes]))
            self._context.notify(
                f"Labelled {what} as {display_name(language)}.{where}", offer=("Undo", self.undo)
            )

        self._save(evaluation, [(outcome, language) for outcome in outcomes], done)

    def _save(
        self, evaluation: Evaluation, changes: Sequence[tuple[Outcome, str]], then: Callable[[], None]
    ) -> None:
        project = self._context.project

        def done(_: None) -> None:
            then()
            self._context.project_edited.emit()

        self._context.jobs.start(
            lambda _: correct(project, evaluation.basis, changes), cancellable=False, owner=self, on_done=done
        )


def _judge(evaluation: Evaluation, outcome: Outcome, folder: Path, monitor: Monitor) -> str | None:
    """The model that answered, as a name or a file. A fold's model is written to `folder`."""
    if outcome.fold is None:
        source = evaluation.source
        return source if source and (source in BUILT_IN or Path(source).is_file()) else None
    key = evaluation.fold_keys[outcome.fold]
    path = folder / safe_name(key) / f"{safe_name(evaluation.model)}, fold {outcome.fold + 1}{SUFFIX}"
    if not path.exists() and (model := cached_model(key, monitor)):
        path.parent.mkdir(exist_ok=True)
        model.save(path)
    return str(path) if path.exists() else None
