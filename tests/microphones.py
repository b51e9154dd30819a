"""Two microphones for tests: one that stands in for sounddevice, and a real one behind PulseAudio."""

import ctypes.util
import shutil
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import soundfile

from lingoscope.audio.source import resample

RATE = 48_000
VIRTUAL_MIC = ("sh", str(Path(__file__).with_name("virtual-mic.sh")))


class FakeSounddevice:
    """Put it in `sys.modules`. Its inputs hear only what is given to `speak`."""

    class PortAudioError(Exception):
        pass

    def __init__(self, names=("Built-in microphone", "Field recorder")):
        self.names, self.stream = list(names), None
        self.default = SimpleNamespace(device=(0, -1))

    def query_devices(self, kind=None):
        if kind == "output":
            return {"max_output_channels": 2}
        facts = {"hostapi": 0, "max_input_channels": 2, "default_samplerate": 44100.0}
        return [facts | {"name": name, "index": index} for index, name in enumerate(self.names)]

    def query_hostapis(self):
        return [{"name": "Fake"}]

    def _initialize(self):
        pass

    _terminate = _initialize

    def InputStream(self, **options):
        if options["samplerate"] > RATE:
            raise self.PortAudioError("Error opening InputStream: Invalid sample rate")
        self.stream = _FakeStream(options)
        return self.stream

    def OutputStream(self, channels, **_):
        return _FakeLoudspeaker(channels)

    @property
    def listening(self):
        return self.stream is not None and self.stream.active

    def speak(self, samples):
        assert self.listening
        options = self.stream.options
        frames = np.repeat(samples.astype(np.float32)[:, None], options["channels"], axis=1)
        for first in range(0, len(frames), options["blocksize"]):
            block = frames[first : first + options["blocksize"]]
            options["callback"](block, len(block), None, SimpleNamespace(input_overflow=False))

    def unplug(self):
        self.names.pop(self.stream.options["device"])
        self.stream.stop()


class _FakeLoudspeaker:
    """Takes as long as a real one."""

    samplerate, latency, closed = 16_000, 0.04, False

    def __init__(self, channels):
        self.channels = channels

    def write(self, frames):
        time.sleep(len(frames) / self.samplerate)

    def start(self):
        pass

    abort = start

    def close(self):
        self.closed = True


class _FakeStream:
    def __init__(self, options):
        self.options, self.active, self.closed = options, False, False

    def start(self):
        self.active = True

    def stop(self):
        if self.active:
            self.active = False
            self.options["finished_callback"]()

    def close(self):
        self.closed = True


def missing_for_virtual_mic():
    """What this machine lacks for virtual-mic.sh, by Debian's names."""
    found = {
        "pulseaudio": shutil.which("pulseaudio"),
        "pulseaudio-utils": shutil.which("paplay") and shutil.which("pactl"),
        "libportaudio2": ctypes.util.find_library("portaudio"),
        "libasound2-plugins": any(
            path
            for folder in ("lib*", "lib/*")
            for path in Path("/usr").glob(f"{folder}/alsa-lib/*pcm_pulse.so")
        ),
    }
    return [package for package, there in found.items() if not there]


def playable(samples, rate):
    """The 16-bit samples at 48 kHz that the virtual microphone passes on unchanged."""
    return np.clip(np.rint(resample(samples, rate, RATE) * 32768), -32768, 32767).astype(np.int16)


def play(samples, path):
    """Start playing into the virtual microphone. The long buffer rides out a busy machine."""
    soundfile.write(path, samples, RATE)
    return subprocess.Popen(["paplay", "-d", "mic_in", "--latency-msec=20000", str(path)])


def faithful_samples(played, take_path):
    """How many of the played samples are in a take bit for bit, from the first on."""
    heard = soundfile.read(take_path, dtype="int32")[0]
    played = np.trim_zeros(played, "f").astype(np.int32) << 16
    heard = np.trim_zeros(heard, "f")[: len(played)]
    wrong = np.flatnonzero(heard != played[: len(heard)])
    return int(wrong[0]) if len(wrong) else len(heard), len(played)
