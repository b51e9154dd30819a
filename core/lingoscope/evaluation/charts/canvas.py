"""What charts are drawn on."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol

from lingoscope.arrays import Ints
from lingoscope.evaluation.evaluation import Evaluation

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


class Selection(NamedTuple):
    """Some of an evaluation's clips, and what they have in common."""

    title: str
    evaluation: Evaluation
    clips: Ints


@dataclass(frozen=True)
class Palette:
    """Colours as `#rrggbb`. `good` and `bad` are blue and orange, which colour-blind readers tell apart."""

    surface: str = "#ffffff"
    grid: str = "#eceef2"
    text: str = "#1a1f2b"
    muted: str = "#5c6577"
    good: str = "#4353d9"
    bad: str = "#d9530b"
    series: tuple[str, ...] = ("#4353d9", "#d9530b", "#0f9488", "#b8389a", "#8a7a00", "#5c6577")

    def model(self, number: int) -> str:
        """Past the last colour, they come round again paler."""
        return blend(self.series[number % len(self.series)], self.surface, 0.5 * (number >= len(self.series)))


class Canvas(Protocol):
    """Pixels from the top left. Text is centred on its `y`."""

    @property
    def palette(self) -> Palette: ...

    def boxes(self, boxes: Sequence[Box], color: str, radius: float = 0) -> None: ...

    def line(self, points: Sequence[Point], color: str, width: float = 1, dashed: bool = False) -> None: ...

    def text(
        self,
        at: Point,
        text: str,
        color: str,
        size: int = 11,
        anchor: Anchor = "start",
        bold: bool = False,
        angle: int = 0,
    ) -> None: ...

    def spot(self, box: Box, tip: str, selection: Selection | None = None) -> None:
        """Mark a part that explains itself under the pointer, and may lead to clips."""


@dataclass(frozen=True)
class Chart:
    """`draw` fills a box of any size, and `size` is the one for files."""

    title: str
    caption: str
    draw: Callable[[Canvas, Box], None]
    size: tuple[int, int] = (520, 340)

    def draw_whole(self, canvas: Canvas) -> None:
        """On a background and under its title, for a file of its own."""
        width, height = self.size
        canvas.boxes([Box(0, 0, width, height)], canvas.palette.surface)
        canvas.text((16, 22), fitted(self.title, width - 32, 14), canvas.palette.text, 14, bold=True)
        self.draw(canvas, Box(16, 40, width - 32, height - 52))


@lru_cache(maxsize=1024)
def blend(base: str, other: str, amount: float) -> str:
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * amount) for a, b in pairs).hex()


@lru_cache(maxsize=8192)
def text_width(text: str, size: float) -> float:
    """An estimate on the wide side, since an SVG's reader chooses the typeface."""
    return size * sum(
        1.0
        if c in "mwMW%@" or unicodedata.east_asian_width(c) in "WF"
        else 0.34
        if c in "iljtfrI .,()"
        else 0.72
        if c.isupper()
        else 0.62
        for c in text
    )


def fitted(text: str, width: float, size: float) -> str:
    """The text, cut short with an ellipsis if it is wider than `width`."""
    kept = text[: max(int(width / size * 3), 1)]
    if kept == text and text_width(text, size) <= width + 0.01:
        return text
    while len(kept) > 1 and text_width(f"{kept}…", size) > width:
        kept = kept[:-1]
    return f"{kept}…"
