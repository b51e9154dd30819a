"""Real input devices, feeding a `Recorder`."""

import queue
from dataclasses import dataclass
from typing import Any

from lingoscope.arrays import Floats
from lingoscope.errors import LingoscopeError
from lingoscope.recording.recorder import FinishedTake, Recorder
from lingoscope.recording.wav import SoundFormat
from lingoscope_app.gui.devices import portaudio

# The callback needs the interpreter, so the device's buffer must outlast whatever else holds that.
_BUFFER_SECONDS = 0.4
_BLOCK_SECONDS = 0.04


@dataclass(frozen=True)
class Input:
    """`name` tells it from the others, and unlike `index` it outlasts plugging and unplugging."""

    name: str
    index: int
    channels: int
    usual_rate: int
    default: bool


def list_inputs() -> list[Input]:
    """The inputs that are plugged in now, the system's default first. Opens none of them."""
    library = portaudio.sound_library()
    with portaudio.lock:
        portaudio.refresh_devices()
        devices = [device for device in library.query_devices() if device["max_input_channels"] > 0]
        systems, default = library.query_hostapis(), library.default.device[0]
    if not devices:
        raise LingoscopeError("No microphone was found. Plug one in, and allow Lingoscope to use it.")
    several_systems = len({device["hostapi"] for device in devices}) > 1
    inputs: list[Input] = []
    for device in devices:
        name = device["name"] + (f" ({systems[device['hostapi']]['name']})" if several_systems else "")
        if any(other.name == name for other in inputs):
            name = f"{name} {device['index']}"
        facts = device["max_input_channels"], round(device["default_samplerate"]), device["index"] == default
        inputs.append(Input(name, device["index"], *facts))
    return sorted(inputs, key=lambda found: not found.default)


class Microphone:
    """An open input; no `name` means the system's default. Opening and closing can take a second."""

    def __init__(self, name: str, sound: SoundFormat, finished: queue.SimpleQueue[FinishedTake]) -> None:
        self._closing = False
        with portaudio.lock:  # an index is good only until the next refresh
            self._stream = self._opened(_named(name), sound)
        self.recorder = Recorder(sound, finished)
        try:
            self._stream.start()
        except portaudio.sound_library().PortAudioError as error:
            self.close()
            raise LingoscopeError(f"The microphone did not start: {error.args[0]}.") from error

    def close(self) -> None:
        """Let go of the device, and finish the take with all that it delivered."""
        self._closing = True
        self._stream.stop()
        self.recorder.close()
        with portaudio.lock:
            self._stream.close()

    def _opened(self, device: Input, sound: SoundFormat) -> Any:
        if sound.channels > device.channels:
            raise LingoscopeError(f"{device.name} has one channel: choose mono.")
        try:
            return portaudio.open_stream(
                "InputStream",
                device=device.index,
                samplerate=sound.rate,
                channels=sound.channels,
                blocksize=round(_BLOCK_SECONDS * sound.rate),
                latency=_BUFFER_SECONDS,
                dither_off=True,
                callback=self._hear,
                finished_callback=self._end,
            )
        except LingoscopeError as error:
            if "sample rate" not in str(error):
                raise
            raise LingoscopeError(
                f"{device.name} cannot record at {sound.rate / 1000:g} kHz. "
                f"Its own rate is {device.usual_rate / 1000:g} kHz."
            ) from error

    def _hear(self, block: Floats, frames: int, time: object, status: Any) -> None:
        self.recorder.feed(block, after_gap=status.input_overflow)

    def _end(self) -> None:
        if not self._closing:
            self.recorder.input_ended()


def _named(name: str) -> Input:
    for device in list_inputs():
        if name in ("", device.name):
            return device
    raise LingoscopeError(f"{name} is not plugged in. Plug it in, or choose another input.")
