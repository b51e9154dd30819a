"""The boundary-pair check: segments that are nearly the same, yet carry different labels."""

from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.methods.voting.inputs import DB_PER_UNIT, segments, spread
from lingoscope.progress import Monitor

NEAR_DB = 2.0
_PROBES = 400
_MOST_COMPARED = 40_000
_AT_ONCE = 4096


@dataclass(frozen=True)
class BoundaryPairs:
    """`share` of the probed segments lie within `NEAR_DB` (RMS) of one with another label.

    `closest` gives the label and first frame of the two segments of the nearest pair.
    """

    share: float
    closest: tuple[tuple[int, int], tuple[int, int]]


def find_boundary_pairs(streams: list[Floats], length: int, monitor: Monitor) -> BoundaryPairs:
    """Compare some segments of each label's frames with the segments of all other labels."""
    views = [segments(stream, length) for stream in streams]
    starts = [spread(len(view), _PROBES // len(views) + 1) for view in views]
    probes = np.concatenate([view[own] for view, own in zip(views, starts, strict=True)])
    owners = np.repeat(np.arange(len(views)), [len(own) for own in starts])
    nearest, twins = np.full(len(probes), np.inf), np.zeros((len(probes), 2), int)
    for label, view in enumerate(views):
        compared = spread(len(view), _MOST_COMPARED // len(views))
        for some in np.array_split(compared, len(compared) // _AT_ONCE + 1):
            monitor.check()
            others = view[some]
            distances = probes @ (-2 * others.T)
            distances += np.square(others).sum(axis=1)
            least = distances.min(axis=1)
            closer = (least < nearest) & (owners != label)
            nearest[closer] = least[closer]
            twins[closer, 0], twins[closer, 1] = label, some[distances[closer].argmin(axis=1)]
    mean_squares = (nearest + np.square(probes).sum(axis=1)) / probes.shape[1]
    best = int(mean_squares.argmin())
    return BoundaryPairs(
        float((mean_squares < (NEAR_DB / DB_PER_UNIT) ** 2).mean()),
        ((int(owners[best]), int(np.concatenate(starts)[best])), (int(twins[best, 0]), int(twins[best, 1]))),
    )
