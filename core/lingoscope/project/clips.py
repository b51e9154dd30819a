"""A recording's clips: the stretches of one speaker in one language."""

from collections.abc import Sequence

from lingoscope.tiers import Interval, in_order, shared_out

_SHORTEST_PIECE = 0.2  # boundaries that two tiers mean to share seldom agree exactly
_LONGEST_PAUSE = 1.0


def clip_intervals(intervals: Sequence[Interval], usual_speaker: str | None) -> list[Interval]:
    """The languages, cut where speakers change, without the slivers and the pauses between turns."""
    clips = []
    for _, pieces in shared_out(intervals):
        long = [p for p in pieces if p.end - p.start >= (_SHORTEST_PIECE if p.speaker else _LONGEST_PAUSE)]
        clips += long or sorted(pieces, key=lambda piece: piece.end - piece.start)[-1:]
    return [clip._replace(speaker=clip.speaker or usual_speaker) for clip in sorted(clips, key=in_order)]
