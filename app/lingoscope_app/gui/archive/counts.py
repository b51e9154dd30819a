"""How many recordings contain each language, and are in each state. Each line is a filter."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from lingoscope.languages import display_name
from lingoscope_app.gui.archive.rows import ArchiveRows
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.basics import swatch
from lingoscope_app.gui.widgets.items import (
    RIGHT,
)

_STATES = {
    "unsure": ("Unsure", "info"),
    "mixed": ("Mixed", "split"),
    "reviewed": ("Reviewed", "check"),
    "wrong tag": ("Wrong tag", "tag"),
    "no tag": ("No tag", "tag"),
    "sampled": ("Only sampled", "clock"),
    "no speech": ("No speech", "waveform"),
    "error": ("Cannot be read", "warning"),
    "missing": ("No longer there", "warning"),
}
_KEPT_APART = 10
_FILTER = Qt.ItemDataRole.UserRole


class Counts(QTreeWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Recordings by language")
        self.setProperty("role", "bare")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, 60)
        self.itemSelectionChanged.connect(self._choose)

    def show_counts(self, rows: ArchiveRows, typed: str) -> None:
        """The line whose filter is `typed` is marked."""
        languages = rows.languages.most_common()
        theme().show_together(label for label, _ in languages[:_KEPT_APART])
        lines = [("", "All", len(rows.rows), "table")]
        lines += [(s, text, rows.states[s], icon) for s, (text, icon) in _STATES.items() if rows.states[s]]
        lines += [(_filter_for(label), display_name(label), count, "") for label, count in languages]
        labels = [""] * (len(lines) - len(languages)) + [label for label, _ in languages]
        self.blockSignals(True)
        while self.topLevelItemCount() > len(lines):
            self.takeTopLevelItem(len(lines))
        self.clearSelection()
        for number, ((wanted, text, count, icon), label) in enumerate(zip(lines, labels, strict=True)):
            item = self.topLevelItem(number) or QTreeWidgetItem(self)
            if item.data(0, _FILTER) != wanted or item.data(1, _FILTER) != _look(label):
                item.setText(0, text)
                item.setIcon(0, theme().icon(icon) if icon else swatch(label))
                item.setData(0, _FILTER, wanted)
                item.setData(1, _FILTER, _look(label))
                item.setTextAlignment(1, RIGHT)
                item.setForeground(1, theme().colors.muted)
            item.setText(1, f"{count:,}")
            if wanted.casefold() == typed.strip().casefold():
                self.setCurrentItem(item)
        self.blockSignals(False)

    def _choose(self) -> None:
        for item in self.selectedItems():
            self.chosen.emit(item.data(0, _FILTER))


def _filter_for(label: str) -> str:
    """Its name, unless a filter would read that as something else."""
    name = display_name(label)
    return f"contains {name if name.isalpha() else label}"


def _look(label: str) -> str:
    return theme().language_color(label).name()
