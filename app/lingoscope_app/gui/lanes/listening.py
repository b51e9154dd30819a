"""The button that sets how a recording is played: how fast, and which channel."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QToolButton

from lingoscope_app.gui.widgets.basics import tooltip

SPEEDS = (1.0, 0.75, 0.5)


class ListeningButton(QToolButton):
    """`channel` is the one that is played alone, from 0, or None for all."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.speed = 1.0
        self.channel: int | None = None
        self._channels = 0
        self.setAccessibleName("Speed and channel")
        self.setToolTip(tooltip("Play more slowly, or one channel alone"))
        self.setPopupMode(self.ToolButtonPopupMode.InstantPopup)
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._fill_menu)
        self.set_channels(0)

    @property
    def several_channels(self) -> bool:
        return self._channels > 1

    def set_channels(self, count: int) -> None:
        """For another recording, of which all channels are played at first."""
        self._channels = count
        self.setEnabled(count > 0)
        self.set_channel(None)

    def set_channel(self, channel: int | None) -> None:
        self.channel = channel
        self._show()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._show()

    def step_speed(self, steps: int) -> None:
        """Slower for positive `steps`."""
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)])

    def next_channel(self) -> None:
        """Each in turn, and then all."""
        following = 0 if self.channel is None else self.channel + 1
        self.set_channel(following if following < self._channels else None)

    def _show(self) -> None:
        alone = "" if self.channel is None else f" · Ch {self.channel + 1}"
        self.setText(f"{self.speed:g}×{alone}")
        self.changed.emit()

    def _fill_menu(self) -> None:
        menu = self.menu()
        menu.clear()
        speeds = [
            ("Normal speed" if s == 1 else f"{s:.0%} speed", s == self.speed, partial(self.set_speed, s))
            for s in SPEEDS
        ]
        channels = [
            (
                "All channels" if n is None else f"Only channel {n + 1}",
                n == self.channel,
                partial(self.set_channel, n),
            )
            for n in (None, *range(self._channels))
        ]
        for choices in (speeds, channels) if self.several_channels else (speeds,):
            menu.addSeparator()
            for text, chosen, choose in choices:
                action = menu.addAction(text, choose)
                action.setCheckable(True)
                action.setChecked(chosen)
