from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy.signal import lfilter

from lingoscope.audio.source import resample
from lingoscope.features import dynamics, pitch
from lingoscope.features.mel_cepstra import envelope, mel_cepstra
from lingoscope_resources import RESOURCES
from tests import sounds

REFERENCE = Path(__file__).parents[2] / "fixtures" / "sptk-cepstra.txt"


def reference_samples():
    """Half a second of speech, with no resampler in the way."""

    samples, rate = soundfile.read(RESOURCES / "samples" / "english.flac", dtype="float32")
    return samples[:: rate // 8000][8000:12000]


def test_cepstra_and_their_slopes_are_those_of_sptk():
    theirs = np.loadtxt(REFERENCE)
    both = dynamics.filtered(mel_cepstra(reference_samples()), dynamics.regression())
    ours = np.hstack([both[:, 0::2], both[:, 1::2]])
    # The first frames see 40 samples that SPTK was not given.
    np.testing.assert_allclose(ours[4:], theirs[4:], atol=1e-3)


def test_the_level_moves_only_the_first_coefficient():
    loud, quiet = (mel_cepstra(gain * reference_samples(), noise=1e-3) for gain in (1, 0.01))
    np.testing.assert_allclose(loud[:, 1:], quiet[:, 1:], atol=1e-3)
    np.testing.assert_allclose(loud[:, 0] - quiet[:, 0], np.log(100), atol=1e-3)


@pytest.mark.parametrize("samples", [np.zeros(800), np.ones(800), np.sin(np.arange(800.0)), np.ones(80)])
def test_degenerate_sound_gives_numbers(samples):
    assert np.isfinite(mel_cepstra(samples)).all()
    assert np.isfinite(pitch.pitch(samples.astype(np.float32))).all()


def test_the_envelope_peaks_at_a_resonance():
    noise = np.random.default_rng(0).normal(size=8000)
    ringing = lfilter([1], [1, -1.9 * np.cos(2 * np.pi * 1200 / 8000), 0.95**2], noise)
    hertz = np.linspace(0, 4000, 401)
    assert hertz[envelope(mel_cepstra(ringing).mean(axis=0), hertz).argmax()] == pytest.approx(1200, abs=80)


def test_shifted_deltas_are_differences_around_each_third_frame():
    frames = np.arange(40.0)[:, None] ** 2
    found = dynamics.filtered(frames, dynamics.shifted_deltas(), hop=2)[10]
    assert found.tolist() == [400, *(4 * (20 + shift) for shift in range(-9, 10, 3))]


def test_pitch_agrees_with_praat():
    parselmouth = pytest.importorskip("parselmouth")
    for name in ("english", "italian"):
        samples = sounds.speech(name, 4)
        ours = pitch.pitch(resample(samples, sounds.RATE, pitch.RATE))
        track = parselmouth.Sound(samples.astype(float), sounds.RATE).to_pitch(0.01)
        theirs = np.array([track.get_value_at_time(0.005 + frame / 100) for frame in range(len(ours))])
        voiced = ~np.isnan(theirs)
        semitones = 12 * np.abs(ours[voiced, 0] - np.log2(theirs[voiced] / 100))
        assert np.mean(semitones < 1) > 0.8
        assert ours[voiced, 1].mean() > ours[~voiced, 1].mean() + 0.3
