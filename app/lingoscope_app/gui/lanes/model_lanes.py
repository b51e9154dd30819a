"""The two lanes that show what one model found: its timeline and its curves."""

from lingoscope.display.findings import Findings
from lingoscope_app.gui.lanes.curves import CurvesLane, prominent
from lingoscope_app.gui.lanes.stack import LaneStack
from lingoscope_app.gui.lanes.timeline import TimelineLane
from lingoscope_app.gui.theme import theme


class ModelLanes:
    """The first model also colours the waveform. A `second` one's lanes go under the first one's."""

    def __init__(self, stack: LaneStack, *, second: bool = False) -> None:
        self._stack, self._second = stack, second
        if second:
            self.timeline = TimelineLane(stack.axis, "second_timeline", "Second timeline")
            self.curves = CurvesLane(stack.axis, "second_curves", "Second likelihood")
        else:
            self.timeline, self.curves = TimelineLane(stack.axis), CurvesLane(stack.axis)
        stack.add_lane(self.timeline, after="timeline" if second else "waveform")
        stack.add_lane(self.curves)

    def set_available(self, available: bool) -> None:
        for lane in (self.timeline, self.curves):
            self._stack.set_available(lane, available)

    def name_model(self, name: str) -> None:
        """In the lanes' headings, or with no name leave it out."""
        for lane, title in ((self.timeline, "Language timeline"), (self.curves, "Likelihood")):
            lane.set_heading(f"{title}: {name}" if name else title)

    def show_findings(self, findings: Findings | None, *, final: bool = True) -> None:
        segments = findings.analysis.result.segments if findings else ()
        self.timeline.set_segments(segments)
        self.curves.set_curves(findings.curves if findings else {})
        if not self._second:
            self._stack.waveform.set_speech(findings.speech if findings else None, segments)
        self.set_placeholder("No speech" if findings and final and not segments else "")
        lanes = self._stack.lanes
        turns = [turn.language for lane in lanes if isinstance(lane, TimelineLane) for turn in lane.segments]
        rising = [label for lane in lanes if isinstance(lane, CurvesLane) for label in prominent(lane.curves)]
        theme().show_together([*turns, *rising])

    def set_placeholder(self, text: str) -> None:
        for lane in (self.timeline, self.curves):
            lane.placeholder = text
            lane.redraw()
