"""Neural models of users' own labels."""

from pathlib import Path

import numpy as np
import pytest

import lingoscope
from lingoscope.audio.source import Samples, resample
from lingoscope.errors import UsageError
from lingoscope.methods.neural.augmentation import augmented
from lingoscope.segments import Clip
from tests.sounds import RATE, load, save, speech

FIXTURE = Path(__file__).parents[3] / "fixtures" / "neural-1.lingomodel"


def clips(rows, label=None):
    return [Clip(row["path"], label or row["language"], row["speaker"]) for row in rows]


def share(model, some, label):
    return np.mean([result.language == label for result in lingoscope.identify_many(some, model=model)])


def heard_as(model, samples):
    return lingoscope.identify(Samples(samples, RATE), model=model).language


@pytest.fixture(scope="module")
def first_halves(samples):
    return [
        Clip(samples / f"{name}.flac", label, end=5)
        for name, label in (("french", "mine"), ("russian", "yours"))
    ]


@pytest.fixture(scope="module")
def own(first_halves):
    return lingoscope.train(first_halves, method="neural")


def test_own_labels_are_learnt_and_survive_saving(own, tmp_path):
    own.save(tmp_path / "own.lingomodel")
    again = lingoscope.load_model(tmp_path / "own.lingomodel")
    assert again.fingerprint == own.fingerprint
    assert [heard_as(again, speech(name)[6 * RATE :]) for name in ("french", "russian")] == ["mine", "yours"]


def test_a_model_of_format_one_still_opens():
    model = lingoscope.load_model(FIXTURE)
    assert [heard_as(model, speech(name)[6 * RATE :]) for name in ("french", "russian")] == ["fr", "ru"]


def test_a_model_of_own_labels_cannot_be_extended(own, first_halves):
    with pytest.raises(UsageError, match="train this model again"):
        lingoscope.train(first_halves, method="neural", extend=own)


def test_an_extension_keeps_every_language_and_can_be_extended_again(samples, tmp_path):
    fast, quick = lingoscope.load_model("fast"), {"disguises": 0}
    dialects = [Clip(samples / "french.flac", "fr-CA", end=5), Clip(samples / "italian.flac", "it-CH", end=5)]
    lingoscope.train(dialects, extend=fast, settings=quick).save(tmp_path / "once.lingomodel")
    more = [Clip(samples / "russian.flac", "ru", end=3)]
    twice = lingoscope.train(more, extend=tmp_path / "once.lingomodel", settings=quick)
    assert twice.labels == (*fast.labels, "fr-CA", "it-CH")
    found = [
        heard_as(twice, speech(name)[5 * RATE : 10 * RATE])
        for name in ("french", "italian", "russian", "english")
    ]
    assert found == ["fr-CA", "it-CH", "ru", "en"]


def test_twenty_clips_teach_a_language_that_no_label_describes(speech_rows, tmp_path):
    """The built-in head has met every language at hand, but never speech played backwards."""

    def backwards(rows):
        return [
            Clip(
                save(tmp_path / f"{row['path'].stem}.wav", load(row["path"])[::-1]),
                "backwards",
                row["speaker"],
            )
            for row in rows
        ]

    taught = lingoscope.train(
        backwards(speech_rows("commonvoice", split="train", language="de")[:20]),
        extend="fast",
        settings={"disguises": 1},
    )
    unseen = speech_rows("commonvoice", split="test", language="de")[::3]
    assert share(taught, backwards(unseen), "backwards") >= 0.8
    assert share(taught, clips(speech_rows("commonvoice", split="test")[::150]), "backwards") == 0
    assert taught.info.details["held_out_accuracy"] >= 0.8


def test_the_language_is_learnt_and_not_the_microphone(speech_rows, tmp_path):
    def recorded(language, split, telephone):
        found = []
        for row in speech_rows("commonvoice", split=split, language=language)[::4][:6]:
            samples = (
                resample(resample(load(row["path"]), RATE, 7000), 7000, RATE)
                if telephone
                else load(row["path"])
            )
            found.append(Clip(save(tmp_path / f"{row['path'].stem}.wav", samples), language, row["speaker"]))
        return found

    model = lingoscope.train(recorded("de", "train", True) + recorded("fr", "train", False))
    assert (
        share(model, recorded("de", "test", False), "de") + share(model, recorded("fr", "test", True), "fr")
        >= 1.8
    )


def test_augmented_copies_differ_but_keep_the_level_and_roughly_the_length():
    original = speech("english", 1)
    copies = [augmented(original, np.random.default_rng(seed)) for seed in range(12)]
    assert len({copy.tobytes() for copy in copies}) == 12
    for copy in copies:
        assert copy.std() == pytest.approx(0.08, rel=0.01) and 0.8 < len(copy) / RATE < 1.25
    assert np.isfinite(augmented(np.zeros(512, np.float32), np.random.default_rng(0))).all()
