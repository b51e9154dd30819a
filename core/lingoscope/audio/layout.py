"""Which loudspeaker each channel is meant for, under FFmpeg's names, and mixing between such layouts."""

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.audio.source import Source

CENTRE, BASS, STEREO = "FC", "LFE", ("FL", "FR")
_DOWNMIX = {
    CENTRE: (0.7, 0.7),
    "FL": (0.7, 0.0),
    "FR": (0.0, 0.7),
    **dict.fromkeys(["BL", "SL"], (0.35, 0.0)),
    **dict.fromkeys(["BR", "SR"], (0.0, 0.35)),
}


def layout_of(source: Source) -> tuple[str, ...]:
    """Empty for a source that does not name its channels."""
    return getattr(source, "layout", ())


def remixed(block: Floats, layout: tuple[str, ...], wanted: tuple[str, ...]) -> Floats:
    """A block (channels, samples) for other loudspeakers. Left and right stay apart where they can."""
    if len(block) == len(wanted) and (layout == wanted or len(block) < 3):
        return block
    if CENTRE not in layout or len(layout) == 1:
        pair = block if len(block) == 2 else np.tile(block.mean(axis=0), (2, 1))
    else:
        pair = np.array([_DOWNMIX.get(name, (0.25, 0.25)) for name in layout], np.float32).T @ block
    if len(wanted) == 2:
        return pair
    if CENTRE not in wanted or len(wanted) == 1:
        return np.tile(pair.mean(axis=0), (len(wanted), 1))
    mixed = np.zeros((len(wanted), block.shape[1]), np.float32)
    mixed[wanted.index(CENTRE)] = pair.mean(axis=0)
    return mixed
