"""One open recording: its lanes, its verdict, and the jobs that fill them."""

from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from lingoscope.analysis.batch import identify
from lingoscope.audio.decode import AudioFile
from lingoscope.decision.result import Result
from lingoscope.display.findings import Findings, find
from lingoscope.display.sound import FileSound
from lingoscope.methods.model import Model
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext, ClipRequest
from lingoscope_app.gui.diagnostics.host import DiagnosticsHost
from lingoscope_app.gui.identify.comparison import Comparison
from lingoscope_app.gui.identify.export import export_curves
from lingoscope_app.gui.identify.follow_up import FollowUp
from lingoscope_app.gui.identify.presentation import Presentation
from lingoscope_app.gui.identify.selection import SelectionCard
from lingoscope_app.gui.identify.speakers import SpeakersCard
from lingoscope_app.gui.identify.tracks import TrackCard
from lingoscope_app.gui.identify.verdict import VerdictCard
from lingoscope_app.gui.jobs import JobMonitor
from lingoscope_app.gui.lanes.bands import BandsLane
from lingoscope_app.gui.lanes.model_lanes import ModelLanes
from lingoscope_app.gui.lanes.stack import FileStack
from lingoscope_app.gui.model_selection import ChosenModel
from lingoscope_app.gui.place import place_in, return_to
from lingoscope_app.gui.theme import zoomed
from lingoscope_app.gui.widgets.basics import button, column, row
from lingoscope_app.gui.widgets.installer import Installer
from lingoscope_app.gui.widgets.panels import Banner, Card, Panel, scrolling

_SIDE_WIDTH = 304
_HEAD_START_MS = 700  # for the picture of a long file, before the model takes the cores
_QUICK_HEAD_START_MS = 2000  # at most, for the quick verdict
_QUICK_FIRST_SECONDS = 240  # a longer recording gets a quick verdict while all of it is heard


