import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lingoscope
from lingoscope.audio.source import Samples
from lingoscope.audio.utterance import SpeechMap, Utterance
from lingoscope.errors import Cancelled, ModelError, UsageError
from lingoscope.methods import model_file
from lingoscope.methods.markov import supervectors
from lingoscope.methods.markov.model import COMPRESSED_STATES, STATES
from lingoscope.methods.markov.spliced_source import SplicedSource
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from tests import sounds

FIXTURES = Path(__file__).parents[3] / "fixtures"
ANSWERS = json.loads((FIXTURES / "markov-1.json").read_text(encoding="utf-8"))
METHODS = ("hmm", "gmm", "trigram", "hmm+trigram", "gmm+trigram")
VOICES = {"en": "english", "it": "italian", "ru": "russian"}


@pytest.fixture(autouse=True)
def private_folders():
    """These tests share the session's cache of features."""


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """The first six seconds of each voice, in three takes."""
    folder = tmp_path_factory.mktemp("takes")
    return [
        Clip(sounds.save(folder / f"{code}{take}.wav", samples), code, name)
        for code, name in VOICES.items()
        for take, samples in enumerate(np.array_split(sounds.speech(name, 6), 3))
    ]


def utterance_of(name):
    """Four seconds as they are, so that the answers do not depend on the speech detector."""
    return Utterance(sounds.speech(name, 4), SpeechMap(np.arange(125), np.zeros(125)))


def evidence_of(model, name="english"):
    recording = Samples(sounds.speech(name, 5), sounds.RATE)
    return lingoscope.analyse(recording, model=model).channels[0].evidence


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_knows_its_speech(clips, tmp_path, method, preset):
    model = lingoscope.train(clips, method=method, preset=preset, settings={"iterations": 3})
    model.save(tmp_path / "m.lingomodel")
    loaded = lingoscope.load_model(tmp_path / "m.lingomodel")
    assert loaded.fingerprint == model.fingerprint
    assert loaded.info.details["held_out_clips"] == len(clips)
    for clip in clips[1::3]:
        assert lingoscope.identify(clip.path, model=loaded).language == clip.language


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_seed_decides_the_model(clips, preset):
    def trained(seed):
        settings = {"states": 4, "trigram_states": 4, "iterations": 2}
        return lingoscope.train(clips, method="hmm+trigram", preset=preset, settings=settings, seed=seed)

    first, again, other = map(trained, (1, 1, 2))
    assert first.fingerprint == again.fingerprint
    assert not np.allclose(evidence_of(first).total(), evidence_of(other).total())


def test_parts_add_up_and_tracks_cover_the_speech():
    model = lingoscope.load_model(FIXTURES / "gmm+trigram-1.lingomodel")
    evidence = evidence_of(model)
    assert list(evidence.parts) == ["gmm", "trigram"]
    np.testing.assert_allclose(
        sum(part.total() for part in evidence.parts.values()), evidence.total(), atol=1e-3
    )
    raw, symbols = evidence.tracks[STATES], evidence.tracks[COMPRESSED_STATES]
    assert (raw.start[0], raw.end[-1]) == pytest.approx((evidence.start[0], evidence.end[-1]), abs=0.011)
    assert set(symbols.value) <= set(raw.value)
    states = [model.state(value) for value in range(4)]
    assert sum(state.share for state in states) == pytest.approx(1)
    assert sum(states[0].following.values()) == pytest.approx(1) and 0 not in states[0].following
    assert states[0].spectra[0].max() + 10 < states[-1].spectra[0].max()


@pytest.mark.parametrize("name", ANSWERS)
def test_models_of_format_1_answer_as_they_did(name):
    total = lingoscope.load_model(FIXTURES / name).score(utterance_of("french")).total()
    np.testing.assert_allclose(total, ANSWERS[name], rtol=0.02, atol=0.02)


def test_the_level_does_not_matter():
    model = lingoscope.load_model(FIXTURES / "hmm-1.lingomodel")
    heard = utterance_of("russian")
    quiet = replace(heard, samples=heard.samples / 50)
    np.testing.assert_allclose(model.score(quiet).total(), model.score(heard).total(), atol=0.02)


@pytest.mark.parametrize("name", ANSWERS)
def test_one_frame_of_silence_gives_numbers(name):
    model, heard = lingoscope.load_model(FIXTURES / name), utterance_of("french")
    speech = replace(heard.speech, frames=heard.speech.frames[:1])
    evidence = model.score(replace(heard, samples=np.zeros(512, np.float32), speech=speech))
    assert len(evidence) == 1 and np.isfinite(evidence.scores).all()


