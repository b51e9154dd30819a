import http.server
import os
import threading

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import Samples
from lingoscope.errors import AudioError
from tests.sounds import RATE, save, speech, tone


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.wav", b"", "is empty"),
        ("a.wav", b"Minutes of the meeting\n" * 50, "is not audio"),
        ("a.mp3", np.random.default_rng(0).bytes(3000), "is not audio|damaged|no sound"),
        ("a.wav", b"RIFF\x24\0\0\0WAVEfmt ", "header is damaged"),
        ("a.raw", bytes(4000), "has no header"),
        ("a.sph", b"NIST_1A\n   1024\nsample_coding -s27 ulaw,embedded-shorten-v2.00\n", "sph2pipe"),
    ],
    ids=range(6),
)
def test_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AudioError, match=f"{name} .*({cause})"):
        AudioFile(tmp_path / name).read()


def test_missing_file_folder_and_pipe_are_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe.wav")
    for name, cause in {
        "gone.wav": "does not exist",
        ".": "is a folder",
        "pipe.wav": "not an ordinary",
    }.items():
        with pytest.raises(AudioError, match=cause):
            AudioFile(tmp_path / name)


@pytest.mark.parametrize(("channels", "rate", "cause"), [(40, 8000, "40 channels"), (1, 100, "100 Hz")])
def test_limits(tmp_path, channels, rate, cause):
    soundfile.write(tmp_path / "a.wav", np.zeros((100, channels)), rate)
    with pytest.raises(AudioError, match=cause):
        AudioFile(tmp_path / "a.wav")


def test_playlists_open_neither_other_files_nor_the_network(tmp_path):
    requests = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    save(tmp_path / "secret.wav", tone(1, 440))
    with http.server.HTTPServer(("127.0.0.1", 0), Listener) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        texts = [
            "ffconcat version 1.0\nfile secret.wav\n",
            hls.format("secret.wav"),
            hls.format(f"http://127.0.0.1:{server.server_port}/a.wav"),
        ]
        try:
            for text in texts:
                for name in ("list.wav", "list.m3u8"):
                    (tmp_path / name).write_text(text)
                    with pytest.raises(AudioError, match="is not audio"):
                        AudioFile(tmp_path / name).read()
        finally:
            server.shutdown()
            thread.join()
    assert requests == []


@pytest.mark.parametrize("stated", [0, 1000])
def test_recorder_that_died_before_writing_the_length(tmp_path, stated):
    path = save(tmp_path / "a.wav", tone(3, 440), subtype="PCM_16")
    content = bytearray(path.read_bytes())
    content[4:8], content[40:44] = (stated + 36).to_bytes(4, "little"), stated.to_bytes(4, "little")
    path.write_bytes(content)
    assert AudioFile(path).read().data.shape == (1, 3 * RATE)


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "ogg"])
def test_stretch_equals_that_part_of_the_whole(tmp_path, suffix):
    soundfile.write(tmp_path / f"a.{suffix}", speech("english"), RATE)
    file = AudioFile(tmp_path / f"a.{suffix}")
    whole = file.read().data
    for start, end in [(0, 1), (2.5, 7), (7.25, 9), (11, 20)]:
        expected = whole[:, int(start * RATE) : end * RATE]
        np.testing.assert_allclose(file.read(start, end).data, expected, atol=1e-3)
    with pytest.raises(AudioError, match="ends before 60 s"):
        file.read(60, 61)


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "ogg"])
def test_truncated_file_gives_what_is_there(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    soundfile.write(path, speech("english", 12), RATE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    sound = AudioFile(path).read()
    assert 4 < sound.expected_seconds < 7
    assert suffix == "ogg" or "cut short" in sound.warning  # Ogg states its length nowhere


@pytest.mark.parametrize("suffix", ["flac", "ogg"])
def test_sound_after_a_lost_stretch_keeps_its_time(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    soundfile.write(path, speech("english", 12), RATE)
    whole, content = AudioFile(path).read(), bytearray(path.read_bytes())
    content[len(content) // 3 : len(content) // 2] = bytes(len(content) // 2 - len(content) // 3)
    path.write_bytes(content)
    sound = AudioFile(path).read()
    assert whole.warning is None
    assert "read as silence" in sound.warning
    assert sound.expected_seconds == pytest.approx(12, abs=0.05)
    loudest = [each.data[0, 10 * RATE :].argmax() for each in (whole, sound)]
    assert loudest[1] == pytest.approx(loudest[0], abs=0.05 * RATE)


@pytest.mark.parametrize("scale", [1, 2**15, 2**31])
def test_one_absurd_sample_becomes_silence_at_any_scale(scale):
    sound = np.float32(speech("english", 4) * scale)
    spoilt = sound.copy()
    sound[100], spoilt[100] = 0, 1e6 * scale
    np.testing.assert_array_equal(next(Samples(spoilt, RATE).blocks())[0], sound)


@pytest.mark.parametrize(("shape", "rate"), [((999, 2), RATE), ((1, 1, 9), RATE), (9, 0), (9, 16000.0)])
def test_samples_of_the_wrong_form_are_refused(shape, rate):
    with pytest.raises(AudioError, match=r"shape|rate"):
        Samples(np.zeros(shape), rate)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(["wav", "flac", "mp3", "ogg"]), st.dictionaries(st.integers(0, 3000), st.integers(0, 255))
)
def test_any_damage_gives_finite_sound_or_a_message(tmp_path_factory, suffix, changes):
    path = tmp_path_factory.mktemp("damage") / f"a.{suffix}"
    soundfile.write(path, speech("english", 2), RATE)
    content = bytearray(path.read_bytes())
    for place, value in changes.items():
        content[place] = value
    path.write_bytes(content)
    try:
        assert np.isfinite(AudioFile(path).read().data).all()
    except AudioError as error:
        assert str(error).startswith(str(path))


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    data = AudioFile(save(tmp_path / "a.wav", np.float32([0.5, np.nan, np.inf, -0.5]))).read().data
    assert data.tolist() == [[0.5, 0, 0, -0.5]]


def test_mp3s_of_different_forms_joined_into_one(tmp_path):
    soundfile.write(tmp_path / "a.mp3", tone(2, 440), RATE)
    soundfile.write(tmp_path / "b.mp3", np.c_[tone(6, 440), tone(6, 440)], 3 * RATE)
    (tmp_path / "c.mp3").write_bytes((tmp_path / "a.mp3").read_bytes() + (tmp_path / "b.mp3").read_bytes())
    assert AudioFile(tmp_path / "c.mp3").read().expected_seconds == pytest.approx(4, abs=0.3)


@pytest.mark.parametrize(("change", "cause"), [("grow", "changed while"), ("delete", "does not exist")])
def test_file_that_changes_in_mid_read(tmp_path, change, cause):
    path = save(tmp_path / "a.wav", tone(12, 440))
    blocks = AudioFile(path).blocks()
    next(blocks)
    path.unlink() if change == "delete" else save(path, tone(13, 440))
    with pytest.raises(AudioError, match=cause):
        list(blocks)
