"""The tables and pictures of statistics. Each signals the speech behind what is clicked."""

import math
from collections.abc import Hashable, Mapping
from itertools import zip_longest
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTreeWidget, QTreeWidgetItem

from lingoscope.segments import Segment
from lingoscope.statistics.passages import Passage
from lingoscope.statistics.pictures import LENGTH_CLASSES
from lingoscope.statistics.tables import FigureTable
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.plot import Mouse
from lingoscope_app.gui.lanes.speakers import SpeakersLane
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.basics import swatch
from lingoscope_app.gui.widgets.items import LEFT, RIGHT, set_up_table
from lingoscope_app.gui.widgets.plot import ThemedPlot

_MOST_ROWS_IN_VIEW = 8
_MOST_SPEAKER_ROWS = 12
_BARS_WIDTH = 0.8


class FigureTableView(QTreeWidget):
    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        set_up_table(self, name, {})
        self.setProperty("role", "")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.header().setResizeContentsPrecision(50)
        self.table = FigureTable([], [])
        self.itemClicked.connect(self._pick)
        self.itemActivated.connect(self._pick)

    def show_table(self, table: FigureTable) -> None:
        self.table = table
        self.clear()
        self.setColumnCount(len(table.header))
        self.setHeaderLabels(table.header)
        items = [QTreeWidgetItem([cell.text for cell in row]) for row in table.rows]
        self.addTopLevelItems(items)
        for number, (_, language) in enumerate(zip_longest(table.header, table.languages)):
            for item in (self.headerItem(), *items):  # a language's dot is always on the left
                item.setTextAlignment(number, LEFT if language or not number else RIGHT)
            self.headerItem().setIcon(number, swatch(language) if language else QIcon())
        self._share_width()
        rows = min(len(items), _MOST_ROWS_IN_VIEW) * self.sizeHintForRow(0)
        self.setFixedHeight(self.header().sizeHint().height() + rows + 2 * self.frameWidth() + 12)
        self.setVisible(bool(items))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """Each column gets what it needs, and an equal part of what is left."""
        header = self.header()
        needs = [max(self.sizeHintForColumn(n), header.sectionSizeHint(n)) for n in range(header.count())]
        spare = max(self.viewport().width() - sum(needs), 0) // max(len(needs), 1)
        for number, need in enumerate(needs):
            self.setColumnWidth(number, need + spare)

    def _pick(self, item: QTreeWidgetItem, number: int) -> None:
        if examples := self.table.rows[self.indexOfTopLevelItem(item)][number].examples:
            self.picked.emit(examples)


class ConversationLane(SpeakersLane):
    picked = Signal(object)

    def __init__(self, axis: TimeAxis) -> None:
        self.passages: Mapping[Segment, Passage] = {}
        self._crowded = self._several = False
        super().__init__(axis, "Who speaks which language when")
        self.hide_button.hide()

    def show_passages(self, passages: Mapping[Segment, Passage]) -> None:
        self.passages = passages
        self._crowded = len({segment.speaker for segment in passages}) > _MOST_SPEAKER_ROWS
        self._several = len({passage.recording for passage in passages.values()}) > 1
        self.axis.reset(max((segment.end for segment in passages), default=0.0))
        self.set_segments(list(passages))

    def row_of(self, segment: Segment) -> Hashable:
        return None if self._crowded else segment.speaker

    def ticks(self) -> list[tuple[float, str]]:
        return [] if self._crowded else super().ticks()

    def readout(self, seconds: float, y: float) -> str:
        segment = self.segment_at(seconds, y)
        if segment and self._several:
            return f"{self.describe(segment)}  ·  {self.passages[segment].recording.name}"
        return super().readout(seconds, y)

    def cursor_shape(self, mouse: Mouse) -> Qt.CursorShape:
        over = self.segment_at(mouse.seconds, mouse.y)
        return Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor

    def click(self, mouse: Mouse) -> None:
        if not mouse.double and (segment := self.segment_at(mouse.seconds, mouse.y)):
            self.picked.emit([self.passages[segment]])

    def drag(self, mouse: Mouse) -> None:
        """Nothing is selected here."""


class LengthHistogram(ThemedPlot):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Stretches by length", "Length of a stretch, in seconds", "Stretches")
        self.classes: dict[str, list[list[Passage]]] = {}
        self.setMinimumWidth(300)
        self.setFixedHeight(140)
        self.getAxis("bottom").setTicks([list(enumerate(LENGTH_CLASSES))])
        self.scene().sigMouseClicked.connect(self._click)
        theme().changed.connect(self._draw)

    def show_classes(self, classes: dict[str, list[list[Passage]]]) -> None:
        self.classes = classes
        self._draw()

    def _draw(self) -> None:
        self.clear()
        width = _BARS_WIDTH / max(len(self.classes), 1)
        for number, (code, own) in enumerate(self.classes.items()):
            lefts = [place - _BARS_WIDTH / 2 + number * width for place in range(len(own))]
            heights, brush = [len(stretches) for stretches in own], theme().language_color(code)
            self.addItem(
                pg.BarGraphItem(x0=lefts, width=width, height=heights, brush=brush, pen=pg.mkPen(None))
            )
        tallest = max((len(stretches) for own in self.classes.values() for stretches in own), default=0)
        whole_numbers = [[(n, str(n)) for n in range(tallest + 1)]]
        self.getAxis("left").setTicks(whole_numbers if tallest < 5 else None)
        self.setRange(xRange=(-0.5, len(LENGTH_CLASSES) - 0.5), yRange=(0, 1.08 * tallest + 0.1), padding=0)

    def _click(self, event: Any) -> None:
        x = self.getViewBox().mapSceneToView(event.scenePos()).x()
        place = round(x)
        number = math.floor((0.5 + (x - place) / _BARS_WIDTH) * len(self.classes))
        on_a_bar = 0 <= place < len(LENGTH_CLASSES) and 0 <= number < len(self.classes)
        if on_a_bar and (stretches := list(self.classes.values())[number][place]):
            self.picked.emit(stretches)
