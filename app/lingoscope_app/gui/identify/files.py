"""The list of recent recordings and samples."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from lingoscope.decision.result import Result
from lingoscope_app.gui.identify.wording import headline
from lingoscope_app.gui.settings import stored_list, user_settings
from lingoscope_app.gui.theme import font, mixed, theme
from lingoscope_app.gui.widgets.basics import tooltip
from lingoscope_app.gui.widgets.items import (
    Index,
    draw_dot,
    draw_text,
)
from lingoscope_resources import RESOURCES

SAMPLES = {
    RESOURCES / "samples" / f"{name}.flac": name.replace("-", " ").title().replace(" Then", ", then")
    for name in ("english-then-spanish", "english", "french", "italian", "russian", "spanish")
}
_MOST_RECENT = 20
_PATH, _DETAIL, _LANGUAGES = (Qt.ItemDataRole.UserRole + offset for offset in range(3))


class FileList(QListWidget):
    """Delete takes a recording off the list, and leaves the file alone."""

    chosen = Signal(object)
    recent_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Recent recordings and samples")
        self.setProperty("role", "bare")
        self.setItemDelegate(_Rows(self))
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent = [Path(name) for name in stored_list("identify/recent")]
        self._verdicts: dict[Path, tuple[str, list[str]]] = {}
        self._open: Path | None = None
        self._fill()
        self.itemSelectionChanged.connect(self._choose)

    def show_open(self, path: Path | None, *, remember: bool = False) -> None:
        self._open = path
        if path and remember and path not in SAMPLES:
            self.set_recent([path, *(other for other in self.recent if other != path)])
        else:
            self._describe()

    def set_recent(self, paths: list[Path]) -> None:
        self.recent = paths[:_MOST_RECENT]
        user_settings().setValue("identify/recent", [str(path) for path in self.recent])
        self._fill()
        self.recent_changed.emit()

    def note(self, path: Path, result: Result) -> None:
        self._verdicts[path] = (headline(result), list(result.shares)[:3])
        self._describe()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and (item := self.currentItem()):
            self.set_recent([path for path in self.recent if str(path) != item.data(_PATH)])
        else:
            super().keyPressEvent(event)

    def _choose(self) -> None:
        for item in self.selectedItems():
            if Path(item.data(_PATH)) != self._open:
                self.chosen.emit(Path(item.data(_PATH)))

    def _fill(self) -> None:
        self.blockSignals(True)
        self.clear()
        for title, names in (("Recent", {path: path.name for path in self.recent}), ("Samples", SAMPLES)):
            if names:
                QListWidgetItem(title, self).setFlags(Qt.ItemFlag.NoItemFlags)
            for path, name in names.items():
                item = QListWidgetItem(name, self)
                item.setData(_PATH, str(path))
                item.setToolTip(tooltip(str(path)))
        self._describe()

    def _describe(self) -> None:
        self.blockSignals(True)
        self.clearSelection()
        for item in map(self.item, range(self.count())):
            if item.data(_PATH):
                path = Path(item.data(_PATH))
                detail, languages = self._verdicts.get(path, (path.parent.name, []))
                item.setData(_DETAIL, "" if path in SAMPLES else detail)
                item.setData(_LANGUAGES, languages)
                if path == self._open:
                    self.setCurrentItem(item)
                    item.setSelected(True)
        self.blockSignals(False)


class _Rows(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, 44 if index.data(_DETAIL) else 30)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colors, rect = theme().colors, QRectF(option.rect).adjusted(0, 1, 0, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if not index.data(_PATH):
            lines = [(index.data(), font(11, 600), colors.muted, rect.top() + 8)]
        else:
            selected = option.state & QStyle.StateFlag.State_Selected
            if selected or option.state & (
                QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus
            ):
                painter.setBrush(
                    mixed(colors.window, *((colors.accent, 0.15) if selected else (colors.text, 0.06)))
                )
                painter.drawRoundedRect(rect, 6, 6)
            lines = [
                (index.data(), font(13, 500 if selected else 400), colors.text, rect.top() + 5),
                (index.data(_DETAIL), font(11), colors.muted, rect.top() + 21),
            ]
        for language in reversed(index.data(_LANGUAGES) or []):
            draw_dot(painter, rect.right() - 16, rect.center().y(), language)
            rect.setRight(rect.right() - 11)
        for text, typeface, ink, top in lines:
            line = QRectF(rect.left() + 8, top, rect.width() - 16, 18)
            painter.setFont(typeface)
            draw_text(painter, line, text, ink, keep_end=True)
        painter.restore()
