"""The diagnostics of `vote` and `recurrent`: the votes lane, and the window's length with what it buys."""

from lingoscope.analysis.pipeline import Analysis
from lingoscope.methods.model import Model
from lingoscope.methods.voting.model import VotingModel
from lingoscope.methods.voting.running import RunningTally
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.diagnostics import Diagnostics
from lingoscope_app.gui.diagnostics.votes_lane import VotesLane
from lingoscope_app.gui.diagnostics.votes_panel import WindowPanel
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis


class VotesView(Diagnostics):
    def __init__(self, axis: TimeAxis, jobs: JobRunner, player: Player) -> None:
        super().__init__(axis, jobs, player)
        self.lane, self.curves = VotesLane(axis), WindowPanel()
        self.lanes, self.panel = [self.lane], self.curves
        self.lane.slider.valueChanged.connect(self._follow_slider)

    def show_analysis(self, model: Model, analysis: Analysis | None) -> None:
        assert isinstance(model, VotingModel)
        self.lane.set_segment_seconds(model.segment_seconds)
        self.curves.set_curve(model.window_curve, model.info.target)
        self._follow_slider()
        self.lane.set_tallies({})
        self.jobs.drop(self)
        if analysis:
            voting = [channel for channel in analysis.channels if "votes" in channel.evidence.tracks]
            self.jobs.start(
                lambda _: {each.index: RunningTally(each.evidence, analysis.candidates) for each in voting},
                key=self,
                owner=self,
                on_done=self.lane.set_tallies,
            )

    def _follow_slider(self) -> None:
        self.curves.set_window(self.lane.window_seconds)
