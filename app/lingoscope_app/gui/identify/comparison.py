"""A second model's timeline, curves and verdict beside the first one's."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from lingoscope.display.findings import Findings, find
from lingoscope_app.gui.identify.verdict import VerdictCard
from lingoscope_app.gui.jobs import JobMonitor
from lingoscope_app.gui.lanes.model_lanes import ModelLanes
from lingoscope_app.gui.lanes.stack import LaneStack
from lingoscope_app.gui.model_selection import ModelSelection
from lingoscope_app.gui.models import ModelLibrary
from lingoscope_app.gui.settings import stored_text, user_settings
from lingoscope_app.gui.widgets.basics import column
from lingoscope_app.gui.widgets.model_controls import ModelControls


class Comparison(QWidget):
    """The second model has candidates of its own. `findings` is None until it has heard everything."""

    switched = Signal()

    def __init__(self, stack: LaneStack, models: ModelLibrary) -> None:
        super().__init__()
        self._stack, self._models = stack, models
        self._heard: tuple[Path, int | None] | None = None
        self.findings: Findings | None = None
        self.switch = QCheckBox("Compare with a second model")
        self.switch.setAccessibleName(self.switch.text())
        self.selection = ModelSelection(models, stack.jobs, "comparison")
        self.controls = ModelControls(self.selection, stacked=True)
        self.verdict = VerdictCard("Second model", brief=True)
        self.setLayout(column(self.switch, self.controls, self.verdict))
        self.switch.toggled.connect(self._judge)
        self.switch.toggled.connect(self.switched)
        self.selection.changed.connect(self._judge_if_on)
        self.controls.hide()
        self.verdict.hide()
        self.switch.setChecked(stored_text("comparison/shown") == "yes")
        self.switch.toggled.connect(
            lambda on: user_settings().setValue("comparison/shown", "yes" if on else "no")
        )

    @cached_property
    def lanes(self) -> ModelLanes:
        """Made on first use, so that the view opens sooner."""
        return ModelLanes(self._stack, second=True)

    @property
    def model_name(self) -> str:
        return self._models.name(self.selection.key)

    def follow(self, path: Path | None, track: int | None) -> None:
        """Name the recording once the first model has heard it, so that this never slows that one."""
        heard = (path, track) if path else None
        if heard != self._heard:
            self._heard = heard
            self._judge_if_on()

    def _judge_if_on(self) -> None:
        if self.switch.isChecked():
            self._judge()

    def _judge(self) -> None:
        on, chosen, heard = self.switch.isChecked(), self.selection.chosen, self._heard
        self._stack.jobs.drop(self)
        self.findings = None
        self.lanes.show_findings(None)
        self.lanes.set_available(on)
        self.controls.setVisible(on)
        self.verdict.setVisible(on)
        self.verdict.say("Waiting…")
        self.lanes.name_model(self.model_name)
        if not (on and chosen):
            return
        if chosen.needs_install:
            self._fail("This model is not installed. Choose it as the first model to install it.")
        elif chosen.problem:
            self._fail(chosen.problem)
        elif heard:

            def work(monitor: JobMonitor) -> Findings:
                model = self._models.load(chosen.key, monitor)
                return find(heard[0], model, chosen.candidates, (), monitor.send, monitor, heard[1])

            self.verdict.say("Listening…")
            job = self._stack.jobs.start(
                work,
                title=f"Comparing with {self.model_name}",
                key=self,
                owner=self,
                on_partial=lambda interim: self.lanes.show_findings(interim[-1], final=False),
                on_done=self._show,
                on_error=self._fail,
                on_finished=lambda: self.verdict.say("Stopped") if job.cancelled else None,
            )
            self.verdict.progress.follow(job)

    def _show(self, findings: Findings) -> None:
        self.findings = findings
        self.verdict.show_result(findings.analysis.result)
        self.lanes.show_findings(findings)

    def _fail(self, text: str) -> None:
        self.verdict.say("No verdict", text, "danger")
