"""Stretches of time as sets: their union, and what they leave free."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

Span = tuple[float, float]


def union(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap or touch made one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def within(spans: Sequence[Span], start: float, end: float) -> list[Span]:
    """The parts of a `union` that lie between `start` and `end`."""
    first = bisect_right(spans, start, key=lambda span: span[1])
    last = bisect_left(spans, end, key=lambda span: span[0])
    return [(max(a, start), min(b, end)) for a, b in spans[first:last]]


def gaps(spans: Iterable[Span], start: float, end: float) -> list[Span]:
    """What sorted spans leave free between `start` and `end`."""
    free = []
    for first, last in [*spans, (end, end)]:
        if min(first, end) > start:
            free.append((start, min(first, end)))
        start = max(start, last)
    return free


def outside(spans: Sequence[Span], start: float, end: float) -> list[Span]:
    """What a `union` leaves free between `start` and `end`."""
    return gaps(within(spans, start, end), start, end)