@pytest.mark.parametrize("name", ["hmm-1.lingomodel", "gmm+trigram-1.lingomodel", "hmm+trigram-1.lingomodel"])
def test_parameters_that_do_not_fit_are_refused(tmp_path, name):
    info, tensors = model_file.read(FIXTURES / name)
    damages = [
        (replace(info, settings={**info.settings, key: "other"}), tensors) for key in ("frames", "new")
    ]
    damages.append((replace(info, labels=(*info.labels, "zh")), tensors))
    for key in {key.rsplit(".", 1)[-1]: key for key in tensors}.values():
        damages += [
            (info, tensors | {key: bad}) for bad in (tensors[key][1:], np.full(tensors[key].shape, 1e300))
        ]
        if key.endswith(("covariances", "shares", "transitions", "scales")):
            damages.append((info, tensors | {key: -tensors[key]}))
    for damage in damages:
        model_file.write(tmp_path / "bad.lingomodel", *damage)
        with pytest.raises(ModelError, match="damaged"):
            lingoscope.load_model(tmp_path / "bad.lingomodel")


def test_too_little_speech_is_named(clips, samples):
    short = Clip(samples / "french.flac", "fr", start=1.0, end=1.7)
    with pytest.raises(ModelError, match=r"French has 0\.\d+ s of speech.*add recordings"):
        lingoscope.train([*clips, short], method="hmm")


def test_a_model_too_large_is_refused_before_any_work(clips):
    many = [replace(clips[0], language=f"label {number}") for number in range(30)]
    settings = {"components": 256, "covariance": "full", "training": "separate"}
    with pytest.raises(UsageError, match="choose fewer states or components"):
        lingoscope.train(many, method="gmm", settings=settings)


def test_one_recording_a_label_claims_no_score_and_finds_the_switch(samples):
    model = lingoscope.train([Clip(samples / f"{VOICES[code]}.flac", code) for code in VOICES], method="gmm")
    assert "held_out_accuracy" not in model.info.details
    both = np.concatenate([sounds.speech("italian", 6), sounds.speech("russian", 6)])
    first, second = lingoscope.analyse(Samples(both, sounds.RATE), model=model).result.segments
    assert (first.language, second.language) == ("it", "ru")
    assert first.end == pytest.approx(6, abs=0.7)


def test_held_out_speech_is_never_learnt(clips):
    """Labels that mean nothing can be memorised, but not recognised in takes that were held out."""
    shuffled = [replace(clip, language=f"take {clip.path.stem[-1]}", speaker=None) for clip in clips]
    model = lingoscope.train(shuffled, method="gmm+trigram")
    assert all(lingoscope.identify(clip.path, model=model).language == clip.language for clip in shuffled[:3])
    assert max(model.info.details["held_out_parts"].values()) < 0.7


def test_a_large_corpus_is_pooled(clips, monkeypatch):
    monkeypatch.setattr(supervectors, "_MOST_SUPERVECTORS", 4)
    model = lingoscope.train(clips, method="gmm", settings={"folds": 2})
    assert [lingoscope.identify(clip.path, model=model).language for clip in clips[::3]] == list(VOICES)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_training_reports_and_can_be_cancelled(clips, preset):
    done, points = [], []
    watching = Monitor(on_progress=lambda fraction, _: done.append(fraction), on_point=points.append)
    lingoscope.train(clips, method="hmm+trigram", preset=preset, settings={"iterations": 2}, monitor=watching)
    assert np.diff(done).min() > -1e-9 and done[-1] == 1
    assert {point.step for point in points} == {1, 2}
    impatient = Monitor(on_point=lambda _: impatient.cancel())
    with pytest.raises(Cancelled):
        lingoscope.train(clips, method="hmm+trigram", preset=preset, monitor=impatient)


def test_new_speakers_of_real_languages_are_told_apart(speech_rows):
    def some(split, count):
        rows = (
            row
            for code in ("de", "ja")
            for row in speech_rows("commonvoice", split=split, language=code)[:count]
        )
        return [Clip(row["path"], row["language"], row["speaker"]) for row in rows]

    model = lingoscope.train(some("train", 50), method="gmm")
    assert lingoscope.evaluate(some("test", 20), model=model).accuracy > 0.7


def test_a_spliced_source_joins_one_channels_stretches():
    ramp = np.arange(60_000, dtype=np.float32)
    reel = SplicedSource(
        Samples(np.stack([-ramp, ramp]), 2000), 1, np.array([1.0, 2.0, 25.0]), np.array([1.1, 20.0, 25.05])
    )
    pieces = [block[0] for block in reel.blocks()]
    assert [len(piece) for piece in pieces] == [360, 2160, 260]
    assert [piece[40] for piece in pieces] == [2040, 4040, 50040]
    assert all(piece[0] == piece[-161] == 0 for piece in pieces)
    assert [reel.source_time(at) for at in (0.05, 0.15, 0.28)] == pytest.approx([1.05, 1.1, 2.1])


def test_the_smaller_label_wins_its_own_takes_when_the_target_is_gender(clips, samples):
    marked = [replace(clip, gender="male" if clip.language == "it" else "female") for clip in clips]
    model = lingoscope.train(marked, method="gmm", target="gender")
    for name, gender in (("italian", "male"), ("english", "female")):
        unseen = lingoscope.analyse(samples / f"{name}.flac", model=model, start=6)
        assert unseen.result.language == gender
