"""Cutting speech at its pauses into the pieces that an encoder takes at once."""

from lingoscope.arrays import Floats
from lingoscope.audio.detector import FRAME_SECONDS

LONGEST_PHRASE_SECONDS = 6.0
_SHORTEST_SHARE = 1 / 3  # of the longest


def phrases(pause: Floats, longest: float = LONGEST_PHRASE_SECONDS, first: int = 0) -> list[tuple[int, int]]:
    """(first, end) frames, cut at the deepest pauses until no piece is over `longest` seconds."""
    if len(pause) * FRAME_SECONDS <= longest:
        return [(first, first + len(pause))]
    margin = round(_SHORTEST_SHARE * longest / FRAME_SECONDS)
    cut = margin + int(pause[margin:-margin].argmax())
    return phrases(pause[:cut], longest, first) + phrases(pause[cut:], longest, first + cut)
