"""The workings of `vote` and `recurrent`: the votes lane, and the window's length with what it buys."""

from typing import TYPE_CHECKING

from lingoscope.methods.voting.model import VotingModel
from lingoscope.methods.voting.running import RunningTally
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.workings import Workings
from lingoscope_app.gui.workings.votes_lane import VotesLane
from lingoscope_app.gui.workings.votes_panel import WindowPanel

if TYPE_CHECKING:
    from lingoscope.analysis.pipeline import Analysis
    from lingoscope.methods.model import Model
    from lingoscope_app.gui.context import AppContext


class VotesView(Workings):
    def __init__(self, context: "AppContext", axis: TimeAxis) -> None:
        super().__init__(context, axis)
        self.lane, self.curves = VotesLane(axis), WindowPanel(context.jobs)
        self.lanes, self.panel = [self.lane], self.curves
        self.lane.slider.valueChanged.connect(self._follow_slider)

    def show_analysis(self, model: "Model", analysis: "Analysis | None") -> None:
        assert isinstance(model, VotingModel)
        self.lane.set_segment_seconds(model.segment_seconds)
        self.curves.set_curve(model.window_curve, model.info.target)
        self._follow_slider()
        self.lane.set_tallies({})
        self.context.jobs.drop(self)
        if analysis:
            voting = [channel for channel in analysis.channels if "votes" in channel.evidence.tracks]
            self.context.jobs.start(
                lambda _: {each.index: RunningTally(each.evidence, analysis.candidates) for each in voting},
                key=self,
                owner=self,
                on_done=self.lane.set_tallies,
            )

    def _follow_slider(self) -> None:
        self.curves.set_window(self.lane.window_seconds)
