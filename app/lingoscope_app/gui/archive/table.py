"""The archive's table: its look, and a selection that follows rows when they move."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from lingoscope.decision.result import Result
from lingoscope_app.gui.archive.rows import (
    COLUMNS,
    CONFIDENCE,
    FILE,
    LANGUAGE,
    LENGTH,
    NOTE,
    SHARES,
    ArchiveRows,
    Row,
    cell_text,
)
from lingoscope_app.gui.theme import faded, font, theme
from lingoscope_app.gui.widgets.items import (
    LEFT,
    RIGHT,
    draw_dot,
    draw_text,
)

_ROW_HEIGHT = 30
_WIDTHS = {FILE: 240, LANGUAGE: 150, CONFIDENCE: 104, SHARES: 256, LENGTH: 80}
_BAR_WIDTH = 44
_SORT_ARROW = 20
_MOST_RANGES_KEPT = 400  # Qt's selections cost the square of their ranges


class ArchiveTable(QTableView):
    opened = Signal(object)

    def __init__(self, rows: ArchiveRows) -> None:
        super().__init__()
        self._rows = rows
        self._kept: tuple[set[Row], Row | None, int] = (set(), None, 0)
        self.setAccessibleName("Recordings and their languages")
        self.setModel(rows)
        self.setProperty("role", "bare")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = self.horizontalHeader()
        # A header that shares the table's selection visits every selected cell whenever it is painted.
        header.setSelectionModel(QItemSelectionModel(rows, self))
        header.setStretchLastSection(True)
        header.setSortIndicator(FILE, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        for column, width in _WIDTHS.items():
            header.resizeSection(column, width)
        rows.modelAboutToBeReset.connect(self._keep_place)
        rows.modelReset.connect(self._restore_place)
        self.doubleClicked.connect(self.open_current)

    def selected_rows(self) -> list[Row]:
        return list(dict.fromkeys(row for first, end in self._spans() for row in self._rows.shown[first:end]))

    def current_row(self) -> Row | None:
        number = self.currentIndex().row()
        return self._rows.shown[number] if 0 <= number < len(self._rows.shown) else None

    def open_current(self) -> None:
        if row := self.current_row():
            self.opened.emit(row)

    def step(self, by: int) -> None:
        number = self.currentIndex().row() + by if self.current_row() else 0
        if 0 <= number < len(self._rows.shown):
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(
                self._rows.index(number, FILE), flags.ClearAndSelect | flags.Rows
            )
            self.open_current()

    def sort_by(self, column: int) -> None:
        """As a click on the column's heading does."""
        descending = self._rows.order == (column, False)
        self.horizontalHeader().setSortIndicator(column, Qt.SortOrder(int(descending)))

    def keyboardSearch(self, search: str) -> None:
        """Qt's would ask Python for every row's text. The filter does this job."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.open_current()
        elif event.key() == Qt.Key.Key_Escape:
            self.clearSelection()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """All rows in one call. Qt would make thousands into Python, each waiting behind the workers."""
        colors, width = theme().colors, self.viewport().width()
        first = max(self.rowAt(0), 0)
        spans, current = self._spans(), self.currentIndex().row()
        with QPainter(self.viewport()) as painter:
            painter.setFont(font())
            visible = self._rows.shown[first : first + self.viewport().height() // _ROW_HEIGHT + 2]
            for number, row in enumerate(visible, first):
                top = self.rowViewportPosition(number)
                if any(low <= number < end for low, end in spans):
                    painter.fillRect(0, top, width, _ROW_HEIGHT, self.palette().highlight())
                if number == current and self.hasFocus():
                    painter.fillRect(0, top, 2, _ROW_HEIGHT, colors.accent)
                painter.fillRect(0, top + _ROW_HEIGHT - 1, width, 1, colors.grid)
                for column in range(len(COLUMNS)):
                    left, room = self.columnViewportPosition(column), self.columnWidth(column)
                    _paint_cell(painter, QRect(left + 9, top, room - 18, _ROW_HEIGHT - 1), row, column)

    def _spans(self) -> list[tuple[int, int]]:
        """The first row and the end of each selected range."""
        selection = self.selectionModel().selection()
        return sorted((span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.count())))

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self._rows.order = (column, order == Qt.SortOrder.DescendingOrder)
        self._rows.arrange()
        self.horizontalHeader().viewport().update()
        self.scrollToTop()

    def _keep_place(self) -> None:
        self._kept = (set(self.selected_rows()), self.current_row(), self.verticalScrollBar().value())

    def _restore_place(self) -> None:
        (selected, current, scrolled), self._kept = self._kept, (set(), None, 0)
        shown, index = self._rows.shown, self._rows.index
        flags = QItemSelectionModel.SelectionFlag
        if current in shown:
            self.selectionModel().setCurrentIndex(index(shown.index(current), FILE), flags.NoUpdate)
        marks = [False, *(row in selected for row in shown), False] if selected else []
        edges = [number for number in range(len(marks) - 1) if marks[number] != marks[number + 1]]
        if len(edges) <= 2 * _MOST_RANGES_KEPT:
            selection = QItemSelection()
            for first, end in zip(edges[::2], edges[1::2], strict=True):
                selection.select(index(first, FILE), index(end - 1, NOTE))
            self.selectionModel().select(selection, flags.Select)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)


def _paint_cell(painter: QPainter, box: QRect, row: Row, column: int) -> None:
    colors, result, text = theme().colors, row.result, cell_text(row, column)
    color = colors.text if column in (FILE, LANGUAGE, CONFIDENCE) else colors.muted
    if column == LANGUAGE:
        if result and result.language:
            draw_dot(
                painter,
                box.left() + 0.5,
                box.center().y() + 1,
                result.language,
                hollow=result.status == "unsure",
            )
        else:
            color = colors.danger if result and result.error else colors.muted if result else colors.faint
        box.adjust(17, 0, 0, 0)
        if result and result.status == "unsure":
            after = painter.fontMetrics().horizontalAdvance(text) + 6
            draw_text(painter, box.adjusted(after, 0, 0, 0), "unsure", colors.warning)
    elif COLUMNS[column].numeric:
        box.adjust(0, 0, -_SORT_ARROW, 0)
    elif column == SHARES and result and result.shares:
        _paint_shares(painter, box, result)
        box.adjust(_BAR_WIDTH + 10, 0, 0, 0)
        color = colors.text if len(result.shares) > 1 else colors.muted
    draw_text(painter, box, text, color, RIGHT if COLUMNS[column].numeric else LEFT, keep_end=column == FILE)


def _paint_shares(painter: QPainter, box: QRect, result: Result) -> None:
    left, width = float(box.left()), min(_BAR_WIDTH, box.width())
    for label, share in result.shares.items():
        piece = QPainterPath()
        piece.addRoundedRect(QRectF(left, box.center().y() - 2, max(share * width - 1, 1), 6), 2, 2)
        painter.fillPath(piece, faded(theme().language_color(label), 1 if share < 1 else 0.4))
        left += share * width
