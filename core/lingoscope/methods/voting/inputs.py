"""From band energies to what a network sees."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lingoscope.arrays import Floats, Ints
from lingoscope.audio.detector import RATE
from lingoscope.features.band_energies import FRAME_RATE, band_energies
from lingoscope.methods.training_set import FrontEnd

FRONT_END = FrontEnd("band energies 1", lambda utterance: band_energies(utterance.samples, RATE))
STEP_FRAMES = 3
STEP_SECONDS = STEP_FRAMES / FRAME_RATE
DB_PER_UNIT = 10

_MIDDLE_BAND = 2
_EMPTY_BAND = 1e-5
_REPEATED_FRAMES = 4 * FRAME_RATE
_NOISE_DB = (-50, -20)
_NOISE_SLOPE_DB = (0, 22)  # speech falls with frequency faster than most noise does
_NOISE_SHAPE = 10  # about the independent samples in a band's frame


def frame_count(milliseconds: int) -> int:
    """The frames in a length that is rounded to whole steps."""
    return round(milliseconds / 1000 / STEP_SECONDS) * STEP_FRAMES


def normalised(energies: Floats, *, middle_band: bool, equalise: bool, depth_db: float) -> Floats:
    """An utterance's (frames, 5) dB as (frames, bands) bels above its own mean level.

    A floor `depth_db` down hides the background noise, which tells recordings apart and not languages.
    """
    kept = energies if middle_band else np.delete(energies, _MIDDLE_BAND, axis=1)
    power = 10 ** ((kept - kept.max()) / DB_PER_UNIT)
    means = power.mean(axis=0)
    # Equalising must not raise a band that a filter has emptied.
    reference = np.maximum(means, _EMPTY_BAND * means.max()) if equalise else means.mean()
    result: Floats = np.log10(power / reference + 10 ** (-depth_db / DB_PER_UNIT)).astype(np.float32)
    return result


def with_noise(frames: Floats, random: np.random.Generator) -> Floats:
    """Normalised frames as they would be over a steady noise, whose level and slope are drawn at random."""
    decibels = random.uniform(*_NOISE_DB) + random.uniform(*_NOISE_SLOPE_DB) * np.linspace(
        0, 1, frames.shape[1]
    )
    level = 10 ** (decibels / DB_PER_UNIT)
    flutter = random.gamma(_NOISE_SHAPE, 1 / _NOISE_SHAPE, frames.shape)
    noisy: Floats = np.log10((10**frames + level * flutter) / (1 + level)).astype(np.float32)
    return noisy


def extended(frames: Floats, length: int) -> Floats:
    """Frames with more at both ends, so that a segment of `length` is centred on every whole step.

    Each end borrows from 4 s further in: silence would bias votes, and the far end may be another language.
    """
    count, margin = len(frames), length - STEP_FRAMES
    places = np.arange(max(count // STEP_FRAMES, 1) * STEP_FRAMES + margin) - margin // 2
    period = min(count, _REPEATED_FRAMES)
    places[places < 0] %= period
    beyond = places >= count
    places[beyond] = count - period + (places[beyond] - count) % period
    return frames.take(places, axis=0)


def segments(frames: Floats, length: int) -> Floats:
    """A view (positions, length * bands) of the segment that starts at every frame."""
    bands = frames.shape[1]
    return sliding_window_view(frames.ravel(), length * bands)[::bands]


def stepped(frames: Floats, length: int) -> Floats:
    """(steps, runs, length * bands): the segment at every step of runs (runs, frames, bands)."""
    bands = frames.shape[2]
    view = sliding_window_view(frames.reshape(len(frames), -1), length * bands, axis=1)
    return view[:, :: STEP_FRAMES * bands].swapaxes(0, 1)


def spread(count: int, most: int) -> Ints:
    """Up to `most` evenly spaced indices under `count`."""
    taken = min(count, most)
    return np.arange(taken) * count // taken


def whitening(streams: list[Floats], length: int, components: int) -> Floats:
    """An affine map (inputs + 1, components + 1) from a segment to its scaled principal components and a 1.

    Neighbouring frames are nearly equal, which makes gradients crawl. Networks are trained behind this
    map, and it is then multiplied into their first weights. With 0 components it only standardises.
    """
    views = [segments(stream, length) for stream in streams]
    sample = np.concatenate([view[spread(len(view), 8000 // len(views) + 1)] for view in views])
    mean = sample.mean(axis=0)
    sample -= mean
    if components:
        variances, axes = np.linalg.eigh((sample.T @ sample / len(sample)).astype(float))
        linear = (axes / np.sqrt(np.abs(variances) + 0.01))[:, -components:]
    else:
        linear = np.diag(1 / (sample.std(axis=0) + 0.01))
    constant = np.eye(len(mean) + 1)[:, -1]
    return np.column_stack([np.vstack([linear, -mean @ linear]), constant]).astype(np.float32)


def affine(inputs: Floats, weights: Floats) -> Floats:
    """(..., inputs) through weights (inputs + 1, outputs), whose last row is the bias."""
    outputs: Floats = np.ascontiguousarray(inputs).reshape(-1, inputs.shape[-1]) @ weights[:-1]
    outputs += weights[-1]
    return outputs.reshape(*inputs.shape[:-1], -1)
