"""What lists and tables have in common, and the painting of their rows."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QTreeWidget

from lingoscope_app.gui.theme import theme

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def set_up_table(
    tree: QTreeWidget, name: str, widths: Mapping[str, int], right: Sequence[int] = ()
) -> QTreeWidget:
    """`widths` are by heading, and the column with none takes the spare room."""
    tree.setAccessibleName(name)
    tree.setProperty("role", "bare")
    tree.setUniformRowHeights(True)
    tree.setRootIsDecorated(False)
    tree.setHeaderLabels(list(widths))
    tree.header().setStretchLastSection(False)
    for number, width in enumerate(widths.values()):
        if width:
            tree.setColumnWidth(number, width)
        else:
            tree.header().setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
    for number in right:
        tree.headerItem().setTextAlignment(number, RIGHT)
    return tree


def boxed_table(name: str, *headings: str) -> QTreeWidget:
    """A framed table with equal columns, for a dialog."""
    table = set_up_table(QTreeWidget(), name, dict.fromkeys(headings, 0))
    table.setProperty("role", "")
    table.setMinimumSize(560, 100)
    return table


def draw_text(
    painter: QPainter,
    box: QRect | QRectF,
    text: str,
    ink: QColor,
    align: Qt.AlignmentFlag = LEFT,
    *,
    keep_end: bool = False,
) -> None:
    """One line, with an ellipsis if it does not fit. File names differ at the end, so `keep_end` for them."""
    mode = Qt.TextElideMode.ElideMiddle if keep_end else Qt.TextElideMode.ElideRight
    if line := text and painter.fontMetrics().elidedText(text, mode, int(box.width())):
        painter.setPen(ink)
        painter.drawText(box, align.value | Qt.TextFlag.TextSingleLine.value, line)


def draw_dot(painter: QPainter, left: float, middle: float, language: str, *, hollow: bool = False) -> None:
    """A language's mark, 8 points wide."""
    color = theme().language_color(language)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(color if hollow else Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if hollow else color)
    painter.drawEllipse(QRectF(left, middle - 4, 8, 8))
