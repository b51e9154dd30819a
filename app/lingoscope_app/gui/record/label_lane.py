"""The lane in which labels are shown, selected and dragged."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QMouseEvent, QPainter, QPen

from lingoscope.languages import display_name
from lingoscope.project.intervals import SHORTEST_SECONDS
from lingoscope.project.records import Label
from lingoscope.wording import clock, confidence_text
from lingoscope_app.gui.lanes.drawing import draw_block
from lingoscope_app.gui.lanes.lane import Lane, View
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.theme import faded, font, mixed, theme

_ROW, _TALLEST = 56, 132
_PAUSE_TICK = 5
_GRIP = 5
_NARROWEST_BLOCK = 12
_HINT = "Drag over speech and press a digit, or press N to go phrase by phrase"


@dataclass
class _Drag:
    """`left` and `right` are the labels whose end and start are held. With neither, it is `body`."""

    x: float
    body: Label
    left: Label | None = None
    right: Label | None = None
    moving: bool = False


def language_text(label: Label) -> str:
    name = display_name(label.language) or "No language"
    sure = "" if label.confidence is None else f" {confidence_text(label.confidence)}"
    return f"{name}?{sure}" if label.suggested else name


class LabelLane(Lane):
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
        self.set_canvas_height(max(min(44 * self.rows, _TALLEST), _ROW))
        self.placeholder = "" if session.labels or session.marker.label else _HINT
        self.redraw()

    def paint(self, painter: QPainter, view: View) -> None:
        session, colors = self._session, theme().colors
        painter.fillRect(view.rect, colors.window)
        if session.recording is None:
            return
        self._paint_pauses(painter, view)
        chosen, pixel = set(session.chosen_ids), (view.end - view.start) / view.width
        reached, fill = [-1.0] * session.recording.channels, cache(_fill)
        visible = session.editor.between(view.start, view.end)
        for label in [self._preview.get(s.id, s) for s in visible] if self._preview else visible:
            if label.end - label.start >= _NARROWEST_BLOCK * pixel:
                self._paint_label(painter, self._rect(view, label), label, label.id in chosen)
            elif label.end > reached[label.channel or 0]:  # one label for two columns of pixels is enough
                reached[label.channel or 0] = label.end + 2 * pixel
                rect = self._rect(view, label)
                rect.setWidth(max(rect.width(), 3))
                painter.fillRect(rect, fill(label.language, label.suggested))
        if session.marker.label:
            self._paint_label(painter, self._rect(view, session.marker.label), session.marker.label, True)

    def ticks(self, view: View) -> list[tuple[float, str]]:
        height = view.height / self.rows
        return [((row + 0.5) * height, f"Ch {row + 1}") for row in range(self.rows) if self.rows > 1]

    def readout(self, view: View, seconds: float, y: float) -> str:
        if not (label := self._label_at(view, view.x(seconds), y)):
            return ""
        label = self._preview.get(label.id, label)
        times = f"{clock(label.start, 2)} to {clock(label.end, 2)}"
        return "  ·  ".join(filter(None, [language_text(label), times, self._details(label)]))

    def hover(self, view: View, event: QMouseEvent) -> None:
        held, shapes = self._held(view, event), Qt.CursorShape
        if held and (held.left or held.right):
            self.canvas.setCursor(shapes.SplitHCursor if held.left and held.right else shapes.SizeHorCursor)
        elif held:
            self.canvas.setCursor(
                shapes.OpenHandCursor if [held.body] == self._session.chosen else shapes.ArrowCursor
            )
        else:
            super().hover(view, event)

    def press(self, view: View, event: QMouseEvent) -> bool:
        held = self._held(view, event)
        if self.rows > 1 and self._session.channel is not None:
            self._session.channel = self._row(view, event.position().y())
            self._session.selected.emit()
        if held and event.button() == Qt.MouseButton.RightButton and held.body not in self._session.chosen:
            self._session.select([held.body])
        self._drag = held if event.button() == Qt.MouseButton.LeftButton else None
        return self._drag is not None

    def drag(self, view: View, event: QMouseEvent) -> None:
        held, session, x = self._drag, self._session, event.position().x()
        if not held or not (held.moving or abs(x - held.x) > 3):
            return
        held.moving = True
        free = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if sides := [label for label in (held.left, held.right) if label]:
            time = view.seconds(x) if free else session.snapped(view.seconds(x), sides)
            earliest = held.left.start + SHORTEST_SECONDS if held.left else session.editor.room(sides[0])[0]
            latest = held.right.end - SHORTEST_SECONDS if held.right else session.editor.room(sides[0])[1]
            time = min(max(time, earliest), latest)
            self._preview = {
                s.id: s._replace(end=time) if s is held.left else s._replace(start=time) for s in sides
            }
        elif [held.body] == session.chosen:
            label, (earliest, latest) = held.body, session.editor.room(held.body)
            shift = min(
                max(view.seconds(x) - view.seconds(held.x), earliest - label.start), latest - label.end
            )
            self._preview = {label.id: label._replace(start=label.start + shift, end=label.end + shift)}
        else:
            self.axis.select(view.seconds(held.x), view.seconds(x), settled=False)
        self.redraw()

    def release(self, view: View, event: QMouseEvent) -> None:
        held, moved, session = self._drag, list(self._preview.values()), self._session
        self._drag, self._preview = None, {}
        self.redraw()
        if len(moved) == 2:
            session.editor.move_boundary(moved[0].id, moved[1].id, moved[0].end)
            session.show_edit(session.editor.find(session.chosen_ids))
        elif moved:
            session.show_edit(session.editor.move(moved[0].id, moved[0].start, moved[0].end))
        elif held and held.moving:
            self.axis.select(view.seconds(held.x), view.seconds(event.position().x()))
            self.axis.seek(min(self.axis.selection or (self.axis.cursor,)))
        elif held:
            session.select(self._clicked(held.body, event.modifiers()))

    def double_click(self, view: View, event: QMouseEvent) -> None:
        if self._session.chosen:
            self._session.transport.play()

    def _clicked(self, label: Label, modifiers: Qt.KeyboardModifier) -> list[Label]:
        chosen = self._session.chosen
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            return list(set(chosen) ^ {label})
        if modifiers & Qt.KeyboardModifier.ShiftModifier and chosen:
            start, end = min(chosen[0].start, label.start), max(chosen[-1].end, label.end)
            return self._session.editor.between(start, end, label.channel)
        return [label]

    def _held(self, view: View, event: QMouseEvent) -> _Drag | None:
        """What a press here would take hold of. Alt takes one side of a shared boundary."""
        x, y = event.position().x(), event.position().y()
        body = self._label_at(view, x, y)
        near = [
            s for s in self._near(view, x, y, _GRIP) if view.x(s.end) - view.x(s.start) >= _NARROWEST_BLOCK
        ]
        left = next((label for label in near if abs(view.x(label.end) - x) <= _GRIP), None)
        right = next((label for label in near if abs(view.x(label.start) - x) <= _GRIP), None)
        if left and right:
            shared = (left.end, left.channel) == (right.start, right.channel)
            if not shared or event.modifiers() & Qt.KeyboardModifier.AltModifier:
                left, right = (
                    (None, right) if 2 * x > view.x(left.end) + view.x(right.start) else (left, None)
                )
        label = body or left or right
        return _Drag(x, label, left, right) if label else None

    def _near(self, view: View, x: float, y: float, reach: float) -> list[Label]:
        if self._session.recording is None:
            return []
        channel = self._row(view, y) if self.rows > 1 else None
        return self._session.editor.between(view.seconds(x - reach), view.seconds(x + reach), channel)

    def _label_at(self, view: View, x: float, y: float) -> Label | None:
        return next(iter(self._near(view, x, y, 0.5)), None)

    def _row(self, view: View, y: float) -> int:
        return min(max(int(y / view.height * self.rows), 0), self.rows - 1)

    def _rect(self, view: View, label: Label) -> QRectF:
        rows = 1 if label.channel is None else self.rows
        height = (view.height - _PAUSE_TICK - 2) / rows
        left, right = max(view.x(label.start), -8), min(view.x(label.end), view.width + 8)
        return QRectF(left, _PAUSE_TICK + 1 + (label.channel or 0) * height, right - left, height)

    def _details(self, label: Label) -> str:
        note = " ".join(label.note[:200].split())
        return "  ·  ".join(filter(None, [self.speakers.get(label.speaker_id or 0), note]))

    def _paint_label(self, painter: QPainter, rect: QRectF, label: Label, chosen: bool) -> None:
        colors, ink = theme().colors, theme().colors.text
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if label.language:
            draw_block(painter, rect, label.language, "", label.suggested)
            ink = ink if label.suggested else theme().ink_on(theme().language_color(label.language))
            if label.suggested:
                stripes = QBrush(
                    faded(theme().language_color(label.language), 0.28), Qt.BrushStyle.BDiagPattern
                )
                painter.fillRect(rect.adjusted(2, 2, -2, -2), stripes)
        else:
            painter.fillRect(rect.adjusted(1, 1, -1, -1), colors.border)
        room = rect.intersected(QRectF(0, 0, self.canvas.width(), self.canvas.height())).adjusted(8, 0, -3, 0)
        if room.width() > 14:
            details, title = self._details(label) if room.height() > 36 else "", language_text(label)
            painter.setPen(ink)
            painter.setFont(font(12, 400 if label.suggested else 600))
            if painter.fontMetrics().horizontalAdvance(title) > room.width() and label.language:
                title = label.language + "?" * label.suggested
            _draw_line(painter, room.translated(0, -8 * bool(details)), title)
            painter.setFont(font(11))
            _draw_line(painter, room.translated(0, 9), details)
        if chosen:
            painter.setPen(
                QPen(colors.text, 2, Qt.PenStyle.DashLine if label.suggested else Qt.PenStyle.SolidLine)
            )
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), 4, 4)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _paint_pauses(self, painter: QPainter, view: View) -> None:
        """Ticks where boundaries will snap, once there is room to tell them apart."""
        times = self._session.pauses.times if self._session.pauses and self._session.snapping else []
        times = times[bisect_left(times, view.start) : bisect_left(times, view.end)]
        if len(times) < view.width / 8:
            for time in times:
                painter.fillRect(QRectF(view.x(time) - 0.5, 0, 1, _PAUSE_TICK), theme().colors.muted)

    def _grow(self) -> None:
        if self._session.marker.label:
            self.placeholder = ""
            self.redraw()


def _fill(language: str, suggested: bool) -> QColor:
    color = theme().language_color(language) if language else theme().colors.faint
    return mixed(theme().colors.surface, color, 0.35) if suggested else color


def _draw_line(painter: QPainter, room: QRectF, text: str) -> None:
    line = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
    if len(line) > 2 or line == text:
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, line)
