"""Finding where one channel only repeats another: a copy, leakage between microphones, or an echo.

Where two spectrograms match in their fine detail at some delay, the same sound is on both channels. Such a
place tells the *path* from the stronger channel to the weaker: its delay, and its gain in each band. A frame
of the weaker channel is crosstalk if the nearest path accounts for its energy, so that a second voice stays.
Phase plays no part, and neither do clocks that drift a little.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.audio.detector import FRAME

HOP = FRAME // 2
# Lengths below are in hops of 16 ms.
_LONGEST_DELAY = 34
_STEP = 32
_WINDOW = 3 * _STEP
_ECHO_TAIL = 24
_SMOOTHING = 15
_BAND_EDGES = np.array([4, 8, 12, 16, 21, 27, 34, 42, 52, 64, 78, 94, 112])  # bins: 125 to 3,500 Hz

_UNLIKE, _SAME_SOUND, _SURELY_SAME_SOUND = 0.1, 0.3, 0.36  # correlations
_CLEAR_SHARE = 0.8
_MARGIN_DB = 5.0
_ECHO_DECAY_DB = 2.0  # each hop
_OWN_SHARE = 0.12
_EVEN_DB = 1.5
_SHORTEST_ECHO = 2


@dataclass(frozen=True)
class ChannelSpectra:
    """One channel. `detail` is (hops, bins) without its trends; `bands` is power (hops, bands)."""

    detail: Floats
    bands: Floats
    noise: Floats

    @classmethod
    def of(cls, samples: Floats) -> "ChannelSpectra":
        """Its length is rounded up to whole steps."""
        padded = np.pad(samples, (HOP // 2, -len(samples) % (_STEP * HOP) + HOP // 2))
        frames = sliding_window_view(padded, FRAME)[::HOP] * np.hanning(FRAME).astype(np.float32)
        power = np.square(np.abs(np.fft.rfft(frames)[:, _BAND_EDGES[0] : _BAND_EDGES[-1]]))
        power += np.float32(max(power.max() * 1e-7, 1e-30))
        bands = np.add.reduceat(power, _BAND_EDGES[:-1] - _BAND_EDGES[0], axis=1)
        noise = np.percentile(bands[: max(len(samples) // HOP, 1) : 2], 10, axis=0).astype(np.float32)
        widths = np.diff(_BAND_EDGES)
        detail = np.log(power + np.repeat(4 * noise / widths, widths).astype(np.float32))
        detail -= _running_mean(detail, _SMOOTHING)
        return cls(detail - detail.mean(axis=1, keepdims=True), bands, noise)


class ChannelPair:
    """Follows two channels from block to block."""

    def __init__(self) -> None:
        self._second_is_home = False  # a voice that is even on both stays where it has been

    def crosstalk(self, first: ChannelSpectra, second: ChannelSpectra) -> tuple[Array, Array]:
        """For each of the two, in which hops it only repeats the other."""
        hops = len(first.bands)
        correlations = _correlations(first.detail, second.detail)
        steps = np.flatnonzero(correlations.max(axis=1) > _SAME_SOUND)
        if not len(steps):
            return np.zeros(hops, bool), np.zeros(hops, bool)
        delays = correlations[steps].argmax(axis=1) - _LONGEST_DELAY
        gains, balance = _gains(first.bands, second.bands, steps, delays)
        back = self._second_is_source(balance, delays)
        forth, back = (_clearest(correlations[steps].max(axis=1), way) for way in (~back, back))
        into_second, second_level = _explained(first, second, steps[forth], delays[forth], gains[forth])
        into_first, first_level = _explained(second, first, steps[back], -delays[back], -gains[back])
        into_second &= _alike(correlations, delays[forth]) & ~_amid(steps[back], hops)
        into_first &= _alike(correlations, delays[back]) & ~_amid(steps[forth], hops)
        # Where each could be the other's copy, the copy is the one that lies lower against its path.
        both = into_first & into_second
        into_first[both] = (first_level < second_level)[both]
        into_second[both] = ~into_first[both]
        return _running_mean(into_first, _SMOOTHING) > 0.5, _running_mean(into_second, _SMOOTHING) > 0.5

    def _second_is_source(self, balance: Floats, delays: Ints) -> Array:
        """By level. Between equals, an echo comes later than its source."""
        usual = float(np.median(balance))
        if abs(usual) > _EVEN_DB:
            self._second_is_home = usual > 0
        even = np.where(np.abs(delays) >= _SHORTEST_ECHO, delays < 0, self._second_is_home)
        return np.where(np.abs(balance) > 1.5 * _EVEN_DB, balance > 0, even)


def _correlations(first: Floats, second: Floats) -> Floats:
    """(steps, delays) over the window around each step, with `second` the later at positive delays."""
    steps, reach = len(first) // _STEP, _STEP + 2 * _LONGEST_DELAY
    padded = np.pad(second, ((_LONGEST_DELAY, _LONGEST_DELAY), (0, 0)))
    products = first.reshape(steps, _STEP, -1) @ sliding_window_view(padded, reach, axis=0)[::_STEP]
    hop = np.arange(_STEP)[:, None]
    shifted = hop + np.arange(2 * _LONGEST_DELAY + 1)
    shared = products[:, hop, shifted].sum(axis=1)
    own = np.square(first).reshape(steps, -1).sum(axis=1, keepdims=True)
    other = np.square(padded).sum(axis=1)[_STEP * np.arange(steps)[:, None, None] + shifted].sum(axis=1)
    shared, own, other = (_running_mean(sums, _WINDOW // _STEP) for sums in (shared, own, other))
    correlations: Floats = shared / np.sqrt(np.maximum(own, 0) * np.maximum(other, 0) + 1.0)
    return correlations


def _gains(first: Floats, second: Floats, steps: Ints, delays: Ints) -> tuple[Floats, Floats]:
    """How many dB `second` is the stronger around each step: by band (steps, bands), and over all."""
    window = _STEP * (steps[:, None] - 1) + np.arange(_WINDOW)
    a, b = (
        10 * np.log10(bands.take(hops, axis=0, mode="clip"))
        for bands, hops in ((first, window), (second, window + delays[:, None]))
    )
    loudest = np.argsort(a + b, axis=1)[:, -_WINDOW // 4 :]
    gains = np.median(np.take_along_axis(b - a, loudest, axis=1), axis=1)
    levels = np.take_along_axis(a + b, loudest, axis=1).mean(axis=1)
    weights = 10 ** ((levels - levels.max(axis=1, keepdims=True)) / 40)
    return gains, np.average(gains, axis=1, weights=weights)


def _explained(
    source: ChannelSpectra, copy: ChannelSpectra, steps: Ints, delays: Ints, gains: Floats
) -> tuple[Array, Floats]:
    """In which hops the nearest path accounts for `copy`, and its level against what that path predicts."""
    hops = np.arange(len(copy.bands))
    if not len(steps):
        return np.zeros(len(hops), bool), np.zeros(len(hops))
    path = _nearest(_STEP * steps + _STEP // 2, hops)
    predicted = source.bands.take(hops - delays[path], axis=0, mode="clip") * (10 ** (gains / 10))[path]
    ceiling = np.maximum(predicted, np.r_[predicted[1:], predicted[-1:]])
    for late in range(1, _ECHO_TAIL):
        fading = np.float32(10 ** (-_ECHO_DECAY_DB * (late - 1) / 10))
        np.maximum(ceiling[late:], fading * predicted[:-late], out=ceiling[late:])
    margin = 10 ** (_MARGIN_DB / 10)
    heard, floor = np.sqrt(copy.bands), np.sqrt(margin * copy.noise)
    above_noise, above_path = (
        _running_mean(np.maximum(heard - limit, 0).sum(axis=1), _SMOOTHING)
        for limit in (floor, np.sqrt(margin * (ceiling + copy.noise)))
    )
    level = _running_mean(heard.sum(axis=1), _SMOOTHING) / (
        _running_mean(np.sqrt(predicted).sum(axis=1), _SMOOTHING) + 1e-30
    )
    # A pause goes with the sound nearest to it.
    sounding = np.flatnonzero(above_noise > 0.1 * floor.sum())
    if not len(sounding):
        return np.ones(len(hops), bool), level
    return (above_path < _OWN_SHARE * above_noise)[sounding[_nearest(sounding, hops)]], level


def _clearest(correlations: Floats, among: Array) -> Array:
    """Where both talk at once the match is poor, and the gain is not the path's."""
    best = correlations[among].max(initial=0)
    clear: Array = among & (correlations > _CLEAR_SHARE * best) & (best > _SURELY_SAME_SOUND)
    return clear


def _alike(correlations: Floats, delays: Ints) -> Array:
    """The hops around which the channels are at all alike at one of these delays."""
    return np.repeat(correlations[:, delays + _LONGEST_DELAY].max(axis=1, initial=-1) > _UNLIKE, _STEP)


def _amid(steps: Ints, hops: int) -> Array:
    """The hops of those steps whose neighbours are both among them."""
    every = np.arange(hops // _STEP)
    return np.repeat(np.isin(every[:, None] + [-1, 0, 1], steps).all(axis=1), _STEP)


def _nearest(places: Ints, wanted: Ints) -> Ints:
    return np.searchsorted((places[:-1] + places[1:]) / 2, wanted)


def _running_mean(values: Array, length: int) -> Floats:
    """Along the first axis, over an odd `length`, with the ends repeated."""
    ends = [(length // 2 + 1, length // 2)] + [(0, 0)] * (values.ndim - 1)
    sums = np.cumsum(np.pad(values, ends, "edge"), axis=0, dtype=np.float64)
    return ((sums[length:] - sums[:-length]) / length).astype(np.float32)
