"""From the times of version 0.1.0, which counted samples, to those that a player shows."""

import os
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress

import av

from lingoscope.audio.clock import Clock
from lingoscope.audio.container import MediaFile, format_of
from lingoscope.errors import AudioError

_GAPS_WERE_KEPT = ("asf", "matroska", "ogg")
_GAPS_WERE_CLOSED = ("avi", "flv", "mov", "mpeg", "mpegts", "mxf", "rm")


def player_times(path: str | os.PathLike[str]) -> Callable[[float], float]:
    """Converts a time on a file's first track. It changes nothing for most files, or a missing one."""
    places, shifts = [0.0], [0.0]
    with suppress(AudioError, av.FFmpegError, IndexError), MediaFile(path).open() as container:
        kind, clock, counted = format_of(container), Clock(container), 0.0
        for frame in container.decode(audio=0) if kind in _GAPS_WERE_KEPT + _GAPS_WERE_CLOSED else ():
            if frame.time is not None and not clock.started:
                clock.start(frame.time)
                shifts[0] = clock.time(frame.time)
            elif frame.time is not None and (gap := clock.gap(frame.time, counted + shifts[-1])):
                places.append(counted)
                shifts.append(shifts[-1] + gap)
            if kind in _GAPS_WERE_KEPT:
                break
            counted += frame.samples / frame.sample_rate
    return lambda seconds: seconds + round(shifts[max(bisect_right(places, seconds) - 1, 0)], 6)
