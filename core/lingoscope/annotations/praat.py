"""Praat's TextGrid, in its long and short text forms."""

import io
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import textgrid
from textgrid.exceptions import TextGridError

from lingoscope.annotations.tiers import AnnotationError, Interval, Tier
from lingoscope.files import read_text

_QUOTED = r'"[^"]*"'
_TIER_COUNT = re.compile(r"<exists>\s*(size\s*=\s*)?(\d+)")
_ALL_DIGITS = 30  # the library rounds times to five unless told otherwise
_SHORTEST_GRID = 0.001  # Praat refuses a grid that ends where it starts


class _Sink(io.StringIO):
    def close(self) -> None:
        """The library closes what it has written to, which would discard the text."""


def render(tiers: Sequence[Tier], duration: float) -> str:
    ends = [tier.intervals[-1].end for tier in tiers if tier.intervals]
    return _render(tiers, 0.0, max(float(duration), _SHORTEST_GRID, *ends))


def read(path: Path) -> list[Tier]:
    """Points are not stretches, so a point tier comes back empty."""
    return [
        Tier.titled(
            tier.name.replace('""', '"'),
            (Interval(found.minTime, found.maxTime, found.mark) for found in getattr(tier, "intervals", ())),
        )
        for tier in _parse(path, _text(path))
    ]


def extended(path: Path, tiers: Sequence[Tier]) -> str:
    """The file's text with more tiers after its own, which stay as they are to the last digit."""
    text = _text(path)
    grid = _parse(path, text)
    count = _TIER_COUNT.search(text)
    if not count:
        raise _damaged(path)
    for tier in tiers:
        if tier.intervals and tier.intervals[-1].end > grid.maxTime + 0.1:
            raise AnnotationError(
                f"{path} ends at {grid.maxTime:.2f} s, but the labels go on to "
                f"{tier.intervals[-1].end:.2f} s: it belongs to another recording."
            )
    added = _render(tiers, grid.minTime, grid.maxTime).partition("item []:\n")[2]
    if count[1]:
        added = re.sub(
            rf"{_QUOTED}|item \[(\d+)\]", lambda m: f"item [{int(m[1]) + len(grid)}]" if m[1] else m[0], added
        )
    else:
        added = re.sub(rf"({_QUOTED})|\t+[a-z: ]+ = |\t+\w+ \[\d+\]:\n", lambda m: m[1] or "", added)
    before, after = text[: count.start(2)], text[count.end(2) :].rstrip("\n")
    return f"{before}{len(grid) + len(tiers)}{after}\n{added}"


def _render(tiers: Sequence[Tier], start: float, end: float) -> str:
    grid = textgrid.TextGrid(minTime=start, maxTime=end)
    for tier in tiers:
        written = textgrid.IntervalTier(tier.title.replace('"', '""'), start, end)
        inside = ((max(first, start), min(last, end), text) for first, last, text in tier.intervals)
        written.intervals = [textgrid.Interval(*found) for found in inside if found[0] < found[1]]
        grid.append(written)
    sink = _Sink()
    grid.write(sink)
    return sink.getvalue()


def _text(path: Path) -> str:
    """With line ends as Praat reads them, inside labels too."""
    return io.StringIO(read_text(path), newline=None).read().lstrip("\ufeff \t\n")


def _parse(path: Path, text: str) -> textgrid.TextGrid:
    if not text.startswith('File type = "ooTextFile'):
        raise AnnotationError(f"{path} is not a TextGrid in text form: in Praat, choose Save as text file.")
    if text.count('"') % 2:
        raise _damaged(path)
    # Praat skips empty lines and comments. The library counts lines, and expects one empty line, the third.
    lines = re.sub(rf"({_QUOTED})|![^\n]*", lambda m: m[1] or "", text)
    lines = re.sub(rf"({_QUOTED})|\n\s*", lambda m: m[1] or "\n", lines)
    grid = textgrid.TextGrid(strict=False)
    try:
        kind, name, rest = lines.split("\n", 2)
        with tempfile.TemporaryDirectory() as folder:
            tidied = Path(folder, "tidied")
            tidied.write_bytes(f"{kind}\n{name}\n\n{rest}".encode())
            grid.read(tidied, _ALL_DIGITS, "utf-8")
    except (TextGridError, ValueError, TypeError, AttributeError, LookupError, EOFError) as error:
        raise _damaged(path) from error
    return grid


def _damaged(path: Path) -> AnnotationError:
    return AnnotationError(f"{path} is damaged or cut short: open it in Praat and save it again as text.")
