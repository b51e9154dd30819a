"""Plots and confusion matrices as PNG or SVG, by matplotlib."""

import re
from html import escape

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.lib.stride_tricks import sliding_window_view

from lingoscope.evaluation.charts import Plot, shortened
from lingoscope.evaluation.heatmap import ChartColors, Heatmap, cell_colors, cell_labels
from lingoscope.evaluation.matrix import Matrix
from lingoscope.plotting import figure_bytes, new_figure
from lingoscope.tables import printable

_COLORS = ChartColors()
_PLOT_SIZE = (520, 340)
_LONGEST_NAME = 18
_LETTER_WIDTH = 6.6
_MOST_ROWS_IN_SIGHT = 40
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


class _Tips(list[str]):
    """Texts that an SVG shows under the pointer."""

    def id_for(self, text: str) -> str:
        self.append(text)
        return f"tip-{len(self) - 1}"

    def put_in(self, svg: str) -> str:
        def titled(found: re.Match[str]) -> str:
            return f"<g><title>{escape(printable(self[int(found[1])]))}</title>"

        return re.sub(r'<g id="tip-(\d+)">', titled, svg)


def picture(chart: Plot | Heatmap, suffix: str) -> bytes:
    """`suffix` is `.png` or `.svg`. An SVG starts with its root element, so that a page can hold it."""
    tips = _Tips()
    with new_figure(*_PLOT_SIZE) as figure:
        if isinstance(chart, Plot):
            _draw_plot(figure, chart, tips)
        else:
            _draw_heatmap(figure, chart, tips)
        width, height = figure.bbox.size
        title = shortened(chart.title, int(width / 8.5))
        figure.text(16 / width, 1 - 26 / height, title, size=14, weight=600, color=_COLORS.text)
        data = figure_bytes(figure, suffix)
    if suffix.lower() != ".svg":
        return data
    root, _, body = data[data.index(b"<svg ") :].decode().partition(">")
    in_pixels = root.replace('pt"', '"')
    return (
        f'{in_pixels} role="img" aria-label="{escape(printable(chart.title))}">{tips.put_in(body)}'.encode()
    )


def _axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    across, up = figure.bbox.size
    axes = figure.add_axes((left / across, bottom / up, width / across, height / up))
    axes.spines[:].set_visible(False)
    return axes


