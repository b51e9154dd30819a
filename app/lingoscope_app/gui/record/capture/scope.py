"""The scrolling lanes: what the microphone hears, the labels given so far, and the live verdicts."""

import time
from collections.abc import Sequence

from lingoscope.display.likelihoods import WHOLE
from lingoscope.display.live import live_curves, live_turns
from lingoscope.display.sound import LiveSound
from lingoscope.recording.history import History
from lingoscope.recording.live import LiveUpdate
from lingoscope.segments import Segment
from lingoscope_app.gui.jobs import JobRunner
from lingoscope_app.gui.lanes.curves import CurvesLane
from lingoscope_app.gui.lanes.stack import LaneStack
from lingoscope_app.gui.lanes.timeline import TimelineLane
from lingoscope_app.gui.record.capture.control import Capture
from lingoscope_app.gui.theme import theme

SHOWN_SECONDS = 15.0
_MOST_LAG_SECONDS = 0.2
_LONGEST_STEP_SECONDS = 60


class Scope(LaneStack):
    def __init__(self, jobs: JobRunner, capture: Capture) -> None:
        super().__init__("capture", jobs)
        self._capture = capture
        self._history: History | None = None
        self._fed, self._fed_at = 0, 0.0
        self._labels: list[Segment] = []
        self.labels = TimelineLane(self.axis, "labels", "Your labels")
        self.verdicts = TimelineLane(self.axis, "verdicts", "Live verdict")
        self.curves = CurvesLane(self.axis)
        self.curves.mode.hide()
        self.add_lane(self.labels, after="waveform")
        self.add_lane(self.verdicts)
        self.add_lane(self.curves)
        capture.ticked.connect(self._follow)

    def show_lanes(self, *, labels: bool, live: bool) -> None:
        for lane, wanted in ((self.labels, labels), (self.verdicts, live), (self.curves, live)):
            if lane.isHidden() == wanted:
                self.set_available(lane, wanted)

    def show_updates(self, updates: Sequence[LiveUpdate]) -> None:
        curves = live_curves([update for update in updates if update.time > self.axis.start - 1])
        self.curves.set_curves({(0, WHOLE, self.curves.mode.currentData()): curves} if curves else {})
        turns = live_turns(updates)
        theme().show_together(turn.language for turn in reversed(turns))
        self.verdicts.set_segments(turns)

    def _follow(self) -> None:
        recorder = self._capture.recorder
        if not recorder or not self.isVisible() or not (self._capture.run or self._capture.monitoring):
            return
        if recorder.history is not self._history:
            self._history, self._fed = recorder.history, 0
            self.set_sound(LiveSound(recorder.sound.rate, 1))
            self.axis.reset(SHOWN_SECONDS)
            self.show_updates([])
        self._scroll(self._history)
        take = self._capture.take
        labels = [Segment(label.start, label.end, label.language) for label in take.labels()] if take else []
        if labels != self._labels:
            self._labels = labels
            self.labels.set_segments(labels)
        self.labels.placeholder = "" if labels else "Press a digit to label the language"
        self.waveform.set_speech(None, labels)

    def _scroll(self, history: History) -> None:
        """Devices deliver in bursts, which are let through at an even pace."""
        now, waiting = time.monotonic(), history.count - self._fed
        paced = max(now - self._fed_at, waiting / history.rate - _MOST_LAG_SECONDS)
        step = min(round(min(paced, _LONGEST_STEP_SECONDS) * history.rate), waiting)
        self._fed_at = now
        if step and isinstance(self.sound, LiveSound):
            self.sound.append(history.read(self._fed, self._fed + step)[None])
            self._fed += step
            self.axis.duration = max(self.sound.seconds, SHOWN_SECONDS)
            self.axis.show(self.axis.duration - SHOWN_SECONDS, self.axis.duration)
