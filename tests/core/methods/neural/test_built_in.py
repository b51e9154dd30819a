"""What `fast` and `accurate` make of real speech."""

import os
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import lingoscope
from lingoscope.audio.source import Samples, resample
from lingoscope.errors import ModelError
from lingoscope.languages import known_languages
from lingoscope.methods import model_file
from lingoscope.methods.neural import encoders, installation, rows
from lingoscope.methods.neural.embedding import WHOLE, embedding, encode
from lingoscope.methods.neural.graph import quantised
from lingoscope.methods.registry import model_path
from tests.sounds import RATE, load, speech

needs_medium = pytest.mark.skipif(
    not installation.is_installed("whisper-medium"), reason="run `lingoscope download accurate` first"
)


@pytest.fixture(scope="module")
def fast():
    return lingoscope.load_model("fast")


def answers(clips, model):
    return [
        result.language for result in lingoscope.identify_many([row["path"] for row in clips], model=model)
    ]


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_every_label_is_a_named_language(name):
    labels = model_file.read_info(model_path(name)).labels
    assert {*encoders.WHISPER_LANGUAGES, "yue", "he", "jv"} < set(labels) <= known_languages().keys()


@pytest.mark.parametrize(("name", "language"), [("french", "fr"), ("russian", "ru")])
def test_poor_copies_agree_with_the_original(name, language, fast, tmp_path):
    original = speech(name, 5)
    soundfile.write(tmp_path / "thin.mp3", original, RATE, compression_level=0.95, bitrate_mode="CONSTANT")
    soundfile.write(tmp_path / "narrow.wav", resample(original, RATE, 8000), 8000, "ULAW")
    soundfile.write(tmp_path / "quiet.wav", original / 300, RATE, "PCM_16")
    soundfile.write(tmp_path / "original.wav", original, RATE, "PCM_16")
    assert (tmp_path / "thin.mp3").stat().st_size * 8 / 5 < 20_000
    assert [result.language for result in lingoscope.identify_many(tmp_path, model=fast)] == [language] * 4


def test_accented_english_stays_english(fast, speech_rows):
    clips = speech_rows("telephone")[::12] + speech_rows("commonvoice", split="test", language="en")[::3]
    assert answers(clips, fast).count("en") >= len(clips) - 1


def test_cantonese_is_not_mandarin(fast, speech_rows):
    found = answers(speech_rows("commonvoice", split="test", language="yue")[::3], fast)
    assert found.count("yue") >= 8 and found.count("zh") <= 1


@pytest.mark.parametrize("language", ["he", "jv"])
def test_hebrew_and_javanese_have_their_present_codes(language, fast, speech_rows):
    assert answers(speech_rows("fleurs", split="test", language=language), fast).count(language) >= 2


def test_a_result_does_not_depend_on_the_batch(fast, tmp_path):
    paths = [tmp_path / f"{name}.wav" for name in ("italian", "english", "french")]
    for seconds, path in enumerate(paths, 2):
        soundfile.write(path, speech(path.stem, seconds), RATE)
    together = list(lingoscope.identify_many(paths, model=fast, use_cache=False))
    assert together[1].scores == lingoscope.identify(paths[1], model=fast).scores


def test_a_window_over_everything_scores_about_as_the_whole(fast):
    bounds = np.array([[0, 1], [-1, 9], [2.9, 2.9], [7, 8]])
    scores = fast.cascade.scores([encode("whisper-base", [(speech("italian", 3), bounds)])])
    assert np.isfinite(scores).all()
    whole = fast.cascade.scores([embedding("whisper-base", speech("italian", 3))])[0]
    np.testing.assert_allclose(scores[1], whole, atol=0.3)
    assert np.abs(scores[0] - scores[1]).max() > 1


def test_pieces_that_are_encoded_together_do_not_hear_each_other(fast):
    pieces = [speech("italian", 2), speech("russian", 1)]
    together = fast.cascade.scores([encode("whisper-base", [(piece, WHOLE) for piece in pieces])])
    alone = np.vstack([fast.cascade.scores([embedding("whisper-base", piece)]) for piece in pieces])
    np.testing.assert_allclose(together, alone, atol=0.3)


