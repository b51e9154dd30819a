"""The project's recordings, each with its speaker and how much of it is in which language."""

from collections.abc import Collection
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from lingoscope.languages import display_name, tidy
from lingoscope.project.labels import LabelTotals
from lingoscope.project.project import Project
from lingoscope.project.records import Recording
from lingoscope.wording import clock
from lingoscope_app.gui.theme import faded, font, theme
from lingoscope_app.gui.widgets.basics import tooltip
from lingoscope_app.gui.widgets.items import (
    ROOT,
    Index,
    draw_text,
)

_NO_LABELS = LabelTotals({}, 0)


class ListedRecording(NamedTuple):
    recording: Recording
    speaker: str
    summary: LabelTotals
    missing: bool
    changed: bool

    @property
    def details(self) -> str:
        languages = ", ".join(map(display_name, self.summary.seconds))
        waiting = f"{self.summary.suggestions:,} to review" if self.summary.suggestions else ""
        parts = [
            "File missing" * self.missing,
            "File changed" * self.changed,
            waiting,
            languages or ("" if waiting else "Unlabelled"),
            self.speaker,
        ]
        return " · ".join(filter(None, parts))


def read_entries(project: Project) -> list[ListedRecording]:
    """Call this in a job: it looks for every file."""
    with project.snapshot():
        names = {number: speaker.name for number, speaker in project.speakers.by_id().items()}
        recordings, summaries = project.recordings.all(), project.labels.summaries()
    missing = {recording.id for recording in project.recordings.missing()}
    changed = {recording.id for recording in project.recordings.changed()}
    return [
        ListedRecording(
            r,
            names.get(r.speaker_id or 0, ""),
            summaries.get(r.id, _NO_LABELS),
            r.id in missing,
            r.id in changed,
        )
        for r in recordings
    ]


class _Entries(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[ListedRecording] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.rows[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{entry.recording.name}, {entry.details}"
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{entry.recording.name}\n{entry.details}\n{entry.recording.path}")
        return None


class RecordingList(QListView):
    picked = Signal()
    """The user selected other recordings."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[ListedRecording] = []
        self._model, self._words, self._filling = _Entries(), [""], False
        self.setAccessibleName("Recordings")
        self.setProperty("role", "bare")
        self.setModel(self._model)
        self.setItemDelegate(_Row(self._model))
        self.setUniformItemSizes(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(lambda: None if self._filling else self.picked.emit())

    @property
    def shown(self) -> list[ListedRecording]:
        return self._model.rows

    @property
    def chosen(self) -> list[ListedRecording]:
        spans = sorted((span.top(), span.bottom()) for span in self.selectionModel().selection().toList())
        return [entry for top, bottom in spans for entry in self.shown[top : bottom + 1]]

    def set_entries(self, entries: list[ListedRecording]) -> None:
        """The selection stays, as far as it can."""
        ids, self.entries = {entry.recording.id for entry in self.chosen}, entries
        # A recording that is being labelled must not vanish once it no longer matches the search.
        rows = [entry for entry in entries if entry.recording.id in ids or self._matches(entry)]
        if [entry.recording.id for entry in rows] == [entry.recording.id for entry in self.shown]:
            self._model.rows = rows
            self.viewport().update()
            return
        self._filling = True
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self.choose(ids)

    def search(self, text: str) -> None:
        """The selection narrows to what matches, or else moves to the first match."""
        self._words, had = tidy(text).split(), self.chosen
        kept = [entry.recording.id for entry in had if self._matches(entry)]
        self.choose(kept)
        self.set_entries(self.entries)
        if had and not kept:
            self.choose([entry.recording.id for entry in self.shown[:1]])
        self.picked.emit()

    def choose(self, ids: Collection[int]) -> None:
        """Select without signalling."""
        wanted, selection = set(ids), QItemSelection()
        rows = [row for row, entry in enumerate(self.shown) if entry.recording.id in wanted]
        first = 0
        for place, row in enumerate(rows):
            if rows[place + 1 : place + 2] != [row + 1]:
                selection.select(self._model.index(rows[first]), self._model.index(row))
                first = place + 1
        self._filling = True
        if rows:
            self.selectionModel().setCurrentIndex(
                self._model.index(rows[0]), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._filling = False

    def step(self, direction: int) -> None:
        if 0 <= (row := self.currentIndex().row() + direction) < len(self.shown):
            self.choose([self.shown[row].recording.id])
            self.picked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.shown:
            text = (
                "Nothing matches."
                if self.entries
                else "No recordings yet.\nRecord one, or drop audio files here."
            )
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme().colors.muted)
                flags = Qt.AlignmentFlag.AlignHCenter.value | Qt.TextFlag.TextWordWrap.value
                painter.drawText(self.viewport().rect().adjusted(12, 24, -12, 0), flags, text)

    def _matches(self, entry: ListedRecording) -> bool:
        text = tidy(f"{entry.recording.name} {entry.details}") if any(self._words) else ""
        return all(word in text for word in self._words)


class _Row(QStyledItemDelegate):
    def __init__(self, model: _Entries) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 58)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colors = self._model.rows[index.row()], theme().colors
        box = QRectF(option.rect).adjusted(0, 1, 0, -1)
        inner = box.adjusted(9, 6, -9, -8)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setBrush(faded(colors.accent, 0.16))
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(faded(colors.text, 0.05))
        painter.drawRoundedRect(box, 7, 7)
        length = clock(entry.recording.seconds)
        painter.setFont(font(12))
        painter.setPen(colors.muted)
        painter.drawText(inner, Qt.AlignmentFlag.AlignRight, length)
        beside = inner.width() - painter.fontMetrics().horizontalAdvance(length) - 8
        for text, top, width, size, color in (
            (entry.recording.name, 0, beside, font(13, 500), colors.text),
            (
                entry.details,
                19,
                inner.width(),
                font(11),
                colors.danger if entry.missing or entry.changed else colors.muted,
            ),
        ):
            painter.setFont(size)
            line = QRectF(inner.left(), inner.top() + top, width, inner.height())
            draw_text(painter, line, text, color, Qt.AlignmentFlag.AlignLeft)
        bar = QRectF(inner.left(), inner.bottom() - 3, inner.width(), 3)
        painter.fillRect(bar, faded(colors.text, 0.1))
        whole = max(entry.recording.seconds, sum(entry.summary.seconds.values()), 1e-3)
        for language, seconds in entry.summary.seconds.items():
            bar.setWidth(inner.width() * seconds / whole)
            painter.fillRect(bar, theme().language_color(language))
            bar.moveLeft(bar.right())
        painter.restore()
