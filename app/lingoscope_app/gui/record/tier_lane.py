"""The lane in which one tier's labels are shown, selected and dragged."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFontMetrics

from lingoscope.errors import UsageError
from lingoscope.project.consent import shareable
from lingoscope.project.geometry import SHORTEST_SECONDS
from lingoscope.project.records import Label
from lingoscope.spans import within
from lingoscope.tiers import LANGUAGE, SPEAKER, TEXT, TierKind
from lingoscope.wording import clock
from lingoscope_app.gui.lanes.items import Block, Blocks, Grid
from lingoscope_app.gui.lanes.lane import GRIP, Lane, row_area, row_at
from lingoscope_app.gui.lanes.plot import GUTTER, Mouse
from lingoscope_app.gui.record.cast import Cast
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.theme import font, theme

_LOWEST, _ROW, _TALLEST = 34, 25, 130
_PAUSE_TICK = 5
_NARROWEST_BLOCK, _SLIVER = 12, 3
_PLACE = attrgetter("speaker_id", "channel")
_LOOKS = {
    LANGUAGE: ("Languages", "Drag over speech and press a digit, or press N to go phrase by phrase"),
    SPEAKER: ("Speakers", "Drag here and press a digit, or press Shift+G to find the speakers"),
    TEXT: ("Text", "Select some speech and press T to type"),
}


@dataclass
class _Drag:
    """`left` and `right` are the labels whose end and start are held. With neither, it is `body`."""

    seconds: float
    body: Label
    left: Label | None = None
    right: Label | None = None


class TierLane(Lane):
    """A row for each speaker who has labels of their own, and within it for each channel labelled apart."""

    menu_requested = Signal(QPoint)
    typing_requested = Signal()

    def __init__(self, session: Session, cast: Cast, tier: TierKind) -> None:
        super().__init__(session.axis, tier, _LOOKS[tier][0], height=_LOWEST, fixed=True)
        self._session, self._cast, self.tier = session, cast, tier
        self._drag: _Drag | None = None
        self._preview: dict[int, Label] = {}
        self.rows: list[int | str | None] = [None]
        self.channels = 1
        self._row_held: int | str | None = None
        self._drawn: tuple[object, ...] = ()
        for signal in (session.edited, session.selected, session.pauses_found, self.axis.cursor_changed):
            signal.connect(self._follow)
        cast.changed.connect(self.arrange)

    def arrange(self) -> None:
        session, cast = self._session, self._cast
        labels = [*session.labels_of(self.tier), *self._growing()]
        kinds = dict(zip(map(_PLACE, labels), labels, strict=True)).values()  # one of each, quickly
        used = {*(label.row for label in kinds), *(cast.voices if self.tier == SPEAKER else ())}
        self.rows = [row for row in (None, *cast.ids, *cast.voices) if row in used] or [None]
        apart = session.channel is not None or any(label.channel is not None for label in kinds)
        self.channels = (
            session.recording.channels if session.recording and apart and self.tier != SPEAKER else 1
        )
        self.set_plot_height(min(max(_ROW * len(self.rows) * self.channels + _PAUSE_TICK, _LOWEST), _TALLEST))
        self.placeholder = "" if labels else _LOOKS[self.tier][1]
        self.redraw()

    def draw(self, grid: Grid) -> None:
        session, colors, active = self._session, theme().colors, self._session.tier == self.tier
        self.plot.box.setBackgroundColor(colors.window)
        self.plot.box.setBorder(colors.accent if active and not theme().printing else None)
        top, point, chosen = 1 - (_PAUSE_TICK + 1) / grid.height, grid.point_seconds, set(session.chosen_ids)
        self.plot.set_ticks(self._ticks(top))
        if session.recording is None:
            return
        visible = session.editor.between(grid.start, grid.end, None, self.tier)
        visible = [self._preview.get(s.id, s) for s in visible] if self._preview else visible
        narrowest = _NARROWEST_BLOCK * point
        blocks = self._pause_ticks(grid) if active else []
        blocks += self._slivers([s for s in visible if s.end - s.start < narrowest], top, point)
        blocks += [self._block(s, top, s.id in chosen) for s in visible if s.end - s.start >= narrowest]
        blocks += [self._block(label, top, True) for label in self._growing()]
        self.plot.item(Blocks).set_blocks(grid, blocks)

    def check_figure(self) -> None:
        session = self._session
        if session.recording and session.labels_of(self.tier):
            private = shareable(session.editor.project, session.recording).private.on(None)
            if within(private, self.axis.start, self.axis.end) or any(map(self._cast.withheld, self.rows)):
                raise UsageError(
                    f"The {self.title} lane shows a speaker who withheld consent: hide it to make a figure."
                )

    def readout(self, seconds: float, y: float) -> str:
        if not (label := self._label_at(seconds, y)):
            return ""
        label = self._preview.get(label.id, label)
        whose = self._cast.name(label.row) if label.speaker_id and label.tier != SPEAKER else ""
        channel = "" if label.channel is None else f"channel {label.channel + 1}"
        times = f"{clock(label.start, 2)} to {clock(label.end, 2)}"
        return "  ·  ".join(filter(None, [whose, self._cast.title(label), channel, times]))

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
            self.typing_requested.emit() if self.tier == TEXT else session.transport.play()
        elif held and mouse.button == Qt.MouseButton.LeftButton:
            session.select(self._clicked(held.body, mouse.modifiers))
        else:
            super().click(mouse)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """For the menu key. A right click waits for its release, which pyqtgraph must not miss."""
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self._ask_for_menu(0.5)

    def drag(self, mouse: Mouse) -> None:
        """Move a boundary or the chosen label. Anywhere else, select within the row where the drag began."""
        if mouse.first:
            held, self._row_held = self._take_hold(mouse), self._place(mouse.y)[0]
            movable = held and (held.left or held.right or [held.body] == self._session.chosen)
            self._drag = held if movable else None
        if not self._drag:
            super().drag(mouse)
            self._session.owner = self._row_held if isinstance(self._row_held, int) else None
        elif not mouse.first:
            self._preview = {label.id: label for label in self._dragged(self._drag, mouse)}
            self.redraw()
            if mouse.last:
                self._drop()

    def _follow(self) -> None:
        """Most edits and selections concern one lane, and the others are not drawn again."""
        session = self._session
        labels, chosen = session.labels_of(self.tier), session.chosen if session.tier == self.tier else None
        before, self._drawn = (
            self._drawn,
            (labels, session.channel, self._growing(), chosen, session.snapping and session.pauses),
        )
        if not before or before[0] is not labels or before[1:3] != self._drawn[1:3]:
            self.arrange()
        elif before[3:] != self._drawn[3:]:
            self.redraw()

    def _growing(self) -> list[Label]:
        label = self._session.marker.label
        return [label] if label and label.tier == self.tier else []

    def _dragged(self, held: _Drag, mouse: Mouse) -> list[Label]:
        session, editor = self._session, self._session.editor
        label, (earliest, latest) = held.body, editor.room(held.left or held.right or held.body)
        if not (sides := [label for label in (held.left, held.right) if label]):
            shift = min(max(mouse.seconds - held.seconds, earliest - label.start), latest - label.end)
            return [label._replace(start=label.start + shift, end=label.end + shift)]
        if held.left and held.right:
            earliest, latest = editor.boundary_room(held.left, held.right)
        elif held.left:
            earliest = held.left.start + SHORTEST_SECONDS
        else:
            latest = sides[0].end - SHORTEST_SECONDS
        free = mouse.modifiers & Qt.KeyboardModifier.ShiftModifier
        time = min(max(mouse.seconds if free else session.snapped(mouse.seconds, sides), earliest), latest)
        return [s._replace(end=time) if s is held.left else s._replace(start=time) for s in sides]

    def _drop(self) -> None:
        moved, session = list(self._preview.values()), self._session
        self._drag, self._preview = None, {}
        self.redraw()
        if len(moved) == 2:
            session.editor.move_boundary(moved[0].id, moved[1].id, moved[0].end)
            session.show_again()
        else:
            session.show_edit(session.editor.move(moved[0].id, moved[0].start, moved[0].end))

    def _ask_for_menu(self, y: float) -> None:
        seconds = min(max(self.axis.cursor, self.axis.start), self.axis.end)
        self.menu_requested.emit(self.plot.box.mapViewToScene(QPointF(seconds, y)).toPoint())

    def _take_hold(self, mouse: Mouse) -> _Drag | None:
        self._session.set_tier(self.tier)
        if self.channels > 1 and self._session.channel is not None:
            self._session.channel = self._place(mouse.y)[1]
            self._session.selected.emit()
        return self._held(mouse)

    def _clicked(self, label: Label, modifiers: Qt.KeyboardModifier) -> list[Label]:
        chosen = self._session.chosen
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            return list(set(chosen) ^ {label})
        if modifiers & Qt.KeyboardModifier.ShiftModifier and chosen:
            start, end = min(chosen[0].start, label.start), max(chosen[-1].end, label.end)
            return list({*chosen, *self._session.editor.beside(label, start, end)})
        return [label]

    def _held(self, mouse: Mouse) -> _Drag | None:
        """What a press here would take hold of. Alt takes one side of a shared boundary."""
        seconds, point = mouse.seconds, self.plot.point_seconds
        near = [s for s in self._near(seconds, mouse.y, GRIP) if s.end - s.start >= _NARROWEST_BLOCK * point]
        left = next((label for label in near if abs(label.end - seconds) <= GRIP * point), None)
        right = next((label for label in near if abs(label.start - seconds) <= GRIP * point), None)
        alone = mouse.modifiers & Qt.KeyboardModifier.AltModifier
        if left and right and (alone or not left.meets(right)):
            left, right = (None, right) if 2 * seconds > left.end + right.start else (left, None)
        label = self._label_at(seconds, mouse.y) or left or right
        if self.tier == SPEAKER and not alone:  # the next speaker's turn is in another row
            editor = self._session.editor
            right = right or (left and editor.neighbour(left, "end"))
            left = left or (right and editor.neighbour(right, "start"))
        return _Drag(seconds, label, left, right) if label else None

    def _near(self, seconds: float, y: float, points: float) -> list[Label]:
        if self._session.recording is None:
            return []
        (row, channel), reach = self._place(y), points * self.plot.point_seconds
        found = self._session.editor.between(seconds - reach, seconds + reach, channel, self.tier)
        return [label for label in found if label.row == row]

    def _label_at(self, seconds: float, y: float) -> Label | None:
        return next(iter(self._near(seconds, y, 0.5)), None)

    def _place(self, y: float) -> tuple[int | str | None, int | None]:
        top = 1 - (_PAUSE_TICK + 1) / max(self.plot.height(), _LOWEST)
        row, channel = divmod(row_at(y / top, len(self.rows) * self.channels), self.channels)
        return self.rows[row], channel if self.channels > 1 else None

    def _area(self, label: Label, top: float) -> tuple[float, float]:
        row, count = self.rows.index(label.row), len(self.rows)
        if label.channel is not None and self.channels > 1:
            row, count = row * self.channels + label.channel, count * self.channels
        low, high = row_area(row, count)
        return low * top, high * top

    def _ticks(self, top: float) -> list[tuple[float, str]]:
        names = [self._cast.name(row) if self.rows != [None] else "" for row in self.rows]
        if self.channels > 1:
            names = [f"{name or 'Ch'} {n + 1}" for name in names for n in range(self.channels)]
        metrics = QFontMetrics(font(10))
        return [
            (
                top * (1 - (n + 0.5) / len(names)),
                metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, GUTTER - 7),
            )
            for n, name in enumerate(names)
        ]

    def _block(self, label: Label, top: float, chosen: bool) -> Block:
        short = label.language or (self._cast.name(label.row) if label.tier == SPEAKER else "")
        texts = self._cast.title(label), short + "?" * label.suggested, ""
        fill = self._cast.fill(label)
        return Block(label.start, label.end, *self._area(label, top), fill, *texts, label.suggested, chosen)

    def _slivers(self, labels: list[Label], top: float, point: float) -> list[Block]:
        """Labels too narrow to read: one for every few points of a row, and a run of like ones as one."""
        runs: dict[object, list[list[Any]]] = defaultdict(list)
        reach, colored, turns = _SLIVER * point, self.tier == LANGUAGE, self.tier == SPEAKER
        for label in labels:
            row = runs[label.speaker_id, label.channel, turns and label.value]
            if not row or label.end > row[-1][1]:
                end = max(label.end, label.start + reach)
                last = row[-1][0] if row and label.start <= row[-1][1] else None
                if last and last.suggested == label.suggested and (not colored or last.value == label.value):
                    row[-1][1] = end
                else:
                    row.append([label, end])
        fill = self._cast.fill
        return [
            Block(first.start, end, *area, fill(first), tentative=first.suggested, plain=True)
            for row in runs.values()
            for area in [self._area(row[0][0], top)]
            for first, end in row
        ]

    def _pause_ticks(self, grid: Grid) -> list[Block]:
        """Where boundaries will snap, once there is room to tell them apart."""
        times = self._session.pauses.times if self._session.pauses and self._session.snapping else []
        times = times[bisect_left(times, grid.start) : bisect_left(times, grid.end)]
        bottom, color = 1 - _PAUSE_TICK / grid.height, theme().colors.muted
        return [
            Block(time, time, bottom, 1, color) for time in (times if len(times) < grid.width / 8 else [])
        ]
