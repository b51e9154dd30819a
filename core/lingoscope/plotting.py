"""Still figures, by matplotlib and with no display. Importing this is slow, so do it on first use."""

import io
import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from lingoscope_resources import RESOURCES

_PIXELS_PER_INCH = 72  # so that a point is a pixel
_LARGEST_PNG_SIDE = 12000
_OTHER_SCRIPTS = (
    "Noto Sans CJK JP",
    "Noto Sans Devanagari",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Arial Unicode MS",
)
_NO_METADATA = {
    ".png": {"Software": None},
    ".svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    ".pdf": dict.fromkeys(("Creator", "CreationDate", "Producer")),
}
_drawing = threading.RLock()  # matplotlib's settings and fonts are shared by all threads


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    """A white figure of so many pixels. Font sizes are in pixels too. Draw and save it within the block."""
    with _drawing, matplotlib.style.context(["default", _style()]):
        yield Figure((width / _PIXELS_PER_INCH, height / _PIXELS_PER_INCH), _PIXELS_PER_INCH)


def figure_bytes(figure: Figure, suffix: str, scale: float = 2) -> bytes:
    """As `.png`, `.svg` or `.pdf`, the same bytes each time. Raster parts have `scale` times the pixels."""
    scale = min(scale, _LARGEST_PNG_SIDE / max(figure.bbox.size))
    buffer, suffix = io.BytesIO(), suffix.lower()
    figure.savefig(buffer, format=suffix[1:], dpi=scale * _PIXELS_PER_INCH, metadata=_NO_METADATA[suffix])
    return buffer.getvalue()


@cache
def _style() -> dict[str, Any]:
    for path in (RESOURCES / "fonts").glob("*.otf"):
        fontManager.addfont(path)
    installed = set(fontManager.get_font_names())
    warnings.filterwarnings("ignore", "Glyph .* missing from")
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # fallbacks lack some weights
    return {
        "font.family": ["Inter", *filter(installed.__contains__, _OTHER_SCRIPTS), "sans-serif"],
        "font.sans-serif": ["DejaVu Sans", "Segoe UI", "Helvetica", "Arial"],
        "font.size": 11,
        "text.parse_math": False,  # users' labels may hold dollar signs
        "svg.fonttype": "none",
        "svg.hashsalt": "lingoscope",
    }
