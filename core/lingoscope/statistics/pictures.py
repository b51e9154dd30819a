"""The numbers behind the pictures of statistics."""

import math
from bisect import bisect_right

from lingoscope.segments import Segment
from lingoscope.statistics.passages import Passage
from lingoscope.statistics.summary import Statistics
from lingoscope.statistics.tables import NO_SPEAKER

LENGTH_EDGES = (1, 2, 4, 8, 16)
LENGTH_CLASSES = ("<1", "1–2", "2–4", "4–8", "8–16", "16+")
_GAP_SHARE = 0.1


def end_to_end(statistics: Statistics) -> dict[Segment, Passage]:
    """Every passage on one time axis, on which the recordings follow each other."""
    ends = [max(passage.end for passage in own.passages) for own in statistics.recordings.values()]
    gap, offset, placed = _GAP_SHARE * min(ends, default=0), 0.0, {}
    for own, end in zip(statistics.recordings.values(), ends, strict=True):
        for p in own.passages:
            if p.speaker or (p.language and not p.sliver):
                who = p.speaker or NO_SPEAKER
                placed[Segment(offset + p.start, offset + p.end, p.language, p.channel, speaker=who)] = p
        offset += math.ceil(end + gap)
    return placed


def length_histogram(statistics: Statistics) -> dict[str, list[list[Passage]]]:
    """For each language, the stretches in each of `LENGTH_CLASSES`."""
    classes: dict[str, list[list[Passage]]] = {
        code: [[] for _ in LENGTH_CLASSES] for code in statistics.overall.languages
    }
    for stretch in statistics.overall.stretches:
        classes[stretch.language][bisect_right(LENGTH_EDGES, stretch.seconds)].append(stretch)
    return classes
