"""A pyqtgraph view box on the shared time axis, with its scale, selection, cursor and pointer."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import Blocks, Grid
from lingoscope_app.gui.theme import faded, font, theme, zoomed

GUTTER, RIGHT_MARGIN = 52, 12
Item = TypeVar("Item")

pg.setConfigOption("mouseRateLimit", 0)  # or the last move of a quick drag is lost


class Mouse(NamedTuple):
    """Where the mouse is in the view box. `first` and `last` mark the ends of a drag."""

    seconds: float
    y: float
    modifiers: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier
    button: Qt.MouseButton = Qt.MouseButton.NoButton
    double: bool = False
    first: bool = False
    last: bool = False


class _Box(pg.ViewBox):
    """Passes the mouse on as signals, since pyqtgraph swallows what its event handlers raise."""

    clicked = Signal(object)
    dragged = Signal(object)

    def mouse(self, scene_point: QPointF, *more: Any, **flags: Any) -> Mouse:
        place = self.mapSceneToView(scene_point)
        return Mouse(place.x(), place.y(), *more, **flags)

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        self.clicked.emit(self.mouse(event.scenePos(), event.modifiers(), event.button(), event.double()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            if event.isStart():
                press = self.scene().clickEvents[0]
                self.dragged.emit(self.mouse(press.scenePos(), press.modifiers(), first=True))
            self.dragged.emit(self.mouse(event.scenePos(), event.modifiers(), last=event.isFinish()))


class _Scale(pg.AxisItem):
    """Keeps labels at the ends inside the lane, and drops those that would overlap earlier ones."""

    def boundingRect(self) -> QRectF:
        """Clear of the view box unless it has a grid, so that scrolling does not repaint it."""
        return QRectF(
            0, -15, self.width() + (self.linkedView().width() if self.grid else -4), self.height() + 30
        )

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        if not (specs := super().generateDrawSpecs(painter)):
            return None
        kept: list[Any] = []
        for rect, *rest in specs[2]:
            rect.moveTop(min(max(rect.top(), 0), self.height() - rect.height()))
            if not any(rect.intersects(other[0]) for other in kept):
                kept.append((rect, *rest))
        return *specs[:2], kept


class TimePlot(pg.GraphicsView):
    """`draw` is called before a frame whose view or data is new, and takes what it shows from `item`."""

    hovered = Signal(object)
    """A `Mouse`, or None when it leaves."""

    def __init__(self, axis: TimeAxis, name: str, draw: Callable[[Grid], None]) -> None:
        super().__init__(background=None)
        self.axis, self._draw = axis, draw
        self.stale = True
        self.languages: list[str] = []
        """Those last drawn, for a legend. `draw` adds any that are not blocks."""
        self.box = _Box(enableMenu=False, enableMouse=False)
        self.box.setFlag(self.box.GraphicsItemFlag.ItemIsFocusable, False)
        self.box.setRange(yRange=(0, 1), padding=0)
        self.y_axis = _Scale("left", linkView=self.box, maxTickLength=0)
        self.y_axis.enableAutoSIPrefix(False)
        self.y_axis.setZValue(self.box.zValue() - 1)
        self._ticks: list[tuple[float, str]] = []
        self.y_axis.setTicks([[]])
        self.selection = pg.LinearRegionItem(movable=False)
        self.cursor_line, self.pointer_line = pg.InfiniteLine(), pg.InfiniteLine()
        self.marks = [self.selection, self.pointer_line, self.cursor_line]
        for mark in self.marks:
            mark.setZValue(1000)
            self.box.addItem(mark, ignoreBounds=True)
        self._spare: dict[type, list[Any]] = defaultdict(list)
        self._shown: list[Any] = []
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._refresh_if_seen)
        self.setCentralItem(None)
        self.addItem(self.y_axis)
        self.addItem(self.box)
        self.setAccessibleName(name)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.scene().minDragTime = math.inf  # a slow click is still a click
        self.scene().sigMouseMoved.connect(self._hover)
        self.follow_axis()
        theme().changed.connect(self._restyle)
        theme().recolored.connect(self.redraw)
        self._restyle()

    def follow_axis(self) -> None:
        self.axis.view_changed.connect(self.redraw)
        for signal in (self.axis.selection_changed, self.axis.cursor_changed, self.axis.pointer_changed):
            signal.connect(self.place_marks)

    def time_range(self) -> tuple[float, float]:
        return self.axis.start, self.axis.end

    @property
    def point_seconds(self) -> float:
        return self.axis.span / max(float(self.box.width()), 1)

    def item(self, kind: type[Item]) -> Item:
        """An item of this kind for the frame being drawn, above those taken before. Items are reused."""
        if not (spare := self._spare[kind]):
            spare.append(kind())
            spare[0].setFlag(spare[0].GraphicsItemFlag.ItemSendsGeometryChanges, False)  # for auto-range only
            self.box.addItem(spare[0], ignoreBounds=True)
        item: Any = spare.pop()
        if item.zValue() != len(self._shown):
            item.setZValue(len(self._shown))
        if not item.isVisible():
            item.show()
        self._shown.append(item)
        return item  # type: ignore[no-any-return]

    def set_ticks(self, ticks: Sequence[tuple[float, str]]) -> None:
        """The scale's labels by y, the most important first."""
        if list(ticks) != self._ticks:
            self._ticks = list(ticks)
            self.y_axis.setTicks([self._ticks])

    def drawn_languages(self) -> list[str]:
        fills = [block.fill for item in self._shown if isinstance(item, Blocks) for block in item.blocks]
        return [*self.languages, *(fill for fill in fills if isinstance(fill, str))]

    def redraw(self) -> None:
        self.stale = True
        if not self._soon.isActive():
            self._soon.start()

    def refresh(self, grid: Grid | None = None) -> None:
        """Draw now. A `grid` of another size than the widget's is for a figure."""
        self.stale = False
        width = max(self.width() - zoomed(GUTTER) - RIGHT_MARGIN, 1)
        grid = grid or Grid(*self.time_range(), width, max(self.height(), 1), self.devicePixelRatio())
        self.y_axis.setGeometry(0, 0, zoomed(GUTTER), grid.height)
        self.box.setGeometry(zoomed(GUTTER), 0, grid.width, grid.height)
        self.box.setXRange(grid.start, grid.end, padding=0)
        self.box.updateMatrix()
        before, self._shown = self._shown, []
        for item in reversed(before):
            self._spare[type(item)].append(item)
        self.languages = []
        self._draw(grid)
        for item in set(before) - set(self._shown):
            item.hide()
        self.place_marks()

    def print_to(self, painter: QPainter, top: float, grid: Grid) -> None:
        """Draw into a figure, without the cursor, pointer and selection. Call `redraw` afterwards."""
        self.refresh(grid)
        for mark in self.marks:
            mark.hide()
        source = QRectF(0, 0, GUTTER + grid.width + RIGHT_MARGIN, grid.height)
        self.scene().render(painter, source.translated(0, top), source)

    def place_marks(self) -> None:
        axis = self.axis
        if not self.stale:
            self.place_line(self.cursor_line, axis.cursor or None)
            self.place_line(self.pointer_line, axis.pointer)
            self.selection.setVisible(axis.selection is not None)
            if axis.selection:  # cut to near the view, as Qt cannot draw billions of pixels away
                low, high = axis.start - axis.span, axis.end + axis.span
                self.selection.setRegion([min(max(seconds, low), high) for seconds in axis.selection])

    def wear_theme(self) -> None:
        colors = theme().colors
        self.setBackground(colors.surface)
        self.y_axis.setStyle(tickFont=font(10))
        self.y_axis.setWidth(zoomed(GUTTER))
        self.y_axis.setPen(faded(colors.grid, 0))
        self.y_axis.setTickPen(QPen(colors.grid))
        self.y_axis.setTextPen(colors.muted)
        self.selection.setBrush(faded(colors.accent, 0.12))
        for line in self.selection.lines:
            line.setPen(colors.accent, width=self.devicePixelRatio())
        self.cursor_line.setPen(colors.text, width=self.devicePixelRatio())
        self.pointer_line.setPen(faded(colors.muted, 0.7), width=self.devicePixelRatio())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.stale:
            self.refresh()
        super().paintEvent(event)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            painter.setPen(theme().colors.accent)
            painter.drawRect(self.box.geometry().adjusted(0.5, 0.5, -1, -1))

    def focusInEvent(self, event: Any) -> None:
        self.viewport().update()

    focusOutEvent = focusInEvent

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.redraw()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.stale = True

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.steer(event, (event.position().x() - self.box.x()) / self.box.width())
        self.refresh()
        self._hover(event.position())

    def steer(self, event: QWheelEvent, share: float) -> None:
        """The wheel scrolls, and with Ctrl zooms about the time at this share of the view."""
        axis, notches = self.axis, (event.angleDelta().y() or event.angleDelta().x()) / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            axis.zoom(1.3**notches, axis.start + share * axis.span)
        else:
            axis.scroll(-0.1 * notches * axis.span)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit(None)

    def _hover(self, scene_point: QPointF) -> None:
        inside = self.box.geometry().left() <= scene_point.x() <= self.box.geometry().right()
        keys = QApplication.keyboardModifiers()
        self.hovered.emit(self.box.mouse(scene_point, keys) if inside else None)

    def place_line(self, line: Any, seconds: float | None) -> None:
        start, end = self.time_range()
        line.setVisible(seconds is not None and start <= seconds <= end)
        if line.isVisible():
            line.setValue(seconds)

    def _restyle(self) -> None:
        self.wear_theme()
        self.redraw()

    def _refresh_if_seen(self) -> None:
        if self.stale and self.isVisible():
            self.refresh()
