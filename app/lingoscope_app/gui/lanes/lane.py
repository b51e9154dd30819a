"""One lane: a header, a gutter with the vertical scale, and a canvas on the time axis."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QLineF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.theme import faded, font, theme
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, icon_button, label, row
from lingoscope_app.gui.widgets.items import (
    RIGHT,
)
from lingoscope_app.gui.widgets.panels import Frame

GUTTER, RIGHT_MARGIN = 52, 12
_HEADER = 24
_GRIP = 5


@dataclass(frozen=True)
class View:
    """A canvas of `width` by `height` points, each `ratio` pixels, that shows `start` to `end` seconds."""

    start: float
    end: float
    width: int
    height: int
    ratio: float = 1.0

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @property
    def pixels(self) -> int:
        return max(round(self.width * self.ratio), 1)

    def x(self, seconds: Any) -> Any:
        return (seconds - self.start) * (self.width / (self.end - self.start))

    def seconds(self, x: Any) -> Any:
        return self.start + x * ((self.end - self.start) / max(self.width, 1))


def steer(axis: TimeAxis, event: QWheelEvent, pointed: float) -> None:
    """The wheel scrolls, and with Ctrl zooms at the pointer."""
    notches = (event.angleDelta().y() or event.angleDelta().x()) / 120
    if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        axis.zoom(1.3**notches, pointed)
    else:
        axis.scroll(-0.1 * notches * axis.span)


def _fit(choice: QComboBox, text: str) -> None:
    choice.setFixedWidth(QFontMetrics(font(11)).horizontalAdvance(text) + 30)


class Lane(QWidget):
    """Subclass this and override `paint`. `height` is the canvas's at first, or always if `fixed`."""

    hide_requested = Signal()

    def __init__(
        self, axis: TimeAxis, key: str, title: str, *, height: int = 80, fixed: bool = False
    ) -> None:
        super().__init__()
        self.axis, self.key, self.title, self.fixed = axis, key, title, fixed
        self.wanted_height = height + _HEADER
        self.placeholder = ""
        self.setAccessibleName(title)
        self.canvas, self._gutter = Canvas(self), _Gutter(self)
        self.reading = ElidedLabel()
        self.reading.setAlignment(RIGHT)
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide_button = icon_button("close", f"Hide {title}", self.hide_requested.emit)
        self.hide_button.setFixedSize(18, 18)
        self.hide_button.setIconSize(QSize(11, 11))
        self._controls = row(label(title, "caption"), 6, spacing=2)
        header = Frame("lane-header")
        header.setFixedHeight(_HEADER)
        header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        across = row(self._controls, self.reading, self.hide_button, margins=(GUTTER, 2, RIGHT_MARGIN - 3, 0))
        across.setStretch(1, 1)
        header.setLayout(across)
        self.setLayout(column(header, row(self._gutter, self.canvas, RIGHT_MARGIN, spacing=0), spacing=0))
        if fixed:
            self.set_canvas_height(height)
        axis.view_changed.connect(self.redraw)
        axis.pointer_changed.connect(self._read)
        theme().changed.connect(self.redraw)
        theme().recolored.connect(self.redraw)

    def set_canvas_height(self, height: int) -> None:
        """For a fixed lane."""
        self.wanted_height = height + _HEADER
        self.setFixedHeight(self.wanted_height)

    def add_control(self, control: QWidget) -> None:
        self._controls.addWidget(control)
        if isinstance(control, QComboBox):
            control.currentTextChanged.connect(partial(_fit, control))
            _fit(control, control.currentText())

    def redraw(self) -> None:
        self.canvas.stale = True
        self.canvas.update()
        self._gutter.update()

    def paint(self, painter: QPainter, view: View) -> None:
        raise NotImplementedError

    def ticks(self, view: View) -> list[tuple[float, str]]:
        """The gutter's labels, each with its y."""
        return []

    def value_at(self, seconds: float) -> str:
        """What the header says while the pointer is at this time in any lane."""
        return ""

    def readout(self, view: View, seconds: float, y: float) -> str:
        """What the header says while the pointer is in this lane."""
        return self.value_at(seconds)

    def press(self, view: View, event: QMouseEvent) -> bool:
        """Whether the lane takes this press, and so its `drag` and `release`. If not, dragging selects."""
        return False

    def drag(self, view: View, event: QMouseEvent) -> None: ...

    def release(self, view: View, event: QMouseEvent) -> None: ...

    def double_click(self, view: View, event: QMouseEvent) -> None: ...

    def hover(self, view: View, event: QMouseEvent) -> None:
        edge = self.canvas.selection_edge(event.position().x())
        self.canvas.setCursor(Qt.CursorShape.ArrowCursor if edge is None else Qt.CursorShape.SizeHorCursor)

    def _read(self) -> None:
        seconds, y = self.axis.pointer, self.canvas.pointer_y
        if seconds is None or self.placeholder or not self.isVisible():
            self.reading.setText("")
        elif y is None:
            self.reading.setText(self.value_at(seconds))
        else:
            view = self.canvas.view  # the lane may have shrunk since the pointer last moved
            self.reading.setText(self.readout(view, seconds, min(max(y, 0), view.height - 1)))


