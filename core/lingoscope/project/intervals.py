"""The geometry of labels: pure functions that keep them from overlapping."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from lingoscope.errors import UsageError
from lingoscope.project.labels import Change
from lingoscope.project.records import Label

SHORTEST_SECONDS = 0.005
SHORTEST_SUGGESTION = 0.2
SNAP_SECONDS = 0.35


def in_order(label: Label) -> tuple[float, int]:
    return label.start, -1 if label.channel is None else label.channel


def by_doubt(label: Label) -> tuple[float, int]:
    return label.confidence or 0, label.id


def is_marked(label: Label) -> bool:
    """Whether somebody has said more about it than its language."""
    return label.speaker_id is not None or bool(label.note)


def painted(under: Sequence[Label], new: Label) -> Change:
    """Lay a label over those that it overlaps. Marked ones take its language and keep their marks."""
    outside, inside = [], []
    for old in under:
        pieces = []
        if is_marked(old):
            start, end = max(old.start, new.start), min(old.end, new.end)
            inside.append(
                new._replace(
                    start=start, end=end, channel=old.channel, speaker_id=old.speaker_id, note=old.note
                )
            )
        if old.start < new.start:
            pieces.append(old._replace(end=new.start))
        if old.end > new.end:
            pieces.append(old._replace(start=new.end, id=0 if pieces else old.id))
        outside += [p for p in pieces if p.end - p.start >= SHORTEST_SECONDS or is_marked(p)]
    return Change(under, [*outside, *inside, *filling(inside, [new], new.end)])


def carrying(labels: Sequence[Label], marks: Sequence[Label]) -> list[Label]:
    """`labels`, cut to carry the speakers and notes of `marks`. Elsewhere those stay, without a language."""
    channels: dict[int | None, list[Label]] = defaultdict(list)
    for label in sorted(labels, key=in_order):
        channels[label.channel].append(label)
    both = []
    for mark in marks:
        for row in (row for channel, row in channels.items() if mark.shares_channel(channel)):
            first = bisect_right(row, mark.start, key=lambda label: label.end)
            for label in row[first : bisect_left(row, mark.end, key=lambda label: label.start)]:
                start, end = max(label.start, mark.start), min(label.end, mark.end)
                both.append(
                    label._replace(
                        start=start, end=end, channel=mark.channel, speaker_id=mark.speaker_id, note=mark.note
                    )
                )
    bare = [mark._replace(language="", suggested=False, confidence=None) for mark in marks]
    return filling([], [*both, *bare, *labels], math.inf)


def filling(
    existing: Iterable[Label], offered: Iterable[Label], seconds: float, shortest: float = SHORTEST_SECONDS
) -> list[Label]:
    """The parts of `offered` within the recording that neither `existing` nor an earlier one covers."""
    taken: dict[int | None, list[tuple[float, float]]] = defaultdict(list)
    for label in sorted(existing, key=in_order):
        taken[label.channel].append((label.start, label.end))
    fitting = []
    for label in offered:
        start, end = max(label.start, 0.0), min(label.end, seconds)
        obstacles = sorted(
            span
            for channel, spans in taken.items()
            if label.shares_channel(channel)
            for span in spans[max(bisect_left(spans, (start,)) - 1, 0) : bisect_left(spans, (end,))]
        )
        for first, last in gaps(obstacles, start, end):
            if last - first >= shortest or (first, last) == (label.start, label.end):
                fitting.append(label._replace(start=first, end=last, id=0))
                spans = taken[label.channel]
                spans.insert(bisect_left(spans, (first,)), (first, last))
    return fitting


def gaps(spans: Iterable[tuple[float, float]], start: float, end: float) -> list[tuple[float, float]]:
    """What sorted spans leave free between `start` and `end`."""
    free = []
    for first, last in [*spans, (end, end)]:
        if min(first, end) > start:
            free.append((start, min(first, end)))
        start = max(start, last)
    return free


def fitted(label: Label, start: float, end: float, earliest: float, latest: float) -> Label:
    """The label with new ends within its room, or as it was if nothing would be left of it."""
    start, end = max(start, earliest), min(end, latest)
    return label._replace(start=start, end=end) if end - start >= SHORTEST_SECONDS else label


def merged(parts: Sequence[Label], usual_speaker: int | None) -> Label:
    """One label in the language that has the most time, where accepted parts outrank suggestions."""
    if len({part.channel for part in parts}) > 1:
        raise UsageError("Segments on different channels cannot be merged.")
    if len({part.speaker_id or usual_speaker for part in parts}) > 1:
        raise UsageError("Segments of different speakers cannot be merged: give them one speaker first.")
    deciding = [part for part in parts if part.language and not part.suggested] or parts
    seconds: Counter[str] = Counter()
    for part in deciding:
        seconds[part.language] += round(1000 * (part.end - part.start))
    return parts[0]._replace(
        end=parts[-1].end,
        language=seconds.most_common(1)[0][0],
        speaker_id=next((part.speaker_id for part in parts if part.speaker_id), None),
        note="\n".join(dict.fromkeys(part.note for part in parts if part.note)),
        suggested=any(part.suggested for part in deciding),
        confidence=min((part.confidence for part in deciding if part.confidence is not None), default=None),
    )


def nearest(times: Sequence[float], time: float, reach: float = SNAP_SECONDS) -> float:
    """The closest of sorted `times` within reach, or else `time` itself."""
    index = bisect_right(times, time)
    best = min(times[max(index - 1, 0) : index + 1], key=lambda found: abs(found - time), default=time)
    return float(best) if abs(best - time) <= reach else time


def snapped(labels: Sequence[Label], ids: Collection[int], pauses: Sequence[float], seconds: float) -> Change:
    """A boundary that two labels share moves for both. No end passes another label's."""
    edges = sorted({0.0, seconds, *(time for label in labels for time in (label.start, label.end))})
    chosen = {time for label in labels if label.id in ids for time in (label.start, label.end)}
    moved = {}
    for index in range(1, len(edges) - 1):
        if (edge := edges[index]) in chosen:
            target = nearest(pauses, edge)
            if edges[index - 1] + SHORTEST_SECONDS <= target <= edges[index + 1] - SHORTEST_SECONDS:
                moved[edge] = edges[index] = target
    old = [label for label in labels if label.start in moved or label.end in moved]
    return Change(
        old, [s._replace(start=moved.get(s.start, s.start), end=moved.get(s.end, s.end)) for s in old]
    )
