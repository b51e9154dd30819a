"""`vote` and `recurrent` on real speech."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.bilingual import bilingual_clips
from benchmarks.harness import Bench
from lingoscope import Monitor, analyse, identify, load_model, train
from lingoscope.audio.source import Samples
from lingoscope.errors import Cancelled, ModelError
from lingoscope.experiments.voting import measure
from lingoscope.methods import model_file, recurrent, vote
from lingoscope.methods.training_set import TrainingSet
from lingoscope.methods.voting.speech import MOST_LABELS
from lingoscope.segments import Clip
from tests import sounds

FIXTURES = Path(__file__).parents[3] / "fixtures"
SMALL = {"hidden": 12, "iterations": 6, "segments": 3000}
VOICES = {
    "english": ("en", "allison", "female"),
    "italian": ("it", "carlo", "male"),
    "russian": ("ru", "x", "female"),
}
both = pytest.mark.parametrize("method", ["vote", "recurrent"])


@pytest.fixture
def clips(samples):
    return [Clip(samples / f"{name}.flac", *labels, start=0, end=7) for name, labels in VOICES.items()]


@pytest.fixture
def shared_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LINGOSCOPE_CACHE", str(tmp_path_factory.getbasetemp() / "voting-features"))


@both
def test_three_labels_are_learnt_with_live_curves(method, clips):
    points, progress = [], []
    monitor = Monitor(lambda fraction, _: progress.append(fraction), points.append)
    model = train(clips, method=method, settings=SMALL | {"iterations": 15}, monitor=monitor)
    assert [identify(clip.path, model=model, end=7).language for clip in clips] == ["en", "it", "ru"]
    losses = [point.value for point in points if point[:2] == ("Loss", "training")]
    assert losses[-1] < 0.8 * losses[0]
    chi_squared = [point.value for point in points if point.plot == "Normalised χ²"]
    assert model.info.details["iterations"] == np.argmax(chi_squared) + 1
    assert "held_out_accuracy" not in model.info.details  # no whole recording could be held out
    assert progress == sorted(progress)


@both
def test_one_speakers_two_languages_are_told_apart_on_unseen_prompts(method, tmp_path, shared_cache):
    bench = Bench(tmp_path, Path(os.environ.get("LINGOSCOPE_DEBIAN", "/")), tmp_path)
    training, test = bilingual_clips(bench, "train"), bilingual_clips(bench, "test")
    if len({clip.language for clip in training}) < 2:
        pytest.skip("install asterisk-core-sounds-en-wav and -es-wav, or set LINGOSCOPE_DEBIAN")
    model = train(training[::3], method=method, settings={"iterations": 40, "hidden": 48, "refit": False})
    single, window = measure(model, test[::4], (1, 120), Monitor()).points
    assert 0.65 < single.right < window.right > 0.85


@both
def test_the_seed_alone_decides_the_model(method, clips):
    first, same, other = (train(clips[:2], method=method, settings=SMALL, seed=seed) for seed in (1, 1, 2))
    assert first.fingerprint == same.fingerprint
    assert not np.allclose(first.weights["input"], other.weights["input"])


def test_the_paper_preset_has_the_papers_shape(clips):
    model = train(clips[:2], method="vote", preset="paper", settings={"iterations": 3})
    assert model.weights["input"].shape == (360 + 1, 16 + 2)
    assert np.abs(model.weights["input"][:, 16:]).max() > 0  # the direct connections have learnt too


def test_conjugate_gradient_trains_the_recurrent_network_too(clips):
    points = []
    train(
        clips[:2], method="recurrent", preset="paper", settings=SMALL, monitor=Monitor(on_point=points.append)
    )
    losses = [point.value for point in points if point[:2] == ("Loss", "training")]
    assert losses == sorted(set(losses), reverse=True) and len(losses) == 6


@pytest.mark.parametrize(
    ("method", "target", "expected"), [("vote", "speaker", "carlo"), ("recurrent", "gender", "male")]
)
def test_other_targets(method, target, expected, clips):
    model = train(clips, method=method, target=target, settings=SMALL | {"iterations": 20})
    assert identify(clips[1].path, model=model, start=7).language == expected
    assert identify(clips[0].path, model=model, start=7).language != expected


def test_recordings_that_are_held_out_give_a_score(samples):
    names = {"english": "f", "spanish": "f", "italian": "m", "french": "m"}
    clips = [Clip(samples / f"{name}.flac", label) for name, label in names.items()]
    assert train(clips, method="vote", settings=SMALL).info.details["held_out_clips"] == 2


@both
def test_too_little_speech_says_what_to_add(method, clips):
    with pytest.raises(ModelError, match=r"Italian has 1\.\d s of speech.*add recordings"):
        train([clips[0], replace(clips[1], end=1.8)], method=method)


def test_too_many_labels_are_refused_before_any_work():
    labels = tuple(map(str, range(MOST_LABELS + 1)))
    with pytest.raises(ModelError, match=f"2 to {MOST_LABELS} labels"):
        vote.VoteModel.train(TrainingSet(labels, []), model_file.ModelInfo("vote", labels), Monitor())


@both
def test_training_can_be_cancelled(method, clips):
    points = []
    monitor = Monitor(on_point=lambda point: (points.append(point), monitor.cancel()))
    with pytest.raises(Cancelled):
        train(clips, method=method, settings=SMALL, monitor=monitor)
    assert {point.step for point in points} == {1}


def test_the_same_speech_under_two_labels_is_found_by_the_boundary_pair_check(clips, tmp_path):
    twin = sounds.save(tmp_path / "twin.wav", 0.3 * sounds.speech("english", 7))
    for other, suspicious in ((Clip(twin, "it"), True), (clips[1], False)):
        warnings = []
        model = train(
            [clips[0], other], method="vote", settings=SMALL, monitor=Monitor(on_warning=warnings.append)
        )
        assert any("twin.wav" in text and "english.flac" in text for text in warnings) == suspicious
        assert (model.info.details["boundary_pairs"][-1]["share"] > 0.9) == suspicious


@pytest.mark.parametrize(
    ("module", "patterns", "shapes"),
    [
        (vote, (9, 5), {"input": (5, 7), "output": (4, 3)}),
        (recurrent, (6, 2, 5), {"input": (5, 4), "context": (4, 4), "output": (5, 3)}),
    ],
)
def test_gradients_match_finite_differences(module, patterns, shapes):
    random = np.random.default_rng(0)
    inputs, truth = random.normal(size=patterns), random.integers(3, size=patterns[:-1])
    weights = {name: random.normal(0, 0.5, shape) for name, shape in shapes.items()}
    loss, gradients = module.loss_and_gradients(inputs, truth, weights)
    for name, array in weights.items():
        step = 1e-7 * random.normal(size=array.shape)
        moved, _ = module.loss_and_gradients(inputs, truth, weights | {name: array + step})
        assert moved - loss == pytest.approx((gradients[name] * step).sum(), rel=1e-3)


@pytest.mark.parametrize(
    ("method", "shares"), [("vote", [0.405, 0.328, 0.267]), ("recurrent", [0.56, 0.215, 0.225])]
)
def test_a_model_of_format_1_opens_and_answers_as_it_did(method, shares, samples):
    model = load_model(FIXTURES / f"{method}-1.lingomodel")
    evidence = analyse(samples / "french.flac", model=model).channels[0].evidence
    assert evidence.total() / evidence.seconds == pytest.approx(shares, abs=0.02)
    for name, code in (("english", "en"), ("spanish", "es"), ("russian", "ru")):
        result = identify(samples / f"{name}.flac", model=model)
        assert (result.status, result.shares) == ("ok", {code: 1})


@both
def test_votes_come_every_25_ms_whatever_the_level_or_length(method):
    model, speech = load_model(FIXTURES / f"{method}-1.lingomodel"), sounds.speech("spanish")
    loud, quiet = (analyse(Samples(gain * speech, 16000), model=model).channels[0] for gain in (1, 0.1))
    assert np.median(loud.evidence.weight) == pytest.approx(0.025)
    assert loud.evidence.seconds == pytest.approx(loud.speech.seconds)
    assert quiet.evidence.total() == pytest.approx(loud.evidence.total(), abs=0.3)
    assert model.ballots(model.normalised(np.full((1, 5), -200.0))).sum() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("change", [{"hidden": 7}, {"depth_db": -900}, {"segment_ms": "long"}, {"new": 1}])
def test_settings_that_do_not_fit_are_a_damaged_file(change, tmp_path):
    info, tensors = model_file.read(FIXTURES / "vote-1.lingomodel")
    model_file.write(tmp_path / "m", replace(info, settings=info.settings | change), tensors)
    with pytest.raises(ModelError, match="damaged"):
        load_model(tmp_path / "m")
