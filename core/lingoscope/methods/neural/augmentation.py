"""The same speech in another voice, room and channel, so that a head learns the language and not those."""

import io

import numpy as np
import soundfile

from lingoscope.arrays import Floats
from lingoscope.audio.source import resample
from lingoscope.audio.speech import SPEECH_RMS
from lingoscope.features.log_mel import RATE

_TELEPHONE_RATE = 8000
_TELEPHONE_CODINGS = ("PCM_16", "ULAW", "GSM610", "GSM610", "NMS_ADPCM_16")


def augmented(samples: Floats, random: np.random.Generator) -> Floats:
    """A random mix of speed, echo, noise, colouring and telephone coding, at the usual level."""
    changed = resample(samples, RATE, 100 * round(RATE / 100 * np.exp(random.uniform(-0.16, 0.16))))
    size = 1 << (len(changed) + RATE // 2).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    spectrum = np.fft.rfft(changed, size)
    if random.random() < 0.25:
        spectrum = spectrum * np.fft.rfft(_room(random), size)
    if random.random() < 0.35:
        noise = np.fft.rfft(random.normal(size=len(changed)), size) * (hertz + 100) ** random.uniform(-1, 0)
        level = np.linalg.norm(spectrum) / np.linalg.norm(noise) * 10 ** (-random.uniform(8, 30) / 20)
        spectrum = spectrum + level * noise
    decibels = np.interp(np.log(hertz + 50), np.linspace(np.log(50), np.log(8050), 8), random.normal(0, 5, 8))
    spectrum = spectrum * 10 ** (decibels / 20)
    telephone = random.random() < 0.55
    if telephone and random.random() < 0.5:
        spectrum = spectrum * hertz**3 / (hertz**3 + 280**3)
    changed = _levelled(np.fft.irfft(spectrum, size)[: len(changed)])
    if random.random() < 0.25:
        changed = _gated(changed)
    return _levelled(_telephoned(changed, random) if telephone else changed)


def _levelled(samples: Floats) -> Floats:
    return (samples * (SPEECH_RMS / max(float(samples.std()), 1e-9))).astype(np.float32)


def _room(random: np.random.Generator) -> Floats:
    """An impulse response: the direct sound, and a tail that dies away in 0.2 to 0.6 s."""
    decay = 10 ** (-3 * np.arange(RATE // 2) / RATE / random.uniform(0.2, 0.6))
    tail = random.normal(size=len(decay)) * decay
    response: Floats = np.r_[1, tail / np.linalg.norm(tail) * random.uniform(0.2, 0.8)]
    return response


def _gated(samples: Floats) -> Floats:
    """With silent pauses, as from a studio or a noise gate."""
    power = np.convolve(samples**2, np.full(400, 1 / 400, np.float32))[200 : 200 + len(samples)]
    gated: Floats = (samples * power / (power + 2 * np.percentile(power, 10) + 1e-12)).astype(np.float32)
    return gated


def _telephoned(samples: Floats, random: np.random.Generator) -> Floats:
    narrow, coded = np.clip(resample(samples, RATE, _TELEPHONE_RATE), -1, 1), io.BytesIO()
    soundfile.write(coded, narrow, _TELEPHONE_RATE, str(random.choice(_TELEPHONE_CODINGS)), format="WAV")
    decoded = soundfile.read(io.BytesIO(coded.getvalue()), len(narrow), dtype="float32")[0]
    return resample(decoded, _TELEPHONE_RATE, RATE)
