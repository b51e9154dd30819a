"""Clips to teach a model with, from what people confirmed or corrected."""

from collections.abc import Iterable
from pathlib import Path

from lingoscope.archive.entry import Entry
from lingoscope.languages import UNDETERMINED
from lingoscope.segments import Clip

_SECONDS_FROM_A_FILE = 120  # more of one voice and one room would outweigh the other files


def reviewed_clips(entries: Iterable[Entry]) -> list[Clip]:
    """Only stretches that a person decided, the longest first.

    A clip cannot name a track, so only a file's first track counts.
    """
    clips = []
    for entry in entries:
        if not entry.result or not entry.in_force or entry.missing:
            continue
        left: dict[str, float] = {}
        for s in sorted(entry.result.segments, key=lambda s: s.start - s.end):
            room = left.setdefault(s.language, _SECONDS_FROM_A_FILE)
            if s.confidence is None and s.track == 0 and s.language != UNDETERMINED and room >= 1:
                end = min(s.end, s.start + room)
                left[s.language] -= end - s.start
                clips.append(Clip(Path(entry.path), s.language, start=s.start, end=end, channel=s.channel))
    return clips
