import http.server
import os
import threading

import numpy as np
import pytest
import soundfile

from lingoscope.audio.decode import AudioFile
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
    assert 4 < AudioFile(path).read().expected_seconds < 7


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
