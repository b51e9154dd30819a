"""Turning a track's time stamps into the times that a player shows."""

import av
from av.container import InputContainer

from lingoscope.audio.container import format_of, timed_streams

# Bare streams: FFmpeg makes up their stamps by counting, so what is lost leaves no trace in them.
UNSTAMPED = ("aac", "ac3", "amr", "amrnb", "amrwb", "dts", "eac3", "loas", "mp3")
# Broadcast streams and DVDs, whose stamps may start again at any point.
RESTARTING = ("mpeg", "mpegts")

_JITTER_SECONDS = {"asf": 0.25, "ogg": 0.15}
_USUAL_JITTER_SECONDS = 0.06
_SHORTEST_LEAD_IN_SECONDS = 0.03
_LONGEST_DRIFT_SECONDS = 0.5
_LONGEST_BLIND_GAP_SECONDS = 600
_DRIFTING = ("flv", "matroska", "mov", *RESTARTING)  # stamped by a clock of their own, not by a sample count


class Clock:
    """The clock of one container, which begins `offset` seconds into the recording."""

    def __init__(self, container: InputContainer, offset: float = 0.0) -> None:
        self.restarted = False
        self._offset, self._format = offset, format_of(container)
        self._jitter = _JITTER_SECONDS.get(self._format, _USUAL_JITTER_SECONDS)
        self._seconds = (container.duration or 0) / av.time_base
        shared = container.start_time if len(timed_streams(container)) > 1 else None
        self._shared_start = None if shared is None else shared / av.time_base
        self._zero: float | None = None  # the stamp of the recording's time 0

    @property
    def started(self) -> bool:
        return self._zero is not None

    def start(self, first_stamp: float) -> None:
        """A player counts from the start of the earliest stream, which may be the picture."""
        lead_in = 0.0 if self._shared_start is None else first_stamp - self._shared_start
        late = lead_in > _SHORTEST_LEAD_IN_SECONDS and self._is_gap(self._offset + lead_in, lead_in)
        self._zero = first_stamp - (lead_in if late else 0.0) - self._offset

    def time(self, stamp: float) -> float:
        return stamp - (self._zero or 0.0)

    def stamp(self, time: float) -> float:
        return time + (self._zero or 0.0)

    def gap(self, stamp: float, reached: float) -> float:
        """Seconds between the sound so far and a frame. Negative where the sound has run ahead."""
        gap = self.time(stamp) - reached
        if abs(gap) <= self._jitter or self._format in UNSTAMPED:
            return 0.0
        if gap > 0 and self._is_gap(reached + gap, gap):
            return gap
        if -_LONGEST_DRIFT_SECONDS < gap < 0 and self._format in _DRIFTING:
            return gap
        self._zero, self.restarted = stamp - reached, True
        return 0.0

    def _is_gap(self, until: float, length: float) -> bool:
        """A stamp past the file's end is itself the damage, where the end is known."""
        if until - self._offset < self._seconds:
            return True
        return length < _LONGEST_BLIND_GAP_SECONDS and (not self._seconds or self._format in RESTARTING)
