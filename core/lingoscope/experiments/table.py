"""What an experiment reports."""

from collections.abc import Sequence
from dataclasses import dataclass

from lingoscope.tables import text_table

Cell = str | float | None


@dataclass(frozen=True)
class ExperimentTable:
    """Numbers are fractions, shown as percentages. None stands where there is no figure."""

    title: str
    header: tuple[str, ...]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def __str__(self) -> str:
        body = text_table([self.header, *([_shown(cell) for cell in row] for row in self.rows)])
        return "\n".join(filter(None, [self.title, body, self.note]))


def _shown(cell: Cell) -> str:
    if cell is None:
        return "-"
    return cell if isinstance(cell, str) else f"{cell:.1%}"
