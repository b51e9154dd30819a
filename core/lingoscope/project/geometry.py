"""The geometry of one tier's labels: pure functions that keep those of one row from overlapping."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from lingoscope.errors import UsageError
from lingoscope.project.labels import Change
from lingoscope.project.records import Label
from lingoscope.spans import Span, gaps
from lingoscope.tiers import TEXT

SHORTEST_SECONDS = 0.005
SNAP_SECONDS = 0.35


def in_order(label: Label) -> tuple[float, int, int]:
    return label.start, -1 if label.channel is None else label.channel, label.id


def by_doubt(label: Label) -> tuple[float, int]:
    return label.confidence or 0, label.id


def erased(
    under: Iterable[Label], start: float, end: float, channel: int | None, channels: int
) -> list[Label]:
    """What is left of labels around a stretch. One for all `channels` stays on those that are not erased."""
    left = []
    for whole in under:
        apart = whole.channel is None and channel is not None
        for old in [whole._replace(channel=n, id=0) for n in range(channels)] if apart else [whole]:
            if not old.shares_channel(channel):
                left.append(old)
                continue
            spans = [s for s in gaps([(start, end)], old.start, old.end) if s[1] - s[0] >= SHORTEST_SECONDS]
            left += [old._replace(start=a, end=b, id=0 if n else old.id) for n, (a, b) in enumerate(spans)]
    return left


def painted(under: Sequence[Label], new: Label, channels: int) -> Change:
    """Lay a language over labels. Speakers' own rows take it too, and one for everybody fills the rest."""
    inside = [
        new._replace(
            start=max(old.start, new.start),
            end=min(old.end, new.end),
            channel=old.channel if new.channel is None else new.channel,
            speaker_id=old.speaker_id,
        )
        for old in under
        if old.row != new.row
    ]
    everybodys = [label for label in under if label.row == new.row]
    taken = [] if everybodys else [label._replace(speaker_id=new.speaker_id) for label in inside]
    left = erased(under, new.start, new.end, new.channel, channels)
    return Change(under, [*left, *inside, *filling(taken, [new], new.end)])


def filling(
    existing: Iterable[Label], offered: Iterable[Label], seconds: float, shortest: float = SHORTEST_SECONDS
) -> list[Label]:
    """The parts of `offered` within the recording that nothing existing or earlier in their row covers."""
    rows: dict[object, dict[int | None, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for label in sorted(existing, key=in_order):
        spans = rows[label.tier, label.row][label.channel]
        if spans and label.start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(label.end, spans[-1][1])
        else:
            spans.append((label.start, label.end))
    fitting = []
    for label in offered:
        start, end, taken = max(label.start, 0.0), min(label.end, seconds), rows[label.tier, label.row]
        obstacles = sorted(
            span
            for channel, spans in taken.items()
            if label.shares_channel(channel)
            for span in spans[max(bisect_left(spans, (start,)) - 1, 0) : bisect_left(spans, (end,))]
        )
        for first, last in gaps(obstacles, start, end):
            whole = (first, last) == (label.start, label.end)
            if whole or last - first >= shortest:
                fitting.append(label if whole else label._replace(start=first, end=last, id=0))
                spans = taken[label.channel]
                spans.insert(bisect_left(spans, (first,)), (first, last))
    return fitting


def fitted(label: Label, start: float, end: float, earliest: float, latest: float) -> Label:
    """The label with new ends within its room, or as it was if nothing would be left of it."""
    start, end = max(start, earliest), min(end, latest)
    return label._replace(start=start, end=end) if end - start >= SHORTEST_SECONDS else label


def halves(label: Label, time: float) -> list[Label]:
    """Text is divided at the space that is nearest in proportion, so that no word is doubled or lost."""
    first, second = label._replace(end=time), label._replace(start=time, id=0)
    if label.tier != TEXT:
        return [first, second]
    text = label.value.strip()
    wanted = len(text) * (time - label.start) / (label.end - label.start)
    places = [n for n, letter in enumerate(text) if letter.isspace()] or range(1, len(text))
    if not places:
        raise UsageError("That text is too short to split.")
    place = min(places, key=lambda n: abs(n - wanted))
    return [first._replace(value=text[:place].rstrip()), second._replace(value=text[place:].lstrip())]


def merged(parts: Sequence[Label]) -> Label:
    """One label with all the text, or in the language that has the most time. Accepted parts decide."""
    if len({part.channel for part in parts}) > 1:
        raise UsageError("Segments on different channels cannot be merged.")
    if len({(part.tier, part.row) for part in parts}) > 1:
        raise UsageError("Segments of different speakers cannot be merged: give them one speaker first.")
    deciding = [part for part in parts if not part.suggested] or parts
    seconds: Counter[str] = Counter()
    for part in deciding:
        seconds[part.value] += round(1000 * (part.end - part.start))
    return parts[0]._replace(
        end=parts[-1].end,
        value=" ".join(part.value for part in parts)
        if parts[0].tier == TEXT
        else seconds.most_common(1)[0][0],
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
