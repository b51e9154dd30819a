"""Charts as SVG."""

from collections.abc import Sequence
from html import escape

from lingoscope.evaluation.charts.canvas import Anchor, Box, Chart, Palette, Point, Selection
from lingoscope.tables import printable

_TYPEFACES = "Inter, 'Segoe UI', Helvetica, Arial, sans-serif"


def svg(chart: Chart) -> str:
    canvas, (width, height) = _SvgCanvas(), chart.size
    chart.draw_whole(canvas)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_TYPEFACES}" role="img" '
        f'aria-label="{_text(chart.title)}">\n{"".join(canvas.parts)}</svg>\n'
    )


class _SvgCanvas:
    palette = Palette()

    def __init__(self) -> None:
        self.parts: list[str] = []

    def boxes(self, boxes: Sequence[Box], color: str, radius: float = 0) -> None:
        corners = f' rx="{radius:g}"' if radius else ""
        self.parts.append(
            f'<g fill="{color}">{"".join(f"<rect {_place(box)}{corners}/>" for box in boxes)}</g>\n'
        )

    def line(self, points: Sequence[Point], color: str, width: float = 1, dashed: bool = False) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        dashes = ' stroke-dasharray="4 4"' if dashed else ""
        self.parts.append(
            f'<polyline points="{path}" fill="none" stroke="{color}" stroke-width="{width:g}"{dashes}/>\n'
        )

    def text(
        self,
        at: Point,
        text: str,
        color: str,
        size: int = 11,
        anchor: Anchor = "start",
        bold: bool = False,
        angle: int = 0,
    ) -> None:
        x, y = at
        extras = ' font-weight="600"' * bold + (
            f' transform="rotate({angle} {x:.1f} {y:.1f})"' if angle else ""
        )
        self.parts.append(
            f'<text x="{x:.1f}" y="{y + 0.36 * size:.1f}" fill="{color}" font-size="{size}" '
            f'text-anchor="{anchor}"{extras}>{_text(text)}</text>\n'
        )

    def spot(self, box: Box, tip: str, selection: Selection | None = None) -> None:
        self.parts.append(f'<rect {_place(box)} fill-opacity="0"><title>{_text(tip)}</title></rect>\n')


def _place(box: Box) -> str:
    return " ".join(f'{name}="{round(value, 1):g}"' for name, value in box._asdict().items())


def _text(text: str) -> str:
    return escape(printable(text))
