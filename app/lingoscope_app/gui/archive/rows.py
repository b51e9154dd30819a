"""The archive's rows, and the table model that sorts and filters them.

Qt's proxy model would call back into Python for every comparison, which takes seconds on 20,000 rows.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt

from lingoscope.archive.export import shares_text
from lingoscope.archive.filters import STATES
from lingoscope.decision.result import Result
from lingoscope.languages import display_name
from lingoscope.tables import printable
from lingoscope.wording import clock, confidence_text
from lingoscope_app.gui.widgets.basics import tooltip
from lingoscope_app.gui.widgets.items import (
    LEFT,
    ROOT,
    Index,
)

_STATUS_WORDS = {"no_speech": "No speech", "error": "Cannot be read"}
_name = cache(display_name)


@dataclass(slots=True, eq=False)
class Row:
    """`name` is the path below the archive's folder, and `key` is that in lower case with padded numbers."""

    path: str
    name: str
    key: str
    result: Result | None = None

    @classmethod
    def of(cls, path: str, folder: str) -> "Row":
        name = path.removeprefix(folder).lstrip("/\\") or path
        return cls(path, name, re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()))


class Column(NamedTuple):
    """A row for which `key` gives None goes last, whichever way the column is sorted."""

    title: str
    text: Callable[[Result], str]
    key: Callable[[Result], Any]
    numeric: bool = False


def _language(result: Result) -> str:
    return _name(result.language) if result.language else _STATUS_WORDS[result.status]


def _note(result: Result) -> str:
    """An error names its file, which the row has done already."""
    text = result.error or result.reason or result.warning or ""
    return "It" + text.removeprefix(result.path) if text.startswith(f"{result.path} ") else text


FILE, LANGUAGE, CONFIDENCE, SHARES, LENGTH, NOTE = range(6)
COLUMNS = (
    Column("File", lambda result: result.path, lambda result: result.path),
    Column("Language", _language, lambda result: result.language and _name(result.language)),
    Column(
        "Confidence",
        lambda result: "" if result.confidence is None else confidence_text(result.confidence),
        lambda result: result.confidence,
        numeric=True,
    ),
    Column("Shares", shares_text, lambda result: next(iter(result.shares.values()), None)),
    Column(
        "Length",
        lambda result: "" if result.duration is None else clock(result.duration),
        lambda result: result.duration,
        numeric=True,
    ),
    Column("Note", _note, lambda result: _note(result) or None),
)


def cell_text(row: Row, column: int) -> str:
    if column == FILE:
        return printable(row.name)
    if row.result is None:
        return "Waiting" if column == LANGUAGE else ""
    return printable(COLUMNS[column].text(row.result))


class ArchiveRows(QAbstractTableModel):
    """`rows` are all of them, by path. `shown` follows the filter and the order as of the last `arrange`."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, Row] = {}
        self.shown: list[Row] = []
        self.done = 0
        self.languages: Counter[str] = Counter()
        self.states: Counter[str] = Counter()
        self.wanted: Callable[[Row], bool] | None = None
        self.order = (FILE, False)

    def replace(self, rows: dict[str, Row]) -> None:
        """Take rows that have no results yet."""
        self.rows, self.done = rows, 0
        self.languages.clear()
        self.states.clear()
        self.arrange()

    def fill_in(self, results: Iterable[Result]) -> None:
        for result in results:
            row = self.rows.get(result.path)
            if row is not None and row.result is None:
                row.result = result
                self.done += 1
                self.states.update(state for state, applies in STATES.items() if applies(result))
                if result.language:
                    self.languages[result.language] += 1

    def arrange(self) -> None:
        """Filter and sort again. Views are reset only if that changes anything."""
        column, descending = self.order
        rows = list(filter(self.wanted, self.rows.values()))
        if column == FILE:
            rows.sort(key=lambda row: row.key, reverse=descending)
        else:
            # No pair for each row: so many new objects would set off the garbage collector.
            key = COLUMNS[column].key
            keys: list[Any] = [row.result and key(row.result) for row in rows]
            known = [number for number, value in enumerate(keys) if value is not None]
            known.sort(key=keys.__getitem__, reverse=descending)
            last = [row for row, value in zip(rows, keys, strict=True) if value is None]
            rows = [rows[number] for number in known] + last
        if rows != self.shown:
            self.beginResetModel()
            self.shown = rows
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(COLUMNS)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        row, column = self.shown[index.row()], index.column()
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(printable(row.path) if column == FILE else cell_text(row, column))
        return cell_text(row, column) if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            column, descending = self.order
            return COLUMNS[section].title + (" ↓" if descending else " ↑") * (section == column)
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.TextAlignmentRole:
            return LEFT
        return None
