"""The lane in which labels are shown, selected and dragged."""

from bisect import bisect_left
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent

from lingoscope.languages import display_name
from lingoscope.project.intervals import SHORTEST_SECONDS
from lingoscope.project.records import Label
from lingoscope.wording import clock, confidence_text
from lingoscope_app.gui.lanes.items import Block, Blocks, Grid
from lingoscope_app.gui.lanes.lane import GRIP, Lane, channel_ticks, row_area, row_at
from lingoscope_app.gui.lanes.plot import Mouse
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.theme import theme

_ROW, _TALLEST = 56, 132
_PAUSE_TICK = 5
_NARROWEST_BLOCK = 12
_HINT = "Drag over speech and press a digit, or press N to go phrase by phrase"


@dataclass
class _Drag:
    """`left` and `right` are the labels whose end and start are held. With neither, it is `body`."""

    seconds: float
    body: Label
    left: Label | None = None
    right: Label | None = None


def language_text(label: Label) -> str:
    name = display_name(label.language) or "No language"
    sure = "" if label.confidence is None else f" {confidence_text(label.confidence)}"
    return f"{name}?{sure}" if label.suggested else name


class LabelLane(Lane):
    menu_requested = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__(session.axis, "labels", "Labels", height=_ROW, fixed=True)
        self._session = session
        self._drag: _Drag | None = None
        self._preview: dict[int, Label] = {}
        self.speakers: dict[int, str] = {}
        self.rows = 1
        for signal in (session.edited, session.pauses_found):
            signal.connect(self.arrange)
        session.selected.connect(self.redraw)
        self.axis.cursor_changed.connect(self._grow)

    def arrange(self) -> None:
        """A row for each channel, once channels are labelled apart."""
        session = self._session
        apart = session.channel is not None or any(label.channel is not None for label in session.labels)
        self.rows = session.recording.channels if session.recording and apart else 1
        self.set_plot_height(max(min(44 * self.rows, _TALLEST), _ROW))
        self.placeholder = "" if session.labels or session.marker.label else _HINT
        self.redraw()

    def draw(self, grid: Grid) -> None:
        session = self._session
        self.plot.box.setBackgroundColor(theme().colors.window)
        self.plot.set_ticks(channel_ticks(list(range(self.rows))) if self.rows > 1 else [])
        if session.recording is None:
            return
        top, point, chosen = 1 - (_PAUSE_TICK + 1) / grid.height, grid.point_seconds, set(session.chosen_ids)
        blocks, reached = self._pause_ticks(grid), [-1.0] * session.recording.channels
        visible = session.editor.between(grid.start, grid.end)
        for label in [self._preview.get(s.id, s) for s in visible] if self._preview else visible:
            if label.end - label.start >= _NARROWEST_BLOCK * point:
                blocks.append(self._block(label, top, label.id in chosen))
            elif label.end > reached[label.channel or 0]:  # one label for two points is enough
                reached[label.channel or 0] = label.end + 2 * point
                end, fill = (
                    max(label.end, label.start + 3 * point),
                    label.language or theme().colors.unlabelled,
                )
                blocks.append(
                    Block(label.start, end, *self._area(label, top), fill, tentative=label.suggested)
                )
        if session.marker.label:
            blocks.append(self._block(session.marker.label, top, True))
        self.plot.item(Blocks).set_blocks(grid, blocks)

    def readout(self, seconds: float, y: float) -> str:
        if not (label := self._label_at(seconds, y)):
            return ""
        label = self._preview.get(label.id, label)
        times = f"{clock(label.start, 2)} to {clock(label.end, 2)}"
        return "  ·  ".join(filter(None, [language_text(label), times, self._details(label)]))

    def cursor_shape(self, mouse: Mouse) -> Qt.CursorShape:
        held, shapes = self._held(mouse), Qt.CursorShape
        if held and (held.left or held.right):
            return shapes.SplitHCursor if held.left and held.right else shapes.SizeHorCursor
        if held:
            return shapes.OpenHandCursor if [held.body] == self._session.chosen else shapes.ArrowCursor
        return super().cursor_shape(mouse)

    def click(self, mouse: Mouse) -> None:
        session, held = self._session, self._take_hold(mouse)
        if mouse.button == Qt.MouseButton.RightButton:
            if held and held.body not in session.chosen:
                session.select([held.body])
            self.axis.seek(mouse.seconds)
            self._ask_for_menu(mouse.y)
        elif mouse.double and session.chosen:
            session.transport.play()
        elif held and mouse.button == Qt.MouseButton.LeftButton:
            session.select(self._clicked(held.body, mouse.modifiers))
        else:
            super().click(mouse)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """For the menu key. A right click waits for its release, which pyqtgraph must not miss."""
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self._ask_for_menu(0.5)

    def drag(self, mouse: Mouse) -> None:
        """Move a boundary or the chosen label. Anywhere else, select."""
        if mouse.first:
            held = self._take_hold(mouse)
            movable = held and (held.left or held.right or [held.body] == self._session.chosen)
            self._drag = held if movable else None
        if not self._drag:
            super().drag(mouse)
        elif not mouse.first:
            self._preview = {label.id: label for label in self._dragged(self._drag, mouse)}
            self.redraw()
            if mouse.last:
                self._drop()

    def _dragged(self, held: _Drag, mouse: Mouse) -> list[Label]:
        session = self._session
        if sides := [label for label in (held.left, held.right) if label]:
            free = mouse.modifiers & Qt.KeyboardModifier.ShiftModifier
            time = mouse.seconds if free else session.snapped(mouse.seconds, sides)
            earliest = held.left.start + SHORTEST_SECONDS if held.left else session.editor.room(sides[0])[0]
            latest = held.right.end - SHORTEST_SECONDS if held.right else session.editor.room(sides[0])[1]
            time = min(max(time, earliest), latest)
            return [s._replace(end=time) if s is held.left else s._replace(start=time) for s in sides]
        label, (earliest, latest) = held.body, session.editor.room(held.body)
        shift = min(max(mouse.seconds - held.seconds, earliest - label.start), latest - label.end)
        return [label._replace(start=label.start + shift, end=label.end + shift)]

    def _drop(self) -> None:
        moved, session = list(self._preview.values()), self._session
        self._drag, self._preview = None, {}
        if len(moved) == 2:
            session.editor.move_boundary(moved[0].id, moved[1].id, moved[0].end)
            session.show_edit(session.editor.find(session.chosen_ids))
        else:
            session.show_edit(session.editor.move(moved[0].id, moved[0].start, moved[0].end))

    def _ask_for_menu(self, y: float) -> None:
        seconds = min(max(self.axis.cursor, self.axis.start), self.axis.end)
        self.menu_requested.emit(self.plot.box.mapViewToScene(QPointF(seconds, y)).toPoint())

    def _take_hold(self, mouse: Mouse) -> _Drag | None:
        if self.rows > 1 and self._session.channel is not None:
            self._session.channel = row_at(mouse.y, self.rows)
            self._session.selected.emit()
        return self._held(mouse)

    def _clicked(self, label: Label, modifiers: Qt.KeyboardModifier) -> list[Label]:
        chosen = self._session.chosen
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            return list(set(chosen) ^ {label})
        if modifiers & Qt.KeyboardModifier.ShiftModifier and chosen:
            start, end = min(chosen[0].start, label.start), max(chosen[-1].end, label.end)
            return self._session.editor.between(start, end, label.channel)
        return [label]

    def _held(self, mouse: Mouse) -> _Drag | None:
        """What a press here would take hold of. Alt takes one side of a shared boundary."""
        seconds, point = mouse.seconds, self.plot.point_seconds
        near = [s for s in self._near(seconds, mouse.y, GRIP) if s.end - s.start >= _NARROWEST_BLOCK * point]
        left = next((label for label in near if abs(label.end - seconds) <= GRIP * point), None)
        right = next((label for label in near if abs(label.start - seconds) <= GRIP * point), None)
        if left and right:
            shared = (left.end, left.channel) == (right.start, right.channel)
            if not shared or mouse.modifiers & Qt.KeyboardModifier.AltModifier:
                left, right = (None, right) if 2 * seconds > left.end + right.start else (left, None)
        label = self._label_at(seconds, mouse.y) or left or right
        return _Drag(seconds, label, left, right) if label else None

    def _near(self, seconds: float, y: float, points: float) -> list[Label]:
        if self._session.recording is None:
            return []
        channel, reach = row_at(y, self.rows) if self.rows > 1 else None, points * self.plot.point_seconds
        return self._session.editor.between(seconds - reach, seconds + reach, channel)

    def _label_at(self, seconds: float, y: float) -> Label | None:
        return next(iter(self._near(seconds, y, 0.5)), None)

    def _area(self, label: Label, top: float) -> tuple[float, float]:
        low, high = (0.0, 1.0) if label.channel is None else row_area(label.channel, self.rows)
        return low * top, high * top

    def _block(self, label: Label, top: float, chosen: bool) -> Block:
        fill = label.language or theme().colors.unlabelled
        texts = language_text(label), label.language + "?" * label.suggested, self._details(label)
        return Block(label.start, label.end, *self._area(label, top), fill, *texts, label.suggested, chosen)

    def _details(self, label: Label) -> str:
        note = " ".join(label.note[:200].split())
        return "  ·  ".join(filter(None, [self.speakers.get(label.speaker_id or 0), note]))

    def _pause_ticks(self, grid: Grid) -> list[Block]:
        """Where boundaries will snap, once there is room to tell them apart."""
        times = self._session.pauses.times if self._session.pauses and self._session.snapping else []
        times = times[bisect_left(times, grid.start) : bisect_left(times, grid.end)]
        bottom, color = 1 - _PAUSE_TICK / grid.height, theme().colors.muted
        return [
            Block(time, time, bottom, 1, color) for time in (times if len(times) < grid.width / 8 else [])
        ]

    def _grow(self) -> None:
        if self._session.marker.label:
            self.placeholder = ""
            self.redraw()
