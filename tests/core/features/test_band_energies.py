import itertools

import numpy as np
import pytest
import soundfile
from scipy import signal

from lingoscope.audio.source import resample
from lingoscope.features.band_energies import BAND_EDGES, FRAME_RATE, SILENCE_DB, band_energies

BANDS = list(itertools.pairwise(BAND_EDGES))


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
@pytest.mark.parametrize("band", range(5))
def test_a_tone_lands_in_its_band_at_its_level(rate, band):
    tone = np.sin(2 * np.pi * np.mean(BANDS[band]) * np.arange(rate) / rate)
    energies = band_energies(tone, rate)
    assert energies.shape == (FRAME_RATE, 5)
    assert energies[5:-5, band] == pytest.approx(-3.01, abs=0.1)
    assert np.delete(energies[5:-5], band, axis=1).max() < -40


def test_speech_gives_what_the_papers_filter_bank_gives(samples):
    speech, rate = soundfile.read(samples / "english.flac", dtype="float32")
    wide = resample(speech, rate, 24000)
    smoother = np.hanning(601) ** 2
    ours = band_energies(speech, rate)
    for band, edges in enumerate(BANDS):
        passed = signal.sosfiltfilt(signal.butter(8, edges, "bandpass", fs=24000, output="sos"), wide)
        envelope = signal.fftconvolve(passed**2, smoother / smoother.sum(), "same")[100::200][: len(ours)]
        audible = ours[:, band] > -60
        assert np.median(np.abs(10 * np.log10(envelope[audible]) - ours[audible, band])) < 1


def test_a_click_is_in_the_frame_that_covers_it():
    click = np.zeros(16000)
    click[round(60.5 / FRAME_RATE * 16000)] = 1
    assert (band_energies(click, 16000).argmax(axis=0) == 60).all()


@pytest.mark.parametrize("count", [0, 1, 134, 400, 16000])
def test_silence_of_any_length_stays_finite(count):
    energies = band_energies(np.zeros(count), 16000)
    assert energies.shape == (count * FRAME_RATE // 16000, 5)
    assert energies == pytest.approx(np.full_like(energies, SILENCE_DB))
