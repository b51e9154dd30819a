"""How features change over time."""

import numpy as np

from lingoscope.arrays import Floats


def shifted(frames: Floats, by: int) -> Floats:
    """For each frame, the one `by` frames later. The first and last stand in past the ends."""
    return frames.take(np.arange(len(frames)) + by, axis=0, mode="clip")


def regression(frames: Floats, reach: int = 2) -> Floats:
    """The slope per frame of a line fitted through each frame and `reach` more on either side."""
    steps = range(1, reach + 1)
    slopes = sum(step * (shifted(frames, step) - shifted(frames, -step)) for step in steps)
    return np.asarray(slopes / (2 * sum(step**2 for step in steps)))
