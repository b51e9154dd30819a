"""Neural models of users' own labels."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lingoscope
from lingoscope.audio.source import Samples, resample
from lingoscope.errors import UsageError
from lingoscope.methods.neural import teaching
from lingoscope.methods.neural.augmentation import augmented
from lingoscope.segments import Clip
from lingoscope.training.description import held_out_text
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
    others = lingoscope.identify_many(clips(speech_rows("commonvoice", split="test")[::150]), model=taught)
    assert [result.status for result in others if result.language == "backwards"] in ([], ["unsure"])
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


def test_a_third_language_is_und_to_a_model_of_two(own):
    result = lingoscope.identify(Samples(speech("italian", 6), RATE), model=own)
    assert (result.status, result.shares) == ("unsure", {"und": 1})
    assert "Italian" in result.reason and set(result.scores) == {"mine", "yours"}


def test_a_dialect_taught_alone_does_not_swallow_its_language(speech_rows):
    calls, warnings = speech_rows("telephone"), []
    taught = clips([row for row in calls if "en-AU" in str(row["path"])][:10], "en-AU")
    model = lingoscope.train(
        taught,
        extend="fast",
        settings={"disguises": 0},
        monitor=lingoscope.Monitor(on_warning=warnings.append),
    )
    others = clips([row for row in calls if "en-AU" not in str(row["path"])][::5])
    assert not any(
        r.status == "ok" and r.language == "en-AU" for r in lingoscope.identify_many(others, model=model)
    )
    assert share(model, clips(speech_rows("commonvoice", split="test", language="en")[::4]), "en-AU") <= 0.15
    assert "other English" in warnings[0]


def test_the_score_includes_what_the_other_languages_lost(samples):
    fast = lingoscope.load_model("fast")
    taught = lingoscope.train(
        [Clip(samples / "italian.flac", "la", end=5)], extend=fast, settings={"disguises": 0}
    )
    assert taught.info.details["others_lost"] < 0.01
    assert "The languages that it knew before lost 0." in held_out_text(taught.info)

    before = fast.cascade.stages[0]
    greedy = replace(before.head.centroids, priors=np.float32(5) * (np.array(fast.labels) == "gl"))
    after = replace(before, head=replace(before.head, centroids=greedy))
    lost = teaching.lost_by_others(before, after, teaching.Plan(fast.labels, ()), ("gl",))
    assert lost["others_lost"] > 0.02 and {"es", "ast", "pt"} & set(lost["others_lost_most"])


def test_an_extension_of_format_one_answers_as_it_did_and_can_be_extended(samples):
    """The fixture is the released `fast`, cut down to a few languages and taught "mine" from French."""
    model = lingoscope.load_model(FIXTURE.with_name("neural-extension-1.lingomodel"))
    assert [heard_as(model, speech(name)[6 * RATE :]) for name in ("french", "russian")] == ["mine", "ru"]
    more = lingoscope.train(
        [Clip(samples / "italian.flac", "yours", end=5)], extend=model, settings={"disguises": 0}
    )
    assert more.labels == (*model.labels, "yours")
    assert [heard_as(more, speech(name)[6 * RATE :]) for name in ("french", "russian")] == ["mine", "ru"]
