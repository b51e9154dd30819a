import json
from dataclasses import asdict

import numpy as np
import pytest

import lingoscope
from lingoscope.audio.source import Samples
from lingoscope.diarization import turns as module
from lingoscope.errors import Cancelled, UsageError
from tests.sounds import RATE, not_speech, save, silence, speech


@pytest.fixture(scope="module")
def talk():
    """One woman in English and then in Spanish, with an Italian man between and after."""
    english, spanish, italian = speech("english", 7), speech("spanish", 7), speech("italian", 7)
    return np.r_[english, italian[: 4 * RATE], spanish, italian[4 * RATE :]]


def speakers_at(turns, *times):
    return [next((turn.speaker for turn in turns if turn.start <= time < turn.end), None) for time in times]


@pytest.mark.parametrize("count", [2, "auto"])
@pytest.mark.parametrize("gain", [1, 0.01])
def test_a_bilingual_stays_one_speaker(talk, count, gain):
    turns = lingoscope.find_speakers(Samples(gain * talk, RATE), count)
    assert [turn.speaker for turn in turns] == ["Speaker 1", "Speaker 2"] * 2
    assert [turn.start for turn in turns[1:]] == pytest.approx([7, 11, 18], abs=0.5)
    assert turns[-1].end <= 21


def test_one_voice_in_two_languages_is_one_speaker(samples):
    assert {turn.speaker for turn in lingoscope.find_speakers(samples / "english-then-spanish.flac")} == {
        "Speaker 1"
    }


def test_a_long_pause_is_nobodys_turn():
    turns = lingoscope.find_speakers(
        Samples(np.r_[speech("french", 3), silence(6), speech("french", 3)], RATE), 1
    )
    assert speakers_at(turns, 1.5, 6, 10.5) == ["Speaker 1", None, "Speaker 1"]


def test_the_sides_of_a_call_are_told_apart_even_with_one_voice(tmp_path):
    english = speech("english", 6)
    turns = lingoscope.find_speakers(save(tmp_path / "call.wav", english, np.r_[silence(7), english]))
    assert [(turn.speaker, turn.channel) for turn in turns] == [("Speaker 1", 0), ("Speaker 2", 1)]


def test_another_number_needs_no_second_hearing(talk, tmp_path, monkeypatch):
    path = save(tmp_path / "talk.wav", talk)
    first = lingoscope.find_speakers(path, 2)
    monkeypatch.setattr(module, "voice_features", None)
    assert lingoscope.find_speakers(path, 2) == first
    assert len({turn.speaker for turn in lingoscope.find_speakers(path, 3)}) == 3


@pytest.mark.parametrize("seconds", [0.5, 1.2])
def test_more_speakers_than_a_short_sound_can_hold(seconds):
    turns = lingoscope.find_speakers(Samples(speech("french", 1 + seconds)[RATE:], RATE), 20)
    assert turns
    assert all(0 <= turn.start < turn.end <= seconds for turn in turns)


def test_no_speech_has_no_speakers(tmp_path):
    path = save(tmp_path / "ring.wav", not_speech("ring", 6))
    assert lingoscope.find_speakers(path, 2) == lingoscope.find_speakers(path) == []


@pytest.mark.parametrize("count", [0, 21, -1, 2.5, True, "two", None])
def test_an_impossible_number_is_refused_before_any_reading(count):
    with pytest.raises(UsageError, match="auto, or 1 to 20"):
        lingoscope.find_speakers("missing.wav", count)


def test_it_can_be_cancelled(talk):
    monitor = lingoscope.Monitor(on_progress=lambda done, _: monitor.cancel() if done >= 0.9 else None)
    with pytest.raises(Cancelled):
        lingoscope.find_speakers(Samples(talk, RATE), monitor=monitor)


def test_a_result_has_speakers_only_if_asked(talk):
    sound = Samples(talk, RATE)
    assert "speakers" not in lingoscope.identify(sound, end=2).to_json()
    result = lingoscope.identify(sound, start=5, end=9, speakers=2)
    first, second = result.to_json()["speakers"]
    assert (first["start"], first["speaker"], second["end"], second["speaker"]) == (
        5,
        "Speaker 1",
        9,
        "Speaker 2",
    )
    assert lingoscope.Result.from_fields(json.loads(json.dumps(asdict(result)))).speakers == result.speakers
