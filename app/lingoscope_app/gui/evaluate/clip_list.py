"""A list of clips, each with its label and the model's guess."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from lingoscope.evaluation.records import Outcome, stretch_text
from lingoscope.evaluation.study import ClipGroup
from lingoscope.tables import printable
from lingoscope.wording import confidence_text
from lingoscope_app.gui.theme import font, theme
from lingoscope_app.gui.widgets.basics import tooltip
from lingoscope_app.gui.widgets.items import (
    LEFT,
    RIGHT,
    ROOT,
    Index,
    draw_dot,
    draw_text,
)

_BATCH = 200


class ClipModel(QAbstractListModel):
    """Hands rows to the view as it scrolls, since a view takes time over each row that it is given."""

    def __init__(self) -> None:
        super().__init__()
        self.selection: ClipGroup | None = None
        self._rows = 0

    def set_selection(self, selection: ClipGroup | None, row: int) -> None:
        self.beginResetModel()
        self.selection = selection
        self._rows = min(len(selection.clips), row + _BATCH) if selection else 0
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def canFetchMore(self, parent: Index) -> bool:
        return self.selection is not None and self._rows < len(self.selection.clips)

    def fetchMore(self, parent: Index) -> None:
        if self.selection and self.canFetchMore(parent):
            rows = min(len(self.selection.clips), self._rows + _BATCH)
            self.beginInsertRows(ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()

    def outcome(self, row: int) -> Outcome:
        assert self.selection
        return self.selection.evaluation.outcomes[int(self.selection.clips[row])]

    def answer(self, row: int) -> tuple[str, str | None, float]:
        """The label, the guess and the guess's probability."""
        assert self.selection
        evaluation, index = self.selection.evaluation, int(self.selection.clips[row])
        return evaluation.truths[index], evaluation.guesses[index], float(evaluation.confidence[index])

    def name(self, row: int) -> str:
        clip = self.outcome(row).clip
        return printable(f"{clip.path.name}  {stretch_text(clip)}".strip())

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not self.selection or role not in (
            Qt.ItemDataRole.AccessibleTextRole,
            Qt.ItemDataRole.ToolTipRole,
        ):
            return None
        outcome, name_of = self.outcome(index.row()), self.selection.evaluation.name_of
        truth, guess, confidence = self.answer(index.row())
        lines = [
            f"{outcome.clip.path} {stretch_text(outcome.clip)}",
            f"Label: {name_of(truth)}"
            + f" (was {name_of(outcome.given)})" * (outcome.given != outcome.clip.language),
            f"Guess: {name_of(guess)}" + f", {confidence_text(confidence)}" * bool(guess),
            f"Speech: {outcome.speech_seconds:.1f} s",
            outcome.clip.speaker and f"Speaker: {outcome.clip.speaker[:60]}",
            outcome.trained_on and f"The model was trained on this {outcome.trained_on}.",
        ]
        text = "\n".join(filter(None, lines))
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _Row(QStyledItemDelegate):
    def __init__(self, view: QListView, clips: ClipModel) -> None:
        super().__init__(view)
        self._view, self._clips = view, clips

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 44)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        assert self._clips.selection
        self._view.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, self._view
        )
        colors, name_of = theme().colors, self._clips.selection.evaluation.name_of
        outcome, (truth, guess, confidence) = (
            self._clips.outcome(index.row()),
            self._clips.answer(index.row()),
        )
        top = QRectF(option.rect).adjusted(8, 4, -8, -22)
        bottom = top.translated(0, 18)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(12))
        metrics = QFontMetrics(font(12))
        draw_text(
            painter, top.adjusted(0, 0, -44, 0), self._clips.name(index.row()), colors.text, keep_end=True
        )
        painter.setPen(colors.muted)
        painter.drawText(top, RIGHT, confidence_text(confidence) if guess else "")
        if outcome.given != outcome.clip.language:
            painter.setPen(colors.accent)
            painter.drawText(bottom, RIGHT, "corrected")
            bottom.setRight(bottom.right() - 60)
        room = int(bottom.width() / 2) - 22
        for label, tail in ((truth, ""),) if guess == truth else ((truth, "  →  "), (guess, "")):
            if label:
                draw_dot(painter, bottom.left(), bottom.center().y(), label)
                bottom.setLeft(bottom.left() + 13)
            text = metrics.elidedText(printable(name_of(label)), Qt.TextElideMode.ElideRight, room) + tail
            painter.setPen(colors.muted)
            painter.drawText(bottom, LEFT, text)
            bottom.setLeft(bottom.left() + metrics.horizontalAdvance(text))
        painter.restore()


class ClipList(QListView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Clips")
        self.setProperty("role", "bare")
        self.clips = ClipModel()
        self.clips.setParent(self)
        self.setModel(self.clips)
        self.setItemDelegate(_Row(self, self.clips))
        self.setUniformItemSizes(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())
