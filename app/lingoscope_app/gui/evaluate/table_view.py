"""One of the engine's tables, whose rows lead to their clips."""

import textwrap
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from lingoscope.evaluation.tables import ReportTable, Statistic, shown
from lingoscope.tables import printable
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.basics import tooltip
from lingoscope_app.gui.widgets.items import (
    LEFT,
    RIGHT,
    ROOT,
    Index,
)

ROW_HEIGHT = 26
_HEADING_LETTERS = 18
_ROLE = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = ReportTable("", [], [])
        self.order: list[int] = []
        self.textual: list[bool] = []

    def set_table(self, table: ReportTable) -> None:
        self.beginResetModel()
        self.table, self.order = table, list(range(len(table.rows)))
        self.textual = [table.is_text(column) for column in range(len(table.headings))]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.textual)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role == _ROLE.UserRole:
            value = self.table.rows[self.order[index.row()]][index.column()]
            return float(value) if isinstance(value, Statistic) else None
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return self._alignment(index.column()) if role == _ROLE.TextAlignmentRole else None
        text = printable(shown(self.table.rows[self.order[index.row()]][index.column()]))
        return text if role == _ROLE.DisplayRole else tooltip(text) if len(text) > 12 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.textual):
            return None
        if role == _ROLE.TextAlignmentRole:
            return self._alignment(section)
        heading = printable(self.table.headings[section])
        return textwrap.fill(heading, _HEADING_LETTERS) if role == _ROLE.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self.textual):
            values = [row[column] for row in self.table.rows]
            self.beginResetModel()
            self.order.sort(
                key=lambda row: (values[row] is None, values[row]),
                reverse=order == Qt.SortOrder.DescendingOrder,
            )
            self.endResetModel()

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return LEFT if self.textual[column] else RIGHT


class ShareBars(QStyledItemDelegate):
    """Draws a bar beside each share."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (share := index.data(_ROLE.UserRole)) is not None:
            track = QRectF(option.rect.left() + 14, option.rect.center().y() - 1, option.rect.width() - 76, 4)
            painter.fillRect(track, theme().colors.border)
            track.setWidth(track.width() * share)
            painter.fillRect(track, theme().colors.accent)


class TableView(QTableView):
    """`picked` gives a row's number in the engine's table, however the view is sorted."""

    picked = Signal(int)

    def __init__(self, name: str, *, sortable: bool = False, number_width: int = 96) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self._model, self._number_width = _Model(), number_width
        self._model.setParent(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(sortable)
        self.selectionModel().selectionChanged.connect(self._pick)

    @property
    def table(self) -> ReportTable:
        return self._model.table

    def set_table(self, table: ReportTable) -> None:
        header, scrolled = self.horizontalHeader(), self.verticalScrollBar().value()
        self._model.set_table(table)
        if self.isSortingEnabled():  # a click on a heading moves the indicator regardless
            self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        for column, textual in enumerate(self._model.textual):
            header.setSectionResizeMode(
                column, QHeaderView.ResizeMode.Stretch if textual else QHeaderView.ResizeMode.Fixed
            )
            if not textual:
                bars = self.isSortingEnabled() and any(
                    isinstance(row[column], Statistic) for row in table.rows[:20]
                )
                header.resizeSection(column, self._number_width + 64 * bars)
        self.verticalScrollBar().setValue(scrolled)

    def _pick(self) -> None:
        for index in self.selectionModel().selectedRows():
            self.picked.emit(self._model.order[index.row()])
