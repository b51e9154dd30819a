"""The archive's rows, and the table model that sorts and filters them.

Qt's proxy model would call back into Python for every comparison, which takes seconds on 20,000 rows.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain
from operator import attrgetter
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt

from lingoscope.archive.catalogue import relative
from lingoscope.archive.entry import Entry
from lingoscope.archive.filters import STATES
from lingoscope.tables import printable
from lingoscope_app.gui.archive.columns import COLUMNS, FILE, FOLDER, TAGS
from lingoscope_app.gui.widgets.basics import tooltip
from lingoscope_app.gui.widgets.items import LEFT, ROOT, Index

WAITING = "waiting"


class ArchiveRow:
    """`name` is the path below the archive's folder. `states` and `languages` are what it counts under.

    `tags` is the length of its text in that column.
    """

    __slots__ = ("entry", "file", "file_key", "folder", "key", "languages", "name", "states", "tags")
    entry: Entry
    states: tuple[str, ...]

    def __init__(self, entry: Entry, root: str) -> None:
        self.name = relative(entry.path, root)
        self.folder, _, self.file = self.name.rpartition("/")
        # In lower case and with padded numbers, so that "take 2" comes before "Take 10".
        self.key = re.sub(r"\d+", lambda digits: digits[0].zfill(12), self.name.casefold())
        self.file_key = self.key.rpartition("/")[2]
        self._count(entry)

    def follow(self, entry: Entry) -> bool:
        """Whether more has changed than that it is waiting."""
        old = self.entry
        if entry.result is not old.result or entry.missing != old.missing:
            self._count(entry)
            return True
        self.entry, self.states = (
            entry,
            self.states[: len(self.states) - len(_waiting(old))] + _waiting(entry),
        )
        return False

    def text(self, column: int) -> str:
        own = {FILE: self.file, FOLDER: self.folder}
        return printable(own[column] if column in own else COLUMNS[column].text(self.entry))

    def _count(self, entry: Entry) -> None:
        self.entry, result = entry, entry.result
        states = [state for state, applies in STATES.items() if applies(entry, result)] if result else []
        self.states = (*states, *_waiting(entry))
        self.tags = len(COLUMNS[TAGS].text(entry))
        self.languages = tuple({*result.shares, *filter(None, [result.language])}) if result else ()


def _waiting(entry: Entry) -> tuple[str, ...]:
    return (WAITING,) if entry.queued and not entry.missing else ()


def _counts(rows: Collection[ArchiveRow]) -> tuple[Counter[str], Counter[str]]:
    """By state and by language."""
    states, languages = (map(attrgetter(name), rows) for name in ("states", "languages"))
    return Counter(chain.from_iterable(states)), Counter(chain.from_iterable(languages))


class ArchiveRows(QAbstractTableModel):
    """`rows` are all of them, by path. `shown` follows the filter and the order as of the last `arrange`.

    `pinned` rows stay in view though they no longer pass the filter, so that a review keeps its place.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, ArchiveRow] = {}
        self.shown: list[ArchiveRow] = []
        self.pinned: set[ArchiveRow] = set()
        self.languages: Counter[str] = Counter()
        self.states: Counter[str] = Counter()
        self.wanted: Callable[[ArchiveRow], bool] | None = None
        self.order = (FOLDER, False)
        self._stale = False
        self._arranged: object = None

    @property
    def done(self) -> int:
        return len(self.rows) - self.states[WAITING]

    def replace(self, rows: dict[str, ArchiveRow], entries: Mapping[str, Entry]) -> None:
        """Take these rows, and bring them all up to date with the archive's entries."""
        for path, row in rows.items():
            if (entry := entries.get(path, row.entry)) is not row.entry:
                self._stale |= row.follow(entry)
        self._stale |= rows != self.rows
        self.rows = rows
        self.states, self.languages = _counts(rows.values())
        self.arrange()

    def follow(self, entries: Mapping[str, Entry], paths: Iterable[str]) -> None:
        """Bring some rows up to date."""
        rows = [self.rows[path] for path in dict.fromkeys(paths) if path in self.rows and path in entries]
        states, languages = _counts(rows)
        for row in rows:
            self._stale |= row.follow(entries[row.entry.path])
        new_states, new_languages = _counts(rows)
        self.states, self.languages = (
            self.states - states + new_states,
            self.languages - languages + new_languages,
        )

    def arrange(self) -> None:
        """Filter and sort again. Views are reset only if that changes anything."""
        (column, descending), wanted, pinned = self.order, self.wanted, self.pinned
        if not self._stale and self._arranged == (self.order, wanted, len(pinned)):
            return
        self._stale, self._arranged = False, (self.order, wanted, len(pinned))
        rows = [row for row in self.rows.values() if not wanted or wanted(row) or row in pinned]
        if column in (FILE, FOLDER):
            rows.sort(
                key=(lambda row: row.file_key) if column == FILE else lambda row: row.key, reverse=descending
            )
        else:
            # No pair for each row: so many new objects would set off the garbage collector.
            key = COLUMNS[column].key
            keys: list[Any] = [key(row.entry) for row in rows]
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
            return tooltip(printable(row.entry.path) if column in (FILE, FOLDER) else row.text(column))
        return row.text(column) if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            column, descending = self.order
            return COLUMNS[section].title + (" ↓" if descending else " ↑") * (section == column)
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.TextAlignmentRole:
            return LEFT
        return None
