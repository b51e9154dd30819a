"""A sound is at the time at which a player plays it, whether it is read from the start or by a seek."""

import numpy as np
import pytest
import soundfile

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.released_times import player_times
from tests.sounds import RATE, ffmpeg, save, silence, speech, tone

PICTURE = ("-f", "lavfi", "-i", "color=s=32x32:r=25:d=16")


def beep_at(seconds, length=12):
    sound = tone(length, 200) * 0.05
    sound[seconds * RATE : seconds * RATE + RATE // 4] = tone(0.25, 1000) * 3
    return sound


def beeps(path):
    """Their times in the whole file. Each must be found at the same time in a stretch of its own."""
    file = AudioFile(path)
    loud = np.flatnonzero(np.abs(file.read().data).max(axis=0) > 0.2) / file.rate
    times = loud[np.diff(loud, prepend=-9) > 1]
    for time in times:
        for opened in (AudioFile(path), file):
            stretch = np.abs(opened.read(time - 0.5, time + 0.5).data).max(axis=0)
            assert np.argmax(stretch > 0.2) / file.rate == pytest.approx(0.5, abs=0.02)
    return pytest.approx(times.tolist(), abs=0.15)


def joined(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts", "mpg"])
def test_sound_that_starts_after_the_picture(tmp_path, suffix):
    sound = save(tmp_path / "a.wav", beep_at(6))
    path = ffmpeg(*PICTURE, "-itsoffset", 13, "-i", sound, "-c:v", "mpeg2video", tmp_path / f"a.{suffix}")
    assert beeps(path) == [19]
    assert player_times(path)(6) == pytest.approx(19, abs=0.15)
    assert AudioFile(path).read().warning is None


@pytest.mark.parametrize("suffix", ["mp4", "mka", "ts", "flv"])
def test_gap_in_the_time_stamps(tmp_path, suffix):
    sound, path = save(tmp_path / "a.wav", beep_at(8)), tmp_path / f"a.{suffix}"
    ffmpeg("-i", sound, "-af", "aselect='not(between(t,2,6))'", "-c:a", "aac", path)
    assert beeps(path) == [8]
    assert player_times(path)(1) == 1
    assert player_times(path)(8 if suffix == "mka" else 4) == pytest.approx(8, abs=0.3)
    assert "read as silence" in AudioFile(path).read().warning
    assert not AudioFile(path).read(5.2, 5.6).data.any()


@pytest.mark.parametrize("pace", [0.98, 1.02])
def test_stamps_that_drift_from_the_count_of_samples(tmp_path, pace):
    sound = save(tmp_path / "a.wav", beep_at(25, 27))
    path = ffmpeg("-i", sound, "-af", f"asetpts=PTS*{pace}", "-c:a", "pcm_s16le", tmp_path / "a.mka")
    whole = AudioFile(path).read()
    assert np.argmax(whole.data[0] > 0.2) / RATE == pytest.approx(25 * pace, abs=0.1)
    assert whole.warning is None


def test_joined_broadcasts_whose_clock_starts_again(tmp_path):
    parts = [ffmpeg("-i", save(tmp_path / "a.wav", beep_at(n)), tmp_path / f"{n}.ts") for n in (7, 9)]
    assert beeps(joined(tmp_path / "a.ts", *parts)) == [7, 21]


def test_chained_ogg_whose_links_differ_in_form(tmp_path):
    sound, forms = save(tmp_path / "a.wav", beep_at(7)), ["-ac 1", "-ac 2 -ar 44100", "-c:a libopus"]
    links = [ffmpeg("-i", sound, *form.split(), tmp_path / f"{n}.ogg") for n, form in enumerate(forms)]
    path = joined(tmp_path / "a.ogg", *links)
    assert beeps(path) == [7, 19, 31]
    assert AudioFile(path).expected_seconds == pytest.approx(36, abs=0.05)
    assert AudioFile(path).read().warning is None


def test_ogg_film_is_not_taken_for_a_chain(tmp_path):
    assert beeps(ffmpeg(*PICTURE, "-i", save(tmp_path / "a.wav", beep_at(7)), tmp_path / "a.ogv")) == [7]


@pytest.mark.parametrize("layouts", [("2.1", "3.0"), ("stereo", "5.1"), ("5.1", "mono")])
def test_layout_that_changes_midway(tmp_path, layouts):
    sound = save(tmp_path / "a.wav", beep_at(7))
    parts = [
        ffmpeg("-i", sound, "-af", f"aformat=channel_layouts={layout}", tmp_path / f"{n}.ac3")
        for n, layout in enumerate(layouts)
    ]
    assert beeps(joined(tmp_path / "a.ac3", *parts)) == [7, 19]


@pytest.mark.parametrize("suffix", ["aac", "mp3", "ac3"])
def test_loss_in_a_format_without_a_clock_says_that_times_moved(tmp_path, suffix):
    path = ffmpeg("-i", save(tmp_path / "a.wav", speech("english", 10)), tmp_path / f"a.{suffix}")
    whole = path.read_bytes()
    for first in range(len(whole) // 4, len(whole) // 4 + 700, 53):
        path.write_bytes(whole[:first] + bytes(len(whole) // 5) + whole[first + len(whole) // 5 :])
        assert "later times are too early" in (AudioFile(path).read().warning or "")


def test_joined_mp3s_with_tags_between_them_are_not_damaged(tmp_path):
    part = ffmpeg("-i", save(tmp_path / "a.wav", beep_at(7)), "-metadata", "title=A", tmp_path / "part.mp3")
    assert AudioFile(joined(tmp_path / "a.mp3", part, part)).read().warning is None


def test_browsing_reads_stretches_in_any_order(tmp_path):
    soundfile.write(tmp_path / "a.flac", np.r_[speech("english", 12), silence(3)], RATE)
    file = AudioFile(tmp_path / "a.flac")
    with file.browsing() as browsed:
        for start in (9, 14.5, 1, 6):
            np.testing.assert_array_equal(
                browsed.read(start, start + 1).data, file.read(start, start + 1).data
            )