class Canvas(QWidget):
    """Keeps the lane's picture, so that the cursor, pointer and selection move over it for nothing."""

    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._lane, self._axis = lane, lane.axis
        self.stale = True
        self.pointer_y: float | None = None
        self._picture = QPixmap()
        self._anchor: float | None = None
        self._pressed_x = 0.0
        self._lane_drags = self._selecting = False
        self.setAccessibleName(f"{lane.title} lane")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(400, 22)
        for signal in (self._axis.selection_changed, self._axis.cursor_changed, self._axis.pointer_changed):
            signal.connect(self.update)

    @property
    def view(self) -> View:
        return View(self._axis.start, self._axis.end, self.width(), self.height(), self.devicePixelRatio())

    def selection_edge(self, x: float) -> int | None:
        """Which end of the selection lies at `x`."""
        ends = enumerate(self._axis.selection or ())
        return next((side for side, seconds in ends if abs(self.view.x(seconds) - x) <= _GRIP), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        view, colors = self.view, theme().colors
        if self._picture.size() != self.size() * view.ratio:
            self._picture, self.stale = QPixmap(self.size() * view.ratio), True
            self._picture.setDevicePixelRatio(view.ratio)
        if self.stale:
            self.stale = False
            self._picture.fill(colors.surface)
            with QPainter(self._picture) as painter:
                painter.setFont(font(11))
                self._lane.paint(painter, view)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if self._lane.placeholder:
                painter.setFont(font(12))
                painter.setPen(colors.muted)
                painter.drawText(view.rect, Qt.AlignmentFlag.AlignCenter, self._lane.placeholder)
            self._paint_marks(painter, view)
            if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(colors.accent)
                painter.drawRect(view.rect.adjusted(0.5, 0.5, -1, -1))

    def _paint_marks(self, painter: QPainter, view: View) -> None:
        colors, axis = theme().colors, self._axis
        lines = [(axis.pointer, faded(colors.muted, 0.7)), (axis.cursor or None, colors.text)]
        if axis.selection:
            left, right = (min(max(view.x(seconds), -2), view.width + 2) for seconds in axis.selection)
            painter.fillRect(QRectF(left, 0, right - left, view.height), faded(colors.accent, 0.12))
            lines[:0] = [(seconds, colors.accent) for seconds in axis.selection]
        for seconds, color in lines:
            if seconds is not None and view.start <= seconds <= view.end:
                painter.setPen(QPen(color, 1))
                painter.drawLine(QLineF(view.x(seconds), 0, view.x(seconds), view.height))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        view, axis, x = self.view, self._axis, event.position().x()
        self._lane_drags = self._lane.press(view, event)
        if self._lane_drags or event.button() != Qt.MouseButton.LeftButton:
            return
        self._anchor, self._pressed_x, self._selecting = view.seconds(x), x, False
        if axis.selection and (side := self.selection_edge(x)) is not None:
            self._anchor, self._selecting = axis.selection[1 - side], True
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            ends = axis.selection or (axis.cursor,)
            self._anchor, self._selecting = max(ends, key=lambda end: abs(end - view.seconds(x))), True

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        view, x = self.view, event.position().x()
        if self._lane_drags:
            self._lane.drag(view, event)
        elif self._anchor is None:
            self._lane.hover(view, event)
        elif self._selecting or abs(x - self._pressed_x) > 3:
            self._selecting = True
            if beyond := min(x, 0) + max(x - view.width, 0):
                self._axis.scroll(0.2 * beyond / view.width * self._axis.span)
            self._axis.select(self._anchor, view.seconds(min(max(x, 0), view.width)), settled=False)
        self.pointer_y = event.position().y()
        self._axis.point(view.seconds(min(max(x, 0), view.width)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        view, axis = self.view, self._axis
        anchor, self._anchor = self._anchor, None
        if self._lane_drags:
            self._lane_drags = False
            self._lane.release(view, event)
        elif anchor is not None and self._selecting:
            axis.select(anchor, view.seconds(min(max(event.position().x(), 0), view.width)))
            axis.seek(axis.selection[0] if axis.selection else anchor)
        elif anchor is not None:
            axis.clear_selection()
            axis.seek(anchor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._lane.double_click(self.view, event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        steer(self._axis, event, self.view.seconds(event.position().x()))
        self._axis.point(self.view.seconds(event.position().x()))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer_y = None
        self._axis.point(None)


class _Gutter(QWidget):
    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._lane = lane
        self.setFixedWidth(GUTTER)

    def paintEvent(self, event: QPaintEvent) -> None:
        taken: list[float] = []
        with QPainter(self) as painter:
            painter.setFont(font(10))
            painter.setPen(theme().colors.muted)
            for y, text in self._lane.ticks(self._lane.canvas.view):
                top = min(max(y - 6, -1), self.height() - 11)
                if all(abs(top - other) >= 10 for other in taken):
                    taken.append(top)
                    right = RIGHT
                    painter.drawText(QRectF(0, top, GUTTER - 6, 12), right, text)
