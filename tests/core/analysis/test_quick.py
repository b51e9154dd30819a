import numpy as np
import pytest
import soundfile

import lingoscope
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import Samples
from lingoscope.errors import AudioError
from tests.sounds import RATE, ffmpeg, not_speech, save, silence, speech


def talk(name, minutes):
    return np.resize(speech(name), int(60 * minutes * RATE))


@pytest.fixture(scope="module")
def programme(tmp_path_factory):
    """A foreign opening, music, and then the main language."""
    path = tmp_path_factory.mktemp("quick") / "a.flac"
    sound = np.r_[talk("english", 1), np.tile(not_speech("music"), 3), talk("french", 7)]
    soundfile.write(path, 0.5 * sound, RATE, compression_level=0)
    return path


def test_main_language_from_a_small_part_with_segments_in_their_places(programme):
    result = lingoscope.identify(programme, quick=True)
    assert (result.status, result.language, result.duration, result.partial) == ("ok", "fr", 600, True)
    assert result.speech_seconds < result.heard_seconds < 120
    assert {(s.language, s.start > 175) for s in result.segments} == {("en", False), ("fr", True)}


def test_it_listens_longer_where_stretches_disagree():
    plain, mixed = talk("french", 12), np.r_[talk("russian", 3), talk("french", 9)]
    first, second = (lingoscope.identify(Samples(each, RATE), quick=True) for each in (plain, mixed))
    assert (first.language, second.language) == ("fr", "fr")
    assert first.heard_seconds < second.heard_seconds


def test_a_little_speech_in_a_long_silence_is_found():
    sound = np.r_[silence(1234), talk("russian", 0.5), silence(2300)]
    result = lingoscope.identify(Samples(sound, RATE), quick=True)
    assert (result.language, result.partial) == ("ru", True)
    assert result.speech_seconds > 20


def test_a_short_file_is_heard_whole(samples):
    assert lingoscope.identify(samples / "french.flac", quick=True) == lingoscope.identify(
        samples / "french.flac"
    )


def test_a_file_that_is_shorter_than_it_says_is_heard_whole(programme, tmp_path):
    (tmp_path / "a.flac").write_bytes(programme.read_bytes()[:200_000])
    result = lingoscope.identify(tmp_path / "a.flac", quick=True)
    assert (result.language, result.partial) == ("en", False)
    assert "cut short" in result.warning


def test_joined_broadcasts_are_heard_whole_as_their_length_is_unknown(tmp_path):
    parts = [
        ffmpeg(
            "-i",
            save(tmp_path / "a.wav", np.r_[speech(name, 5), silence(100)]),
            "-c:a",
            "mp2",
            tmp_path / f"{name}.ts",
        )
        for name in ("french", "russian")
    ]
    (tmp_path / "a.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    with AudioFile(parts[0]).browsing() as whole, AudioFile(tmp_path / "a.ts").browsing() as joined:
        assert all(whole.read(start, start + 1).data.size for start in range(10, 100, 10))
        with pytest.raises(AudioError, match="cannot be trusted"):
            for start in range(10, 100, 10):
                joined.read(start, start + 1)
    assert lingoscope.identify(tmp_path / "a.ts", quick=True).duration == pytest.approx(210, abs=1)


def test_a_stored_quick_result_is_never_taken_for_a_full_one(tmp_path):
    soundfile.write(tmp_path / "a.wav", talk("french", 1.6), RATE)
    found = [next(lingoscope.identify_many(tmp_path, quick=quick)) for quick in (True, False, True)]
    assert [result.partial for result in found] == [True, False, False]
