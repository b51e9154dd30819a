"""Whole recordings through the built-in model, of the kinds that a 30 s detector gets wrong."""

import numpy as np
import pytest

import lingoscope
from lingoscope.audio.source import Samples
from tests.sounds import RATE, not_speech, save, silence, speech


@pytest.fixture(scope="module")
def identify():
    model = lingoscope.load_model("fast")

    def run(recording, **options):
        source = Samples(recording, RATE) if isinstance(recording, np.ndarray) else recording
        return lingoscope.identify(source, model=model, **options)

    return run


@pytest.mark.parametrize("kind", ["silence", "music", "ring", "busy", "keypad", "noise"])
def test_what_is_not_speech_has_no_language_and_hides_none(kind, identify):
    alone = identify(not_speech(kind))
    assert (alone.status, alone.language, alone.segments) == ("no_speech", None, ())
    opened = identify(np.r_[not_speech(kind), speech("french", 5)])
    assert (opened.status, opened.shares) == ("ok", {"fr": 1})
    assert opened.segments[0].start == pytest.approx(40, abs=0.6)


def test_short_introduction_does_not_decide_the_file(identify):
    result = identify(np.r_[speech("english", 4), silence(0.3), speech("russian"), speech("russian")])
    assert (result.status, result.language) == ("ok", "ru")
    assert list(result.shares) == ["ru", "en"]
    assert result.shares["en"] == pytest.approx(0.15, abs=0.05)


def test_one_speaker_in_two_languages(identify, samples):
    english, spanish = identify(samples / "english-then-spanish.flac").segments
    assert (english.language, spanish.language) == ("en", "es")
    assert english.end == pytest.approx(10.5, abs=0.4)


def test_switches_with_no_pause(identify):
    turns = np.r_[speech("french", 6.3), speech("italian", 5), speech("french")[-4 * RATE :]]
    segments = identify(turns).segments
    assert [segment.language for segment in segments] == ["fr", "it", "fr"]
    assert [segment.end for segment in segments[:2]] == pytest.approx([6.3, 11.3], abs=1)  # in mid-word


def test_each_side_of_a_call_has_its_own_language(identify, tmp_path):
    result = identify(
        save(tmp_path / "call.wav", speech("french", 5), np.r_[silence(3), speech("russian", 8)])
    )
    assert {(segment.channel, segment.language) for segment in result.segments} == {(0, "fr"), (1, "ru")}
    assert list(result.shares) == ["ru", "fr"]
    assert result.speech_seconds > result.duration


def test_a_stretch_is_judged_by_its_own_sound(identify, samples):
    path = samples / "english-then-spanish.flac"
    assert identify(path, start=1, end=9).shares == {"en": 1}
    late = identify(path, start=15, end=25)
    assert late.shares == {"es": 1}
    assert 15 <= late.segments[0].start < late.segments[-1].end <= 25


@pytest.mark.parametrize("name", ["english", "spanish", "french", "italian", "russian"])
def test_one_language_shows_no_switch(name, identify):
    assert len(identify(speech(name)).shares) == 1


def test_a_word_alone_is_unsure(identify):
    result = identify(speech("french", 0.9))
    assert result.status == "unsure"
    assert result.language is not None
