import shutil

import pytest

from lingoscope.methods.model_file import ModelInfo
from lingoscope.segments import Clip
from lingoscope.training.overlap import trained_on, training_hashes


@pytest.fixture
def clip(tmp_path):
    def clip(name, speaker):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
        return Clip(path, "en", speaker)

    return clip


@pytest.fixture
def training(clip):
    return [clip("ours/train/en/1.wav", "s1"), clip("ours/train/de/2.wav", "Allison")]


@pytest.fixture
def info(training):
    return ModelInfo("gmm", ("de", "en"), speakers=training_hashes(training))


def test_a_recording_is_known_under_any_name(info, training, tmp_path):
    copy = Clip(shutil.copy(training[0].path, tmp_path / "renamed.wav"), "en")
    assert trained_on(info, [copy, Clip(tmp_path / "gone.wav", "en")]) == ["recording", None]


def test_a_numbered_speaker_counts_only_in_the_same_corpus(info, clip):
    assert trained_on(info, [clip("ours/test/en/3.wav", "S1"), clip("ours/4.wav", "s2")]) == ["speaker", None]
    assert trained_on(info, [clip("theirs/en/3.wav", "s1")]) == [None]


def test_a_real_name_counts_anywhere(info, clip):
    assert trained_on(info, [clip("theirs/3.wav", "allison ")]) == ["speaker"]


def test_a_moved_corpus_is_known_by_its_training_rows(info, training, clip, tmp_path):
    test = clip("moved/3.wav", "s1")
    moved = Clip(shutil.copy(training[0].path, tmp_path / "moved/1.wav"), "en", "s1")
    assert trained_on(info, [test], [moved, test]) == ["speaker"]


def test_a_model_of_speakers_may_know_its_speakers(training, clip):
    info = ModelInfo("gmm", ("allison", "s1"), target="speaker", speakers=training_hashes(training))
    assert trained_on(info, [clip("ours/3.wav", "allison"), training[0]]) == [None, "recording"]
