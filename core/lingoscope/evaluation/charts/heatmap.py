"""Drawing a confusion matrix, whole or the part that a view has scrolled to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lingoscope.evaluation.charts.canvas import Box, Canvas, Chart, blend, fitted, text_width
from lingoscope.evaluation.matrix import Cell, Matrix

READABLE_CELL = 20
LARGEST_CELL = 128
_SMALLEST_NAMED_CELL = 10
_LONGEST_NAME = 112
_AXIS_TITLE = 20
_MOST_ROWS_IN_SIGHT = 40
_SHADES = 14
_SLANT = 0.71
_GAP = 12
_TITLE = 24


@dataclass(frozen=True)
class Heatmap:
    """A matrix in a box with square cells of `side` pixels, from the row and column `first` onwards."""

    matrix: Matrix
    box: Box
    side: float
    first: Cell = (0, 0)

    @classmethod
    def fitting(cls, matrix: Matrix, box: Box) -> "Heatmap":
        """With the largest cells at which all of it is seen."""
        sides = (*range(LARGEST_CELL, 5, -1), *np.arange(5, 0, -0.125))
        trials = (cls(matrix, box, float(side)) for side in sides)
        return next((one for one in trials if one.shown == matrix.counts.shape), cls(matrix, box, 0.125))

    @property
    def type_size(self) -> int:
        return 12 if self.side >= 24 else 11 if self.side >= 14 or self.side < _SMALLEST_NAMED_CELL else 9

    @cached_property
    def _name_width(self) -> float:
        longest = max(text_width(name, self.type_size) for name in self.matrix.names)
        return min(longest, _LONGEST_NAME, max(self.box.width / 4, 30))

    @property
    def _slanted(self) -> bool:
        return self._name_width > self.side - 4 and self.side >= _SMALLEST_NAMED_CELL

    @cached_property
    def margins(self) -> tuple[float, float, float]:
        """The room for names to the left, above and to the right."""
        slant = _SLANT * self._name_width * self._slanted
        return (
            _AXIS_TITLE + self._name_width + 8,
            _AXIS_TITLE + 18 + slant,
            max(0.7 * slant - self.side / 2, 2),
        )

    @cached_property
    def shown(self) -> tuple[int, int]:
        """How many rows and columns there is room for."""
        left, top, right = self.margins
        rows, columns = self.matrix.counts.shape
        height, width = self.box.height - top, self.box.width - left - right
        return min(max(int(height / self.side), 1), rows), min(max(int(width / self.side), 1), columns)

    @cached_property
    def body(self) -> Box:
        """The cells' part of the box. It sits in the middle of any spare room."""
        (left, top, right), (height, width) = self.margins, (count * self.side for count in self.shown)
        x = self.box.x + left + max(self.box.width - left - right - width, 0) / 2
        y = self.box.y + top + max(self.box.height - top - height, 0) / 3
        return Box(round(x), round(y), width, height)

    def cell_box(self, cell: Cell, inset: float = 0) -> Box:
        x, y = (
            self.body.x + (cell[1] - self.first[1]) * self.side,
            self.body.y + (cell[0] - self.first[0]) * self.side,
        )
        return Box(x + inset, y + inset, self.side - 2 * inset, self.side - 2 * inset)

    def cell_at(self, x: float, y: float) -> Cell | None:
        row, column = int((y - self.body.y) // self.side), int((x - self.body.x) // self.side)
        cell = self.first[0] + row, self.first[1] + column
        return cell if self.shows(cell) else None

    def shows(self, cell: Cell) -> bool:
        return all(
            0 <= index - first < count
            for index, first, count in zip(cell, self.first, self.shown, strict=True)
        )

    def draw_cells(self, canvas: Canvas, percent: bool) -> None:
        """The shade is the share of the row, whichever is written, so small languages count as much."""
        palette, body, (top, left), (rows, columns) = canvas.palette, self.body, self.first, self.shown
        canvas.boxes([body], blend(palette.surface, palette.grid, 0.6), 3)
        if self.side >= _SMALLEST_NAMED_CELL:
            rules = [Box(body.x, body.y + n * self.side - 0.5, body.width, 1) for n in range(1, rows)]
            rules += [Box(body.x + n * self.side - 0.5, body.y, 1, body.height) for n in range(1, columns)]
            canvas.boxes(rules, palette.surface)
        places = np.argwhere(self.matrix.counts[top : top + rows, left : left + columns]) + self.first
        counts, shares = self.matrix.counts[*places.T], self.matrix.shares[*places.T]
        good = (places[:, 0] == places[:, 1]) == (counts > 0)
        shades = np.ceil(np.abs(shares) ** 0.6 * _SHADES).astype(int)
        inset, floor = (0.5, 0.06) if self.side >= _SMALLEST_NAMED_CELL else (0, 0.25)
        corners = (places - self.first)[:, ::-1] * self.side + (body.x + inset, body.y + inset)
        side = self.side - 2 * inset
        for kind in np.unique(shades * 2 + good).tolist():
            color = blend(
                palette.surface,
                palette.good if kind % 2 else palette.bad,
                floor + (1 - floor) * (kind // 2) / _SHADES,
            )
            boxes = [Box(x, y, side, side) for x, y in corners[shades * 2 + good == kind].tolist()]
            canvas.boxes(boxes, color, 2 if self.side >= 2 * READABLE_CELL else 0)
        if self.side < 15:
            return
        for (x, y), count, share, shade in zip(
            (corners + side / 2).tolist(), counts.tolist(), shares.tolist(), shades.tolist(), strict=True
        ):
            text = self._number(count, share, percent)
            size = int(min(self.side / 4 + 6, 17, (self.side - 1) / (0.62 * len(text))))
            canvas.text(
                (x, y), text, palette.surface if shade > 0.68 * _SHADES else palette.text, size, "middle"
            )

    def draw_names(self, canvas: Canvas, marked: Cell | None = None) -> None:
        """Where cells are too small for every name, only those of the `marked` cell are written."""
        palette, body, size = canvas.palette, self.body, self.type_size
        left, top, _ = self.margins
        canvas.text(
            (body.x - left + 7, body.y + body.height / 2),
            "True label",
            palette.muted,
            11,
            "middle",
            angle=-90,
        )
        canvas.text((body.x + body.width / 2, body.y - top + 7), "Guess", palette.muted, 11, "middle")
        for axis in (0, 1):
            for index in range(self.first[axis], self.first[axis] + self.shown[axis]):
                bold = marked is not None and marked[axis] == index
                if not bold and self.side < _SMALLEST_NAMED_CELL:
                    continue
                name = fitted(self.matrix.names[index], self._name_width, size)
                color = (
                    palette.good if bold else palette.text if index < len(self.matrix.rows) else palette.muted
                )
                middle = (index - self.first[axis] + 0.5) * self.side
                if axis == 0:
                    canvas.text((body.x - 7, body.y + middle), name, color, size, "end", bold)
                elif self._slanted:
                    canvas.text((body.x + middle - 1, body.y - 8), name, color, size, "start", bold, -45)
                else:
                    canvas.text((body.x + middle, body.y - 12), name, color, size, "middle", bold)

    def draw_guides(self, canvas: Canvas) -> None:
        """For a file, where names do not stay in view: each row's name again, near the diagonal, and tips."""
        counts, span = self.matrix.counts, int(self._name_width // self.side) + 1
        for row in range(span, len(counts)) if len(counts) > _MOST_ROWS_IN_SIGHT else ():
            free = np.flatnonzero(~sliding_window_view(counts[row] != 0, span).any(axis=1))
            if len(free := free[free + span <= row]):
                box, name = self.cell_box((row, int(free[-1]) + span)), self.matrix.names[row]
                at = box.x - 4, box.y + self.side / 2
                canvas.text(at, fitted(name, self._name_width, 10), canvas.palette.muted, 10, "end")
        for row, column in np.argwhere(counts).tolist():
            canvas.spot(self.cell_box((row, column)), self.matrix.describe((row, column)))

    def _number(self, count: int, share: float, percent: bool) -> str:
        sign = "" if self.matrix.baseline is None else "+" if count > 0 else "−"
        if not percent:
            return f"{sign}{abs(count)}"
        return f"{sign}{round(100 * abs(share)) or '<1'}{'%' if self.side >= 40 else ''}"


def side_by_side(count: int, box: Box) -> list[Box]:
    """A box for each of some matrices, under room for their titles if there are several."""
    width, top = (box.width - _GAP * (count - 1)) / count, _TITLE * (count > 1)
    return [Box(box.x + n * (width + _GAP), box.y + top, width, box.height - top) for n in range(count)]


def draw_titles(canvas: Canvas, heatmaps: Sequence[Heatmap]) -> None:
    for heatmap in heatmaps if len(heatmaps) > 1 else ():
        matrix, body = heatmap.matrix, heatmap.body
        title = f"{matrix.title}: {matrix.evaluation.accuracy:.1%} of {len(matrix.cells):,}"
        at = body.x + body.width / 2, body.y - heatmap.margins[1] - _TITLE / 2
        canvas.text(at, title, canvas.palette.text, 12, "middle", True)


def matrix_chart(title: str, matrices: Sequence[Matrix], percent: bool = False) -> Chart:
    """One matrix, or several on the same axes side by side, at a size that keeps every name readable."""
    rows, columns = matrices[0].counts.shape
    side = min(
        max(
            (720 // len(matrices) if len(matrices) > 1 else 440) // columns,
            16 if columns > 60 else READABLE_CELL + 4,
        ),
        72,
    )
    left, top, right = Heatmap(matrices[0], Box(0, 0, 1e6, 1e6), side).margins
    each = max(left + columns * side + right + 1, 4 * _LONGEST_NAME)
    size = round(each * len(matrices) + _GAP * (len(matrices) - 1)) + 33, round(top + rows * side) + 80

    def draw(canvas: Canvas, box: Box) -> None:
        places = side_by_side(len(matrices), box)
        heatmaps = [Heatmap(matrix, place, side) for matrix, place in zip(matrices, places, strict=True)]
        draw_titles(canvas, heatmaps)
        for heatmap in heatmaps:
            heatmap.draw_cells(canvas, percent)
            heatmap.draw_names(canvas)
            heatmap.draw_guides(canvas)

    return Chart(title, matrix_caption(matrices[0], percent), draw, size)


def matrix_caption(matrix: Matrix, percent: bool) -> str:
    numbers = "Percent of each row" if percent else "Numbers of clips"
    if matrix.baseline is None:
        return f"{numbers}. Blue is right and orange is wrong; the shade is the share of the row."
    return (
        f"{numbers}. Blue is where {matrix.evaluation.model} does better, and orange is where it does worse."
    )
