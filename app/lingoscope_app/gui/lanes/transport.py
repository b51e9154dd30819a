"""The bar under the lanes, and the keys that play, move, select and zoom."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from lingoscope.audio.source import Source
from lingoscope.wording import clock
from lingoscope_app.gui.actions import Action, ActionTable
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.listening import ListeningButton
from lingoscope_app.gui.theme import font, theme
from lingoscope_app.gui.widgets.basics import ElidedLabel, action_button, label, row
from lingoscope_app.gui.widgets.panels import Frame

_STEP = 0.02  # of the view, for an arrow key
_END_SECONDS = 0.05  # a cursor this near the end plays from the start


class Transport(Frame):
    """Add buttons to `extras`. The actions are available while `owner` is visible."""

    def __init__(self, axis: TimeAxis, actions: ActionTable, player: Player, owner: QWidget) -> None:
        super().__init__("footer")
        self._axis, self._player = axis, player
        self._source: Source | None = None
        self.listening = ListeningButton()
        self._channel_before: tuple[int | None] | None = None  # kept while a segment's own channel plays
        self.commands = actions.add(self._rows(), owner)
        self.play_button = action_button(self.commands["play"])
        self.play_button.setProperty("kind", "primary")
        self.play_button.setFixedSize(30, 30)
        self.position, self.extent = label(), ElidedLabel(role="small")
        self.position.setFont(font(13, 500))
        self.extras = row(spacing=4)
        start, loop, *zooms = (
            action_button(self.commands[name])
            for name in ("to_start", "loop", "zoom_out", "zoom_in", "zoom_fit")
        )
        self.body = row(
            start, self.play_button, loop, self.listening, 8, self.position, 2, self.extent, None,
            self.extras, 8, *zooms, spacing=4, margins=(12, 0, 12, 0),
        )  # fmt: skip
        self.setLayout(self.body)
        self.setFixedHeight(44)
        for signal in (axis.cursor_changed, axis.selection_changed, axis.view_changed):
            signal.connect(self._describe)
        axis.selection_changed.connect(self._follow_segment)
        self.listening.changed.connect(self._play_on)
        axis.sought.connect(self._play_on)
        axis.selection_settled.connect(self._play_on)
        self._player.moved.connect(self._follow)
        self._player.changed.connect(self._show_state)
        self.set_source(None)

    @property
    def playing(self) -> bool:
        return self._player.owner is self

    def set_source(self, source: Source | None, channels: int = 0) -> None:
        self.stop()
        self._source = source
        for action in self.commands.values():
            action.setEnabled(source is not None)
        self._channel_before = None
        self.listening.set_channels(channels)
        self.commands["solo"].setEnabled(self.listening.several_channels)
        self._show_state()
        self._describe()

    def play(self) -> None:
        """Play the selection, or else the recording, from the cursor."""
        if self._source:
            start, end = self._axis.selection or (0.0, None)
            inside = start <= self._axis.cursor < (end or self._axis.duration) - _END_SECONDS
            self._axis.move_cursor(self._axis.cursor if inside else start)
            self._axis.reveal(self._axis.cursor)
            loop = self.commands["loop"].isChecked()
            self._player.play(
                self._source,
                start,
                end,
                loop=loop,
                resume_at=self._axis.cursor,
                channel=self.listening.channel,
                speed=self.listening.speed,
                owner=self,
            )

    def stop(self) -> None:
        if self.playing:
            self._player.stop()

    def _rows(self) -> list[Action]:
        axis, key = self._axis, QKeySequence.StandardKey
        edit, view = partial(Action, section="selection"), partial(Action, section="zoom")
        listen = partial(Action, section="listening")
        return [
            Action(
                "play", "Play", "Play or pause", lambda: self.stop() if self.playing else self.play(), "Space"
            ),
            Action("loop", "Play", "Loop", lambda _: self._play_on(), "L", "loop", checked=False),
            listen("slower", "Play", "Slower", partial(self.listening.step_speed, 1), "<"),
            listen("faster", "Play", "Faster", partial(self.listening.step_speed, -1), ">"),
            listen("solo", "Play", "Next channel alone", self.listening.next_channel, "Shift+C"),
            Action(
                "to_start", "Play", "Go to the start", partial(self._go, 0), "Home", "to-start", section="go"
            ),
            Action("to_end", "Play", "Go to the end", lambda: self._go(axis.duration), "End", section="go"),
            Action("back", "Play", "Step back", partial(self._step, -1), "Left", section="go"),
            Action("forward", "Play", "Step forward", partial(self._step, 1), "Right", section="go"),
            edit("select_all", "Edit", "Select all", lambda: axis.select(0, axis.duration), key.SelectAll),
            edit("select_none", "Edit", "Select nothing", axis.clear_selection, "Esc"),
            edit("extend_back", "Edit", "Select backwards", partial(self._extend, -1), "Shift+Left"),
            edit("extend_forward", "Edit", "Select forwards", partial(self._extend, 1), "Shift+Right"),
            view("zoom_in", "View", "Zoom in", lambda: axis.zoom(2), (key.ZoomIn, "Ctrl+="), "zoom-in"),
            view("zoom_out", "View", "Zoom out", lambda: axis.zoom(0.5), key.ZoomOut, "zoom-out"),
            view("zoom_fit", "View", "Show all", axis.fit, "Ctrl+0", "zoom-fit"),
            view("zoom_selection", "View", "Zoom to the selection", axis.zoom_to_selection, "Z"),
            view("page_back", "View", "Scroll back", lambda: axis.scroll(-0.8 * axis.span), "PgUp"),
            view("page_forward", "View", "Scroll forward", lambda: axis.scroll(0.8 * axis.span), "PgDown"),
        ]

    def _go(self, seconds: float) -> None:
        self._axis.seek(seconds)
        self._axis.reveal(self._axis.cursor)

    def _step(self, direction: int) -> None:
        self._go(self._axis.cursor + direction * _STEP * self._axis.span)

    def _extend(self, direction: int) -> None:
        axis = self._axis
        self.stop()
        anchor = max(axis.selection or (axis.cursor,), key=lambda end: abs(end - axis.cursor))
        axis.move_cursor(min(axis.selection or (axis.cursor,), key=lambda end: abs(end - axis.cursor)))
        self._step(direction)
        axis.select(anchor, axis.cursor)

    def _follow_segment(self) -> None:
        own = self._axis.selected_channel
        if own is not None:
            self._channel_before = self._channel_before or (self.listening.channel,)
            if own != self.listening.channel:
                self.listening.set_channel(own)
        elif self._channel_before:
            (before,), self._channel_before = self._channel_before, None
            self.listening.set_channel(before)

    def _play_on(self) -> None:
        if self.playing:
            self.play()

    def _follow(self, seconds: float) -> None:
        axis = self._axis
        if self.playing:
            watched = axis.start <= axis.cursor <= axis.end
            axis.move_cursor(seconds)
            if watched:
                axis.reveal(axis.cursor)

    def _show_state(self) -> None:
        theme().set_icon(self.commands["play"], "pause" if self.playing else "play", "on_accent")
        self.commands["play"].setIconVisibleInMenu(False)

    def _describe(self) -> None:
        axis = self._axis
        self.position.setText(clock(axis.cursor, 2))
        text = f"of {clock(axis.duration, 2)}"
        if axis.selection:
            start, end = axis.selection
            text += f"   ·   {clock(start, 2)} to {clock(end, 2)} selected"
        self.extent.setText(text)
