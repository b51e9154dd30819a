"""Choosing the input and the form in which it is recorded."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lingoscope.recording.wav import BITS, RATES, SoundFormat
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.devices.microphone import Input, list_inputs
from lingoscope_app.gui.settings import stored_text
from lingoscope_app.gui.widgets.basics import column, icon_button, label, row, tooltip
from lingoscope_app.gui.widgets.choosers import Choice


class InputSettings(QWidget):
    """`problem` says why nothing can be recorded, once `look` has found that out."""

    changed = Signal()
    looked = Signal()

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.problem: str | None = None
        self._context = context
        self.device = Choice("Input")
        self.device.fit_letters()
        self.rate = Choice("Sampling rate", {rate: f"{rate / 1000:g} kHz" for rate in RATES})
        self.bits = Choice("Bits per sample", {bits: f"{bits} bits" for bits in BITS})
        self.channels = Choice("Channels", {1: "Mono", 2: "Stereo"})
        self._choices = {"rate": self.rate, "bits": self.bits, "channels": self.channels}
        for name, choice in self._choices.items():
            options = [str(choice.itemData(index)) for index in range(choice.count())]
            stored, usual = stored_text(f"record/{name}"), str(getattr(SoundFormat(), name))
            choice.setCurrentIndex(options.index(stored if stored in options else usual))
        self._list([])
        for choice in (self.device, *self._choices.values()):
            choice.activated.connect(self._remember)
        devices = row(self.device, icon_button("refresh", "Look for microphones", self.look), spacing=4)
        devices.setStretch(0, 1)
        forms = row(self.rate, self.bits, spacing=6)
        self.setLayout(column(label("Input", "caption"), devices, forms, self.channels, spacing=6))

    @property
    def name(self) -> str:
        """Empty for the system's default."""
        return str(self.device.currentData())

    @property
    def sound(self) -> SoundFormat:
        return SoundFormat(**{name: choice.currentData() for name, choice in self._choices.items()})

    def look(self) -> None:
        """List the inputs, without opening any."""
        self._context.jobs.start(
            lambda _: list_inputs(), key=self, owner=self, on_done=self._found, on_error=self._found_none
        )

    def _found(self, inputs: list[Input]) -> None:
        self._list(inputs)
        self.problem = None
        self.looked.emit()

    def _found_none(self, problem: str) -> None:
        self._list([])
        self.problem = problem
        self.looked.emit()

    def _list(self, inputs: list[Input]) -> None:
        # A chosen input that is unplugged stays chosen: recording from another unasked could spoil a session.
        chosen = stored_text("record/input")
        self.device.clear()
        self.device.addItem("System default", "")
        for name in dict.fromkeys([*(found.name for found in inputs), *[chosen] * bool(chosen)]):
            self.device.addItem(name, name)
        self.device.setCurrentIndex(self.device.findData(chosen))
        self.device.setToolTip(tooltip(chosen))

    def _remember(self) -> None:
        for name, choice in {"input": self.device, **self._choices}.items():
            self._context.settings.setValue(f"record/{name}", choice.currentData())
        self.device.setToolTip(tooltip(self.name))
        self.changed.emit()