@needs_medium
def test_accurate_asks_the_larger_encoder_only_in_doubt(monkeypatch):
    accurate, asked = lingoscope.load_model("accurate"), []
    monkeypatch.setattr(
        rows, "embedding", lambda name, samples: asked.append(name) or embedding(name, samples)
    )
    assert lingoscope.identify(Samples(speech("french", 4), RATE), model=accurate).language == "fr"
    assert asked == []
    lingoscope.identify(Samples(speech("italian", 2)[::-1], RATE), model=accurate)
    assert asked == ["whisper-medium"]


@pytest.mark.parametrize(("language", "allowed"), [("erk", {"und"}), ("kac", {"und", "my"})])
def test_a_long_recording_in_an_unknown_language_is_not_passed_off(language, allowed, fast, speech_rows):
    """Jinghpaw may get an unsure Burmese, which is related."""
    clips = speech_rows("varied", split="unknown", language=language)[::4]
    result = lingoscope.identify(
        Samples(np.concatenate([load(row["path"]) for row in clips]), RATE), model=fast
    )
    assert result.status == "unsure" and result.confidence < 0.6
    assert len(result.shares) <= 2 and next(iter(result.shares)) in allowed


def test_close_listening_finds_two_seconds_of_another_language(fast):
    french = speech("french", 10)
    sound = np.r_[french[: 5 * RATE], speech("russian", 4)[2 * RATE :], french[5 * RATE :]]
    found = lingoscope.identify(Samples(sound, RATE), model=fast, languages="fr,ru").segments
    assert [segment.language for segment in found] == ["fr", "ru", "fr"]
    assert (found[1].start, found[1].end) == pytest.approx((5, 7), abs=0.7)


def test_a_model_for_another_embedding_is_refused(fast, tmp_path):
    older = replace(fast.info, details={"embeddings": {"whisper-base": "whisper-base, graph 0"}})
    model_file.write(tmp_path / "old.lingomodel", older, fast.tensors())
    with pytest.raises(ModelError, match=r"graph 0.*train it again"):
        lingoscope.load_model(tmp_path / "old.lingomodel")


def test_tensors_that_do_not_fit_are_refused_on_loading(fast, tmp_path):
    model_file.write(tmp_path / "odd.lingomodel", replace(fast.info, labels=("en", "es")), fast.tensors())
    with pytest.raises(ModelError, match="damaged"):
        lingoscope.load_model(tmp_path / "odd.lingomodel")


def test_neighbouring_weights_cannot_overflow_sixteen_bits():
    matrix = np.random.default_rng(0).normal(size=(64, 32))
    integers, scale = quantised(matrix)
    assert np.abs(integers[0::2].astype(int) + integers[1::2]).max() <= 128
    assert (np.abs(integers * scale - matrix) <= scale * 0.51).all()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows names that are not UTF-8")
def test_the_encoder_folder_may_have_any_name(fast, tmp_path, monkeypatch):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.symlink_to(os.environ["LINGOSCOPE_ENCODERS"])
    monkeypatch.setenv("LINGOSCOPE_ENCODERS", str(folder))
    assert lingoscope.identify(Samples(speech("english", 3), RATE), model=fast).language == "en"


@pytest.mark.parametrize("name", ["french", "russian"])
def test_speech_at_half_speed_is_not_passed_off_as_another_language(name, fast):
    result = lingoscope.identify(Samples(speech(name, 6), RATE // 2), model=fast)
    assert result.status != "ok" or result.language == name[:2]


def test_an_only_candidate_is_not_certain_of_other_speech(fast):
    result = lingoscope.identify(Samples(speech("russian", 6), RATE), model=fast, languages="en")
    assert (result.status, result.left_out) == ("unsure", "ru") and result.confidence < 0.1
