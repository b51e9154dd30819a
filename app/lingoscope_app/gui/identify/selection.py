"""The verdict on the selected stretch, scored from its own audio."""

from pathlib import Path

from lingoscope.analysis.pipeline import analyse
from lingoscope.audio.decode import AudioFile
from lingoscope.decision.result import Result
from lingoscope_app.gui.identify.verdict import VerdictCard
from lingoscope_app.gui.jobs import JobMonitor, JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.model_selection import ChosenModel
from lingoscope_app.gui.models import ModelLibrary
from lingoscope_app.gui.widgets.basics import label


class SelectionCard(VerdictCard):
    """`hint` shows in its place while nothing is selected."""

    def __init__(self, axis: TimeAxis, jobs: JobRunner, models: ModelLibrary) -> None:
        super().__init__("Selection", brief=True)
        self._axis, self._jobs, self._models = axis, jobs, models
        self.hint = label(
            "Drag across the lanes to get the verdict for just that stretch.", "small", wrap=True
        )
        self.hint.setContentsMargins(4, 0, 4, 0)

    def judge(self, path: Path | None, track: int | None, chosen: ChosenModel | None) -> None:
        stretch, channel = self._axis.selection, self._axis.selected_channel
        self._jobs.drop(self)
        usable = chosen is not None and chosen.ready
        self.setVisible(usable and stretch is not None)
        self.hint.setVisible(usable and stretch is None)
        self.say("Listening…")
        if not (path and chosen and usable and stretch):
            return
        start, end = stretch

        def work(monitor: JobMonitor) -> Result:
            model, source = self._models.load(chosen.key, monitor), AudioFile(path, track)
            return analyse(
                source, model=model, languages=chosen.candidates, start=start, end=end, channel=channel,
                diagnostics=False, monitor=monitor,
            ).result  # fmt: skip

        job = self._jobs.start(
            work,
            key=self,
            owner=self,
            on_done=self.show_result,
            on_error=lambda text: self.say("No verdict", text, "danger"),
            on_finished=lambda: self.say("Stopped") if job.cancelled else None,
        )
        self.progress.follow(job)