class RecordingView(QWidget):
    """`findings` is None until the whole recording has been heard."""

    judged = Signal()
    """`findings` has changed."""

    unreadable = Signal(str)

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.request: ClipRequest | None = None
        self.findings: Findings | None = None
        self._chosen: ChosenModel | None = None
        self._model: Model | None = None
        self._drawn = False
        self._first_verdict: Result | None = None
        self._head_start = QTimer(self, singleShot=True)
        self._head_start.timeout.connect(self._begin)

        self.stack = FileStack("identify", context.jobs, context.actions, context.player)
        axis = self.axis = self.stack.axis
        self.bands = BandsLane(axis, context.jobs)
        self.stack.add_lane(self.bands)
        self.lanes = ModelLanes(self.stack)
        self.timeline, self.curves = self.lanes.timeline, self.lanes.curves
        self.stack.opened.connect(self._show_request)
        self.stack.loaded.connect(lambda: None if self._is_long() else self._begin())
        self.stack.failed.connect(self._report_failure)
        axis.selection_settled.connect(self._judge_selection)

        self.verdict = VerdictCard("Whole recording")
        self.selection = SelectionCard(axis, context.jobs, context.models)
        self.retry_button = button("Listen again", self._judge, icon="refresh")
        self.follow_up = FollowUp(context)
        self.verdict.body.addWidget(self.retry_button)
        self.verdict.body.addWidget(self.follow_up)
        self.installer = Installer(context.models, context.jobs)

        self.tracks = TrackCard(context.jobs, context.models)
        self.tracks.chosen.connect(self._open_track)
        self.tracks.heard.connect(self._leave_speechless_track)

        self._install_card, self._warning = Card("", self.installer), Banner()
        self.speakers = SpeakersCard(self.stack, context.jobs)
        self.diagnostics = DiagnosticsHost(self.stack, context.player)
        self.comparison = Comparison(self.stack, context.models)
        self.comparison.switched.connect(self._name_model)
        cards = QWidget()
        verdicts = (self._install_card, self.tracks, self.verdict, self._warning, self.selection)
        tools = (self.selection.hint, self.comparison, self.diagnostics, self.speakers)
        self._cards = column(*verdicts, *tools, None, spacing=10, margins=12)
        cards.setLayout(self._cards)
        self._side = Panel("right", scrolling(cards))
        self._side.body.setContentsMargins(0, 0, 0, 0)
        self._side.setFixedWidth(_SIDE_WIDTH)
        self.setLayout(row(self.stack, self._side, spacing=0))
        self.presentation = Presentation(self, context.actions)
        self.presentation.switched.connect(self._present)
        table = Action("curve_table", "File", "Curves as a table…", self._export_curves, section="export")
        self._table_action = context.actions.add([table], self)[table.name]
        self.exports = [self.stack.figure_action, self._table_action]
        self.judged.connect(self._follow_findings)

    @property
    def path(self) -> Path | None:
        return self.request.path if self.request else None

    @property
    def track(self) -> int | None:
        """The sound track that is shown, once the file is open."""
        return self.stack.sound.file.track if isinstance(self.stack.sound, FileSound) else None

    def open(self, request: ClipRequest | None) -> None:
        """None closes the recording."""
        self.tracks.clear()
        self._load(request)

    def _load(self, request: ClipRequest | None) -> None:
        self.request, self._drawn = request, False
        self._head_start.stop()
        self.stack.open(request.path, request.track) if request else self.stack.clear()
        self.speakers.open(self.path, request.track if request else None)
        self._judge()

    def set_model(self, chosen: ChosenModel | None) -> None:
        """None while the chosen model is being looked at."""
        old, self._chosen = self._chosen, chosen
        if chosen == old:
            return
        reusable = (
            chosen
            and old
            and chosen.key == old.key
            and self.findings
            and self.findings.serves(chosen.candidates)
        )
        if reusable and chosen and self.findings and self._model and self.request:
            findings, model, wanted = self.findings, self._model, self.request.compare
            self._context.jobs.start(
                lambda _: (model, findings.among(chosen.candidates, wanted)),
                key=self.verdict,
                owner=self,
                on_done=self._show_final,
            )
            self._judge_selection()
        else:
            self._judge()

    def _open_track(self, track: int) -> None:
        if self.request and track != self.track:
            request = self.request._replace(start=None, end=None, track=track)
            if self.stack.sound:
                return_to(place_in(self.stack), self.stack, lambda: self.request is request)
            self._load(request)

    def _leave_speechless_track(self) -> None:
        """Unless the user chose it. A film's first track may hold only music and effects."""
        spoken = [track for track, result in sorted(self.tracks.results.items()) if result.language]
        if self.request and self.request.track is None and spoken and self.track not in spoken:
            self._open_track(spoken[0])

    def _show_request(self) -> None:
        assert self.request
        assert isinstance(self.stack.sound, FileSound)
        self.tracks.set_tracks(self.stack.sound.file.tracks, self.stack.sound.file.track)
        self._glance()
        if self.request.start is not None or self.request.end is not None:
            self.axis.select(self.request.start or 0.0, self.request.end or self.axis.duration)
            self.axis.move_cursor(self.request.start or 0.0)
            self.axis.zoom_to_selection()
        self._head_start.start(_QUICK_HEAD_START_MS if self._is_long() else _HEAD_START_MS)

    def _begin(self) -> None:
        if not self._drawn:
            self._drawn = True
            if self.request and self._chosen and self._chosen.ready:
                self._listen(self.request, self._chosen)

    def _is_long(self) -> bool:
        return bool(self.stack.sound and self.stack.sound.seconds > _QUICK_FIRST_SECONDS)

    def _report_failure(self, text: str) -> None:
        if self.stack.sound and self.stack.sound.length:
            self._context.notify(text, "danger")
        elif self.tracks.tracks:
            self._stopped("No verdict", text, "danger")
        else:
            assert self.path
            sentence = text.replace(str(self.path), self.path.name)
            self.open(None)
            self.unreadable.emit(sentence)

    def _judge(self) -> None:
        request, chosen = self.request, self._chosen
        self._context.jobs.drop(self.verdict)
        self._clear()
        self._judge_selection()
        self._glance()
        if chosen and chosen.needs_install:
            self.installer.offer(chosen.key)
            self.lanes.set_placeholder("Install the model, on the right, to see the languages.")
        elif chosen and chosen.problem:
            self._stopped("No verdict", chosen.problem, "danger")
        elif request and chosen and self._drawn:
            self._listen(request, chosen)

    def _glance(self) -> None:
        self._context.jobs.drop(self.timeline)
        request, chosen = self.request, self._chosen
        if not (request and chosen and chosen.ready and self._is_long()):
            return

        def work(monitor: JobMonitor) -> Result:
            model = self._context.models.load(chosen.key, monitor)
            source = AudioFile(request.path, request.track)
            return identify(source, model=model, languages=chosen.candidates, quick=True, monitor=monitor)

        def show(result: Result) -> None:
            if self.findings is None and result.partial:
                self._first_verdict = result
                self.verdict.show_result(result, final=False)
                self.tracks.listen(request.path, chosen)

        # Whatever goes wrong is reported by the full pass.
        self._context.jobs.start(
            work,
            key=self.timeline,
            owner=self,
            on_done=show,
            on_error=lambda _: None,
            on_finished=self._begin,
        )

    def _listen(self, request: ClipRequest, chosen: ChosenModel) -> None:
        def work(monitor: JobMonitor) -> tuple[Model, Findings]:
            model = self._context.models.load(chosen.key, monitor)
            return model, find(
                request.path, model, chosen.candidates, request.compare, monitor.send, monitor, request.track
            )

        def finish() -> None:
            self._context.jobs.drop(self.timeline)
            if job.cancelled and self._first_verdict:
                self.retry_button.show()
            elif job.cancelled:
                self._stopped("Stopped", "The lanes show what was heard until then.", "muted")

        job = self._context.jobs.start(
            work,
            title=f"Identifying {request.path.name}",
            key=self.verdict,
            owner=self,
            on_partial=lambda interim: self._show(interim[-1], final=False),
            on_done=self._show_final,
            on_error=lambda text: self._stopped("No verdict", text, "danger"),
            on_finished=finish,
        )
        self.verdict.progress.follow(job)

    def _judge_selection(self) -> None:
        self.selection.judge(self.path, self.track, self._chosen)

    def _clear(self) -> None:
        installing = bool(self._chosen and self._chosen.needs_install)
        self.findings = self._first_verdict = None
        self.verdict.say("Listening…")
        self.verdict.setVisible(not installing)
        self._install_card.setVisible(installing)
        self.retry_button.hide()
        self._warning.say(None)
        self.lanes.show_findings(None)
        self.speakers.show_languages(())
        self._name_model()
        self.diagnostics.prepare(self._chosen.method if self._chosen else "")
        self.judged.emit()

    def _stopped(self, title: str, text: str, role: str) -> None:
        self.verdict.say(title, text, role)
        self.retry_button.setVisible(bool(self._chosen and self._chosen.ready))

    def _show(self, findings: Findings, *, final: bool) -> None:
        result = findings.analysis.result
        self.verdict.show_result(result if final else self._first_verdict or result, final=final)
        self.lanes.show_findings(findings, final=final)

    def _show_final(self, outcome: tuple[Model, Findings]) -> None:
        self._model, self.findings = outcome
        self._show(self.findings, final=True)
        self.speakers.show_languages(self.findings.analysis.result.segments)
        self._warning.say(self.findings.analysis.result.warning, "warning")
        if self.request and self._chosen:
            self.tracks.listen(self.request.path, self._chosen)
        self.tracks.note(self.findings.analysis.result)
        if self.findings.detailed:
            self.diagnostics.show_analysis(self._model, self.findings.analysis)
        else:
            self.diagnostics.prepare("")
        self.judged.emit()

    @property
    def _model_name(self) -> str:
        return self._context.models.name(self._chosen.key) if self._chosen else ""

    def _name_model(self) -> None:
        self.lanes.name_model(self._model_name if self.comparison.switch.isChecked() else "")

    def _follow_findings(self) -> None:
        self.follow_up.offer(self.findings.analysis.result if self.findings else None, self._chosen)
        self._table_action.setEnabled(self.findings is not None)
        self.comparison.follow(self.path if self.findings else None, self.track)

    def _export_curves(self) -> None:
        models = [(self._model_name, self.findings), (self.comparison.model_name, self.comparison.findings)]
        if self.path:
            export_curves(self._context, self.path, [(name, each.curves) for name, each in models if each])

    def _present(self, on: bool) -> None:
        """A method's panel goes first, or large text would push it off the screen."""
        self._side.setFixedWidth(zoomed(_SIDE_WIDTH))
        self.stack.overview.setVisible(not on)
        self._cards.removeWidget(self.diagnostics)
        self._cards.insertWidget(0 if on else self._cards.indexOf(self.comparison) + 1, self.diagnostics)
        if on:
            self._context.notify("F5 ends the presentation.")
