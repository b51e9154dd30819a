"""The one door to PortAudio, which may be missing and which sees new devices only when restarted."""

import math
import threading
import time
import weakref
from typing import Any, Literal

from lingoscope.errors import LingoscopeError

# PortAudio's start-up, shutdown and opening of streams are not thread-safe.
lock = threading.RLock()
_streams: weakref.WeakSet[Any] = weakref.WeakSet()
_refreshed = -math.inf


def sound_library() -> Any:
    """The `sounddevice` module. Its first import probes every device, so ask as late as possible."""
    try:
        with lock:
            import sounddevice
    except Exception as error:  # OSError without the library, PortAudioError without a sound server
        raise LingoscopeError(
            "Sound cannot be recorded or played, because the PortAudio library is missing or did not "
            "start. On Debian and Ubuntu, install libportaudio2."
        ) from error
    return sounddevice


def open_stream(kind: Literal["InputStream", "OutputStream"], **options: Any) -> Any:
    """A sounddevice stream, not yet started. Close it when done, so that devices can be refreshed."""
    library = sound_library()
    try:
        with lock:
            stream = getattr(library, kind)(**options)
            _streams.add(stream)
    except (library.PortAudioError, ValueError) as error:
        device = "microphone" if kind == "InputStream" else "loudspeaker"
        raise LingoscopeError(f"The {device} cannot be opened: {error.args[0]}.") from error
    return stream


def refresh_devices(unless_newer_than: float = 0.0) -> None:
    """Look for devices plugged in since the start, unless that would cut off an open stream."""
    global _refreshed
    library = sound_library()
    with lock:
        if all(stream.closed for stream in _streams) and time.monotonic() - _refreshed >= unless_newer_than:
            library._terminate()
            library._initialize()
            _refreshed = time.monotonic()
