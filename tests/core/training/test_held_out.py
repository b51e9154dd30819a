"""A held-out score never rests on sound that was trained on."""

import shutil

import pytest
import soundfile

from lingoscope.corpus.recordings import survey
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.description import held_out_accuracy
from lingoscope.training.train import train
from tests.corpora import QUICK
from tests.sounds import RATE, speech


def test_copies_of_a_recording_are_not_held_out_from_each_other(samples, tmp_path):
    clips = [
        Clip(shutil.copy(samples / f"{name}.flac", tmp_path / f"{name}{copy}.flac"), code, "ann")
        for code, name in (("en", "english"), ("es", "spanish"))
        for copy in range(2)
    ]
    assert held_out_accuracy(train(clips, method="gmm", settings=QUICK).info) is None


def test_the_end_of_a_recording_is_not_a_held_out_clip(samples):
    clips = [
        Clip(samples / f"{name}.flac", code, start=start, end=start + 4)
        for code, name in (("en", "english"), ("es", "spanish"))
        for start in (0, 4)
    ]
    assert held_out_accuracy(train(clips, method="vote", settings={"iterations": 2}).info) is None


def test_a_recording_whose_header_has_no_length_is_measured(tmp_path):
    soundfile.write(path := tmp_path / "piped.flac", speech("english", 3), RATE)
    content = bytearray(path.read_bytes())
    content[22:26] = bytes(4)  # the number of samples in STREAMINFO
    path.write_bytes(content)
    assert survey([clip := Clip(path, "en")], Monitor()).seconds(clip) == pytest.approx(3)
