"""The bar that plays the speech behind a figure, one example at a time."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent

from lingoscope.languages import display_name
from lingoscope.statistics.passages import Passage, Switch
from lingoscope.wording import clock
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.widgets.basics import ElidedLabel, button, enable, reword, row
from lingoscope_app.gui.widgets.panels import Frame

_AROUND_A_SWITCH_SECONDS = 3.0
_INVITATION = "Click a figure, a bar or the timeline to hear the speech behind it."


class ExampleBar(Frame):
    """`current` is the stretch of audio that shows the chosen example."""

    moved = Signal()
    opened = Signal(object)

    def __init__(self, player: Player) -> None:
        super().__init__("footer")
        self._player = player
        self.text = ElidedLabel()
        self.play_button = button("Play", self._play_or_stop, icon="play")
        self.previous_button = button("Previous", lambda: self._step(-1))
        self.next_button = button("Next", lambda: self._step(1))
        self.open_button = button("Open for labelling", lambda: self.opened.emit(self.current), icon="tag")
        buttons = (self.play_button, self.previous_button, self.next_button)
        layout = row(*buttons, 6, self.text, self.open_button, spacing=6, margins=(12, 0, 12, 0))
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self.setFixedHeight(52)
        player.changed.connect(self._show_playing)
        self.offer(())

    def offer(self, examples: Sequence[Passage | Switch]) -> None:
        """Play the first of them."""
        self._examples, self._index = examples, 0
        self._step(0)

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _step(self, direction: int) -> None:
        count = len(self._examples)
        self._stop()
        self.current: Passage | None = None
        self.text.setText(_INVITATION)
        if count:
            self._index = (self._index + direction) % count
            example = self._examples[self._index]
            self.current = heard = _audible(example)
            place = f"{heard.recording.name}, {clock(heard.start, 1)} to {clock(heard.end, 1)}"
            number = [f"{self._index + 1:,} of {count:,}"] * (count > 1)
            self.text.setText("  ·  ".join([*number, _words(example), place]))
            self._play_or_stop()
        enable(count > 0, self.play_button, self.open_button)
        enable(count > 1, self.previous_button, self.next_button)
        self.moved.emit()

    def _play_or_stop(self) -> None:
        if self._player.owner is self:
            self._stop()
        elif (heard := self.current) and heard.recording.path:
            self._player.play(heard.recording.path, heard.start, heard.end, channel=heard.channel, owner=self)

    def _stop(self) -> None:
        if self._player.owner is self:
            self._player.stop()

    def _show_playing(self) -> None:
        reword(self.play_button, *(("Stop", "stop") if self._player.owner is self else ("Play", "play")))


def _audible(example: Passage | Switch) -> Passage:
    if isinstance(example, Passage):
        return example
    before, after = example
    return after._replace(
        start=max(before.start, min(before.end, after.start) - _AROUND_A_SWITCH_SECONDS),
        end=min(after.end, after.start + _AROUND_A_SWITCH_SECONDS),
        channel=after.channel if before.channel == after.channel else None,
    )


def _words(example: Passage | Switch) -> str:
    if isinstance(example, Switch):
        return " → ".join(map(_words, example))
    language = display_name(example.language) or "No language"
    return f"{example.speaker}: {language}" if example.speaker else language
