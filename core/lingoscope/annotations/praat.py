"""Praat's TextGrid, in its long and short text forms.

The TextGrid package writes them. Reading follows Praat's own rule (take the texts and numbers, skip all
else), because that package, pympi and praatio each fail on or misread some files that Praat saves.
"""

import io
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import textgrid

from lingoscope.annotations.tiers import Annotation, AnnotationError, Tier
from lingoscope.files import read_text

_QUOTED = r'"[^"]*"'
_TIER_COUNT = re.compile(r"<exists>\s*(size\s*=\s*)?(\d+)")
_TOKEN = re.compile(r'"((?:[^"]++|"")*+)"|!.*|([-+\d]\S*)|[^\s"=]+')
_SHORTEST_GRID = 0.001  # Praat refuses a grid that ends where it starts


class ParsedTextGrid(NamedTuple):
    start: float
    end: float
    tiers: list[Tier]


class _Sink(io.StringIO):
    def close(self) -> None:
        """The library closes what it has written to, which would discard the text."""


def render(tiers: Sequence[Tier], duration: float) -> str:
    times = [time for tier in tiers for found in tier.points or tier.intervals for time in found[:2]]
    return _render(tiers, min([0.0, *times]), max(float(duration), _SHORTEST_GRID, *times))


def extended(path: Path, tiers: Sequence[Tier]) -> str:
    """The file's text with more tiers after its own, which stay as they are to the last digit."""
    text = text_of(path)
    grid = parse(path, text)
    count = _TIER_COUNT.search(text)
    if not count:
        raise _damaged(path)
    for tier in tiers:
        if tier.intervals and tier.intervals[-1].end > grid.end + 0.1:
            raise AnnotationError(
                f"{path} ends at {grid.end:.2f} s, but the labels go on to "
                f"{tier.intervals[-1].end:.2f} s: it belongs to another recording."
            )
    added = _render(tiers, grid.start, grid.end).partition("item []:\n")[2]
    if count[1]:
        added = re.sub(
            rf"{_QUOTED}|item \[(\d+)\]",
            lambda m: f"item [{int(m[1]) + len(grid.tiers)}]" if m[1] else m[0],
            added,
        )
    else:
        added = re.sub(rf"({_QUOTED})|\t+[a-z: ]+ = |\t+\w+ \[\d+\]:\n", lambda m: m[1] or "", added)
    before, after = text[: count.start(2)], text[count.end(2) :].rstrip("\n")
    return f"{before}{len(grid.tiers) + len(tiers)}{after}\n{added}"


def _render(tiers: Sequence[Tier], start: float, end: float) -> str:
    grid = textgrid.TextGrid(minTime=start, maxTime=end)
    for tier in tiers:
        # A TextGrid has no participants, so the name must tell whose tier it is.
        named = tier if "@" in tier.name else tier.given_to(tier.speaker)
        title = named.title.replace('"', '""')
        if tier.points is None:
            written = textgrid.IntervalTier(title, start, end)
            inside = ((max(first, start), min(last, end), text) for first, last, text in tier.intervals)
            written.intervals = [textgrid.Interval(*found) for found in inside if found[0] < found[1]]
        else:
            written = textgrid.PointTier(title, start, end)
            written.points = [textgrid.Point(time, text) for time, _, text in tier.points]
        grid.append(written)
    sink = _Sink()
    grid.write(sink)
    return sink.getvalue()


def text_of(path: Path) -> str:
    """With line ends as Praat reads them, inside labels too."""
    return io.StringIO(read_text(path), newline=None).read().lstrip("\ufeff \t\n")


def parse(path: Path, text: str) -> ParsedTextGrid:
    tokens = (found for found in _TOKEN.finditer(text) if found.lastindex)
    try:
        if not _string(tokens).startswith("ooTextFile") or _string(tokens) != "TextGrid":
            raise AnnotationError(f"{path} is not a TextGrid.")
        grid = ParsedTextGrid(_number(tokens), _number(tokens), [])
        for _ in range(0 if "<absent>" in text[:200] else int(_number(tokens))):
            grid.tiers.append(_tier(tokens))
        if next(tokens, None) or grid.end <= grid.start:
            raise _damaged(path)
    except (StopIteration, ValueError, TypeError) as error:
        raise _damaged(path) from error
    return grid


def _tier(tokens: Iterator[re.Match[str]]) -> Tier:
    kind, title, _, _ = _string(tokens), _string(tokens), _number(tokens), _number(tokens)
    intervals = []
    for _ in range(int(_number(tokens))):
        start = _number(tokens)
        end = _number(tokens) if kind == "IntervalTier" else start
        if end < start:
            raise ValueError(end)
        intervals.append(Annotation(start, end, _string(tokens)))
    if kind == "IntervalTier":
        return Tier.titled(title, intervals)
    return Tier.titled(title, ())._replace(points=intervals)


def _string(tokens: Iterator[re.Match[str]]) -> str:
    return str.replace(next(tokens)[1], '""', '"')


def _number(tokens: Iterator[re.Match[str]]) -> float:
    if not math.isfinite(number := float(next(tokens)[2])):
        raise ValueError(number)
    return number


def _damaged(path: Path) -> AnnotationError:
    return AnnotationError(f"{path} is damaged or cut short: open it in Praat and save it again as text.")
