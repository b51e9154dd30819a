"""The archive's table: its look, and a selection that follows rows when they move."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from lingoscope.decision.result import Result
from lingoscope.spans import union
from lingoscope_app.gui.archive.columns import (
    COLUMNS,
    CONFIDENCE,
    FILE,
    FOLDER,
    LANGUAGE,
    LENGTH,
    NOTE,
    SHARES,
    TAGS,
)
from lingoscope_app.gui.archive.rows import WAITING, ArchiveRow, ArchiveRows
from lingoscope_app.gui.theme import font, theme
from lingoscope_app.gui.widgets.items import (
    LEFT,
    RIGHT,
    draw_dot,
    draw_text,
)

_ROW_HEIGHT = 30
_WIDTHS = {LANGUAGE: 172, CONFIDENCE: 104, SHARES: 236, LENGTH: 80}
_WIDEST = {FILE: 330, FOLDER: 220, TAGS: 150}  # these fit their texts, and are hidden while they have none
_MEASURED_ROWS = 200
_BAR_WIDTH = 32
_SORT_ARROW = 20
_MOST_RANGES_KEPT = 400  # Qt's selections cost the square of their ranges


class ArchiveTable(QTableView):
    opened = Signal(object)
    placed = Signal()
    """The rows have moved, and the selection with them."""

    def __init__(self, rows: ArchiveRows) -> None:
        super().__init__()
        self._rows = rows
        self._kept: tuple[set[ArchiveRow], ArchiveRow | None, int] = (set(), None, 0)
        self._fitted: object = None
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
        header.setSortIndicator(FOLDER, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        for column, width in _WIDTHS.items():
            header.resizeSection(column, width)
        rows.modelAboutToBeReset.connect(self._keep_place)
        rows.modelReset.connect(self._restore_place)
        self.doubleClicked.connect(self.open_current)

    def selected_rows(self) -> list[ArchiveRow]:
        return list(dict.fromkeys(row for first, end in self._spans() for row in self._rows.shown[first:end]))

    def selected_count(self) -> int:
        return int(sum(end - first for first, end in union(self._spans())))

    def current_row(self) -> ArchiveRow | None:
        number = self.currentIndex().row()
        return self._rows.shown[number] if 0 <= number < len(self._rows.shown) else None

    def open_current(self) -> None:
        if row := self.current_row():
            self.opened.emit(row)

    def move_by(self, by: int) -> bool:
        return self.go_to(self.currentIndex().row() + by if self.current_row() else 0)

    def go_to(self, number: int) -> bool:
        """Select a row, if there is one with this number."""
        if found := 0 <= number < len(self._rows.shown):
            flags, index = QItemSelectionModel.SelectionFlag, self._rows.index(number, FILE)
            self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
        return found

    def start_over(self) -> None:
        """Make the first row the one to review, with none selected."""
        self.clearSelection()
        self.selectionModel().setCurrentIndex(
            self._rows.index(0, FILE), QItemSelectionModel.SelectionFlag.NoUpdate
        )

    def fit_columns(self) -> None:
        """Only when rows or tags have come, so that a width set by hand stays."""
        rows = self._rows.rows
        tagged = max((row for row in rows.values() if row.tags), key=lambda row: row.tags, default=None)
        if (fitted := (len(rows), next(iter(rows), ""), tagged)) == self._fitted:
            return
        self._fitted = fitted
        sample = list(rows.values())[:: len(rows) // _MEASURED_ROWS + 1]
        for column, widest in _WIDEST.items():
            texts = [row.text(column) for row in ([tagged] if column == TAGS and tagged else sample)]
            widths = sorted(filter(None, map(self.fontMetrics().horizontalAdvance, texts)))
            width = widths[len(widths) * 19 // 20] if widths else 0  # one long name must not take the room
            self.setColumnHidden(column, column != FILE and not width)
            if width:
                self.setColumnWidth(column, min(max(width + 22, 84), widest))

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
                if any(low <= number < end for low, end in spans) or (not spans and number == current):
                    painter.fillRect(0, top, width, _ROW_HEIGHT, self.palette().highlight())
                if number == current and self.hasFocus():
                    painter.fillRect(0, top, 2, _ROW_HEIGHT, colors.accent)
                painter.fillRect(0, top + _ROW_HEIGHT - 1, width, 1, colors.grid)
                for column in range(len(COLUMNS)):
                    left, room = self.columnViewportPosition(column), self.columnWidth(column)
                    if room and left < width:
                        _paint_cell(painter, QRect(left + 9, top, room - 18, _ROW_HEIGHT - 1), row, column)

    def _spans(self) -> list[tuple[int, int]]:
        """The first row and the end of each selected range."""
        selection = self.selectionModel().selection()
        return sorted((span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.count())))

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self._rows.order = (column, order == Qt.SortOrder.DescendingOrder)
        self._rows.arrange()
        self.horizontalHeader().viewport().update()
        if self.selected_count() == 0:
            self.start_over()
        self.scrollToTop()

    def _keep_place(self) -> None:
        self._kept = (set(self.selected_rows()), self.current_row(), self.verticalScrollBar().value())

    def _restore_place(self) -> None:
        (selected, current, scrolled), self._kept = self._kept, (set(), None, 0)
        shown, index = self._rows.shown, self._rows.index
        flags = QItemSelectionModel.SelectionFlag
        marks = [False, *(row in selected for row in shown), False] if selected else []
        edges = [number for number in range(len(marks) - 1) if marks[number] != marks[number + 1]]
        if len(edges) <= 2 * _MOST_RANGES_KEPT:
            selection = QItemSelection()
            for first, end in zip(edges[::2], edges[1::2], strict=True):
                selection.select(index(first, FILE), index(end - 1, NOTE))
            self.selectionModel().select(selection, flags.Select)
        place = shown.index(current) if current in shown else 0
        self.selectionModel().setCurrentIndex(index(place, FILE), flags.NoUpdate)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        self.placed.emit()


def _paint_cell(painter: QPainter, box: QRect, row: ArchiveRow, column: int) -> None:
    colors, result, text = theme().colors, row.entry.result, row.text(column)
    color = colors.text if column in (FILE, LANGUAGE, CONFIDENCE) else colors.muted
    if row.entry.missing or (WAITING in row.states and column > FOLDER):
        color = colors.faint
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
    elif column == TAGS and "wrong tag" in row.states:
        color = colors.danger
    elif COLUMNS[column].numeric:
        if column == CONFIDENCE and row.entry.in_force:
            color = colors.accent
        box.adjust(0, 0, -_SORT_ARROW, 0)
    elif column == SHARES and result and len(result.shares) > 1:
        _paint_shares(painter, box, result)
        box.adjust(_BAR_WIDTH + 10, 0, 0, 0)
        color = colors.text
    draw_text(
        painter, box, text, color, RIGHT if COLUMNS[column].numeric else LEFT, keep_end=column <= FOLDER
    )


def _paint_shares(painter: QPainter, box: QRect, result: Result) -> None:
    left, width = float(box.left()), min(_BAR_WIDTH, box.width())
    for label, share in result.shares.items():
        piece = QPainterPath()
        piece.addRoundedRect(QRectF(left, box.center().y() - 2, max(share * width - 1, 1), 6), 2, 2)
        painter.fillPath(piece, theme().language_brush(label))
        left += share * width
