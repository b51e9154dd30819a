"""A classic model is not sure of a new voice, or of a language that it lacks."""

from copy import copy

import numpy as np
import pytest

import lingoscope
from lingoscope.audio.utterance import SpeechMap, Utterance
from lingoscope.evidence import Evidence
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.open_set import OpenSet
from lingoscope.methods.training_set import Example, TrainingSet
from tests.sounds import RATE, save, speech


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """One voice for each language, and no speaker names."""
    folder = tmp_path_factory.mktemp("voices")
    names = {"en": "english", "it": "italian"}
    return [
        lingoscope.Clip(save(folder / f"{code}.wav", speech(name, 12)), code) for code, name in names.items()
    ]


@pytest.mark.parametrize("method", ["gmm", "vote"])
def test_one_voice_a_language_is_not_sure_of_a_new_voice(clips, tmp_path, method):
    lingoscope.train(clips, method=method, settings={"iterations": 8}).save(tmp_path / "m.lingomodel")
    guarded = lingoscope.load_model(tmp_path / "m.lingomodel")
    unguarded = copy(guarded)
    unguarded.open_set = OpenSet()

    def confidences(name):
        sound = lingoscope.Samples(speech(name, 12), RATE)
        return [lingoscope.identify(sound, model=model).confidence for model in (unguarded, guarded)]

    before, after = confidences("russian")
    assert before > 0.8 > 0.6 > after
    before, after = confidences("english")
    assert after > before - 0.15 > 0.7


def test_und_lies_a_quarter_of_the_way_to_the_true_labels_unless_that_would_reject_many_of_them():
    examples = [Example(lingoscope.Clip(None, "", speaker), n, "") for n in (0, 1) for speaker in "ab"]
    data, info = TrainingSet(("en", "es"), examples), ModelInfo("gmm", ("en", "es"), {})
    strong, weak = (OpenSet.fit(data, info, np.linspace(low, 3, 11), None) for low in (1, -1))
    assert (*strong.und_score, *weak.und_score) == pytest.approx((0.5, -0.6))
    assert strong.voices is None
    ones = np.ones(2)
    closed = Evidence(data.labels, 0 * ones, ones, ones, np.array([[7.0, 3.0], [5.2, 4.8]]))
    opened = strong.applied(closed, Utterance(np.zeros(0), SpeechMap(np.zeros(0), np.zeros(0))))
    assert [opened.labels[best] for best in opened.scores.argmax(axis=1)] == ["en", "und"]
