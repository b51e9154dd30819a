"""The colours and numbers of a confusion matrix's cells, for the window and for pictures alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.evaluation.matrix import Cell, Matrix

SMALLEST_NUMBERED_CELL = 15
_FAINTEST_SHADE = 0.08
_DARKEST_UNDER_TEXT = 0.68


@dataclass(frozen=True)
class ChartColors:
    """As `#rrggbb`. The first two `series`, blue and orange, also mark right and wrong answers."""

    surface: str = "#ffffff"
    grid: str = "#eceef2"
    text: str = "#1a1f2b"
    muted: str = "#5c6577"
    series: tuple[str, ...] = ("#4353d9", "#d9530b", "#0f9488", "#b8389a", "#8a7a00", "#5c6577")

    def model(self, number: int) -> str:
        """Past the last colour, they come round again paler."""
        color = _rgb(self.series[number % len(self.series)])
        pale = (color + _rgb(self.surface)) / 2
        return "#" + bytes((pale if number >= len(self.series) else color).astype(np.uint8)).hex()


class CellLabel(NamedTuple):
    cell: Cell
    text: str
    size: int
    color: str


@dataclass(frozen=True)
class Heatmap:
    """One matrix, or several on the same axes side by side."""

    matrices: Sequence[Matrix]
    percent: bool = False

    @property
    def title(self) -> str:
        test = self.matrices[-1]
        return f"Confusion: {test.evaluation.model}" if test.baseline is None else test.title

    @property
    def headings(self) -> list[str]:
        """One for each matrix. They are empty where there is just one."""
        return [
            f"{one.title}: {one.evaluation.accuracy:.1%} of {len(one.cells):,}" * (len(self.matrices) > 1)
            for one in self.matrices
        ]

    @property
    def key(self) -> str:
        test = self.matrices[-1]
        if test.baseline is None:
            return "Blue is right and orange is wrong; the shade is the share of the row."
        return f"Blue is where {test.evaluation.model} does better, and orange is where it does worse."

    @property
    def caption(self) -> str:
        return f"{'Percent of each row' if self.percent else 'Numbers of clips'}. {self.key}"


def cell_colors(matrix: Matrix, colors: ChartColors, faintest: float = _FAINTEST_SHADE) -> Floats:
    """(rows, columns, 3) from 0 to 255. Shades follow the row's share, so small languages count as much."""
    good = np.eye(*matrix.counts.shape, dtype=np.bool) == (matrix.counts > 0)
    ink = np.where(good[..., None], _rgb(colors.series[0]), _rgb(colors.series[1]))
    shade = faintest + (1 - faintest) * _shades(matrix)[..., None]
    paper = _rgb(colors.surface)
    empty = paper + 0.6 * (_rgb(colors.grid) - paper)
    return np.where(matrix.counts[..., None] == 0, empty, paper + shade * (ink - paper))


def cell_labels(
    matrix: Matrix, colors: ChartColors, side: float, percent: bool, cells: Sequence[Cell] | None = None
) -> Iterator[CellLabel]:
    """What to write in cells of `side` pixels: in all that are not empty, unless some are given."""
    shades = _shades(matrix)
    for row, column in np.argwhere(matrix.counts).tolist() if cells is None else cells:
        count, share = int(matrix.counts[row, column]), float(matrix.shares[row, column])
        text = "" if matrix.baseline is None else "+" if count > 0 else "−"
        text += f"{round(100 * abs(share)) or '<1'}{'%' * (side >= 40)}" if percent else str(abs(count))
        size = int(min(side / 4 + 6, 17, (side - 1) / (0.62 * len(text))))
        dark = shades[row, column] > _DARKEST_UNDER_TEXT
        yield CellLabel((row, column), text, max(size, 1), colors.surface if dark else colors.text)


def _shades(matrix: Matrix) -> Floats:
    return np.abs(matrix.shares) ** 0.6


def _rgb(color: str) -> Floats:
    return np.array(list(bytes.fromhex(color[1:])), float)
