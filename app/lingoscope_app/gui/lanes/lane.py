"""One lane: a header with controls and a readout, over a plot in which dragging selects."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.items import Grid, Tag
from lingoscope_app.gui.lanes.plot import GUTTER, RIGHT_MARGIN, Mouse, TimePlot
from lingoscope_app.gui.theme import font, theme, zoomed
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, icon_button, label, row
from lingoscope_app.gui.widgets.items import RIGHT
from lingoscope_app.gui.widgets.panels import Frame

GRIP = 5  # points within which the mouse takes hold of an edge
HEADER = 24


class Lane(QWidget):
    """Subclass this and override `draw`. `height` is the plot's at first, or always if `fixed`."""

    hide_requested = Signal()

    def __init__(
        self, axis: TimeAxis, key: str, title: str, *, height: int = 80, fixed: bool = False
    ) -> None:
        super().__init__()
        self.axis, self.key, self.title, self.fixed = axis, key, title, fixed
        self.placeholder = ""
        self._anchor = 0.0
        self._pointer_y: float | None = None
        self.setAccessibleName(title)
        self.plot = TimePlot(axis, f"{title} lane", self._draw)
        self.plot.setMinimumSize(400 + GUTTER + RIGHT_MARGIN, 22)
        self.plot.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.reading = ElidedLabel()
        self.reading.setAlignment(RIGHT)
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide_button = icon_button("close", f"Hide {title}", self.hide_requested.emit)
        self.hide_button.setFixedSize(18, 18)
        self.hide_button.setIconSize(QSize(11, 11))
        self._heading = label(title, "caption")
        self._added: list[QWidget] = []
        self._controls = row(self._heading, 6, spacing=2)
        header = self._header = Frame("lane-header")
        header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        across = self._across = row(self._controls, self.reading, self.hide_button)
        across.setStretch(1, 1)
        header.setLayout(across)
        self.setLayout(column(header, self.plot, spacing=0))
        self.set_plot_height(height)
        self.plot.box.clicked.connect(self.click)
        self.plot.box.dragged.connect(self.drag)
        self.plot.hovered.connect(self._point)
        axis.pointer_changed.connect(self._read)
        theme().changed.connect(self._fit_text)

    @property
    def heading(self) -> str:
        return self._heading.text()

    def set_heading(self, text: str) -> None:
        self._heading.setText(text)

    @property
    def wanted_height(self) -> int:
        return zoomed(self.plot_height + HEADER)

    def set_plot_height(self, height: int) -> None:
        self.plot_height = height
        self._fit_text()

    def add_control(self, control: QWidget) -> None:
        self._controls.addWidget(control)
        self._added.append(control)
        if isinstance(control, QComboBox):
            control.currentTextChanged.connect(self._fit_text)
            self._fit_text()

    def settings_text(self) -> str:
        """What the header's controls are set to, for a figure."""
        shown = [control for control in self._added if control.isVisibleTo(self)]
        return "  ·  ".join(each.currentText() for each in shown if isinstance(each, QComboBox))

    def legend(self) -> dict[str, QColor]:
        """What a figure's legend must explain besides languages."""
        return {}

    def redraw(self) -> None:
        self.plot.redraw()

    def draw(self, grid: Grid) -> None:
        """Fill items from `self.plot.item`. y runs from 0 at the bottom to 1 at the top."""
        raise NotImplementedError

    def check_figure(self) -> None:
        """Raises `UsageError` if what is in view must not go into a figure."""

    def value_at(self, seconds: float) -> str:
        """What the header says while the pointer is at this time in any lane."""
        return ""

    def readout(self, seconds: float, y: float) -> str:
        """What the header says while the pointer is in this lane."""
        return self.value_at(seconds)

    def cursor_shape(self, mouse: Mouse) -> Qt.CursorShape:
        free = self._held_edge(mouse) is None
        return Qt.CursorShape.ArrowCursor if free else Qt.CursorShape.SizeHorCursor

    def click(self, mouse: Mouse) -> None:
        if mouse.button != Qt.MouseButton.LeftButton or mouse.double:
            return
        if mouse.modifiers & Qt.KeyboardModifier.ShiftModifier:
            Lane.drag(self, mouse._replace(first=True, last=True))
        else:
            self.axis.clear_selection()
            self.axis.seek(mouse.seconds)

    def drag(self, mouse: Mouse) -> None:
        """Select, or move an end of the selection. Past the lane's side, scroll."""
        axis = self.axis
        if mouse.first:
            extending = (
                mouse.modifiers & Qt.KeyboardModifier.ShiftModifier or self._held_edge(mouse) is not None
            )
            ends = axis.selection or (axis.cursor,)
            self._anchor = max(ends, key=lambda end: abs(end - mouse.seconds)) if extending else mouse.seconds
            if not mouse.last:
                return
        if beyond := min(mouse.seconds - axis.start, 0) + max(mouse.seconds - axis.end, 0):
            axis.scroll(0.2 * beyond)
        axis.select(self._anchor, min(max(mouse.seconds, axis.start), axis.end), settled=mouse.last)
        if mouse.last:
            axis.seek(axis.selection[0] if axis.selection else self._anchor)

    def _fit_text(self) -> None:
        self._header.setFixedHeight(zoomed(HEADER))
        self._across.setContentsMargins(zoomed(GUTTER), 2, RIGHT_MARGIN - 3, 0)
        if self.fixed:
            self.setFixedHeight(self.wanted_height)
        for choice in self._added:
            if isinstance(choice, QComboBox):
                choice.setFixedWidth(QFontMetrics(font(11)).horizontalAdvance(choice.currentText()) + 30)

    def _held_edge(self, mouse: Mouse) -> float | None:
        reach = GRIP * self.plot.point_seconds
        return next((end for end in self.axis.selection or () if abs(end - mouse.seconds) <= reach), None)

    def _draw(self, grid: Grid) -> None:
        self.draw(grid)
        if self.placeholder and not theme().printing:
            tag = self.plot.item(Tag)
            tag.say(self.placeholder, theme().colors.muted)
            tag.setPos(self.plot.box.viewRect().center())

    def _point(self, mouse: Mouse | None) -> None:
        self._pointer_y = mouse.y if mouse else None
        self.axis.point(mouse.seconds if mouse else None)
        if mouse and not self.plot.scene().dragButtons:
            self.plot.viewport().setCursor(self.cursor_shape(mouse))

    def _read(self) -> None:
        seconds, y = self.axis.pointer, self._pointer_y
        if seconds is None or self.placeholder or not self.isVisible():
            self.reading.setText("")
        else:
            self.reading.setText(self.value_at(seconds) if y is None else self.readout(seconds, y))


def row_at(y: float, rows: int) -> int:
    """Which of some equal rows, counted from the top, holds `y`."""
    return min(max(int((1 - y) * rows), 0), rows - 1)


def row_area(row: int, rows: int) -> tuple[float, float]:
    """The bottom and top of one of some equal rows, counted from the top."""
    return 1 - (row + 1) / rows, 1 - row / rows


def channel_ticks(channels: list[int]) -> list[tuple[float, str]]:
    return [(1 - (row + 0.5) / len(channels), f"Ch {channel + 1}") for row, channel in enumerate(channels)]
