"""The size of a figure of the lanes, as people type it."""

import re
from typing import NamedTuple

from lingoscope.errors import UsageError

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
POINTS_PER_INCH = 96  # the window's own unit, in which text and lines are measured
_PRINT_DPI = 300
_PER_INCH = {"cm": 2.54, "mm": 25.4, "in": 1.0}
_FEWEST_PIXELS, _MOST_PIXELS = 200, 8000
_SCREEN_POINTS = (960, 540)  # a larger picture is this layout enlarged, so that its text can be read
_SIZE = re.compile(r"\s*(\d*[.,]?\d+)\s*(cm|mm|in|px)?\s*[x×*]\s*(\d*[.,]?\d+)\s*(cm|mm|in|px|pixels)?\s*")


class FigureSize(NamedTuple):
    """In pixels, of which `dpi` make an inch."""

    width: int
    height: int
    dpi: float

    @classmethod
    def parse(cls, text: str) -> "FigureSize":
        """From `1920x1080` in pixels, or `17x12cm`, `170x120mm` or `7x5in`."""
        found = _SIZE.fullmatch(text.lower())
        if not found or (found[2] and found[2] != found[4]):
            raise UsageError(f"“{text}” is not a size such as 1920x1080 (pixels), 17x12cm or 7x5in.")
        width, height = (float(found[group].replace(",", ".")) for group in (1, 3))
        if per_inch := _PER_INCH.get(found[4] or ""):
            width, height = (side / per_inch * _PRINT_DPI for side in (width, height))
        if not _FEWEST_PIXELS <= min(width, height) <= max(width, height) <= _MOST_PIXELS:
            low, high = (pixels / _PRINT_DPI * _PER_INCH["cm"] for pixels in (_FEWEST_PIXELS, _MOST_PIXELS))
            raise UsageError(
                f"Each side of a figure is {_FEWEST_PIXELS} to {_MOST_PIXELS:,} pixels or {low:.1f} to "
                f"{high:.1f} cm, and “{text}” is not. With no unit, it means pixels."
            )
        enlarged = max(min(width / _SCREEN_POINTS[0], height / _SCREEN_POINTS[1]), 1)
        return cls(round(width), round(height), _PRINT_DPI if per_inch else POINTS_PER_INCH * enlarged)
