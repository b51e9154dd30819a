"""How features change over time. Each kind of change is a bank of filters (frames, outputs) along time."""

import numpy as np

from lingoscope.arrays import Floats


def filtered(frames: Floats, filters: Floats, hop: int = 1) -> Floats:
    """Every filter on every column, centred on every `hop`-th frame: (frames / hop, columns * outputs).

    The first and last frames stand in past the ends.
    """
    reach = len(filters) // 2
    around = np.arange(0, len(frames), hop)[:, None] + np.arange(-reach, reach + 1)
    windows = np.ascontiguousarray(frames.T).take(around, axis=1, mode="clip")
    outputs: Floats = (windows @ filters.astype(frames.dtype)).swapaxes(0, 1).reshape(len(around), -1)
    return outputs


def regression(reach: int = 2) -> Floats:
    """The frame itself, and the slope of a line fitted through it and `reach` more on either side."""
    steps = np.arange(-reach, reach + 1)
    return np.column_stack([steps == 0, steps / (steps @ steps)])


def shifted_deltas(count: int = 7, spacing: int = 3) -> Floats:
    """The frame itself, and the change across each of `count` frames around it, `spacing` apart."""
    centres = (np.arange(count) - count // 2) * spacing
    steps = np.arange(centres[0] - 1, centres[-1] + 2)[:, None]
    return np.hstack([steps == 0, (steps == centres + 1).astype(float) - (steps == centres - 1)])


def trajectories(length: int, count: int) -> Floats:
    """The slowest `count` cosines over `length` frames, tapered: the outline of about a syllable."""
    cosines = np.cos(np.pi / length * np.outer(np.arange(length) + 0.5, np.arange(count)))
    tapered: Floats = cosines * np.hanning(length + 2)[1:-1, None] / np.sqrt(length)
    return tapered