def _draw_plot(figure: Figure, plot: Plot, tips: _Tips) -> None:
    names = [shortened(name, 70) for name in plot.legend]
    columns = max(int(430 / (_LETTER_WIDTH * max(map(len, names), default=0) + 30)), 1)
    legend_height = 16 * -(-len(names) // columns)
    figure.set_figheight((_PLOT_SIZE[1] + legend_height) / figure.dpi)
    axes = _axes(figure, 70, 58, 426, 232)
    axes.set(xlim=(0, 1), ylim=(0, 1), axisbelow=True)
    axes.set_xticks(list(plot.x_ticks), list(plot.x_ticks.values()))
    axes.set_yticks(list(plot.y_ticks), list(plot.y_ticks.values()))
    axes.tick_params(length=0, pad=6, labelcolor=_COLORS.muted)
    axes.set_xlabel(plot.x_title, color=_COLORS.muted)
    axes.set_ylabel(plot.y_title, color=_COLORS.muted)
    axes.grid(axis="both" if plot.diagonal else "y", color=_COLORS.grid, linewidth=1, clip_on=False)
    if plot.diagonal:
        axes.plot((0, 1), (0, 1), "--", color=_COLORS.muted, linewidth=1)
    for model, points in plot.lines.items():
        axes.plot(*points.T, color=_COLORS.model(model), linewidth=1.8, clip_on=False)
    for dot in plot.dots:
        color, tip = _COLORS.model(dot.model), tips.id_for(dot.tip)
        axes.plot(dot.x, dot.y, "o", color=color, markersize=dot.size, clip_on=False, gid=tip)
    for bar in plot.bars:
        color, tip = _COLORS.model(bar.model), tips.id_for(bar.tip)
        axes.bar(bar.x, max(bar.y, 0.008), bar.size, color=color, gid=tip)
    axes.text(0.5, 0.62, plot.why_empty, ha="center", size=12, color=_COLORS.text)
    if names:
        keys = [Patch(color=_COLORS.model(number)) for number in range(len(names))]
        axes.legend(
            keys, names, loc=(-0.01, 1.03), ncols=columns, frameon=False, handlelength=0.7, labelspacing=0.4
        )


def _draw_heatmap(figure: Figure, heatmap: Heatmap, tips: _Tips) -> None:
    """At a size that keeps every name readable."""
    count, (rows, columns) = len(heatmap.matrices), heatmap.matrices[0].counts.shape
    side = min(max((720 // count if count > 1 else 440) // columns, 16 if columns > 60 else 24), 72)
    names = [shortened(name, _LONGEST_NAME) for name in heatmap.matrices[0].names]
    name_width = _LETTER_WIDTH * max(map(len, names))
    slant = 0.71 * name_width * (name_width > side - 4)
    left, top = name_width + 44, slant + 80 + 24 * (count > 1)
    needed = left + columns * side + slant + 8
    each = max(needed, 480 / count)
    figure.set_size_inches(each * count / figure.dpi, (top + rows * side + 20) / figure.dpi)
    for number, (matrix, heading) in enumerate(zip(heatmap.matrices, heatmap.headings, strict=True)):
        axes = _axes(figure, number * each + left + (each - needed) / 2, 20, columns * side, rows * side)
        axes.set(xlim=(0, columns), ylim=(rows, 0), xticks=[], yticks=[])
        _draw_cells(axes, matrix, side, heatmap.percent, tips)
        # Texts, because hundreds of ticks take seconds to lay out.
        turned = {"rotation": 45, "rotation_mode": "anchor"} if slant else {"ha": "center"}
        for place, name in enumerate(names):
            color = _COLORS.text if place < rows else _COLORS.muted
            axes.text(place + 0.5, -7 / side, name, color=color, **turned)
            if place < rows:
                axes.text(-7 / side, place + 0.5, name, color=color, ha="right", va="center")
        axes.text(columns / 2, -(slant + 26) / side, "Guess", color=_COLORS.muted, ha="center")
        axes.text(-(left - 14) / side, rows / 2, "True label", color=_COLORS.muted, rotation=90, va="center")
        axes.text(columns / 2, -(slant + 46) / side, heading, size=12, weight=600, ha="center")
        if rows > _MOST_ROWS_IN_SIGHT:
            _repeat_names(axes, matrix, names, int(name_width // side) + 1)


def _draw_cells(axes: Axes, matrix: Matrix, side: float, percent: bool, tips: _Tips) -> None:
    (rows, columns), filled = matrix.counts.shape, np.argwhere(matrix.counts)
    axes.set_facecolor(f"{_COLORS.grid}99")
    squares = list(filled[:, None, ::-1] + _SQUARE)
    axes.add_collection(PolyCollection(squares, facecolors=cell_colors(matrix, _COLORS)[*filled.T] / 255))
    axes.hlines(range(1, rows), 0, columns, _COLORS.surface, linewidth=1)
    axes.vlines(range(1, columns), 0, rows, _COLORS.surface, linewidth=1)
    for (row, column), text, size, color in cell_labels(matrix, _COLORS, side, percent):
        tip = tips.id_for(matrix.describe((row, column)))
        axes.text(
            column + 0.5, row + 0.5 + 0.36 * size / side, text, size=size, color=color, ha="center", gid=tip
        )


def _repeat_names(axes: Axes, matrix: Matrix, names: list[str], span: int) -> None:
    """Near the diagonal, since the names at the edge of a large matrix scroll out of sight."""
    for row in range(span, len(matrix.rows)):
        free = np.flatnonzero(~sliding_window_view(matrix.counts[row] != 0, span).any(axis=1))
        if len(free := free[free + span <= row]):
            x = free[-1] + span - 0.2
            axes.text(x, row + 0.5, names[row], size=10, color=_COLORS.muted, ha="right", va="center")
