"""Waveform, spectrogram and band energies, in columns of `hop` samples from column `first`.

A column costs about the same at every zoom: where it is long, it is sampled rather than read whole.
Columns are the last axis of every result.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.display.peaks import outline
from lingoscope.display.sound import LONGEST_READ_GAP, Sound
from lingoscope.features.band_energies import FRAME_RATE, band_energies

# Hann windows with the bandwidths of Praat's usual 5 ms and 30 ms Gaussian ones, 260 Hz and 43 Hz.
WINDOW_SECONDS = {"wide": 0.0055, "narrow": 0.033}
LEVELS = -160 + 0.65 * np.arange(256)
"""The decibels of full scale that each value of a spectrogram stands for."""

_WIDEST_BIN_HERTZ = 96
_MOST_FRAMES_IN_COLUMN = 4
_LONGEST_SNIPPET_SECONDS = 0.125
_BATCH_SAMPLES = 1 << 19
_EMPHASIS_DB_PER_OCTAVE = 4.5


def envelope(sound: Sound, first: int, count: int, hop: int) -> Floats:
    """(3, channels, count): each column's lowest sample, highest sample and mean square."""
    if (kept := sound.peaks.columns(first, count, hop)) is not None:
        return kept
    return _batched(lambda at: outline(sound.snippets(at * hop, hop)), first, count, hop * sound.channels)


@dataclass(frozen=True)
class Spectrogram:
    """`band` is wide or narrow. Rows run from 0 Hz to `highest_hertz`, or as far as the rate allows."""

    band: str = "wide"
    highest_hertz: float = 8000

    def top(self, rate: int) -> float:
        return min(self.highest_hertz, rate / 2)

    def __call__(self, sound: Sound, first: int, count: int, hop: int) -> Array:
        """(rows, count) indices of `LEVELS`: the mean power of all channels, with treble emphasised."""
        length = max(round(WINDOW_SECONDS[self.band] * sound.rate), 4)
        size = 1 << int(max(length, sound.rate / _WIDEST_BIN_HERTZ)).bit_length()
        rows = round(self.top(sound.rate) * size / sound.rate)
        window = np.hanning(length + 2)[1:-1].astype(np.float32)
        frames = int(np.clip(2 * hop // length, 1, _MOST_FRAMES_IN_COLUMN))
        places = (2 * np.arange(frames) + 1) * hop // (2 * frames) - length // 2
        # Rows are drawn as bands, so each is the mean of the two bins at its edges.
        hertz = (np.arange(rows) + 0.5) * sound.rate / size
        emphasis = _EMPHASIS_DB_PER_OCTAVE * np.log2(np.maximum(hertz, 400) / 1000)
        offset = (emphasis - 10 * np.log10(window.sum() ** 2 * frames * sound.channels)).astype(np.float32)

        def levels(at: Ints) -> Array:
            snippets = sound.snippets((at[:, None] * hop + places).ravel(), length)
            framed = snippets.reshape(sound.channels, len(at), frames, length)
            spectra = np.fft.rfft(framed * window, size).view(np.float32)[..., : 2 * rows + 2]
            parts = np.einsum("cnfb,cnfb->nb", spectra, spectra)
            power = parts[:, ::2] + parts[:, 1::2]
            decibels = 10 * np.log10(power[:, 1:] + power[:, :-1] + np.float32(1e-30)) + offset
            steps: Array = np.rint((decibels - LEVELS[0]) / (LEVELS[1] - LEVELS[0]))
            return steps.clip(0, 255).astype(np.uint8).T

        read = min(hop, frames * (length + LONGEST_READ_GAP))
        return _batched(levels, first, count, sound.channels * max(frames * size, read))


def bands(sound: Sound, first: int, count: int, hop: int) -> Floats:
    """(5, count) in decibels of full scale, from the lowest band up."""
    width = min(hop, round(_LONGEST_SNIPPET_SECONDS * sound.rate))
    margin = sound.rate // 20

    def decibels(at: Ints) -> Floats:
        if width == hop:
            # Frames lie on the recording's own grid, so that neighbouring stretches meet without a step.
            start = (int(at[0]) * hop - margin) * FRAME_RATE // sound.rate * sound.rate // FRAME_RATE
            samples = sound.snippets(np.array([start]), (int(at[-1]) + 1) * hop + margin - start)[:, 0]
            centres = (at + 0.5) * hop - start
        else:
            samples = sound.snippets(at * hop + (hop - width) // 2, width).reshape(sound.channels, -1)
            centres = (np.arange(len(at)) + 0.5) * width
        power = np.mean([10 ** (band_energies(each, sound.rate) / 10.0) for each in samples], axis=0)
        edges = np.arange(len(power) + 1) * sound.rate / FRAME_RATE
        means = window_means(edges, power.T, centres, max(width, sound.rate / FRAME_RATE))
        return (10 * np.log10(np.maximum(means, 1e-20))).astype(np.float32)

    return _batched(decibels, first, count, sound.channels * width)


def window_means(edges: Floats, values: Floats, centres: Floats, width: float) -> Floats:
    """Means (series, centres) over windows of `width`, of values (series, steps) that hold between edges."""
    sums = np.zeros((len(values), len(edges)))
    np.cumsum(values * np.diff(edges), axis=1, out=sums[:, 1:])
    low, high = np.clip([centres - width / 2, centres + width / 2], edges[0], edges[-1])
    areas = np.array([np.interp(high, edges, row) - np.interp(low, edges, row) for row in sums])
    means: Floats = areas / np.maximum(high - low, 1e-12)
    return means


def stretch_at(starts: Floats, ends: Floats, times: Floats) -> Ints:
    """The index of the stretch that holds each time, or -1. Stretches are in order."""
    if not len(starts):
        return np.full(len(times), -1)
    index = np.searchsorted(starts, times, side="right") - 1
    return np.where(times < ends[index], index, -1)


def _batched(compute: Callable[[Ints], Array], first: int, count: int, samples_in_column: int) -> Array:
    step = max(_BATCH_SAMPLES // samples_in_column, 1)
    columns = np.arange(first, first + count)
    return np.concatenate([compute(columns[at : at + step]) for at in range(0, count, step)], axis=-1)
