from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.audio.source import Samples, resample
from lingoscope.audio.speech import SPEECH_RMS, SpeechReader
from lingoscope.audio.utterance import SpeechMap
from tests.sounds import RATE, not_speech, silence, speech, tone


def utterances(samples, **options):
    return list(SpeechReader(Samples(np.asarray(samples), RATE), **options))


def test_long_pauses_are_cut_and_short_ones_kept():
    words = speech("french", 3)
    (found,) = utterances(np.r_[silence(2), words, silence(0.1), words, silence(5), words])
    np.testing.assert_allclose(found.speech.spans(), [[2, 8.1], [13.1, 16.1]], atol=0.35)


def test_level_changes_nothing():
    (loud,), (quiet,) = (utterances(speech("french") * gain) for gain in (1, 1e-4))
    np.testing.assert_array_equal(loud.speech.frames, quiet.speech.frames)
    np.testing.assert_allclose(loud.samples, quiet.samples, atol=1e-5)
    assert loud.samples.std() == pytest.approx(SPEECH_RMS, rel=0.01)


@pytest.mark.parametrize("longest", [4, 20])
def test_long_speech_is_cut_at_pauses_and_none_is_lost(longest):
    samples = np.concatenate([speech(name) for name in ("english", "spanish", "french", "russian")])
    (whole,), pieces = utterances(samples, longest=100), utterances(samples, longest=longest)
    assert all(longest / 4 < piece.seconds <= longest for piece in pieces)
    np.testing.assert_array_equal(SpeechMap.join([p.speech for p in pieces]).frames, whole.speech.frames)
    assert np.mean([piece.speech.pause[0] for piece in pieces[1:]]) > 2 * whole.speech.pause.mean()


@pytest.mark.parametrize("count", [0, 1, 511, 513])
def test_a_few_samples_are_no_speech(count):
    assert utterances(np.ones((2, count), np.float32)) == []


@pytest.mark.parametrize("kind", ["silence", "ring", "busy", "keypad", "noise", "music"])
def test_other_sounds_are_no_speech_alone_or_as_an_opening(kind):
    assert utterances(not_speech(kind)) == []
    (found,) = utterances(np.r_[not_speech(kind), speech("french", 6)])
    assert found.speech.spans()[0, 0] == pytest.approx(40, abs=0.5)
    assert found.seconds > 5


def test_rumble_is_taken_out_and_plain_speech_is_left_as_it_is():
    words = speech("french", 6)
    (plain,), (cleaned,) = utterances(words), utterances(words + 3 * tone(6, 23, 37))
    spoken = np.pad(words - words.mean(), (0, 256)).reshape(-1, 512)[plain.speech.frames].ravel()
    np.testing.assert_allclose(plain.samples, spoken * SPEECH_RMS / np.sqrt(np.mean(spoken**2)), atol=1e-5)
    power = np.abs(np.fft.rfft(cleaned.samples)) ** 2
    assert power[np.fft.rfftfreq(len(cleaned.samples), 1 / RATE) < 50].sum() < 0.01 * power.sum()


def test_call_with_leakage_keeps_each_side_on_its_channel():
    left, right = np.r_[speech("french", 8), silence(32)], np.r_[silence(32), speech("russian", 8)]
    found = utterances([left + 0.05 * right, right + 0.05 * left])
    assert [(u.channel, round(u.speech.spans()[0, 0])) for u in found] == [(0, 0), (1, 32)]


@dataclass(frozen=True)
class InPieces:
    data: np.ndarray
    sizes: list
    rate: int = 22050
    expected_seconds = None

    def blocks(self, start, end):
        yield from (piece for piece in np.split(self.data[None], np.cumsum(self.sizes), axis=1) if piece.size)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 90_000), min_size=1, max_size=12))
def test_size_of_the_blocks_changes_nothing(sizes):
    data = resample(speech("english-then-spanish"), RATE, 22050)
    whole, pieces = list(SpeechReader(InPieces(data, [len(data)]))), list(SpeechReader(InPieces(data, sizes)))
    assert len(whole) == 2
    for expected, actual in zip(whole, pieces, strict=True):
        np.testing.assert_array_equal(actual.speech.frames, expected.speech.frames)
        np.testing.assert_allclose(actual.samples, expected.samples, atol=1e-5)


def test_speech_time_maps_to_the_right_side_of_a_cut():
    speech_map = SpeechMap(np.array([10, 11, 50, 51]), np.zeros(4), offset=1)
    cut = np.array([0.064])
    np.testing.assert_allclose([speech_map.file_ends(cut), speech_map.file_starts(cut)], [[1.384], [2.6]])
    np.testing.assert_allclose(speech_map.speech_times(np.array([0, 2, 2.616, 9])), [0, 0.064, 0.08, 0.128])
