from pathlib import Path

import numpy as np
import pytest

from lingoscope.errors import ModelError
from lingoscope.methods import model_file
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.registry import load_model
from lingoscope.methods.training_set import Example, fold_numbers
from lingoscope.segments import Clip

INFO = ModelInfo("gmm", ("de", "en"))


@pytest.fixture
def path(tmp_path):
    model_file.write(tmp_path / "a.lingomodel", INFO, {"weights": np.arange(6.0).reshape(2, 3).T})
    return tmp_path / "a.lingomodel"


def test_round_trip(path):
    info, tensors = model_file.read(path)
    assert (info, tensors["weights"].tolist()) == (INFO, [[0, 3], [1, 4], [2, 5]])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[:-9], "damaged"),
        (lambda content: b"", "not a Lingoscope model"),
        (lambda content: content[:-1] + b"\1", "checksum"),
        (lambda content: content.replace(b'format_version\\": 2', b'format_version\\": 3'), "upgrade"),
        (lambda content: content, "do not fit"),
    ],
)
def test_damaged_or_newer_file_is_refused(path, damage, cause):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ModelError, match=cause):
        load_model(path)


def examples(*rows):
    return [Example(Clip(Path(name), ""), label, speaker) for name, label, speaker in rows]


def test_folds_keep_speakers_whole_and_labels_even():
    rows = examples(*[(f"{n}.wav", n // 12, f"s{n // 2}") for n in range(24)])
    numbers = fold_numbers(rows, 3, seed=1)
    assert numbers[::2] == numbers[1::2]
    assert np.bincount(numbers[:12]).tolist() == np.bincount(numbers[12:]).tolist() == [4, 4, 4]


def test_one_speaker_is_split_by_recording_and_one_recording_never():
    rows = examples(("a", 0, "s"), ("a", 0, "s"), ("b", 0, "s"), ("c", 1, "s"))
    first, same, other, only = fold_numbers(rows, 2, seed=1)
    assert (first == same != other, only) == (True, -1)
