"""The diagnostics of the HMM methods: the lane of states, a chosen state's portrait, and its sound."""

from pathlib import Path

from lingoscope.analysis.pipeline import Analysis
from lingoscope.audio.decode import AudioFile
from lingoscope.methods.markov.model import STATES, MarkovModel
from lingoscope.methods.markov.spliced_source import SplicedSource
from lingoscope.methods.model import Model
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.diagnostics import Diagnostics
from lingoscope_app.gui.diagnostics.states_lane import StatesLane
from lingoscope_app.gui.diagnostics.states_panel import StatePanel
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.theme import theme


class StatesView(Diagnostics):
    def __init__(self, axis: TimeAxis, jobs: JobRunner, player: Player) -> None:
        super().__init__(axis, jobs, player)
        self.lane, self.portrait = StatesLane(axis), StatePanel()
        self.lanes, self.panel = [self.lane], self.portrait
        self._path, self._track = Path(), 0
        self._spliced: SplicedSource | None = None
        self.lane.chosen_changed.connect(self._portray)
        self.lane.clicked.connect(self._play)
        self.lane.clicked.connect(self.portrait.reveal)
        self.lane.play_button.clicked.connect(self._toggle)
        self.portrait.followed.connect(self._follow_transition)
        player.changed.connect(self._show_playing)
        player.moved.connect(self._move_cursor)

    @property
    def playing(self) -> bool:
        return self.player.owner is self

    def show_analysis(self, model: Model, analysis: Analysis | None) -> None:
        self._stop()
        if analysis and isinstance(model, MarkovModel):
            self._path = Path(analysis.result.path)
            self._track = analysis.result.tracks[0].track
            self.lane.set_channels(model, [c for c in analysis.channels if STATES in c.evidence.tracks])
        else:
            self.lane.set_channels(None, [])

    def _portray(self) -> None:
        self._stop()
        self.portrait.set_state(self.lane.state, self.lane.chosen_name, len(self.lane.stretches()[0]))

    def _follow_transition(self, number: int) -> None:
        if state := self.lane.state:
            self.lane.choose(self.lane.chosen - state.number + number)
            self._play()

    def _play(self) -> None:
        """The chosen state's stretches that are in view, or all if none is."""
        starts, ends = self.lane.stretches()
        seen = (ends > self.axis.start) & (starts < self.axis.end)
        played = seen if seen.any() else starts < self.axis.duration
        if self.lane.channel and played.any():
            self._spliced = SplicedSource(
                AudioFile(self._path, self._track), self.lane.channel.index, starts[played], ends[played]
            )
            self.player.play(self._spliced, owner=self)

    def _stop(self) -> None:
        if self.playing:
            self.player.stop()

    def _toggle(self) -> None:
        (self._stop if self.playing else self._play)()

    def _show_playing(self) -> None:
        theme().set_icon(self.lane.play_button, "stop" if self.playing else "play")

    def _move_cursor(self, seconds: float) -> None:
        if self.playing and self._spliced:
            self.axis.move_cursor(self._spliced.source_time(seconds))
